//! Which team found which page on which site.

use std::io::{self, Write};

use diglot_measure::recapture::Captures;
use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_128;

use crate::fingerprint::one_word;

/// The site of a page from a capture table, which has no addresses.
const NO_SITE: u32 = u32::MAX;

/// A label's hash. Two halves pack tighter than a `u128`.
type PageHash = [u64; 2];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sighting {
    page: PageHash,
    site: u32,
    team: u32,
}

/// Names, numbered in the order in which they first came.
#[derive(Default)]
struct Names {
    names: Vec<String>,
    numbers: HashMap<String, u32>,
}

impl Names {
    fn number(&mut self, name: &str) -> u32 {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            let number = self.names.len() as u32;
            self.names.push(name.to_owned());
            self.numbers.insert(name.to_owned(), number);
            number
        })
    }
}

#[derive(Default)]
pub struct Sightings {
    all: Vec<Sighting>,
    teams: Names,
    sites: Names,
    /// Each origin's site, since parsing every address would take most of the time.
    origins: HashMap<String, u32>,
    /// The distinct labels, a line each, if they are wanted. They outweigh all the rest.
    labels: Option<(String, HashSet<PageHash>)>,
}

fn page(label: &str) -> PageHash {
    let hash = xxh3_128(label.as_bytes());
    [(hash >> 64) as u64, hash as u64]
}

impl Sightings {
    /// Sightings that can be printed as a table.
    pub fn with_labels() -> Self {
        Self { labels: Some(Default::default()), ..Self::default() }
    }

    /// A team's number.
    pub fn team(&mut self, name: &str) -> u32 {
        self.teams.number(name)
    }

    pub fn teams(&self) -> &[String] {
        &self.teams.names
    }

    pub fn add(&mut self, label: &str, team: u32, url: Option<&str>) {
        let (page, site) = (page(label), url.map_or(NO_SITE, |url| self.site(url)));
        self.all.push(Sighting { page, site, team });
        if let Some((labels, known)) = &mut self.labels
            && known.insert(page)
        {
            labels.extend([label, "\n"]);
        }
    }

    fn site(&mut self, url: &str) -> u32 {
        let host = url.find("://").map_or(0, |scheme| scheme + 3);
        let origin = url[host..].find(['/', '?', '#']).map_or(url, |end| &url[..host + end]);
        self.origins.get(origin).copied().unwrap_or_else(|| {
            let site = self.sites.number(&diglot_address::site(url));
            self.origins.insert(origin.to_owned(), site);
            site
        })
    }

    /// The captures over all, and those of each site. A page with copies on several sites counts
    /// once over all, and on each site for the teams that found it there.
    pub fn captures(&mut self) -> (Captures, Vec<(String, Captures)>) {
        self.all.sort_unstable();
        let mut overall = Captures::new(self.teams().len());
        let sites = self.sites.names.iter().map(|site| (site.clone(), overall.clone()));
        let (mut sites, mut history): (Vec<_>, _) = (sites.collect(), Vec::new());
        let mut count = |sightings: &[Sighting], captures: &mut Captures| {
            history.clear();
            history.extend(sightings.iter().map(|sighting| sighting.team as usize));
            history.sort_unstable();
            history.dedup();
            captures.add(&history, 1);
        };
        for page in self.all.chunk_by(|a, b| a.page == b.page) {
            count(page, &mut overall);
            for copies in page.chunk_by(|a, b| a.site == b.site) {
                if let Some((_, site)) = sites.get_mut(copies[0].site as usize) {
                    count(copies, site);
                }
            }
        }
        (overall, sites)
    }

    /// Writes what crawl-eval's `hash2rcap` does, down to the space that ends a row.
    pub fn write_table(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.all.sort_unstable();

        let teams: String =
            self.teams().iter().map(|team| format!(" {}", one_word(team))).collect();
        writeln!(out, "hash{teams}")?;
        for label in self.labels.iter().flat_map(|(labels, _)| labels.lines()) {
            let (page, mut row) = (page(label), b"0 ".repeat(self.teams().len()));
            let from = &self.all[self.all.partition_point(|sighting| sighting.page < page)..];
            for sighting in from.iter().take_while(|sighting| sighting.page == page) {
                row[2 * sighting.team as usize] = b'1';
            }
            [one_word(label).as_bytes(), b" ", &row, b"\n"]
                .iter()
                .try_for_each(|it| out.write_all(it))?;
        }
        Ok(())
    }
}
