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
}
