//! What every request for a site passes through: the limits, `--skip`, robots.txt, the delay,
//! logins, cookies, retries and the guard on private addresses.
//!
//! To fetch an address, call [`Gate::admit`] and then [`Gate::send`]. Neither waits, and each sends
//! at most one request. So wait until [`Gate::due`] before each call, and repeat one that says `Later`.

use std::collections::HashMap;
use std::io;
use std::time::{Duration, Instant};

use diglot_address::{resolve, site};
use url::{Origin, Url};

use crate::cookies::{Cookies, Jar};
use crate::fetch::{Request, Response};
use crate::options::{Ending, SiteReport, seconds};
use crate::record::Record;
use crate::reservations;
use crate::robots::{self, Rules};
use crate::shared::{Crawl, MAX_PAGE_BYTES};

const TIMEOUT: Duration = Duration::from_secs(60);
const ATTEMPTS: u32 = 3;
/// A site that asks for a longer wait is left.
const MAX_WAIT: Duration = Duration::from_secs(900);
/// How long a robots.txt in the archive still holds.
pub const RULES_LIFE: Duration = Duration::from_secs(86_400);
const MAX_ROBOTS_REDIRECTS: usize = 5;

/// Whether an address may be asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Admission {
    Granted,
    /// Its host's robots.txt is still being fetched.
    Later,
    /// robots.txt forbids it.
    Forbidden,
    /// robots.txt could not be had.
    Closed,
    /// It matches `--skip`.
    Skipped,
    /// Nothing more may be asked of the site.
    Over(Ending),
}

pub enum Answer {
    Got(Response),
    /// None will come in this run. The last had this status, or 0 if there was none.
    Failed(u16),
    /// It is worth asking again.
    Later,
}

/// What a request has besides its address.
#[derive(Default)]
pub struct Asking {
    pub headers: Vec<(&'static str, String)>,
    pub cookies: Jar,
    /// A lower limit on the answer than that of the crawl.
    pub max_bytes: Option<u64>,
}

pub struct Gate<'a> {
    crawl: &'a Crawl<'a>,
    seeds: &'a [Url],
    is_local: bool,
    deadline: Option<Instant>,
    /// None where robots.txt could not be had.
    rules: HashMap<Origin, Option<Rules>>,
    /// The robots.txt that is being fetched, and where it has redirected to.
    robots_trail: Vec<Url>,
    cookies: Cookies,
    attempts: u32,
    is_sent_away: bool,
    /// When the next request may be sent.
    due: Instant,
    /// How often the site has turned the crawler away.
    pub refusals: u64,
    pub report: SiteReport,
}

impl<'a> Gate<'a> {
    pub fn new(crawl: &'a Crawl<'a>, seeds: &'a [Url]) -> Self {
        let is_local = |seed: &Url| crawl.fetcher.guard.is_local(seed.host_str().unwrap_or(""));
        Self {
            crawl,
            seeds,
            is_local: seeds.iter().any(is_local),
            deadline: crawl.deadline(),
            rules: HashMap::new(),
            robots_trail: Vec::new(),
            cookies: Cookies::default(),
            attempts: 0,
            is_sent_away: false,
            due: Instant::now(),
            refusals: 0,
            report: SiteReport { site: site(seeds[0].as_str()), ..SiteReport::default() },
        }
    }

    /// The same without the freedom that a local site has to ask for private addresses.
    pub fn guarded(self) -> Self {
        Self { is_local: false, ..self }
    }

    /// When to call again: for the next request, or to learn that the time is up.
    pub fn due(&self) -> Instant {
        match self.deadline {
            _ if self.is_sent_away => Instant::now(),
            Some(deadline) => self.due.min(deadline),
            None => self.due,
        }
    }

    /// The limit that the site has reached, if any.
    pub fn limit(&self) -> Option<Ending> {
        let limit = self.crawl.limit(&self.report, self.deadline);
        limit.or(self.is_sent_away.then_some(Ending::Refused))
    }

    /// What the robots.txt of an admitted address says.
    pub fn rules(&self, url: &Url) -> Option<&Rules> {
        self.rules.get(&url.origin())?.as_ref()
    }

    pub fn admit(&mut self, url: &Url) -> io::Result<Admission> {
        if let Some(limit) = self.limit() {
            return Ok(Admission::Over(limit));
        }
        let is_skipped =
            self.crawl.skip.matches(url.as_str()) && url.path() != reservations::ADDRESS;
        Ok(match self.rules.get(&url.origin()) {
            _ if is_skipped => Admission::Skipped,
            Some(Some(rules)) if rules.allow(url) => Admission::Granted,
            Some(Some(_)) => Admission::Forbidden,
            Some(None) => Admission::Closed,
            None => self.fetch_robots(url).map(|()| Admission::Later)?,
        })
    }

