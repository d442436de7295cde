//! The crawl of one live site, a request at a time, and how it ended.

use std::collections::{HashMap, HashSet};
use std::io;

use diglot_address::Sitemap;
use diglot_core::{Capture, Document};
use url::{Origin, Url};

use crate::explorer::Explorer;
use crate::fetch::Response;
use crate::frontier::{Purpose, Visit};
use crate::gate::{Admission, Gate};
use crate::missing::{Missing, Verdict};
use crate::options::{Ending, Finding};
use crate::record::Record;
use crate::render::Renderer;
use crate::reservations::{self, Reservations};
use crate::setback::Setbacks;
use crate::shared::{Crawl, MAX_PAGE_BYTES};
use crate::source::{Obtained, Outcome, is_refusal, obtain};

/// A site that fails this many pages in a row is left.
const MAX_FAILURES: u32 = 10;
/// Sitemaps are no pages, but no more are read than pages may be, or than this.
const MIN_SITEMAPS: u64 = 1000;

pub struct LiveSite<'a> {
    crawl: &'a Crawl<'a>,
    pub gate: Gate<'a>,
    explorer: Explorer<'a>,
    missing: Missing,
    setbacks: Setbacks,
    renderer: Option<Renderer<'a>>,
    /// The visits under way, the next one last.
    current: Vec<Visit>,
    /// Every origin that was come to, with its reservations once they are known.
    origins: HashMap<Origin, Option<Reservations>>,
    /// The archive's pages that a refresh did not come to, once it has come to all that it can.
    strays: Option<Vec<String>>,
    failures: u32,
    sitemaps: u64,
    /// Whether `--max-mb` cut an answer.
    is_out_of_room: bool,
    /// Pages with text, and pages with scripts in its place.
    readable: u64,
    scripted: u64,
}

impl<'a> LiveSite<'a> {
    pub fn new(crawl: &'a Crawl<'a>, seeds: &'a [Url], all_sites: &'a HashSet<String>) -> Self {
        Self {
            crawl,
            gate: Gate::new(crawl, seeds),
            explorer: Explorer::new(seeds, crawl.host.langs(), all_sites, crawl.settings.max_depth),
            missing: Missing::default(),
            setbacks: Setbacks::default(),
            renderer: crawl.settings.render.then(|| Renderer::new(crawl, seeds)),
            current: Vec::new(),
            origins: HashMap::new(),
            strays: None,
            failures: 0,
            sitemaps: 0,
            is_out_of_room: false,
            readable: 0,
            scripted: 0,
        }
    }

    /// Sends at most one request. Says whether there is more to do.
    pub fn step(&mut self) -> io::Result<bool> {
        let Some(visit) = self.next()? else { return Ok(self.end(None)) };
        if self.failures >= MAX_FAILURES {
            self.gate.report.unanswered += 1;
            return Ok(self.end(None));
        } else if self.sitemaps > self.crawl.settings.max_pages.max(MIN_SITEMAPS) {
            return Ok(self.end(Some(Ending::PageLimit)));
        }
        let is_page = u64::from(visit.purpose.is_page());
        match self.gate.admit(&visit.url)? {
            Admission::Over(limit) => return Ok(self.end(Some(limit))),
            Admission::Later => self.current.push(visit),
            Admission::Granted | Admission::Forbidden
                if !self.origins.contains_key(&visit.url.origin()) =>
            {
                self.enter_origin(visit)
            }
            Admission::Granted => self.fetch(visit)?,
            Admission::Forbidden => self.gate.report.forbidden += is_page,
            Admission::Skipped => self.gate.report.excluded += is_page,
            Admission::Closed => {}
        }
        Ok(true)
    }

    fn next(&mut self) -> io::Result<Option<Visit>> {
        let visit = self.current.pop().or_else(|| self.explorer.next());
        if visit.is_some() || !self.crawl.settings.refresh {
            return Ok(visit);
        }
        // A page that has gone is seldom still linked to.
        let strays = match &mut self.strays {
            Some(strays) => strays,
            none => none.insert(self.crawl.archive.unasked_pages(&self.gate.report.site)?),
        };
        let mut urls = std::iter::from_fn(|| strays.pop()).filter_map(|url| Url::parse(&url).ok());
        Ok(urls
            .find(|url| self.explorer.is_home(url))
            .map(|url| Visit::new(url, Purpose::Stray, 0)))
    }

