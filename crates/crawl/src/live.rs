//! The crawl of one live site, a request at a time: robots.txt, delays, retries and limits.

use std::collections::{HashMap, HashSet};
use std::io;
use std::time::{Duration, Instant};

use diglot_address::{resolve, site};
use url::Url;

use crate::archive::Record;
use crate::explorer::Explorer;
use crate::fetch::{Request, Response};
use crate::frontier::{Purpose, Visit};
use crate::options::{Ending, Finding, SiteReport, seconds};
use crate::robots::{self, Rules};
use crate::shared::{Crawl, MAX_PAGE_BYTES};

const TIMEOUT: Duration = Duration::from_secs(60);
const ATTEMPTS: u32 = 3;
/// A site that fails this many pages in a row, or asks for a longer wait, is left.
const MAX_FAILURES: u32 = 10;
const MAX_WAIT: Duration = Duration::from_secs(900);
/// How long a robots.txt in the archive still holds.
const ROBOTS_LIFE: Duration = Duration::from_secs(86_400);

pub struct LiveSite<'a> {
    crawl: &'a Crawl<'a>,
    seeds: &'a [Url],
    explorer: Explorer<'a>,
    is_local: bool,
    deadline: Option<Instant>,
    rules: HashMap<String, Rules>,
    /// The visit under way, and where its host's robots.txt has redirected to, how often.
    current: Option<Visit>,
    robots_redirect: Option<(Url, u8)>,
    attempts: u32,
    failures: u32,
    /// When the next request may be sent.
    pub due: Instant,
    /// Pages with text, and pages with scripts in its place.
    readable: u64,
    scripted: u64,
    refusals: u64,
    pub report: SiteReport,
}

/// An answer from the archive or the site; or that none will come; or that it is worth asking again.
enum Answer {
    Got(Record, Response),
    Failed(u16),
    Later,
}

impl<'a> LiveSite<'a> {
    pub fn new(crawl: &'a Crawl<'a>, seeds: &'a [Url], all_sites: &'a HashSet<String>) -> Self {
        Self {
            crawl,
            seeds,
            explorer: Explorer::new(seeds, crawl.host.langs(), all_sites, crawl.settings.max_depth),
            is_local: seeds
                .iter()
                .any(|seed| crawl.fetcher.guard.is_local(seed.host_str().unwrap_or_default())),
            deadline: crawl.deadline(),
            rules: HashMap::new(),
            current: None,
            robots_redirect: None,
            attempts: 0,
            failures: 0,
            due: Instant::now(),
            readable: 0,
            scripted: 0,
            refusals: 0,
            report: SiteReport { site: site(seeds[0].as_str()), ..SiteReport::default() },
        }
    }

    /// Sends at most one request. Says whether there is more to do.
    pub fn step(&mut self) -> io::Result<bool> {
        let visit = self
            .current
            .take()
            .or_else(|| self.explorer.next())
            .filter(|_| self.failures < MAX_FAILURES);
        let Some(visit) = visit else { return Ok(self.end(Ending::Complete)) };
        if let Some(limit) = self.crawl.limit(&self.report, self.deadline) {
            return Ok(self.end(limit));
        }
        match self.rules.get(&visit.url.origin().ascii_serialization()) {
            None => {
                self.fetch_robots(&visit.url)?;
                self.current = Some(visit);
            }
            Some(rules) if rules.allow(visit.url.as_str()) => self.fetch_page(visit)?,
            Some(Rules::Listed(_)) => {
                self.report.forbidden += u64::from(visit.purpose != Purpose::Sitemap)
            }
            Some(_) => {}
        }
        self.due = self.deadline.map_or(self.due, |deadline| self.due.min(deadline));
        Ok(true)
    }

    fn end(&mut self, ending: Ending) -> bool {
        self.report.skipped = self.explorer.frontier.skipped + self.explorer.frontier.foreign();
        let has_failed = self.readable == 0 || self.failures >= MAX_FAILURES;
        self.report.ending = match ending {
            Ending::Interrupted => ending,
            _ if self.scripted > self.readable => Ending::NeedsJavascript,
            Ending::Complete if has_failed && self.refusals + self.report.forbidden > 0 => {
                Ending::Refused
            }
            Ending::Complete if has_failed && self.report.last_failure.is_some() => {
                Ending::Unreachable
            }
            _ => ending,
        };
        false
    }

