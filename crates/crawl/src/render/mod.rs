//! `--render`: a page is run in a browser, and archived as its scripts left it.
//!
//! The browser fetches nothing. Each request of a page is made here, through a [`Gate`].

mod browser;
mod tab;

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{array, io, thread};

use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use self::browser::Browser;
use self::tab::{RUN_TIME, Rendered, Visitor};
use crate::fetch::Response;
use crate::frontier::{Purpose, Visit};
use crate::gate::{Admission, Answer, Asking, Gate};
use crate::options::Finding;
use crate::record::{BY_COOKIE, RENDERED};
use crate::shared::{Crawl, MAX_PAGE_BYTES};
use crate::source::Obtained;

/// Each takes some hundreds of megabytes.
const BROWSERS: usize = 4;
/// For one page, apart from those that an earlier page has made.
const MAX_REQUESTS: u32 = 200;
/// How much a site remembers of what its pages asked for.
const KEPT_BYTES: usize = 32 << 20;
/// How soon a wait notices that the crawl was stopped.
const POLL: Duration = Duration::from_millis(100);

/// The browsers of a crawl, which start as they are needed.
pub struct Browsers([Mutex<Option<Browser>>; BROWSERS]);

impl Browsers {
    /// Starts the first, so that a missing one is an error at once.
    pub fn start() -> io::Result<Self> {
        let refusal = |cause| {
            io::Error::new(
                io::ErrorKind::InvalidInput,
                format!("--render cannot start a browser: {cause}"),
            )
        };
        let mut first = Some(Browser::start().map_err(refusal)?);
        Ok(Self(array::from_fn(|_| Mutex::new(first.take()))))
    }

    fn with<T>(
        &self,
        site: &str,
        work: impl FnOnce(&mut Browser) -> io::Result<T>,
    ) -> io::Result<T> {
        let own = &self.0[xxh3_64(site.as_bytes()) as usize % BROWSERS];
        let free = self.0.iter().find_map(|slot| slot.try_lock().ok());
        let mut slot = free.unwrap_or_else(|| own.lock().unwrap_or_else(PoisonError::into_inner));
        let mut browser = slot.take().map_or_else(Browser::start, Ok)?;
        let result = work(&mut browser)?;
        *slot = Some(browser);
        Ok(result)
    }
}

/// Renders the pages of one site.
pub struct Renderer<'a> {
    crawl: &'a Crawl<'a>,
    seeds: &'a [Url],
    /// For other hosts, which may not be private, and whose troubles are not the site's.
    strangers: Gate<'a>,
    /// Scripts and data by address and language, since most pages ask for the same.
    kept: HashMap<(Url, String), Option<Response>>,
    kept_bytes: usize,
    /// The pages that could not be rendered, which are not tried again in each language.
    failed: HashSet<Url>,
}

impl<'a> Renderer<'a> {
    pub fn new(crawl: &'a Crawl<'a>, seeds: &'a [Url]) -> Self {
        let strangers = Gate::new(crawl, seeds).guarded();
        Self {
            crawl,
            seeds,
            strangers,
            kept: HashMap::new(),
            kept_bytes: 0,
            failed: HashSet::new(),
        }
    }

    /// The page as its scripts leave it. If they cannot be run to their end it stays as it was sent,
    /// and the same crawl will try again.
    pub fn render(&mut self, gate: &mut Gate<'a>, visit: &Visit, obtained: Obtained) -> Obtained {
        let is_shown = !matches!(visit.purpose, Purpose::Sitemap | Purpose::Reservations);
        let is_due = is_shown
            && !self.failed.contains(&visit.url)
            && obtained.record.field(RENDERED).is_none();
        let Some(browsers) = self.crawl.browsers.as_ref().filter(|_| is_due) else {
            return obtained;
        };
        let Some(mut page) = scripted(&obtained.response) else { return obtained };
        // A script must not be able to lift the terms that the page was sent with.
        let sent = self.crawl.host.read(&obtained.record.readable());
        if matches!(sent, Finding::Page(sent) if sent.opted_out) {
            page.headers.push(("x-robots-tag".to_owned(), "noai".to_owned()));
        }
        let (site, language, mut requests) = (gate.report.site.clone(), visit.variant(), 0);
        let visitor = Visitor { user_agent: &self.crawl.settings.user_agent, language: &language };
        let rendered = browsers.with(&site, |browser| {
            tab::render(browser, &visit.url, &page, &visitor, &mut |url, headers| {
                let key = (url.clone(), language.clone());
                if let Some(known) = self.kept.get(&key) {
                    return Ok(known.clone());
                }
                requests += 1;
                if requests > MAX_REQUESTS {
                    return Ok(None);
                }
                let response = self.load(gate, &visit.url, url, headers)?;
                self.keep(key, response.clone());
                Ok(response)
            })
        });
        match rendered {
            Ok(rendered) => {
                let mut shown = Obtained::new(visit, archived(page, rendered));
                shown.record.mark(RENDERED, true);
                shown.record.mark(BY_COOKIE, obtained.record.field(BY_COOKIE).is_some());
                Obtained { replaces: obtained.replaces, ..shown }
            }
            Err(cause) => {
                let cause = match cause.kind() {
                    io::ErrorKind::TimedOut => {
                        format!("its scripts ran for over {} s", RUN_TIME.as_secs())
                    }
                    _ => cause.to_string(),
                };
                self.failed.insert(visit.url.clone());
                gate.report.unanswered += 1;
                gate.report.note_failure(format!("{} was not rendered: {cause}", visit.url), None);
                obtained
            }
        }
    }

