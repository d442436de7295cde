//! The probability that a bead is a right pair of texts.
//!
//! It is a logistic regression. `docs/alignment.md` says what the weights were fitted on, and how
//! well they hold elsewhere.

use super::Aligned;
use crate::odds::probability;
use crate::text::{Corpus, SRC, TRG};

/// The probability that a bead is right, given its `log_odds` and the score of its pages.
pub fn pair_score(log_odds: f32, page_score: f32) -> f32 {
    probability(log_odds - 2.07 * (1.0 - page_score).sqrt())
}

/// The log odds that the bead at `position` is right, if the pages are twins.
pub fn log_odds(corpus: &Corpus, aligned: &Aligned, position: usize) -> f32 {
    let found = &aligned.beads[position];
    let sides = found.sides(aligned.lines);
    let words = |side: usize| sides[side].iter().flat_map(|line| corpus.own_words(line));
    let lacks_a_number = |side: usize| {
        let mut numbers = words(side).filter(|&&word| corpus.vocabulary.is_number(word));
        numbers.any(|number| words(1 - side).all(|word| word != number))
    };
    let lacking = [SRC, TRG].map(lacks_a_number);
    // A neighbour that joins on seamlessly vouches for that end of the bead.
    let support = |neighbour: Option<usize>, is_before: bool| {
        let Some(other) = neighbour.and_then(|position| aligned.beads.get(position)) else {
            return 0.5;
        };
        let [first, second] = if is_before { [other, found] } else { [found, other] };
        let joins = (0..2).all(|side| first.lines[side].end == second.lines[side].start);
        if joins { (other.evidence / 6.0).clamp(0.0, 1.0) } else { 0.0 }
    };
    let flag = |condition: bool| f32::from(u8::from(condition));
    let features = [
        (-1.68, 1.0),
        (1.43, found.margin.clamp(0.0, 9.0).sqrt()),
        (0.05, found.lexical.clamp(-6.0, 12.0)),
        (0.53, (found.evidence - found.lexical).clamp(-6.0, 3.0)),
        (0.69, support(position.checked_sub(1), true) + support(Some(position + 1), false)),
        (-0.57, flag(sides[SRC].len() + sides[TRG].len() > 2)),
        (-1.16, flag(sides.iter().any(|lines| lines[1..].iter().any(|line| line.opens)))),
        (-2.08, flag(found.moved)),
        (-1.48, flag(lacking == [true; 2])),
        (-1.51, flag(lacking[SRC] != lacking[TRG])),
    ];
    features.iter().map(|(weight, value)| weight * value).sum()
}
