//! The probability that a bead is a right pair of texts.

use crate::beads::Match;
use crate::lexicon::Example;
use crate::odds::probability;
use crate::text::Corpus;

/// The probability that a match is right, in pages that are twins with probability `pages`.
pub fn confidence(_corpus: &Corpus, _sides: Example, found: &Match, pages: f32) -> f32 {
    probability(0.45 * found.margin.min(8.0) + 0.2 * found.evidence.min(10.0) - 0.3)
        * (0.5 + 0.5 * pages)
}