    fn fetch_robots(&mut self, page: &Url) -> io::Result<()> {
        let first = || (page.join("/robots.txt").unwrap_or_else(|_| page.clone()), 0);
        let (url, redirects) = self.robots_redirect.clone().unwrap_or_else(first);
        let mut known = self.crawl.archive.get(url.as_str(), "")?;
        let fresh = known.take_if(|record| {
            record.date().and_then(|date| date.elapsed().ok()).is_some_and(|age| age < ROBOTS_LIFE)
        });
        let answer = match self.ask(&url, "", fresh, Vec::new(), robots::MAX_BYTES)? {
            Answer::Later => return Ok(()),
            // By the RFC an old copy still holds then, so a site that is down keeps its pages.
            Answer::Failed(status) => known.map(|record| record.response()).ok_or(status),
            Answer::Got(_, response) => Ok(response),
        };
        let (status, body) = match answer {
            Err(status) => (status, Vec::new()),
            Ok(response) => {
                let moved = response.location().filter(|_| redirects < 5);
                if let Some(next) =
                    moved.and_then(|href| Url::parse(&resolve(url.as_str(), href)?).ok())
                {
                    self.robots_redirect = Some((next, redirects + 1));
                    return Ok(());
                }
                (response.status, response.body)
            }
        };
        let rules = Rules::new(&self.crawl.settings.user_agent, status, &body);
        if let (Rules::Closed, 200..) = (&rules, status) {
            self.refusals += 1;
            self.report.note_failure("robots.txt could not be read".to_owned(), Some(status));
        }
        let usual = ["/sitemap.xml".to_owned()];
        let sitemaps = if rules.sitemaps().is_empty() { &usual } else { rules.sitemaps() };
        sitemaps.iter().for_each(|href| self.explorer.add_sitemap(page, href));
        self.due = self.due.max(Instant::now() + rules.delay());
        self.rules.insert(page.origin().ascii_serialization(), rules);
        self.robots_redirect = None;
        Ok(())
    }

    fn fetch_page(&mut self, visit: Visit) -> io::Result<()> {
        let mut headers = vec![("accept-encoding", "gzip".to_owned())];
        let mut variant = String::new();
        if let Purpose::Variant(lang) = visit.purpose {
            variant = lang.to_string();
            headers.push(("accept-language", variant.clone()));
            let is_seeds = self.seeds.iter().any(|seed| seed.origin() == visit.url.origin());
            headers.extend(
                self.explorer
                    .cookies
                    .get(&lang)
                    .filter(|_| is_seeds)
                    .map(|cookie| ("cookie", cookie.clone())),
            );
        }
        let known = self.crawl.archive.get(visit.url.as_str(), &variant)?;
        let answer = self.ask(
            &visit.url,
            &variant,
            known,
            headers,
            MAX_PAGE_BYTES.min(self.crawl.bytes_left(&self.report)),
        )?;

        let status = match answer {
            Answer::Got(record, response) => {
                self.read(&visit, &record, &response);
                response.status
            }
            Answer::Failed(status) => status,
            Answer::Later => {
                self.current = Some(visit);
                return Ok(());
            }
        };
        if visit.purpose != Purpose::Sitemap {
            let is_refusal = matches!(status, 401 | 403 | 429 | 451);
            self.report.pages += 1;
            self.report.failed += u64::from(!(200..400).contains(&status));
            self.refusals += u64::from(is_refusal);
            self.failures =
                if is_refusal || status == 0 || status >= 500 { self.failures + 1 } else { 0 };
            if status >= 400 {
                self.report.note_failure(visit.url.to_string(), Some(status));
            }
            self.crawl.host.advance();
        }
        Ok(())
    }