    /// None if the address may not be had. It is an error if a later run might get what the site
    /// itself now withholds.
    fn load(
        &mut self,
        own: &mut Gate<'a>,
        page: &Url,
        url: &Url,
        headers: Vec<(&'static str, String)>,
    ) -> io::Result<Option<Response>> {
        if own.limit().is_some() {
            return Err(io::Error::other("the crawl reached a limit"));
        }
        let is_own = self.seeds.iter().chain([page]).any(|it| it.origin() == url.origin());
        let room = own.room();
        let gate = if is_own { &mut *own } else { &mut self.strangers };
        let answer = fetch(gate, url, headers, room)?;
        if let Fetched::Got(response) = &answer {
            own.report.bytes += response.body.len() as u64;
        }
        match answer {
            Fetched::Got(response) if response.truncated.is_none() => Ok(decoded(&response)),
            Fetched::Forbidden if is_own => {
                own.report.forbidden += 1;
                Ok(None)
            }
            Fetched::Got(_) | Fetched::Failed if is_own => {
                Err(io::Error::other("a script or its data did not come"))
            }
            _ => Ok(None),
        }
    }

    fn keep(&mut self, key: (Url, String), response: Option<Response>) {
        let bytes = key.0.as_str().len() + response.as_ref().map_or(0, |it| it.body.len());
        self.kept_bytes += bytes;
        if self.kept_bytes > KEPT_BYTES {
            self.kept.clear();
            self.kept_bytes = bytes;
        }
        self.kept.insert(key, response);
    }
}

enum Fetched {
    Got(Response),
    Forbidden,
    Skipped,
    Failed,
}

/// Waits its turn at the gate, and asks until there is an answer.
fn fetch(
    gate: &mut Gate,
    url: &Url,
    headers: Vec<(&'static str, String)>,
    max_bytes: u64,
) -> io::Result<Fetched> {
    loop {
        while gate.due() > Instant::now() && gate.limit().is_none() {
            thread::sleep(gate.due().saturating_duration_since(Instant::now()).min(POLL));
        }
        match gate.admit(url)? {
            Admission::Later => continue,
            Admission::Granted => {}
            Admission::Forbidden => return Ok(Fetched::Forbidden),
            Admission::Skipped => return Ok(Fetched::Skipped),
            Admission::Closed | Admission::Over(_) => return Ok(Fetched::Failed),
        }
        let mut headers = headers.clone();
        headers.push(("accept-encoding", "gzip".to_owned()));
        match gate.send(url, Asking { headers, max_bytes: Some(max_bytes), ..Asking::default() }) {
            Answer::Got(response) => return Ok(Fetched::Got(response)),
            Answer::Failed(_) => return Ok(Fetched::Failed),
            Answer::Later => {}
        }
    }
}

/// A whole web page with a script in it, decoded.
pub fn scripted(response: &Response) -> Option<Response> {
    let kind = response.header("content-type").unwrap_or("text/html").to_ascii_lowercase();
    let is_page = response.status == 200 && response.truncated.is_none() && kind.contains("html");
    let page = is_page.then(|| decoded(response))??;
    page.body.windows(7).any(|it| it.eq_ignore_ascii_case(b"<script")).then_some(page)
}

fn decoded(response: &Response) -> Option<Response> {
    let body = response.decoded(MAX_PAGE_BYTES)?;
    let headers =
        without(&response.headers, &["content-encoding", "content-length", "transfer-encoding"]);
    Some(Response { status: response.status, headers, body, truncated: None })
}

/// What is archived for a page. It has no date or tag to ask by, since its data may change alone.
fn archived(page: Response, rendered: Rendered) -> Response {
    let mut headers =
        without(&page.headers, &["content-type", "etag", "last-modified", "location"]);
    let (status, header, body) = match rendered {
        Rendered::Html(html) => {
            (200, ("content-type", "text/html; charset=utf-8".to_owned()), html)
        }
        Rendered::Moved(address) => (302, ("location", address), String::new()),
    };
    headers.push((header.0.to_owned(), header.1));
    Response { status, headers, body: body.into_bytes(), truncated: None }
}

fn without(headers: &[(String, String)], names: &[&str]) -> Vec<(String, String)> {
    headers.iter().filter(|(name, _)| !names.contains(&name.as_str())).cloned().collect()
}