    /// Sees to what an origin says of itself, before the first visit to it.
    fn enter_origin(&mut self, visit: Visit) {
        let url = visit.url.clone();
        self.origins.insert(url.origin(), None);
        let usual = ["/sitemap.xml".to_owned()];
        let named = self.gate.rules(&url).map(|rules| &rules.sitemaps[..]);
        let sitemaps = named.filter(|named| !named.is_empty()).unwrap_or(&usual);
        sitemaps.iter().for_each(|href| self.explorer.add_sitemap(&url, href));
        self.current.push(visit);
        let reservations = url.join(reservations::ADDRESS);
        self.current.extend(reservations.map(|url| Visit::new(url, Purpose::Reservations, 0)));
    }

    fn fetch(&mut self, visit: Visit) -> io::Result<()> {
        let (cookies, is_circling) =
            (self.explorer.cookies(&visit), self.explorer.frontier.is_circling(&visit));
        let unanswered = self.gate.report.unanswered;
        let outcome = obtain((self.crawl, &mut self.gate), &visit, cookies, is_circling)?;
        let mut is_unanswered = self.gate.report.unanswered > unanswered;
        let (status, is_news) = match outcome {
            Outcome::Got(mut obtained) => {
                if let Some(renderer) = &mut self.renderer {
                    obtained = renderer.render(&mut self.gate, &visit, obtained);
                }
                if let Some(old) = obtained.replaces.take()
                    && let Some(why) =
                        self.setbacks.judge(self.crawl.host, &visit, [&obtained, &old])
                {
                    // The renderer has told of a page that it failed on.
                    if visit.purpose.is_page() && self.gate.report.unanswered == unanswered {
                        self.gate.report.unanswered += 1;
                        let what = format!("{} keeps its old copy: {why}", visit.url);
                        self.gate.report.note_failure(what, None);
                        is_unanswered = is_refusal(obtained.response.status);
                        self.gate.refusals += u64::from(is_unanswered);
                    }
                    obtained = *old;
                }
                let is_new = obtained.is_new;
                (self.take(&visit, obtained)?, is_new)
            }
            Outcome::Failed(status) => (status, true),
            Outcome::Later => {
                self.current.push(visit);
                return Ok(());
            }
        };
        self.sitemaps += u64::from(visit.purpose == Purpose::Sitemap);
        let is_trouble = status == 0 || status == 429 || status >= 500;
        let report = &mut self.gate.report;
        // What keeps the crawl open matters more than a broken link.
        if status >= 400 && (is_trouble || (visit.purpose.is_page() && report.unanswered == 0)) {
            report.note_failure(visit.url.to_string(), Some(status));
        }
        if visit.purpose.is_page() {
            report.pages += 1;
            report.failed += u64::from(!(200..400).contains(&status));
            self.gate.refusals += u64::from(is_refusal(status));
            // A refusal that was met before must not stop every run at the same place.
            let has_failed = is_unanswered || (is_news && is_refusal(status));
            self.failures = if has_failed { self.failures + 1 } else { 0 };
            self.crawl.host.advance();
        }
        Ok(())
    }

    /// Reads an answer and archives it. Returns the status that it amounts to.
    fn take(&mut self, visit: &Visit, obtained: Obtained) -> io::Result<u16> {
        let Obtained { mut record, response, mut is_new, .. } = obtained;
        let length = response.body.len() as u64;
        self.gate.report.bytes += length;
        self.gate.report.truncated += u64::from(response.truncated.is_some());
        self.is_out_of_room |= response.truncated == Some("length") && length < MAX_PAGE_BYTES;
        let reservations = self.origins.get(&visit.url.origin()).and_then(Option::as_ref);
        if let Some(reservations) = reservations.filter(|_| response.status == 200) {
            is_new |= record.mark(Capture::RESERVED, reservations.cover(&visit.url));
        }
        let mut status = response.status;
        match visit.purpose {
            Purpose::Stray => {}
            Purpose::Reservations => self.read_reservations(visit, &response),
            Purpose::Probe => {
                let finding = self.crawl.host.read(&record.readable());
                let page = if let Finding::Page(page) = &finding { Some(page) } else { None };
                self.missing.read_probe(&visit.url, page);
            }
            _ => {
                if record.field(Capture::MISSING).is_some() || !self.read(visit, &record, &response)
                {
                    is_new |= record.mark(Capture::MISSING, true);
                    status = 404;
                }
                if let Err(cause) = self.explorer.read_response(visit, status, &response) {
                    self.gate.report.failed += 1;
                    self.gate.report.note_failure(format!("{}: {cause}", visit.url), None);
                }
            }
        }
        if is_new {
            self.crawl.archive.put(record)?;
        }
        Ok(status)
    }