    fn read(&mut self, visit: &Visit, record: &Record, response: &Response) {
        self.report.truncated += u64::from(response.truncated.is_some());
        self.explorer.read_response(visit, response);
        match self.crawl.host.read(&record.0) {
            Finding::Page(page) if visit.purpose != Purpose::Sitemap => {
                let text: usize = page.blocks.iter().skip(1).map(|block| block.text.len()).sum();
                let has_script = || {
                    response.header("content-encoding").is_some()
                        || response.body.windows(7).any(|it| it == b"<script")
                };
                let is_shell = text < 20
                    && page.links.iter().all(|link| link.kind != diglot_core::LinkKind::Anchor)
                    && has_script();
                *(if is_shell { &mut self.scripted } else { &mut self.readable }) += 1;
                self.explorer.read_page(visit, response, &page);
                // The cookies that led an earlier run to these are gone.
                for &lang in self.crawl.host.langs() {
                    if self.crawl.archive.has(visit.url.as_str(), &lang.to_string()) {
                        let purpose = Purpose::Variant(lang);
                        self.explorer.frontier.hurry(Visit { purpose, ..visit.clone() });
                    }
                }
            }
            Finding::Sitemap(sitemap) => self.explorer.read_sitemap(visit, sitemap),
            _ => {}
        }
    }

    /// Takes the `known` answer, or else sends a request and sets the time of the next.
    fn ask(
        &mut self,
        url: &Url,
        variant: &str,
        known: Option<Record>,
        headers: Vec<(&'static str, String)>,
        max_bytes: u64,
    ) -> io::Result<Answer> {
        if let Some(record) = known {
            let response = record.response();
            self.report.bytes += response.body.len() as u64;
            return Ok(Answer::Got(record, response));
        }
        // The client sends a seed's user and password as basic authentication, to its origin alone.
        let mut signed = url.clone();
        if let Some(seed) = self.seeds.iter().find(|seed| seed.origin() == url.origin()) {
            let _ = signed.set_username(seed.username()).and(signed.set_password(seed.password()));
        }
        // One slow page must leave time for the others.
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let timeout = left
            .map_or(TIMEOUT, |left| (left / 3).max(left.min(Duration::from_secs(1))).min(TIMEOUT));
        let request =
            Request { url: &signed, headers, timeout, max_bytes, is_local: self.is_local };
        let result = self.crawl.fetcher.get(&request, &|| self.crawl.host.is_stopped());
        self.report.requests += 1;
        self.attempts += 1;
        let asked = self
            .rules
            .get(&url.origin().ascii_serialization())
            .map_or(Duration::ZERO, Rules::delay);
        let delay = seconds(self.crawl.settings.delay).max(asked);
        self.due = Instant::now() + delay;
        let (status, wait, is_hopeless) = match result {
            Ok(response) if !response.is_transient() => {
                self.attempts = 0;
                self.report.bytes += response.body.len() as u64;
                let record = Record::of_response(url.as_str(), variant, &response);
                self.crawl.archive.add(&record)?;
                return Ok(Answer::Got(record, response));
            }
            Ok(response) => (response.status, response.retry_after(), false),
            Err(cause) => {
                self.report.note_failure(format!("{url}: {cause}"), None);
                let is_forbidden = matches!(&cause, ureq::Error::Io(it) if it.kind() == io::ErrorKind::PermissionDenied);
                (0, None, is_forbidden || matches!(cause, ureq::Error::Timeout(_)))
            }
        };
        if wait > Some(MAX_WAIT) {
            (self.failures, self.refusals) = (MAX_FAILURES, self.refusals + 1);
            self.report.unanswered += 1;
            self.report.note_failure(
                format!("asked to wait {} seconds", wait.unwrap_or_default().as_secs()),
                None,
            );
            return Ok(Answer::Later);
        }
        let back_off = delay.max(Duration::from_millis(250)) * (1 << self.attempts);
        self.due = Instant::now() + wait.map_or(back_off, |wait| wait.max(delay));
        if self.attempts < ATTEMPTS && !is_hopeless {
            return Ok(Answer::Later);
        }
        self.attempts = 0;
        self.report.unanswered += 1;
        Ok(Answer::Failed(status))
    }
}
