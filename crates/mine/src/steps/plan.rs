//! The plan step: which domains make up each site, and which sites make up each shard.

use std::collections::BTreeMap;

use diglot_address::site;
use diglot_core::Origin;
use diglot_job::{Result, hash};
use diglot_store::{Chunk, Sorted, Sorter, Span, StepFile};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::joins::Joins;
use super::site::Site;
use super::spill::{self, Index, Part, Tally};
use super::{Run, learn};
use crate::summary::Summary;

/// The size of a shard unless the user chooses, and so about the most work that a kill can undo.
const PAGES_PER_SHARD: u64 = 100_000;
/// The parts, or the alternates, that are sorted in memory.
const SORTED: usize = 1 << 16;

/// By shard, site and domain, each with the key of its spill.
type Parts = Sorted<(u64, String, String), (u128, Part<Span>)>;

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
    /// Whether a site is too big to be mined whole.
    has_split: bool,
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
        let (mut alternates, mut pages) = (Sorter::new(run.work.folder(), SORTED), 0);
        for file in spills {
            let index: Index = file.finished()?;
            index.tally.check(run.settings)?;
            outline.tally.add_input(index.tally);
            pages += index.parts.iter().map(|(_, part)| part.pages).sum::<u64>();
            for (a, b) in index.alternates {
                let is_forward = a < b;
                alternates.push(if is_forward { [a, b] } else { [b, a] }, is_forward)?;
            }
        }
        let joins = Joins::new(run, alternates.finish()?)?;
        let count = match run.settings.shards {
            0 => (pages / PAGES_PER_SHARD).next_power_of_two(),
            chosen => chosen as u64,
        };
        let mut parts = deal(run, spills, &joins, count)?;
        let mut given = BTreeMap::<String, Vec<Origin>>::new();
        for pair in &run.given {
            given
                .entry(joins.name(&site(&pair.src_url)).to_owned())
                .or_default()
                .push(pair.clone());
        }

        let file = Self::file(run);
        let outline = file.write(|writer| {
            for shard in 0..count {
                let mut sites = Vec::new();
                while let Some((name, mut site)) = next_site(&mut parts, shard)? {
                    site.given = given.remove(&name).unwrap_or_default();
                    site.limit = Some(run.weight_limit()).filter(|&limit| site.weight() > limit);
                    site.is_in_pool = learn::needs_help(&site, &run.settings.langs);
                    outline.sites += u64::from(site.pages() > 0);
                    outline.in_pool += u64::from(site.is_in_pool);
                    outline.has_split |= site.limit.is_some();
                    sites.push(site);
                }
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

    /// Whether more than one site, or piece of a site, may yield pairs.
    pub fn has_several_pieces(&self) -> bool {
        self.outline.sites > 1 || self.outline.has_split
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

/// A site's shard goes by its name alone, so new input leaves other shards as they were.
fn deal(run: &Run, spills: &[StepFile], joins: &Joins, shards: u64) -> Result<Parts> {
    let mut parts = Sorter::new(run.work.folder(), SORTED);
    for file in spills {
        for (domain, part) in file.finished::<Index>()?.parts {
            let name = joins.name(&domain).to_owned();
            parts.push((xxh3_64(name.as_bytes()) % shards, name, domain), (file.key, part))?;
        }
    }
    parts.finish()
}

/// The next site of a shard, after the name that its domains are joined under.
fn next_site(parts: &mut Parts, shard: u64) -> Result<Option<(String, Site)>> {
    let Some(((_, name, domain), part)) = parts.pop_if(|it| it.0 == shard)? else {
        return Ok(None);
    };
    let mut site = Site { domains: vec![domain], parts: vec![part], ..Site::default() };
    while let Some(((.., domain), part)) = parts.pop_if(|it| it.1 == name)? {
        site.domains.extend((site.domains.last() != Some(&domain)).then_some(domain));
        site.parts.push(part);
    }
    Ok(Some((name, site)))
}
