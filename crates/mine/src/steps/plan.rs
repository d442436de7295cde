//! The plan step: which domains make up each site, and which sites make up each shard.

use std::collections::{BTreeMap, BTreeSet};

use diglot_address::site;
use diglot_job::{Result, hash};
use diglot_store::{Chunk, Span, StepFile};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::site::Site;
use super::spill::{self, Index, Tally};
use super::{Run, learn};
use crate::summary::Summary;

/// The size of a shard unless the user chooses, and so about the most work that a kill can undo.
const PAGES_PER_SHARD: u64 = 100_000;

pub(super) struct Plan {
    file: StepFile,
    outline: Outline,
}

/// The index of the plan's file, whose chunks are the sites of each shard.
#[derive(Default, Serialize, Deserialize)]
struct Outline {
    spills: Vec<u128>,
    tally: Tally,
    /// The sites that have a page, and those that are in the pool.
    sites: u64,
    in_pool: u64,
    /// None where a shard has no site.
    shards: Vec<Option<Shard>>,
}

#[derive(Serialize, Deserialize)]
struct Shard {
    sites: Span,
    pages: u64,
    /// A hash of the sites.
    identity: u128,
}

impl Plan {
    /// It is named after the inputs' names and not their content, so that a thousand tasks need not
    /// each look at every input to find it. In return, it is always made afresh.
    fn file(run: &Run) -> StepFile {
        let settings = run.settings;
        let files: Vec<_> =
            run.files.iter().map(|path| path.as_os_str().as_encoded_bytes()).collect();
        run.work.file(
            "plan",
            &(
                files,
                &settings.langs,
                &settings.sites,
                settings.shards,
                settings.memory,
                &run.given,
                settings.twins,
            ),
        )
    }

    pub fn open(run: &Run) -> Result<Self> {
        let file = Self::file(run);
        Ok(Self { outline: file.finished()?, file })
    }

    pub fn make(run: &Run, spills: &[StepFile]) -> Result<Self> {
        let mut outline =
            Outline { spills: spills.iter().map(|file| file.key).collect(), ..Outline::default() };
        let (mut domains, mut alternates) = (BTreeMap::<String, Site>::new(), BTreeSet::new());
        for file in spills {
            let index: Index = file.finished()?;
            index.tally.check(run.settings)?;
            outline.tally.add_input(index.tally);
            alternates.extend(index.alternates);
            for (domain, part) in index.parts {
                domains.entry(domain).or_default().parts.push((file.key, part));
            }
        }
        let sites = join(run, domains, &alternates);
        outline.sites = sites.iter().filter(|site| site.pages() > 0).count() as u64;

        // A site's shard goes by its name alone, so new input leaves other shards as they were.
        let count = match run.settings.shards {
            0 => (sites.iter().map(Site::pages).sum::<u64>() / PAGES_PER_SHARD).next_power_of_two(),
            chosen => chosen as u64,
        };
        let mut shards = vec![Vec::new(); count as usize];
        for mut site in sites {
            site.limit = Some(run.weight_limit()).filter(|&limit| site.weight() > limit);
            site.is_in_pool = learn::needs_help(&site, &run.settings.langs);
            outline.in_pool += u64::from(site.is_in_pool);
            shards[(xxh3_64(site.name().as_bytes()) % count) as usize].push(site);
        }
        let file = Self::file(run);
        let outline = file.write(|writer| {
            for sites in shards {
                let (pages, identity) = (sites.iter().map(Site::pages).sum(), hash(&sites));
                let stored =
                    (!sites.is_empty()).then(|| writer.put(&Chunk::new(&sites))).transpose()?;
                outline.shards.push(stored.map(|sites| Shard { sites, pages, identity }));
            }
            Ok(outline)
        })?;
        Ok(Self { file, outline })
    }

    /// Enters what was read in the summary.
    pub fn enter(&self, run: &Run, summary: &mut Summary) {
        let Outline { tally, sites, .. } = &self.outline;
        (summary.records, summary.pages, summary.sites) =
            (tally.records, tally.languages.values().sum(), *sites);
        summary.languages =
            tally.languages.iter().map(|(lang, &pages)| (lang.to_string(), pages)).collect();
        tally.warnings.iter().for_each(|warning| run.warn(summary, warning.clone()));
    }

    /// Whether the inputs have any text.
    pub fn has_text(&self) -> bool {
        self.outline.tally.texts > 0
    }

    /// Whether reading again may give more.
    pub fn is_provisional(&self) -> bool {
        self.outline.tally.is_provisional
    }

    /// Has this step and all later ones count as undone.
    pub fn discard(self) -> Result<()> {
        self.file.discard()
    }

    /// Whether it was made of these very spills.
    pub fn is_of(&self, spills: &[StepFile]) -> bool {
        spills.iter().map(|file| &file.key).eq(&self.outline.spills)
    }

    /// The keys of its spills, in the order of the inputs.
    pub fn spills(&self) -> &[u128] {
        &self.outline.spills
    }

    /// Saves its spills from being swept away.
    pub fn keep_spills(&self, run: &Run) {
        self.outline.spills.iter().for_each(|&key| drop(run.work.keep(spill::STEP, None, key)));
    }

    /// Whether there are other sites to learn from, and the user allows it.
    pub fn is_pooled(&self, run: &Run) -> bool {
        run.settings.pool && self.outline.in_pool > 1
    }

    pub fn shards(&self) -> std::ops::Range<usize> {
        0..self.outline.shards.len()
    }

    /// Stands for a shard's sites in the hash of a step, unless it has none.
    pub fn identity(&self, shard: usize) -> Option<u128> {
        self.outline.shards[shard].as_ref().map(|shard| shard.identity)
    }

    pub fn pages(&self, shard: usize) -> u64 {
        self.outline.shards[shard].as_ref().map_or(0, |shard| shard.pages)
    }

    pub fn sites(&self, shard: usize) -> Result<Vec<Site>> {
        self.outline.shards[shard]
            .as_ref()
            .map_or(Ok(Vec::new()), |shard| self.file.get(shard.sites))
    }
}

/// Makes one site of the domains that declare `alternates` on each other, or that the user joins.
fn join(
    run: &Run,
    domains: BTreeMap<String, Site>,
    alternates: &BTreeSet<(String, String)>,
) -> Vec<Site> {
    let mut joins = Joins::default();
    for (a, b) in alternates.iter().filter(|(a, b)| alternates.contains(&(b.clone(), a.clone()))) {
        joins.join(a, b);
    }
    for hosts in run.settings.sites.iter().flat_map(|hosts| hosts.windows(2)) {
        joins.join(&site_of_host(&hosts[0]), &site_of_host(&hosts[1]));
    }
    for (a, b) in domains.keys().zip(domains.keys().skip(1)).filter(|_| run.settings.twins) {
        joins.join(a, b);
    }
    for pair in &run.given {
        joins.join(&site(&pair.src_url), &site(&pair.trg_url));
    }
    let mut sites = BTreeMap::<String, Site>::new();
    for (domain, own) in domains {
        let joined = sites.entry(joins.name(&domain).to_owned()).or_default();
        joined.domains.push(domain);
        joined.parts.extend(own.parts);
    }
    for pair in &run.given {
        sites
            .get_mut(joins.name(&site(&pair.src_url)))
            .into_iter()
            .for_each(|home| home.given.push(pair.clone()));
    }
    sites.into_values().collect()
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
