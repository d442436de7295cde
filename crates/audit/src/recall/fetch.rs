//! The key's own addresses, fetched anew.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use diglot_address::site;
use diglot_core::{Cause, Lang, Reason};
use diglot_crawl::{CrawlSettings, Ending, Url};
use diglot_job::crawl::crawl;
use diglot_job::input::address;
use diglot_job::reader::{Outcome, Reader, thread_pool};
use diglot_job::{Event, Hooks, Result};
use diglot_measure::recall::{Findings, KnownPair, Live};

/// Where in the output folder the pages are kept, so that none is asked for twice.
const ARCHIVE: &str = "recall.warc.gz";

pub(super) struct Fetched {
    findings: Findings,
    unreachable: HashSet<String>,
}

impl Fetched {
    pub fn new(
        key: &[KnownPair],
        (settings, hooks): &(CrawlSettings, Hooks),
        output: &Path,
        langs: [Lang; 2],
        notify: &(dyn Fn(Event) + Sync),
    ) -> Result<Self> {
        let with_scheme =
            |url: &String| if url.contains("://") { url.clone() } else { format!("http://{url}") };
        let urls = key
            .iter()
            .flat_map(|pair| &pair.urls)
            .map(with_scheme)
            .filter(|url| Url::parse(url).is_ok());
        let urls: BTreeSet<PathBuf> = urls.map(PathBuf::from).collect();
        let inputs: Vec<_> = urls.into_iter().filter(|url| address(url).is_some()).collect();
        let mut settings = settings.clone();
        settings.max_depth = 0;
        let archive = output.join(ARCHIVE);
        let reports =
            crawl(&inputs, &[], (&settings, hooks), &archive, notify)?.reports.into_iter();
        let unreachable = reports.filter(|report| report.ending == Ending::Unreachable);

        let (mut documents, mut dropped) = (Vec::new(), Vec::new());
        let take = |batch: Vec<Outcome>| {
            for outcome in batch {
                match outcome {
                    Outcome::Page(document, _) => documents.push(document),
                    Outcome::Loss(loss) | Outcome::Sitemap(loss, _) => dropped.push(loss),
                    Outcome::Warning(warning) => notify(Event::Warning(&warning)),
                }
            }
            ControlFlow::<()>::Continue(())
        };
        _ = Reader::new(&thread_pool(0)?, &langs, &[], None).read(&archive, |batch| batch, take)?;
        let mut findings = Findings::new(langs);
        findings.add_records(documents, dropped);
        Ok(Self { findings, unreachable: unreachable.map(|report| report.site).collect() })
    }

    /// The address that `url` now leads to.
    pub fn moved<'a>(&'a self, url: &'a str) -> &'a str {
        self.findings.locate(url).unwrap_or(url)
    }

    pub fn live(&self, url: &str) -> Live<'_> {
        let Some(place) = self.findings.locate(url) else {
            let is_dead = self.unreachable.contains(&site(url));
            return if is_dead { Live::Dead("the site does not answer") } else { Live::Unknown };
        };
        let pages = self.findings.captures(place);
        match self.findings.losses(place).first().filter(|_| pages.is_empty()) {
            // To be turned away says nothing of the page.
            Some(loss) if matches!(loss.cause, Cause::Status(401 | 403 | 451)) => Live::Unknown,
            Some(loss) if loss.reason == Reason::HttpError => Live::Dead(&loss.detail),
            Some(loss) if loss.reason == Reason::Redirect => Live::Unknown,
            _ => Live::Answered(pages),
        }
    }
}
