//! How much of a key Common Crawl could have given, going by its index.

use std::io;
use std::path::PathBuf;

use diglot_address::{canonical, site};
use diglot_core::Lang;
use diglot_ingest::index;
use diglot_job::{At, Event, Result};
use diglot_measure::recall::{Funnel, KnownPair};
use foldhash::{HashMap, HashSet};
use serde::Serialize;

use crate::discover::{Ranking, is_page};

/// What the index must have of a known pair, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Listed {
    Domain,
    Selected,
    Pages,
}

const STAGES: [(Listed, &str); 3] = [
    (Listed::Domain, "The domain is in the index"),
    (Listed::Selected, "`discover` selects it"),
    (Listed::Pages, "Both pages are in the index"),
];

pub(super) fn funnel(
    key: &[KnownPair],
    indexes: &[PathBuf],
    langs: [Lang; 2],
    notify: &dyn Fn(Event),
) -> Result<Funnel<Listed>> {
    let urls = || key.iter().flat_map(|pair| &pair.urls);
    let mut domains: HashMap<String, bool> = urls().map(|url| (site(url), false)).collect();
    let mut pages: HashMap<String, bool> = urls().map(|url| (canonical(url), false)).collect();
    let mut ranking = Ranking::new(langs);
    for path in indexes {
        let mut note = |row: index::Entry| {
            let Some(is_listed) = domains.get_mut(&site(&row.url)) else { return };
            *is_listed = true;
            if is_page(&row) {
                pages.entry(canonical(&row.url)).and_modify(|is_listed| *is_listed = true);
            }
            ranking.add_row(row);
        };
        let no_index = || io::Error::other("not an index in CDX, CDXJ or Parquet");
        let bad = index::read(path, &mut note).and_then(|bad| bad.ok_or_else(no_index)).at(path)?;
        if bad > 0 {
            notify(Event::Warning(&format!(
                "{}: skipped {bad} lines that are no rows",
                path.display()
            )));
        }
    }
    let selected: HashSet<String> = ranking.finish().iter().map(|it| site(&it.url)).collect();
    Ok(Funnel::new(key, STAGES, |row| {
        let urls = &key[row].urls;
        let domain = site(&urls[0]);
        Some(match urls.each_ref().map(|url| pages[&canonical(url)]) {
            _ if !domains[&domain] => (Listed::Domain, "domain-missing"),
            _ if !selected.contains(&domain) => (Listed::Selected, "one-language"),
            [false, false] => (Listed::Pages, "both-missing"),
            [false, true] => (Listed::Pages, "first-missing"),
            [true, false] => (Listed::Pages, "second-missing"),
            [true, true] => return None,
        })
    }))
}
