//! Improving an aligner from its own alignments.

use foldhash::HashSet;

use crate::beads::{Aligner, Match, Model};
use crate::lexicon::{Counts, Example, Lexicon, Table};
use crate::text::Corpus;

/// A bead teaches the lexicon only if no other reading comes within this many nats of it.
const SURE_MARGIN: f32 = 0.7;

/// An aligner with the counts that it rests on.
pub struct Learner<'a> {
    pub aligner: Aligner<'a>,
    /// What was known from elsewhere.
    prior: Counts,
    /// What the corpus itself has taught.
    learned: Counts,
}

impl<'a> Learner<'a> {
    pub fn new(corpus: &'a Corpus<'a>, prior: &Lexicon) -> Self {
        let prior = prior.to_counts(corpus);
        let (table, model) = (Table::new(corpus, &prior), Model::guess(corpus, &[]));
        Self { aligner: Aligner { corpus, table, model }, prior, learned: Counts::empty(corpus) }
    }

    /// Takes a first guess at how the lengths compare from whole documents.
    pub fn expect(&mut self, pairs: &[Example]) {
        self.aligner.model = Model::guess(self.aligner.corpus, pairs);
    }

    /// Replaces what the corpus taught before with what these alignments teach.
    pub fn learn(&mut self, pairs: &[Example], alignments: &[Vec<Match>]) {
        let corpus = self.aligner.corpus;
        let mut taught = HashSet::default();
        let mut examples = Vec::new();
        for (&pair, matches) in pairs.iter().zip(alignments) {
            for found in matches.iter().filter(|found| found.margin >= SURE_MARGIN) {
                let sides = found.sides(pair);
                let hashes = sides.map(|lines| corpus.sentence(&lines[0]).hash);
                let foreign = sides.into_iter().flatten().any(|line| line.foreign);
                if !foreign && hashes[0] != hashes[1] && taught.insert(hashes) {
                    examples.push(sides);
                }
            }
        }
        let model = || self.aligner.model.fit(corpus, pairs, alignments);
        (self.learned, self.aligner.model) =
            rayon::join(|| Counts::learn(corpus, &examples), model);
        self.aligner.table = Table::new(corpus, &self.learned.plus(&self.prior));
    }

    /// What the corpus itself has taught.
    pub fn lexicon(&self) -> Lexicon {
        Lexicon::from_counts(self.aligner.corpus, &self.learned)
    }
}