    fn fetch_robots(&mut self, page: &Url) -> io::Result<()> {
        let Crawl { archive, settings, .. } = self.crawl;
        if self.robots_trail.first().is_none_or(|first| first.origin() != page.origin()) {
            self.robots_trail = vec![page.join("/robots.txt").unwrap_or_else(|_| page.clone())];
        }
        let redirects = self.robots_trail.len() - 1;
        let url = self.robots_trail[redirects].clone();
        let known = archive.get(url.as_str(), "")?;
        let holds = known.as_ref().is_some_and(|record| record.is_younger_than(RULES_LIFE))
            && !self.crawl.is_to_refresh(&url, "")
            && !self.robots_trail[..redirects].contains(&url);
        let is_whole = |response: &Response| response.truncated != Some("time");
        let known = known.map(|record| record.response());
        let known = known.filter(|response| is_whole(response) && !response.is_transient());
        let response = match known {
            Some(response) if holds => Ok(response),
            _ => match self.send(&url, Asking::up_to(robots::MAX_BYTES)) {
                Answer::Later => return Ok(()),
                Answer::Got(response) if is_whole(&response) => {
                    let record = Record::of_response(url.as_str(), "", &response);
                    // Only a refresh, which writes the archive anew in any case, takes the old one out.
                    if settings.refresh { archive.put(record) } else { archive.add(&record) }?;
                    Ok(response)
                }
                // By the RFC an old copy still holds then, so a site that is down keeps its pages.
                Answer::Got(response) => known.ok_or(response.status),
                Answer::Failed(status) => known.ok_or(status),
            },
        };
        if let Ok(response) = &response {
            self.report.bytes += response.body.len() as u64;
            let moved = response.location().filter(|_| redirects < MAX_ROBOTS_REDIRECTS);
            let next = moved.and_then(|href| Url::parse(&resolve(url.as_str(), href)?).ok());
            if let Some(next) = next {
                self.robots_trail.push(next);
                return Ok(());
            }
        }
        let rules = response.and_then(|it| Rules::new(&settings.user_agent, &it).ok_or(it.status));
        match rules {
            Ok(ref rules) => self.due = self.due.max(Instant::now() + rules.delay),
            Err(status @ 200..) => {
                self.refusals += 1;
                self.report.note_failure("robots.txt could not be read".to_owned(), Some(status));
            }
            _ => {}
        }
        self.rules.insert(page.origin(), rules.ok());
        self.robots_trail.clear();
        Ok(())
    }

    /// Sends one request for an admitted address. It follows no redirect, archives nothing, and
    /// leaves it to the caller to count the answer's bytes in the report.
    pub fn send(&mut self, url: &Url, asking: Asking) -> Answer {
        let Asking { mut headers, cookies, max_bytes } = asking;
        headers.extend(self.cookies.header(url, &cookies).map(|header| ("cookie", header)));
        // A seed's user and password go to its origin alone.
        let mut signed = url.clone();
        let is_login =
            |seed: &&Url| seed.origin() == url.origin() && seed.authority().contains('@');
        if let Some(seed) = self.seeds.iter().find(is_login) {
            let _ = signed.set_username(seed.username()).and(signed.set_password(seed.password()));
        }
        // One slow page must leave time for the others.
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let timeout = left
            .map_or(TIMEOUT, |left| (left / 3).max(left.min(Duration::from_secs(1))).min(TIMEOUT));
        let max_bytes = max_bytes.unwrap_or_else(|| self.room());
        let request =
            Request { url: &signed, headers, timeout, max_bytes, is_local: self.is_local };
        let result = self.crawl.fetcher.get(&request, &|| self.crawl.host.is_stopped());
        self.report.requests += 1;
        self.attempts += 1;
        let asked = self.rules(url).map_or(Duration::ZERO, |rules| rules.delay);
        let delay = seconds(self.crawl.settings.delay).max(asked);
        self.due = Instant::now() + delay;
        match result {
            Ok(response) if !response.is_transient() => {
                self.attempts = 0;
                self.report.unanswered += u64::from(response.truncated == Some("time"));
                self.cookies.note(url, &response);
                Answer::Got(response)
            }
            Ok(response) => self.back_off(delay, response.status, response.retry_after()),
            Err(cause) => {
                self.report.note_failure(format!("{url}: {cause}"), None);
                match cause {
                    // The guard will say the same at any other time.
                    ureq::Error::Io(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
                        self.attempts = 0;
                        Answer::Failed(0)
                    }
                    ureq::Error::Timeout(_) => self.give_up(0),
                    _ => self.back_off(delay, 0, None),
                }
            }
        }
    }

    /// The most bytes that the next answer may have.
    pub fn room(&self) -> u64 {
        MAX_PAGE_BYTES.min(self.crawl.bytes_left(&self.report))
    }

    fn back_off(&mut self, delay: Duration, status: u16, asked: Option<Duration>) -> Answer {
        if let Some(wait) = asked.filter(|&wait| wait > MAX_WAIT) {
            self.is_sent_away = true;
            self.report.unanswered += 1;
            self.report.note_failure(format!("asked to wait {} seconds", wait.as_secs()), None);
            return Answer::Later;
        }
        let doubled = delay.max(Duration::from_millis(250)) * (1 << self.attempts);
        self.due = Instant::now() + asked.map_or(doubled, |wait| wait.max(delay));
        if self.attempts < ATTEMPTS { Answer::Later } else { self.give_up(status) }
    }

    fn give_up(&mut self, status: u16) -> Answer {
        self.attempts = 0;
        self.report.unanswered += 1;
        Answer::Failed(status)
    }
}

impl Asking {
    fn up_to(max_bytes: u64) -> Self {
        Self { max_bytes: Some(max_bytes), ..Self::default() }
    }
}
