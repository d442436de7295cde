//! What a crawl is asked to do, and what it tells of each site.

use std::time::Duration;

use diglot_address::{Sitemap, redact};
use diglot_core::{Document, Lang};
use serde::{Deserialize, Serialize};

/// How to crawl. The limits hold for each site.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CrawlSettings {
    /// The most pages that are asked for, robots.txt and sitemaps aside.
    pub max_pages: u64,
    /// The most megabytes that are fetched.
    pub max_mb: f64,
    /// The most links between a seed and a page. With 0, only the seeds are fetched.
    pub max_depth: u32,
    /// The most seconds that one run spends.
    pub max_seconds: Option<f64>,
    /// Seconds between two requests, unless robots.txt asks for more.
    pub delay: f64,
    /// What the crawler calls itself. Its first word is what robots.txt is read for.
    pub user_agent: String,
    /// Globs for the addresses that are neither fetched nor mined, whatever input they are in.
    pub skip: Vec<String>,
    /// Whether to ask again for what the archive holds, and fetch what has changed.
    pub refresh: bool,
    /// Whether pages with scripts are run in an installed Chromium, and archived as it shows them.
    pub render: bool,
    /// Take the pages from this snapshot of Common Crawl, and not from the live site.
    pub common_crawl: Option<String>,
    /// Common Crawl's index server.
    pub cc_index: String,
    /// Common Crawl's data host.
    pub cc_data: String,
}

impl Default for CrawlSettings {
    fn default() -> Self {
        Self {
            max_pages: 10_000,
            max_mb: 2000.0,
            max_depth: 30,
            max_seconds: None,
            delay: 1.0,
            user_agent: concat!(
                "diglot/",
                env!("CARGO_PKG_VERSION"),
                " (collects translated pages)"
            )
            .to_owned(),
            skip: Vec::new(),
            refresh: false,
            render: false,
            common_crawl: None,
            cc_index: "https://index.commoncrawl.org".to_owned(),
            cc_data: "https://data.commoncrawl.org".to_owned(),
        }
    }
}

/// A span of at most a year, so that adding it to the time cannot overflow.
pub(crate) fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.min(3e7)).unwrap_or_default()
}

/// What a fetched record holds, as the caller reads it.
pub enum Finding {
    /// A page or a document.
    Page(Document),
    /// A list of pages.
    Sitemap(Sitemap),
    /// Anything else.
    Nothing,
}

/// What the crawler needs of its caller.
pub trait Host: Sync {
    /// The languages to spend the budget on; none for all.
    fn langs(&self) -> &[Lang];
    /// Reads one uncompressed WARC record.
    fn read(&self, record: &[u8]) -> Finding;
    /// Hears that one more page was fetched, or taken from the archive.
    fn advance(&self);
    /// Whether to stop now, keeping what was fetched.
    fn is_stopped(&self) -> bool;
}

/// Why the crawl of a site ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Ending {
    /// There was nothing more to fetch.
    #[default]
    Complete,
    /// It reached its limit on pages.
    PageLimit,
    /// It reached its limit on bytes.
    ByteLimit,
    /// It reached its limit on time.
    TimeLimit,
    /// The site turned the crawler away, by robots.txt or by status.
    Refused,
    /// The site did not answer.
    Unreachable,
    /// The site's pages have no text until their scripts run.
    NeedsJavascript,
    /// The caller stopped it.
    Interrupted,
    /// Some links lead deeper than its limit.
    DepthLimit,
    /// Some addresses got no answer or half of one, and will be asked for again.
    Incomplete,
}

/// What became of one site.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SiteReport {
    /// Its registrable domain.
    pub site: String,
    /// Why its crawl ended.
    pub ending: Ending,
    /// The last failure, if there was one.
    pub last_failure: Option<String>,
    /// The HTTP status of that failure, if it had one.
    pub last_status: Option<u16>,
    /// Pages that were asked for, in this run or an earlier one.
    pub pages: u64,
    /// Requests that this run sent.
    pub requests: u64,
    /// Bytes of the answers.
    pub bytes: u64,
    /// Pages that failed, or were answered with an error.
    pub failed: u64,
    /// Addresses that got no answer, half of one in time, or that of a busy or failing server.
    pub unanswered: u64,
    /// Pages that were cut off for their size or slowness.
    pub truncated: u64,
    /// Addresses that robots.txt forbids.
    pub forbidden: u64,
    /// Addresses left alone as traps or as being in other languages.
    pub skipped: u64,
    /// Addresses left alone as matching `skip`.
    pub excluded: u64,
    /// Pages that are reserved against text mining.
    pub opted_out: u64,
}

impl SiteReport {
    /// Whether the same crawl may get more at another time.
    pub fn is_unfinished(&self) -> bool {
        self.unanswered > 0 || self.ending == Ending::TimeLimit
    }

    pub(crate) fn note_failure(&mut self, what: String, status: Option<u16>) {
        let said = status.map_or(String::new(), |status| format!(": status {status}"));
        (self.last_failure, self.last_status) = (Some(redact(&what).into_owned() + &said), status);
    }
}

impl std::fmt::Display for SiteReport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let ending = match self.ending {
            Ending::Complete => "complete",
            Ending::PageLimit => "stopped at --max-pages",
            Ending::ByteLimit => "stopped at --max-mb",
            Ending::TimeLimit => "stopped at --max-seconds",
            Ending::Refused => "the site refuses the crawler",
            Ending::Unreachable if self.bytes > 0 && self.last_status == Some(404) => {
                "the address was not found"
            }
            Ending::Unreachable => "the site does not answer",
            Ending::NeedsJavascript => {
                "the site shows its text only with JavaScript, which --render runs"
            }
            Ending::Interrupted => "interrupted",
            Ending::DepthLimit => "stopped at --max-depth",
            Ending::Incomplete => "incomplete, so run the same command again",
        };
        write!(f, "{}: {ending}; pages: {}", self.site, self.pages)?;
        let counts = [
            (self.failed, "failed (guessed addresses too)"),
            (self.unanswered, "still to be answered"),
            (self.truncated, "cut off"),
            (self.forbidden, "forbidden by robots.txt"),
            (self.skipped, "left alone"),
            (self.excluded, "matching --skip"),
            (self.opted_out, "opted out of text mining"),
        ];
        counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, what)| write!(f, ", {what}: {count}"))?;
        self.last_failure.iter().try_for_each(|failure| write!(f, " ({failure})"))
    }
}
