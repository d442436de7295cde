//! Asking Common Crawl's two servers at a pace that they accept.

use std::time::{Duration, Instant};

use url::Url;

use crate::fetch::{Request, Response};
use crate::options::{Ending, SiteReport, seconds};
use crate::shared::{Crawl, MAX_PAGE_BYTES};

/// The share of the delay between index queries that is kept between records, as cdx_toolkit does.
const RECORD_DELAY: f64 = 0.55;
const MAX_BACK_OFF: Duration = Duration::from_secs(60);
const MAX_RETRY_AFTER: Duration = Duration::from_secs(900);
const TIMEOUT: Duration = Duration::from_secs(120);
/// After so many failures in a row, which take some eight minutes, no site asks any more. The
/// service has blocked clients for going on.
const MAX_FAILURES: u32 = 15;

/// What all sites share, since the service limits a client and not a site.
#[derive(Default)]
pub struct Pace {
    due: Option<Instant>,
    /// Requests in a row that have failed.
    failures: u32,
}

/// Why a request gave nothing.
pub enum Failure {
    /// It may succeed later.
    Passing(String),
    /// The service answered with this status, and will again.
    Status(u16),
    /// The site's crawl is over, and its report says why.
    Ended,
}

/// The service as one site sees it.
pub struct Service<'a> {
    pub crawl: &'a Crawl<'a>,
    pub report: SiteReport,
    pace: &'a mut Pace,
    deadline: Option<Instant>,
}

impl<'a> Service<'a> {
    pub fn new(crawl: &'a Crawl<'a>, site: String, pace: &'a mut Pace) -> Self {
        let report = SiteReport { site, ..SiteReport::default() };
        Self { crawl, report, pace, deadline: crawl.deadline() }
    }

    pub fn is_at_limit(&mut self) -> bool {
        let limit = self.crawl.limit(&self.report, self.deadline);
        limit.map(|limit| self.report.ending = limit).is_some()
    }

    /// Notes something that the same command must ask for again.
    pub fn leave_open(&mut self, what: &str, failure: Failure) {
        match failure {
            Failure::Passing(cause) => self.report.note_failure(format!("{what}: {cause}"), None),
            Failure::Status(status) => self.report.note_failure(what.to_owned(), Some(status)),
            Failure::Ended => return,
        }
        self.report.unanswered += 1;
        if self.report.ending == Ending::Complete {
            self.report.ending = Ending::Incomplete;
        }
    }

    /// Sends one request when its turn comes, for a `range` of offset and length if there is one.
    /// `read` says what the answer holds. Each passing failure doubles the wait for the next.
    pub fn get<T>(
        &mut self,
        url: &Url,
        range: Option<(u64, u64)>,
        read: impl Fn(Response) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.wait()?;
        let left = self.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        let header = |(offset, length): (u64, u64)| {
            ("range", format!("bytes={offset}-{}", offset.saturating_add(length - 1)))
        };
        let request = Request {
            url,
            headers: range.map(header).into_iter().collect(),
            timeout: left.unwrap_or(TIMEOUT).min(TIMEOUT),
            max_bytes: range.map_or(MAX_PAGE_BYTES, |(_, length)| length.min(MAX_PAGE_BYTES)),
            // The user chose these endpoints, so they may be local.
            is_local: true,
        };
        let answer = self.crawl.fetcher.get(&request, &|| self.crawl.host.is_stopped());
        self.report.requests += 1;
        let asked = answer.as_ref().ok().and_then(Response::retry_after).unwrap_or_default();
        let result = match answer {
            // Nothing here needs a login: 403 is how the service limits a client's rate.
            Ok(Response { status: status @ (403 | 408 | 429 | 500..), .. }) => {
                Err(Failure::Passing(format!("status {status}")))
            }
            Ok(response) => read(response),
            Err(error) => Err(Failure::Passing(error.to_string())),
        };
        let mut pause = seconds(self.crawl.settings.delay * range.map_or(1.0, |_| RECORD_DELAY));
        if let Err(Failure::Passing(cause)) = &result {
            self.report.note_failure(format!("Common Crawl: {cause}"), None);
            let back_off = Duration::from_secs(1 << self.pace.failures).min(MAX_BACK_OFF);
            pause = pause.max(back_off).max(asked.min(MAX_RETRY_AFTER));
            self.pace.failures += 1;
        } else {
            self.pace.failures = 0;
            self.report.last_failure.take_if(|_| self.report.unanswered == 0);
        }
        self.pace.due = Some(Instant::now() + pause);
        result
    }

    fn wait(&mut self) -> Result<(), Failure> {
        if self.pace.failures >= MAX_FAILURES {
            let cause = format!("{MAX_FAILURES} requests in a row have failed");
            self.leave_open("Common Crawl", Failure::Passing(cause));
            return Err(Failure::Ended);
        }
        while !self.is_at_limit() {
            match self.pace.due.and_then(|due| due.checked_duration_since(Instant::now())) {
                Some(wait) => std::thread::sleep(wait.min(Duration::from_millis(100))),
                None => return Ok(()),
            }
        }
        Err(Failure::Ended)
    }
}