    fn read_reservations(&mut self, visit: &Visit, response: &Response) {
        self.origins.insert(visit.url.origin(), Some(Reservations::new(response)));
        let moved = response.location().and_then(|href| visit.url.join(href).ok());
        if let Some(url) = moved.filter(|url| url.origin() == visit.url.origin())
            && url.path().ends_with(".json")
            && visit.redirects < 2
        {
            self.current.push(Visit { url, redirects: visit.redirects + 1, ..*visit });
        }
    }

    /// Says whether the address has anything of its own.
    fn read(&mut self, visit: &Visit, record: &Record, response: &Response) -> bool {
        if visit.purpose == Purpose::Sitemap {
            let text = response.text(MAX_PAGE_BYTES).filter(|_| response.status == 200);
            let sitemap = text.and_then(|text| Sitemap::parse(&text));
            sitemap.into_iter().for_each(|sitemap| self.explorer.read_sitemap(visit, sitemap));
            return true;
        }
        match self.crawl.host.read(&record.readable()) {
            Finding::Page(page) if self.is_missing(visit, &page) => return false,
            Finding::Page(page) => self.read_page(visit, response, &page),
            Finding::Sitemap(sitemap) => self.explorer.read_sitemap(visit, sitemap),
            Finding::Nothing => {}
        }
        true
    }

    /// Whether a page is what the site gives for any address that it does not have.
    fn is_missing(&mut self, visit: &Visit, page: &Document) -> bool {
        if matches!(visit.purpose, Purpose::Variant(_)) || self.crawl.settings.max_depth == 0 {
            return false;
        }
        match self.missing.judge(&visit.url, page) {
            Verdict::Missing => return visit.purpose != Purpose::Seed,
            Verdict::Doubtful(url) => self.current.push(Visit::new(url, Purpose::Probe, 0)),
            Verdict::Real => {}
        }
        false
    }

    fn read_page(&mut self, visit: &Visit, response: &Response, page: &Document) {
        let text: usize = page.blocks.iter().skip(1).map(|block| block.text.len()).sum();
        let has_script = || {
            response.header("content-encoding").is_some()
                || response.body.windows(7).any(|it| it == b"<script")
        };
        let is_shell = text < 20 && !page.links.iter().any(|it| it.kind.leads_on()) && has_script();
        *(if is_shell { &mut self.scripted } else { &mut self.readable }) += 1;
        self.gate.report.opted_out += u64::from(page.opted_out);
        self.explorer.read_page(visit, response, page);
        // The cookies that led an earlier run to these are gone.
        for &lang in self.crawl.host.langs() {
            if self.crawl.archive.has(visit.url.as_str(), &lang.to_string()) {
                let purpose = Purpose::Variant(lang);
                self.explorer.frontier.hurry(Visit { purpose, redirects: 0, ..visit.clone() });
            }
        }
    }

    /// Says why the crawl ended, if no `limit` does.
    fn end(&mut self, limit: Option<Ending>) -> bool {
        let (frontier, reached) = (&self.explorer.frontier, self.gate.limit());
        let Gate { report, refusals, .. } = &mut self.gate;
        report.skipped = frontier.skipped + frontier.foreign();
        let has_failed = self.readable == 0 || self.failures >= MAX_FAILURES;
        let is_open = report.unanswered > 0;
        report.ending = match (limit, reached) {
            (_, Some(Ending::Interrupted)) => Ending::Interrupted,
            _ if self.scripted > self.readable && self.renderer.is_none() => {
                Ending::NeedsJavascript
            }
            (Some(limit), _) => limit,
            (_, Some(Ending::TimeLimit)) if is_open => Ending::TimeLimit,
            _ if self.is_out_of_room => Ending::ByteLimit,
            _ if has_failed && *refusals + report.forbidden > 0 => Ending::Refused,
            _ if has_failed && report.last_failure.is_some() => Ending::Unreachable,
            _ if is_open || frontier.has_overflowed => Ending::Incomplete,
            _ if frontier.has_deeper() => Ending::DepthLimit,
            _ => Ending::Complete,
        };
        let has_proxy = self.crawl.fetcher.has_proxy() && self.readable == 0;
        if let Some(failure) = report.last_failure.as_mut().filter(|_| has_proxy) {
            failure.push_str("; the environment names a proxy, which may be the cause");
        }
        false
    }
}
