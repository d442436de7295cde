//! The learn and pool steps: each site that needs help yields a lexicon, and their sum helps them all.

use diglot_align::Lexicon;
use diglot_align::models::Models;
use diglot_core::Lang;
use diglot_job::{Error, Result};
use diglot_store::{Chunk, Span, StepFile};
use foldhash::HashMap;

use super::plan::Plan;
use super::shard::{self, SiteStep, for_each_corpus};
use super::site::Site;
use super::{Run, split};

/// The most entries in a lexicon that sums several sites'.
const MAX_ENTRIES: usize = 500_000;

/// The pool costs a site a second pass. It adds next to nothing to one of this weight, some 250 kB of
/// text, if the word table knows the run's languages well. If not, even a large site gains by it where
/// content alone must pair the pages.
const SELF_TAUGHT_WEIGHT: u64 = 256 << 10;

/// Whether a site gains by what others have taught.
pub(super) fn needs_help(site: &Site, langs: &[Lang]) -> bool {
    let is_known = Models::built_in().languages.are_well_known(langs);
    site.pages() > 1 && (site.weight() < SELF_TAUGHT_WEIGHT || !is_known)
}

fn step<'a>(run: &'a Run, plan: &'a Plan) -> SiteStep<'a> {
    SiteStep { run, plan, name: "learn", depends_on: None }
}

/// The file of a shard, with a lexicon for each site and pair of languages.
pub(super) fn file(run: &Run, plan: &Plan, shard: usize) -> Option<StepFile> {
    step(run, plan).file(shard)
}

fn files(run: &Run, plan: &Plan) -> Vec<StepFile> {
    plan.shards().filter_map(|shard| file(run, plan, shard)).collect()
}

pub(super) fn shards(run: &Run, plan: &Plan, shards: impl Iterator<Item = usize>) -> Result<()> {
    step(run, plan).run(shards, |site, store| {
        let documents = match site.limit {
            _ if !site.is_in_pool => return Ok(Vec::new()),
            Some(limit) => split::sample(run, site, limit)?,
            None => site.documents(&run.work, |_| true)?,
        };
        let mut spans = Vec::new();
        for_each_corpus(run, site, documents, |_, documents, options| {
            let learned = diglot_align::learn(documents, options, run.outside.knowledge());
            spans.push(store(Chunk::new(&learned.map_err(Error::Outside)?))?);
            Ok(())
        })?;
        Ok(vec![spans])
    })
}

pub(super) fn pool_file(run: &Run, plan: &Plan) -> StepFile {
    run.work.file("pool", &Vec::from_iter(files(run, plan).iter().map(|file| file.key)))
}

/// What all the sites taught, for each pair of languages.
pub(super) struct Pool(pub Vec<Lexicon>);

impl Pool {
    pub fn open(run: &Run, plan: &Plan) -> Result<Self> {
        pool_file(run, plan).finished().map(Self)
    }
}

/// Sums what the sites taught, unless that is done.
pub(super) fn pool(run: &Run, plan: &Plan) -> Result<()> {
    let pool = pool_file(run, plan);
    if pool.exists() {
        return Ok(());
    }
    let files = files(run, plan);
    let of_corpus = |corpus: usize| {
        let lexicon = |(file, entry): (usize, shard::Entry)| {
            entry.site.is_in_pool.then(|| files[file].get(entry.pieces[0][corpus])).transpose()
        };
        sum(shard::entries(&run.work, &files)?.filter_map(|it| it.and_then(lexicon).transpose()))
    };
    pool.write(|_| {
        (0..run.settings.lang_pairs().count()).map(of_corpus).collect::<Result<Vec<_>>>()
    })
    .map(drop)
}

/// What each site of some shards taught.
pub(super) struct Lessons {
    files: Vec<StepFile>,
    /// The position of each site's file, and its lexicon for each pair of languages.
    sites: HashMap<String, (usize, Vec<Span>)>,
}

impl Lessons {
    pub fn open(run: &Run, files: Vec<StepFile>) -> Result<Self> {
        let sites = shard::entries(&run.work, &files)?.map(|entry| {
            entry.map(|(file, it)| (it.site.name().to_owned(), (file, it.pieces.concat())))
        });
        Ok(Self { sites: sites.collect::<Result<_>>()?, files })
    }

    pub fn of(&self, site: &str, corpus: usize) -> Result<Lexicon> {
        self.sites
            .get(site)
            .map_or(Ok(Lexicon::default()), |(file, spans)| self.files[*file].get(spans[corpus]))
    }
}

/// Sums lexicons in bounded memory. They must come in order of their sites' names, so that the
/// number of shards cannot change which entries are cut on the way.
pub(super) fn sum(mut lexicons: impl Iterator<Item = Result<Lexicon>>) -> Result<Lexicon> {
    let mut sum = lexicons.next().transpose()?.unwrap_or_default();
    for lexicon in lexicons {
        sum.add(&lexicon?);
        if sum.len() > 4 * MAX_ENTRIES {
            sum.truncate(2 * MAX_ENTRIES);
        }
    }
    sum.truncate(MAX_ENTRIES);
    Ok(sum)
}
