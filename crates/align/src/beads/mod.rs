//! Aligning the sentences of two documents.
//!
//! Rare shared words give anchors, the anchors give a band, a search through the band gives the
//! best alignment in order, and what that leaves over may still have been moved.

mod anchors;
mod band;
mod model;
mod moved;
mod scorer;
mod search;

use std::ops::Range;

use rayon::prelude::*;

pub use self::model::Model;
use self::{anchors::Anchors, band::Band, scorer::Scorer, search::Search};
use crate::lexicon::{Example, Table};
use crate::text::{Corpus, Line, SRC, TRG};

/// Cells that one call may search beyond those it must. Small inputs get a wide band for nothing.
const SPARE_CELLS: usize = 150_000;

/// A bead with both sides, and the evidence for it, in nats.
#[derive(Clone, Debug)]
pub struct Match {
    pub lines: [Range<usize>; 2],
    /// How much likelier the words are as a translation than as unrelated text.
    pub lexical: f32,
    /// The same for words, lengths and structure together.
    pub evidence: f32,
    /// How much better the alignment is with this bead than the best one without it.
    pub margin: f32,
    /// Whether it breaks the order of the rest.
    pub moved: bool,
}

impl Match {
    /// The lines that it joins, out of the two documents.
    pub fn sides<'a>(&self, documents: Example<'a>) -> Example<'a> {
        [SRC, TRG].map(|side| &documents[side][self.lines[side].clone()])
    }
}

/// What is known of a language pair, which is all that aligning needs.
pub struct Aligner<'a> {
    pub corpus: &'a Corpus<'a>,
    pub table: Table,
    pub model: Model,
}

impl Aligner<'_> {
    /// The matches of each pair of documents, in the order of the source.
    pub fn align(&self, pairs: &[Example]) -> Vec<Vec<Match>> {
        let lines: usize = pairs.iter().map(|[src, trg]| src.len() + trg.len()).sum();
        let slack = (SPARE_CELLS / lines.max(1)).clamp(1, 16);
        let tools = || (Scorer::new(self), Anchors::new(self), Search::default());
        let align = |(scorer, anchors, search): &mut (Scorer, Anchors, Search), &pair: &Example| {
            scorer.load(pair);
            let found = anchors.find(pair, |_, _| true);
            let band = Band::around(&anchors::chain(&found), pair.map(<[Line]>::len), slack);
            let in_order = search.best_path(scorer, &band);
            moved::recover(scorer, anchors, pair, found, in_order)
        };
        pairs.par_iter().map_init(tools, align).collect()
    }
}
