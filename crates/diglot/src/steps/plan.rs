//! The plan step: which hosts make up each site, and which sites make up each shard.
//!
//! It needs only the spills' indexes, so it is worked out afresh rather than stored.

use std::collections::{BTreeMap, BTreeSet};

use diglot_address::{canonical, site};
use diglot_core::{Document, Link, Loss, Origin};
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::read::{Part, Spill};
use crate::error::Result;
use crate::reader::Listing;
use crate::settings::Settings;
use crate::work::{Span, StepFile};

/// The size of a shard unless the user chooses, and so about the most work that a kill can undo.
const PAGES_PER_SHARD: u64 = 100_000;

pub(super) struct Plan<'a> {
    /// In order of name, which is the order of the output.
    pub sites: Vec<Site<'a>>,
    /// Positions in `sites`. No shard is empty.
    pub shards: Vec<Vec<usize>>,
    /// Every page pair that the user gave.
    pub given: &'a [Origin],
    joins: Joins,
}

/// The unit of work: pages are paired only within a site.
#[derive(Default)]
pub(super) struct Site<'a> {
    /// The first of its domains in alphabetical order.
    pub name: String,
    parts: Vec<(&'a StepFile, &'a Part<Span>)>,
    /// The page pairs that the user gave for it.
    pub given: Vec<Origin>,
}

impl<'a> Plan<'a> {
    pub fn new(spills: &'a [Spill], settings: &Settings, given: &'a [Origin]) -> Self {
        let mut joins = Joins::default();
        let alternates: BTreeSet<_> =
            spills.iter().flat_map(|spill| &spill.index.alternates).map(|(a, b)| (a, b)).collect();
        for &(a, b) in alternates.iter().filter(|&&(a, b)| alternates.contains(&(b, a))) {
            joins.join(a, b);
        }
        for hosts in settings.sites.iter().flat_map(|hosts| hosts.windows(2)) {
            joins.join(&site_of_host(&hosts[0]), &site_of_host(&hosts[1]));
        }
        for pair in given {
            joins.join(&site(&pair.src_url), &site(&pair.trg_url));
        }

        let mut sites = BTreeMap::<&str, Site>::new();
        for Spill { file, index } in spills {
            for part in &index.parts {
                sites.entry(joins.name(&part.site)).or_default().parts.push((file, part));
            }
        }
        for pair in given {
            if let Some(home) = sites.get_mut(joins.name(&site(&pair.src_url))) {
                home.given.push(pair.clone());
            }
        }

        // A site's shard goes by its name alone, so new input leaves other shards as they were.
        let count = match settings.shards {
            0 => {
                (sites.values().map(Site::pages).sum::<u64>() / PAGES_PER_SHARD).next_power_of_two()
            }
            chosen => chosen as u64,
        };
        let mut shards = BTreeMap::<u64, Vec<usize>>::new();
        for (position, name) in sites.keys().enumerate() {
            shards.entry(xxh3_64(name.as_bytes()) % count).or_default().push(position);
        }
        let sites = sites.into_iter().map(|(name, site)| Site { name: name.to_owned(), ..site });
        Self { sites: sites.collect(), shards: shards.into_values().collect(), given, joins }
    }

    /// The name of the site that an address belongs to, whether or not the run has that site.
    pub fn home(&self, url: &str) -> String {
        self.joins.name(&site(url)).to_owned()
    }
}

impl Site<'_> {
    pub fn pages(&self) -> u64 {
        self.parts.iter().map(|(_, part)| part.pages).sum()
    }

    pub fn can_pair(&self) -> bool {
        self.pages() > 1
    }

    /// Stands for the site's content in the hash of a step.
    pub fn identity(&self) -> impl Serialize {
        let parts = self.parts.iter().map(|(file, part)| (file.key, part.documents, part.listings));
        (parts.collect::<Vec<_>>(), &self.given)
    }

    /// Its documents, with the alternates that sitemaps declare for them among their links.
    pub fn documents(&self) -> Result<Vec<Document>> {
        let mut documents: Vec<Document> = self.load(|part| part.documents)?;
        let mut listed = BTreeMap::<String, Vec<Link>>::new();
        for (url, links) in self.load::<Listing>(|part| part.listings)? {
            listed.entry(canonical(&url)).or_default().extend(links);
        }
        if !listed.is_empty() {
            for document in &mut documents {
                document
                    .links
                    .extend(listed.get(&canonical(&document.url)).into_iter().flatten().cloned());
            }
        }
        Ok(documents)
    }

    pub fn dropped_records(&self) -> Result<Vec<Loss>> {
        self.load(|part| part.losses)
    }

    fn load<T: DeserializeOwned + Send>(
        &self,
        span: fn(&Part<Span>) -> Option<Span>,
    ) -> Result<Vec<T>> {
        let chunks = self.parts.par_iter().filter_map(|(file, part)| Some(file.get(span(part)?)));
        Ok(chunks.collect::<Result<Vec<Vec<T>>>>()?.into_iter().flatten().collect())
    }
}

fn site_of_host(host: &str) -> String {
    if host.contains("://") { site(host) } else { site(&format!("http://{host}/")) }
}

/// Sets of joined sites, each named after its first in alphabetical order.
#[derive(Default)]
struct Joins {
    parents: BTreeMap<String, String>,
}

impl Joins {
    fn name<'a>(&'a self, mut site: &'a str) -> &'a str {
        while let Some(parent) = self.parents.get(site) {
            site = parent;
        }
        site
    }

    fn join(&mut self, a: &str, b: &str) {
        let (a, b) = (self.name(a), self.name(b));
        if a != b {
            self.parents.insert(a.max(b).to_owned(), a.min(b).to_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_are_transitive_and_named_alike_in_any_order() {
        for pairs in [[("c", "d"), ("a", "b"), ("d", "b")], [("b", "d"), ("d", "c"), ("b", "a")]] {
            let mut joins = Joins::default();
            pairs.iter().for_each(|(a, b)| joins.join(a, b));
            assert_eq!(["a", "b", "c", "d", "e"].map(|s| joins.name(s)), ["a", "a", "a", "a", "e"]);
        }
    }
}
