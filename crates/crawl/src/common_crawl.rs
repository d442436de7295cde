//! A site's pages from a snapshot of Common Crawl: paged index queries, then a range for each record.

use std::collections::HashSet;
use std::io;
use std::time::{Duration, Instant};

use diglot_address::{canonical, marked_language, site};
use diglot_core::Lang;
use serde::Deserialize;
use url::Url;

use crate::archive::Record;
use crate::fetch::{Request, Response};
use crate::options::{Ending, SiteReport, seconds};
use crate::shared::{Crawl, MAX_PAGE_BYTES};

/// The share of the delay between index queries that is kept between records, as cdx_toolkit does.
const RECORD_DELAY: f64 = 0.55;
const MAX_BACK_OFF: Duration = Duration::from_secs(60);
const ATTEMPTS: u32 = 9;

/// A line of the index. All its values are strings.
#[derive(Deserialize)]
struct IndexLine {
    url: String,
    status: Option<String>,
    #[serde(rename = "mime-detected")]
    mime: Option<String>,
    languages: Option<String>,
    filename: String,
    offset: String,
    length: String,
}

impl IndexLine {
    fn is_wanted(&self, langs: &[Lang]) -> bool {
        let wants =
            |lang: Lang| langs.is_empty() || langs.iter().any(|wanted| wanted.same_language(lang));
        let is_document = |mime: &String| {
            ["html", "pdf", "document", "epub", "text/plain", "text/vtt", "subrip"]
                .iter()
                .any(|it| mime.contains(it))
        };
        let found = self
            .languages
            .as_ref()
            .map(|codes| codes.split(',').filter_map(|code| code.parse().ok()).any(wants));
        self.status.as_deref() == Some("200")
            && !self.filename.contains("/robotstxt/")
            && self.mime.as_ref().is_none_or(is_document)
            && marked_language(&self.url, langs).map(wants).or(found).unwrap_or(true)
    }
}

struct Snapshot<'a> {
    crawl: &'a Crawl<'a>,
    deadline: Option<Instant>,
    due: &'a mut Instant,
    report: SiteReport,
}

/// Copies a site's records to the archive. `due` is when the service may next be asked.
pub fn fetch_site(
    crawl: &Crawl,
    name: &str,
    seeds: &[Url],
    due: &mut Instant,
) -> io::Result<SiteReport> {
    let report = SiteReport { site: site(seeds[0].as_str()), ..SiteReport::default() };
    let mut snapshot = Snapshot { crawl, deadline: crawl.deadline(), due, report };
    let mut seen = HashSet::new();
    for seed in seeds {
        let pattern = format!("{}{}*", seed.host_str().unwrap_or_default(), seed.path());
        let index = format!("{}/{name}-index", crawl.settings.cc_index.trim_end_matches('/'));
        let query = |more: (&str, &str)| {
            Url::parse_with_params(&index, [("url", &*pattern), ("output", "json"), more])
                .map_err(io::Error::other)
        };
        let Some(count) = snapshot.get(&query(("showNumPages", "true"))?, None) else {
            return Ok(snapshot.report);
        };
        let pages = serde_json::from_slice::<serde_json::Value>(&count.body)
            .ok()
            .and_then(|it| it["pages"].as_u64());
        let Some(pages) = pages.or(is_empty_page(&count).then_some(0)) else {
            snapshot.fail(format!(
                "the index of {name} answered with status {}; is that a snapshot's name?",
                count.status
            ));
            return Ok(snapshot.report);
        };
        for page in 0..pages {
            let Some(reply) = snapshot.get(&query(("page", &page.to_string()))?, None) else {
                return Ok(snapshot.report);
            };
            // Pages are cut before they are filtered, so an empty one is not the end.
            if reply.status != 200 && !is_empty_page(&reply) {
                snapshot.report.unanswered += 1;
                snapshot
                    .report
                    .note_failure(format!("page {page} of the index"), Some(reply.status));
            }
            let rows = reply
                .body
                .split(|&byte| byte == b'\n')
                .filter_map(|line| serde_json::from_slice::<IndexLine>(line).ok());
            for row in rows {
                if !row.is_wanted(crawl.host.langs()) {
                    snapshot.report.skipped += 1;
                } else if seen.insert(canonical(&row.url)) && !snapshot.copy(&row)? {
                    return Ok(snapshot.report);
                }
            }
        }
    }
    Ok(snapshot.report)
}

