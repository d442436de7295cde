//! Which of a site's captures to copy, and in what order.
//!
//! The index is sorted by address, so its own order would spend a budget on one language.

use std::collections::{BTreeMap, HashSet};

use diglot_address::{Globs, canonical, marked_language, site, twins};
use diglot_core::Lang;
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use super::index::Row;
use crate::shared::Crawl;

/// Rows of one language that are held to choose from, unless the budget is larger still.
const MAX_ROWS: usize = 100_000;

const DOCUMENTS: [&str; 7] =
    ["html", "pdf", "document", "epub", "text/plain", "text/vtt", "subrip"];

pub struct Listing<'a> {
    site: String,
    langs: &'a [Lang],
    skip: &'a Globs,
    max_rows: usize,
    seen: HashSet<u64>,
    /// Those of no known language are under `und`.
    by_language: BTreeMap<Lang, Vec<Row>>,
    /// Rows that are not of a page in a wanted language.
    pub skipped: u64,
    /// Rows that match `--skip`.
    pub excluded: u64,
}

impl<'a> Listing<'a> {
    pub fn new(site: String, crawl: &'a Crawl) -> Self {
        Self {
            site,
            langs: crawl.host.langs(),
            skip: &crawl.skip,
            // One more than the budget, so that a crawl which has not copied all ends at its limit.
            max_rows: MAX_ROWS.max((crawl.settings.max_pages as usize).saturating_add(1)),
            seen: HashSet::new(),
            by_language: BTreeMap::new(),
            skipped: 0,
            excluded: 0,
        }
    }

    pub fn add(&mut self, row: Option<Row>) {
        let Some((lang, row)) = row.and_then(|row| Some((self.wanted_as(&row)?, row))) else {
            self.skipped += 1;
            return;
        };
        if self.skip.matches(&row.url) {
            self.excluded += 1;
            return;
        }
        let rows = self.by_language.entry(lang).or_default();
        if rows.len() < self.max_rows && self.seen.insert(xxh3_64(canonical(&row.url).as_bytes())) {
            rows.push(row);
        }
    }

    /// The language for which a row is wanted, if it is.
    fn wanted_as(&self, row: &Row) -> Option<Lang> {
        let is_page = row.status.as_deref() == Some("200")
            && !row.filename.contains("/robotstxt/")
            && row.mime.as_ref().is_none_or(|mime| DOCUMENTS.iter().any(|it| mime.contains(it)))
            && site(&row.url) == self.site;
        if !is_page {
            return None;
        }
        let found = row.languages.iter().flat_map(|codes| codes.split(',')).flat_map(str::parse);
        let said =
            marked_language(&row.url, self.langs).map_or_else(|| found.collect(), |it| vec![it]);
        if self.langs.is_empty() || said.is_empty() {
            return Some(said.first().copied().unwrap_or_default());
        }
        said.into_iter().find_map(|lang| {
            let kin = self.langs.iter().copied().filter(|wanted| wanted.same_language(lang));
            kin.min_by_key(|wanted| (*wanted != lang, !wanted.accepts(lang)))
        })
    }

    /// Whether it has pages of just one language, where there must be two for a pair.
    pub fn is_one_sided(&self) -> bool {
        self.langs.len() != 1
            && self.by_language.len() == 1
            && !self.by_language.contains_key(&Lang::UND)
    }

    /// Pages whose addresses are twins, and then each language in turn. All this comes first for
    /// the hosts of the `seeds`.
    pub fn in_order(self, seeds: &[Url]) -> Vec<Row> {
        let urls = |lang| {
            let rows = self.by_language.get(&lang).into_iter().flatten();
            Vec::from_iter(rows.map(|row| row.url.as_str()))
        };
        let mut turns: Vec<Vec<(Lang, usize)>> = Vec::new();
        for &trg in self.langs.iter().skip(1) {
            let src = self.langs[0];
            let found = twins(&urls(src), &urls(trg), [src, trg]).into_iter();
            turns.extend(found.map(|twin| vec![(src, twin.source), (trg, twin.target)]));
        }
        let places = |(&lang, rows): (&Lang, &Vec<Row>)| (0..rows.len()).map(move |at| (lang, at));
        let mut singles = Vec::from_iter(self.by_language.iter().flat_map(places));
        singles.sort_by_key(|&(_, at)| at);
        turns.extend(singles.into_iter().map(|place| vec![place]));

        let host = |url: &Url| url.host_str().map(|it| it.trim_start_matches("www.").to_owned());
        let hosts: HashSet<_> = seeds.iter().map(host).collect();
        let is_near = |(lang, at): &(Lang, usize)| {
            Url::parse(&self.by_language[lang][*at].url).is_ok_and(|it| hosts.contains(&host(&it)))
        };
        turns.sort_by_cached_key(|turn| !turn.iter().any(is_near));

        let once = |(lang, rows): (_, Vec<Row>)| (lang, Vec::from_iter(rows.into_iter().map(Some)));
        let mut left: BTreeMap<_, _> = self.by_language.into_iter().map(once).collect();
        turns
            .into_iter()
            .flatten()
            .filter_map(|(lang, at)| left.get_mut(&lang)?[at].take())
            .collect()
    }
}
