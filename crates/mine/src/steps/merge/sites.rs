//! The mined sites of a run, which every part of the merge reads.

use diglot_core::Lang;
use diglot_job::Result;

use crate::steps::Run;
use crate::steps::mine::Piece;
use crate::steps::settle::Settled;

pub(super) struct Merge<'a> {
    pub run: &'a Run<'a>,
    /// Each is a whole site, unless that was too big.
    pub pieces: &'a [Piece<'a>],
    /// The languages of each corpus.
    pub corpora: Vec<[Lang; 2]>,
}

impl Merge<'_> {
    pub fn langs(&self, corpus: usize) -> [Lang; 2] {
        self.corpora[corpus]
    }

    pub fn settle(&self, site: usize, corpus: usize) -> Result<Settled> {
        self.pieces[site].settle(corpus, &self.run.filter, self.langs(corpus))
    }

    /// The likenesses of a site's units. Only where a reviewer corrected some does that load their texts.
    pub fn likenesses(&self, site: usize, corpus: usize) -> Result<Vec<Option<u64>>> {
        let (piece, decisions) = (&self.pieces[site], &self.run.filter.decisions);
        match piece.ids(corpus)?.into_iter().any(|id| decisions.corrects(id, self.langs(corpus))) {
            true => piece.likenesses_of(corpus, &self.settle(site, corpus)?),
            false => piece.likenesses(corpus),
        }
    }
}
