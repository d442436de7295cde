//! Finding sites and fetching them, each with its part of the settings.

use std::path::Path;

use diglot_audit::discover::Prospect;
use diglot_crawl::SiteReport;
use diglot_job::pairing::two_langs;
use diglot_job::{Event, Result, Settings};

/// Fetches the sites whose addresses are the inputs into a WARC file, and says how each went.
///
/// What the file holds from an earlier run is not fetched again.
pub fn crawl(
    settings: &Settings,
    archive: &Path,
    notify: &(dyn Fn(Event) + Sync),
) -> Result<Vec<SiteReport>> {
    let Settings { inputs, langs, crawl, hooks, .. } = settings;
    diglot_job::crawl::crawl(inputs, langs, (crawl, hooks), archive, notify).map(|it| it.reports)
}

/// Ranks the sites in crawls or their indexes by how much parallel text they promise.
pub fn discover(settings: &Settings, notify: &(dyn Fn(Event) + Sync)) -> Result<Vec<Prospect>> {
    let Settings { inputs, langs, threads, .. } = settings;
    diglot_audit::discover::discover(inputs, two_langs(langs)?, *threads, notify)
}