fn is_empty_page(reply: &Response) -> bool {
    reply.status == 404 && String::from_utf8_lossy(&reply.body).contains("No Captures")
}

impl Snapshot<'_> {
    fn fail(&mut self, cause: String) {
        self.report.ending = Ending::Unreachable;
        self.report.unanswered += 1;
        self.report.note_failure(cause, None);
    }

    fn is_at_limit(&mut self) -> bool {
        self.crawl
            .limit(&self.report, self.deadline)
            .map(|limit| self.report.ending = limit)
            .is_some()
    }

    /// Says whether to go on.
    fn copy(&mut self, row: &IndexLine) -> io::Result<bool> {
        if self.is_at_limit() {
            return Ok(false);
        }
        let mut record = self.crawl.archive.get(&row.url, "")?;
        let place = row.offset.parse::<u64>().ok().zip(row.length.parse::<u64>().ok());
        if let (None, Some((offset, length @ 1..))) = (&record, place) {
            let url =
                format!("{}/{}", self.crawl.settings.cc_data.trim_end_matches('/'), row.filename);
            let range = format!("bytes={offset}-{}", offset.saturating_add(length - 1));
            let Some(reply) = self.get(&Url::parse(&url).map_err(io::Error::other)?, Some(range))
            else {
                return Ok(false);
            };
            record = Record::unzip(&*reply.body).ok().filter(|_| reply.status == 206);
            record.iter().try_for_each(|record| self.crawl.archive.add(record))?;
        }
        match record {
            Some(record) => {
                self.report.bytes += record.0.len() as u64;
                self.report.truncated += u64::from(record.field("WARC-Truncated").is_some());
            }
            None => {
                self.report.failed += 1;
                self.report.unanswered += 1;
                let url = &row.url;
                self.report.note_failure(format!("{url}: its record could not be read"), None);
            }
        }
        self.report.pages += 1;
        self.crawl.host.advance();
        Ok(true)
    }

    /// Asks until the answer is final, waiting twice as long each time. `None` ends the site.
    fn get(&mut self, url: &Url, range: Option<String>) -> Option<Response> {
        let delay =
            seconds(self.crawl.settings.delay * if range.is_some() { RECORD_DELAY } else { 1.0 });
        let mut cause = String::new();
        for attempt in 0..ATTEMPTS {
            while let Some(wait) =
                self.due.checked_duration_since(Instant::now()).filter(|_| !self.is_at_limit())
            {
                std::thread::sleep(wait.min(Duration::from_millis(100)));
            }
            if self.is_at_limit() {
                return None;
            }
            let timeout = self
                .deadline
                .map_or(2 * MAX_BACK_OFF, |end| end.saturating_duration_since(Instant::now()));
            let headers = range.iter().map(|range| ("range", range.clone())).collect();
            // The user chose these endpoints, so they may be local.
            let request =
                Request { url, headers, timeout, max_bytes: MAX_PAGE_BYTES, is_local: true };
            let result = self.crawl.fetcher.get(&request, &|| self.crawl.host.is_stopped());
            self.report.requests += 1;
            *self.due = Instant::now() + delay;
            let asked = result.as_ref().ok().and_then(Response::retry_after).unwrap_or_default();
            cause = match result {
                Ok(response) if !response.is_transient() => return Some(response),
                Ok(response) => format!("status {}", response.status),
                Err(error) => error.to_string(),
            };
            *self.due =
                Instant::now() + (Duration::from_secs(1 << attempt)).max(asked).min(MAX_BACK_OFF);
        }
        self.fail(format!("Common Crawl did not answer: {cause}"));
        None
    }
}
