//! The crawl step: inputs that are addresses become an archive in the output folder.

use std::fs;

use diglot_crawl::{Ending, SiteReport};

use super::Run;
use crate::error::Result;
use crate::event::Event;
use crate::settings::Settings;

/// What became of each site.
///
/// Where a crawl ran out of time or found a site down, the very same command carries on. A run that
/// changes any other setting takes the archive as it is.
pub(super) fn all(run: &Run) -> Result<Vec<SiteReport>> {
    let Settings { langs, crawl, output, .. } = run.settings;
    let archive = output.join(super::run::ARCHIVE);
    let size = || fs::metadata(&archive).map(|file| file.len()).ok();
    let command = run.work.key(&(run.settings.to_toml(), run.filter.key()));
    let file = run.work.file("crawl", &(&run.addresses, langs, crawl));
    let may_go_on =
        |site: &SiteReport| matches!(site.ending, Ending::TimeLimit | Ending::Unreachable);
    let reports = match file.index::<(Option<u64>, u128, Vec<SiteReport>)>() {
        Some((known_size, last, reports))
            if known_size == size() && (last != command || !reports.iter().any(may_go_on)) =>
        {
            (run.notify)(Event::Started { step: crate::Step::Crawl, pages: None });
            (run.notify)(Event::Reused);
            reports
        }
        _ => crate::crawl(
            &Settings { inputs: run.addresses.clone(), ..run.settings.clone() },
            &archive,
            run.notify,
        )?,
    };
    file.write(|_| Ok((size(), command, &reports)))?;
    Ok(reports)
}
