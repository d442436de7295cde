//! The mine step: each site yields page pairs and sentence pairs. No threshold applies yet, so
//! that changing one costs only a merge.

use diglot_align::{Lexicon, Mined};
use diglot_core::{Contender, Harvest, Lang, Loss, Recapture};
use serde::{Deserialize, Serialize};

use super::learn::Pool;
use super::plan::Plan;
use super::results::Results;
use super::settle::Settled;
use super::{Run, shard};
use crate::error::{Error, Result};
use crate::filter::Filter;
use crate::pairs::text_id;
use crate::work::Chunk;

/// What one site gave to one corpus.
#[derive(Serialize, Deserialize)]
pub(super) struct Yield {
    /// How many pages were considered.
    pub pages: u64,
    pub harvest: Harvest,
    pub recapture: Recapture,
    /// The pages that are in no pair of the harvest.
    pub losses: Vec<Loss>,
}

/// The results of every site.
pub(super) struct Yields(pub Results<4>);

impl Yields {
    pub fn settle(
        &self,
        site: usize,
        corpus: usize,
        filter: &Filter,
        langs: [Lang; 2],
    ) -> Result<Settled> {
        Ok(Settled::new(self.0.get(site, corpus, 0)?, self.ids(site, corpus)?, filter, langs))
    }

    /// The ids of the units, in their order. They stand apart, so that repeats can be
    /// found without loading any text.
    pub fn ids(&self, site: usize, corpus: usize) -> Result<Vec<u64>> {
        self.0.get(site, corpus, 1)
    }

    pub fn lexicon(&self, site: usize, corpus: usize) -> Result<Lexicon> {
        self.0.get(site, corpus, 2)
    }

    pub fn contenders(&self, site: usize, corpus: usize) -> Result<Vec<Contender>> {
        self.0.get(site, corpus, 3)
    }
}

pub(super) fn all(run: &Run, plan: &Plan, pool: Option<&Pool>) -> Result<Yields> {
    let results = shard::run_all(run, plan, "mine", pool.map(|pool| pool.key), |task| {
        let pool = pool.filter(|_| plan.sites[task.site].can_pair());
        let mut prior = pool.map(|pool| pool.prior(&task)).transpose()?;
        let mut knowledge = run.outside.knowledge();
        if let Some(prior) = &mut prior {
            knowledge.lexicon.inspect(|given| prior.add(given));
            knowledge.lexicon = Some(prior);
        }
        let Mined { harvest, contenders, recapture, losses, lexicon } =
            diglot_align::mine(task.documents, task.options, knowledge).map_err(Error::Outside)?;
        let ids: Vec<u64> =
            harvest.units.iter().map(|unit| text_id([&unit.texts[0], &unit.texts[1]])).collect();
        let found = Yield { pages: task.documents.len() as u64, harvest, recapture, losses };
        Ok([Chunk::new(&found), Chunk::new(&ids), Chunk::new(&lexicon), Chunk::new(&contenders)])
    });
    results.map(Yields)
}
