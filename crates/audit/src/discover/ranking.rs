//! Sites ranked by how much parallel text their addresses and languages promise.

use std::cmp::Reverse;
use std::collections::HashMap;

use diglot_address::{is_home, marked_language, site, twins};
use diglot_core::Lang;
use diglot_ingest::index::Entry;

/// Addresses that wait to be compared. An index is sorted by site, so twins are seldom parted.
const MAX_WAITING: usize = 500_000;
/// Sites that are remembered. Past it, the least promising half are forgotten.
const MAX_SITES: usize = 1_000_000;

/// What a site promises.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prospect {
    /// Where to start crawling it: its shortest address, by preference the home page or one that
    /// names a language.
    pub url: String,
    /// Pairs of pages whose addresses differ only in language.
    pub twins: u64,
    /// Its pages in each of the two languages.
    pub pages: [u64; 2],
}

impl Prospect {
    /// Twins are pairs nearly for sure. Of the other pages, the scarcer language's might be.
    fn promise(&self) -> u64 {
        3 * self.twins + self.pages[0].min(self.pages[1])
    }
}

pub(crate) struct Ranking {
    langs: [Lang; 2],
    sites: HashMap<String, Prospect>,
    waiting: HashMap<String, [Vec<String>; 2]>,
    count: usize,
}

impl Ranking {
    pub fn new(langs: [Lang; 2]) -> Self {
        Self { langs, sites: HashMap::new(), waiting: HashMap::new(), count: 0 }
    }

    /// Adds a row of an index, whose address may have to tell its language.
    pub fn add_row(&mut self, row: Entry) {
        let found = row.languages.as_ref().and_then(|codes| codes.split(',').next()?.parse().ok());
        if let (true, Some(lang)) =
            (is_page(&row), found.or_else(|| marked_language(&row.url, &self.langs)))
        {
            self.add(row.url, lang);
        }
    }

    pub fn add(&mut self, url: String, lang: Lang) {
        if let Some(side) = self.langs.iter().position(|wanted| wanted.accepts(lang)) {
            self.waiting.entry(site(&url)).or_default()[side].push(url);
            self.count += 1;
            if self.count == MAX_WAITING {
                self.settle();
            }
        }
    }

    fn settle(&mut self) {
        for (site, mut urls) in self.waiting.drain() {
            let prospect = self.sites.entry(site).or_default();
            for (pages, urls) in prospect.pages.iter_mut().zip(&mut urls) {
                urls.sort_unstable();
                urls.dedup();
                *pages += urls.len() as u64;
            }
            let known = Some(&prospect.url).filter(|url| !url.is_empty());
            let mut starts = Vec::from_iter(urls.iter().flatten().chain(known));
            starts.sort_unstable_by_key(|url| (url.len(), *url));
            // To `--common-crawl`, any other address may stand for a folder alone.
            let stands_for_site =
                |url: &&&String| is_home(url) || marked_language(url, &self.langs).is_some();
            let start = starts.iter().find(stands_for_site).or(starts.first());
            prospect.url = start.map(|url| url.to_string()).unwrap_or_default();
            let [src, trg] =
                urls.each_ref().map(|urls| urls.iter().map(String::as_str).collect::<Vec<_>>());
            let mut sources: Vec<usize> =
                twins(&src, &trg, self.langs).iter().map(|twin| twin.source).collect();
            sources.sort_unstable();
            sources.dedup();
            prospect.twins += sources.len().min(trg.len()) as u64;
        }
        self.count = 0;
        if self.sites.len() > MAX_SITES {
            self.sites = self.best_first().into_iter().take(MAX_SITES / 2).collect();
        }
    }

    fn best_first(&mut self) -> Vec<(String, Prospect)> {
        let mut sites: Vec<_> = self.sites.drain().collect();
        sites.sort_by(|(a, x), (b, y)| (Reverse(x.promise()), a).cmp(&(Reverse(y.promise()), b)));
        sites
    }

    /// The sites that have both languages, the most promising first.
    pub fn finish(mut self) -> Vec<Prospect> {
        self.settle();
        self.best_first()
            .into_iter()
            .map(|(_, prospect)| prospect)
            .filter(|it| it.promise() > 0)
            .collect()
    }
}

/// Whether a row of an index is of a page that answered.
pub(crate) fn is_page(row: &Entry) -> bool {
    matches!(row.status.as_deref(), None | Some("200"))
}
