//! The mine step: each site yields page pairs and sentence pairs. No threshold on sentence pairs
//! applies yet, so that changing it costs only a merge.

use diglot_align::{Lexicon, Mined};
use diglot_core::{Contender, Loss, PagePair, Recapture, SentencePair};
use serde::{Deserialize, Serialize};

use super::learn::Pool;
use super::plan::Plan;
use super::repeats::pair_id;
use super::results::Results;
use super::{Run, shard};
use crate::error::{Error, Result};
use crate::work::Chunk;

/// What one site gave to one corpus.
#[derive(Serialize, Deserialize)]
pub(super) struct Yield {
    /// How many pages were considered.
    pub pages: u64,
    pub page_pairs: Vec<PagePair>,
    pub bilingual_pages: u64,
    pub recapture: Recapture,
    /// By page, and within a page in reading order.
    pub sentence_pairs: Vec<SentencePair>,
    pub losses: Vec<Loss>,
}

/// The results of every site.
pub(super) struct Yields(pub Results<4>);

impl Yields {
    pub fn get(&self, site: usize, corpus: usize) -> Result<Yield> {
        self.0.get(site, corpus, 0)
    }

    /// The ids of the sentence pairs, in their order. They stand apart, so that repeats can be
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
        let Mined {
            page_pairs,
            bilingual_pages,
            contenders,
            recapture,
            sentence_pairs,
            losses,
            lexicon,
        } = diglot_align::mine(task.documents, task.options, knowledge).map_err(Error::Outside)?;
        let ids: Vec<u64> = sentence_pairs.iter().map(pair_id).collect();
        let found = Yield {
            pages: task.documents.len() as u64,
            page_pairs,
            bilingual_pages,
            recapture,
            sentence_pairs,
            losses,
        };
        Ok([Chunk::new(&found), Chunk::new(&ids), Chunk::new(&lexicon), Chunk::new(&contenders)])
    });
    results.map(Yields)
}
