//! The settings, connections, archive and limits that all the sites of a crawl share.

use std::time::Instant;

use diglot_address::Globs;
use url::Url;

use crate::archive::Archive;
use crate::fetch::Fetcher;
use crate::options::{CrawlSettings, Ending, Host, SiteReport, seconds};
use crate::render::Browsers;

pub(crate) const MAX_PAGE_BYTES: u64 = 64 << 20;

/// What every site's crawl shares.
pub(crate) struct Crawl<'a> {
    pub settings: &'a CrawlSettings,
    pub host: &'a dyn Host,
    pub fetcher: Fetcher,
    pub archive: Archive,
    pub skip: Globs,
    /// With `--render`.
    pub browsers: Option<Browsers>,
}

impl Crawl<'_> {
    /// When a site that starts now must end.
    pub fn deadline(&self) -> Option<Instant> {
        self.settings.max_seconds.map(|limit| Instant::now() + seconds(limit))
    }

    /// Whether `--refresh` has yet to ask for an address.
    pub fn is_to_refresh(&self, url: &Url, variant: &str) -> bool {
        self.settings.refresh && !self.archive.is_refreshed(url.as_str(), variant)
    }

    pub fn bytes_left(&self, report: &SiteReport) -> u64 {
        ((self.settings.max_mb * 1e6) as u64).saturating_sub(report.bytes)
    }

    /// The limit that a site has reached, if any.
    pub fn limit(&self, report: &SiteReport, deadline: Option<Instant>) -> Option<Ending> {
        let limits = [
            (self.host.is_stopped(), Ending::Interrupted),
            (report.pages >= self.settings.max_pages, Ending::PageLimit),
            (self.bytes_left(report) == 0, Ending::ByteLimit),
            (deadline.is_some_and(|deadline| Instant::now() >= deadline), Ending::TimeLimit),
        ];
        limits.into_iter().find_map(|(is_reached, ending)| is_reached.then_some(ending))
    }
}
