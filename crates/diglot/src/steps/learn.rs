//! The learn and pool steps: each site yields a lexicon, and their sum helps every other site.

use diglot_align::Lexicon;

use super::Run;
use super::plan::Plan;
use super::results::Results;
use super::shard::{self, Task};
use crate::error::{Error, Result};
use crate::work::Chunk;

/// The most entries in a lexicon that sums several sites'.
const MAX_ENTRIES: usize = 500_000;

/// What all the sites taught.
pub(super) struct Pool {
    /// Stands for the pool in the hash of a later step.
    pub key: u128,
    /// One for each pair of languages.
    sums: Vec<Lexicon>,
    own: Results<1>,
}

impl Pool {
    /// What the other sites taught. A site's own share is left out, or it would count twice.
    pub fn prior(&self, task: &Task) -> Result<Lexicon> {
        Ok(self.sums[task.corpus].without(&self.own.get(task.site, task.corpus, 0)?))
    }
}

pub(super) fn pool(run: &Run, plan: &Plan) -> Result<Pool> {
    let own = shard::run_all(run, plan, "learn", (), |task| {
        let learned = diglot_align::learn(task.documents, task.options, run.outside.knowledge());
        Ok([Chunk::new(&learned.map_err(Error::Outside)?)])
    })?;
    let file = run.work.file("pool", &own.keys());
    let of_corpus = |corpus| sum((0..plan.sites.len()).map(|site| own.get(site, corpus, 0)));
    let sums = match file.index() {
        Some(sums) => sums,
        None => file.write(|_| (0..run.settings.lang_pairs().count()).map(of_corpus).collect())?,
    };
    Ok(Pool { key: file.key, sums, own })
}

/// Sums lexicons in bounded memory. They must come in the plan's order of sites, so that the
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
