//! Fetching sites: the crawler, told by the extractor what each page holds.

use std::cell::RefCell;
use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use diglot_core::Lang;
use diglot_crawl::{CrawlSettings, Crawled, Ending, Finding, Host, Url};
use diglot_extract::Extractor;
use diglot_ingest::Item;

use crate::error::{At, Error, Result};
use crate::event::{Event, Step};
use crate::hooks::Hooks;
use crate::input::{address, shown};

static IS_CRAWLING: AtomicBool = AtomicBool::new(false);

/// Whether a crawl is under way, which unlike other steps has work to put in order if it is stopped.
pub fn is_crawling() -> bool {
    IS_CRAWLING.load(Ordering::SeqCst)
}

/// Fetches the sites at these addresses into a WARC file, and says how each went.
///
/// What the file holds from an earlier run is not fetched again, unless a refresh finds it changed.
pub fn crawl(
    addresses: &[PathBuf],
    langs: &[Lang],
    (settings, hooks): (&CrawlSettings, &Hooks),
    archive: &Path,
    notify: &(dyn Fn(Event) + Sync),
) -> Result<Crawled> {
    let seed = |input: &PathBuf| {
        let parsed = address(input).and_then(|address| Url::parse(address).ok());
        let wrong =
            || format!("{} is not an address such as https://example.org", shown(input).display());
        parsed.ok_or_else(|| Error::Settings(wrong()))
    };
    let seeds: Vec<Url> = addresses.iter().map(seed).collect::<Result<_>>()?;
    if settings.refresh && settings.common_crawl.is_some() {
        return Err(Error::Settings(
            "--refresh is for live sites; a snapshot never changes".into(),
        ));
    }
    notify(Event::Started { step: Step::Crawl, pages: None });
    IS_CRAWLING.store(true, Ordering::SeqCst);
    let crawled = diglot_crawl::crawl(&seeds, archive, settings, &Reader { langs, hooks, notify });
    IS_CRAWLING.store(false, Ordering::SeqCst);
    let crawled = match crawled {
        Err(cause) if cause.kind() == ErrorKind::InvalidInput && cause.raw_os_error().is_none() => {
            return Err(Error::Settings(cause.to_string()));
        }
        crawled => crawled.at(archive)?,
    };
    if crawled.reports.iter().any(|report| report.ending == Ending::Interrupted) {
        return Err(Error::Interrupted(Some(archive.to_owned())));
    }
    Ok(crawled)
}

struct Reader<'a> {
    langs: &'a [Lang],
    hooks: &'a Hooks,
    notify: &'a (dyn Fn(Event) + Sync),
}

thread_local! {
    /// The crawler's threads end with the crawl, and these with them.
    static EXTRACTOR: RefCell<Option<Extractor>> = const { RefCell::new(None) };
}

impl Host for Reader<'_> {
    fn langs(&self) -> &[Lang] {
        self.langs
    }

    fn read(&self, record: &[u8]) -> Finding {
        let mut finding = Finding::Nothing;
        diglot_ingest::read_stream(record, "record", &mut |item| {
            if let Item::Capture(capture) = item {
                let page = || {
                    EXTRACTOR.with_borrow_mut(|it| {
                        it.get_or_insert_with(|| Extractor::new(self.langs)).extract(&capture)
                    })
                };
                let sitemap = diglot_extract::sitemap(&capture).map(Finding::Sitemap);
                finding = sitemap.unwrap_or_else(|| page().map_or(Finding::Nothing, Finding::Page));
            }
            ControlFlow::Continue(())
        });
        finding
    }

    fn advance(&self) {
        (self.notify)(Event::Advanced(1));
    }

    fn is_stopped(&self) -> bool {
        self.hooks.is_stopped()
    }
}
