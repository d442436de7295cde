//! Aligning the sentences of two documents.
//!
//! Rare shared words give anchors, the anchors give a band, a search through the band gives the
//! best alignment in order, and what that leaves over may still have been moved.

mod aligner;
mod anchors;
mod band;
mod bead;
mod chain;
mod clock;
mod form;
mod keyed;
mod model;
mod moved;
mod scale;
mod scorer;
mod search;
pub mod stretches;

use rayon::prelude::*;

pub use self::aligner::Aligner;
pub use self::bead::{Lines, Opinions, WeighedBead};
use self::clock::Clock;
pub use self::model::Model;
pub use self::scale::Scale;
use self::{anchors::Anchor, anchors::Anchors, band::Band, scorer::Scorer, search::Search};
use crate::lexicon::Example;
use crate::rows::Rows;
use crate::text::Line;
use crate::wording::{self, Wording};

/// Cells that one pass over a corpus may search beyond those it must. Small inputs get a wide band for nothing.
const SPARE_CELLS: usize = 150_000;
/// The same for a pass that only looks for sure beads, which lie near the anchors.
const SPARE_CELLS_TO_LEARN: usize = 20_000;
/// In a corpus of so many lines, two pages that have the same outline get the narrowest band along it.
const LARGE_CORPUS: usize = 10_000;

impl Aligner<'_> {
    /// The beads of each pair of documents, in the order of the source.
    pub fn align(&self, pairs: &[Example]) -> Vec<Vec<WeighedBead>> {
        self.align_with(pairs, &[])
    }

    /// Like [`Self::align`], but good enough only to learn from.
    pub fn align_roughly(&self, pairs: &[Example]) -> Vec<Vec<WeighedBead>> {
        self.align_within(SPARE_CELLS_TO_LEARN, pairs, &[])
    }

    /// Like [`Self::align`], given `opinions` on each pair, or on none.
    pub fn align_with(&self, pairs: &[Example], opinions: &[Opinions]) -> Vec<Vec<WeighedBead>> {
        self.align_within(SPARE_CELLS, pairs, opinions)
    }

    fn align_within<'o>(
        &'o self,
        spare_cells: usize,
        pairs: &[Example],
        opinions: &'o [Opinions],
    ) -> Vec<Vec<WeighedBead>> {
        self.each(spare_cells, pairs, |tools, number, pair| {
            if keyed::has_keys(pair) {
                return keyed::align(tools, pair);
            }
            tools.scorer.load(pair, opinions.get(number));
            let (anchors, _, in_order) = tools.search(pair);
            // What is said at another time was not moved, but said twice.
            if tools.scorer.clock.is_some() {
                return in_order;
            }
            moved::recover(&mut tools.scorer, &mut tools.anchors, pair, anchors, in_order)
        })
    }

    /// For each pair, the rival beads wherever another reading is within `doubt` nats of the best.
    pub fn doubts(&self, pairs: &[Example], doubt: f32) -> Vec<Vec<Lines>> {
        self.each(SPARE_CELLS, pairs, |tools, _, pair| {
            tools.scorer.load(pair, None);
            let (_, band, in_order) = tools.search(pair);
            tools.search.contenders(&band, &in_order, doubt)
        })
    }

    /// Reads the wording of the beads of each pair of documents. The search can afford only a glance.
    pub fn read(&self, pairs: &[Example], alignments: &mut [Vec<WeighedBead>]) {
        let beads = pairs.iter().zip(&*alignments);
        let sides = beads.flat_map(|(&pair, beads)| beads.iter().map(move |it| it.sides(pair)));
        let read = self.wording(&Vec::from_iter(sides));
        alignments.iter_mut().flatten().zip(read).for_each(|(found, read)| found.wording = read);
    }

    /// The wording of each of some beads.
    pub fn wording(&self, beads: &[Example]) -> Vec<Wording> {
        wording::read(
            self.corpus,
            &self.table,
            self.models,
            self.model.lengths.ratio(),
            beads,
            None,
        )
    }

    fn each<'o, T: Send>(
        &'o self,
        spare_cells: usize,
        pairs: &[Example],
        work: impl Fn(&mut Tools<'o>, usize, Example) -> T + Sync,
    ) -> Vec<T> {
        let lines: usize = self.corpus.documents.iter().map(Rows::item_count).sum();
        let tools = || Tools {
            scorer: Scorer::new(self),
            anchors: Anchors::new(self),
            search: Search::default(),
            slack: (spare_cells / lines.max(1)).clamp(1, 16),
            follows_outlines: lines >= LARGE_CORPUS,
        };
        let numbered = pairs.par_iter().enumerate();
        numbered.map_init(tools, |tools, (number, &pair)| work(tools, number, pair)).collect()
    }
}

/// One thread's working memory.
struct Tools<'a> {
    scorer: Scorer<'a>,
    anchors: Anchors<'a>,
    search: Search,
    slack: usize,
    follows_outlines: bool,
}

impl Tools<'_> {
    /// Aligns the loaded pair in order.
    fn search(&mut self, pair: Example) -> (Vec<Anchor>, Band, Vec<WeighedBead>) {
        let anchors = self.anchors.find(pair, |_, _| true);
        let chain = chain::chain(&mut self.anchors, pair, &anchors);
        let outline = self.follows_outlines.then(|| chain::by_outline(pair, &chain)).flatten();
        let (chain, slack) = outline.map_or((chain, self.slack), |starts| (starts, 1));
        let chain = chain::fill(&chain, &self.scorer);
        let band = Band::around(&chain, pair.map(<[Line]>::len), slack);
        let mut in_order = self.search.best_path(&mut self.scorer, &band);
        self.scorer.clock = Clock::fit(pair, &in_order);
        if self.scorer.clock.is_some() {
            in_order = self.search.best_path(&mut self.scorer, &band);
        }
        (anchors, band, in_order)
    }
}
