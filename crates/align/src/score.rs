//! Scoring pairs that something else aligned.

use diglot_core::{BeadText, Block, Flags, Reason};
use rayon::prelude::*;

use crate::Options;
use crate::beads::{Aligner, WeighedBead};
use crate::knowledge::Knowledge;
use crate::lexicon::Example;
use crate::odds::probability;
use crate::outside::OutsideError;
use crate::pairs::{BeadLines, judge};
use crate::rows::Rows;
use crate::text::{Corpus, Cuts, Passage, SRC, TRG};
use crate::training::{Learner, SURE_MARGIN, inform};
use crate::wording;

/// Rounds of learning from the pairs that look right.
const ROUNDS: usize = 2;
/// A long list is done once a round changes the looks of fewer than one pair in so many, since the
/// next would teach much the same.
const LONG: usize = 10_000;
const SETTLED: usize = 100;

/// What is found of one pair.
#[derive(Debug)]
pub struct Scored {
    /// The probability that the pair is right.
    pub score: f32,
    /// What its texts give cause to know.
    pub flags: Flags,
    /// The rule that it breaks, if any.
    pub broken: Option<Reason>,
}

/// Scores each pair of a source text and a target text, by its wording and what the others teach.
///
/// Repeats are not merged.
pub fn score(
    pairs: &[[Block; 2]],
    options: &Options,
    knowledge: Knowledge,
) -> Result<Vec<Scored>, OutsideError> {
    let passages: [Rows<Passage>; 2] =
        [SRC, TRG].map(|side| pairs.iter().map(|pair| [Passage::new(&pair[side], true)]).collect());
    let mut corpus = Corpus::new(&passages, options.langs, &Cuts::default());
    inform(&mut corpus, knowledge)?;
    let row = |number| [SRC, TRG].map(|side| &corpus.documents[side][number]);
    let rows: Vec<Example> = (0..pairs.len() as u32).map(row).collect();
    let mut learner = Learner::new(&corpus, knowledge);
    let whole_row = WeighedBead { lines: [0..1, 0..1], ..WeighedBead::default() };
    let mut beads = vec![vec![whole_row]; rows.len()];
    let literals: Vec<_> =
        rows.par_iter().map(|&sides| wording::literals(&corpus, sides)).collect();
    let read = |Aligner { table, models, model, .. }: &Aligner, beads: &mut [Vec<WeighedBead>]| {
        let ratio = model.lengths.ratio();
        let read = wording::read(&corpus, table, models, ratio, &rows, Some(&literals));
        beads.iter_mut().flatten().zip(read).for_each(|(row, read)| row.wording = read);
    };
    read(&learner.aligner, &mut beads);
    // Only the plainly wrong are left out, since at first little may be known.
    let margin = |row: &WeighedBead| row.wording.log_odds + 1.5;
    for _ in 0..ROUNDS {
        beads.iter_mut().flatten().for_each(|row| row.margin = margin(row));
        learner.learn(&rows, &beads);
        read(&learner.aligner, &mut beads);
        let has_turned =
            |row: &&WeighedBead| (row.margin >= SURE_MARGIN) != (margin(row) >= SURE_MARGIN);
        if rows.len() >= LONG
            && SETTLED * beads.iter().flatten().filter(has_turned).count() < rows.len()
        {
            break;
        }
    }
    let candidate = |(&sides, row): (_, &WeighedBead)| {
        let evidence = row.wording.log_odds + learner.encoder_evidence(sides);
        BeadLines { sides, evidence: Some(evidence) }
    };
    let candidates: Vec<BeadLines> =
        rows.iter().zip(beads.iter().flatten()).map(candidate).collect();
    let units = judge(&corpus, &candidates, &options.keep);
    let scored = |((unit, candidate), row): ((BeadText, BeadLines), &WeighedBead)| Scored {
        score: candidate.evidence.map_or(0.0, probability),
        flags: row.wording.flags,
        broken: unit.broken,
    };
    Ok(units.into_iter().zip(candidates).zip(beads.iter().flatten()).map(scored).collect())
}
