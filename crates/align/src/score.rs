//! Scoring pairs that something else aligned.

use diglot_core::{BeadText, Block, Flags, Reason};

use crate::Options;
use crate::beads::WeighedBead;
use crate::calibration::{Belief, Calibration};
use crate::knowledge::Knowledge;
use crate::lexicon::Example;
use crate::odds::probability;
use crate::outside::OutsideError;
use crate::pairs::{BeadLines, judge};
use crate::rows::Rows;
use crate::text::{Corpus, Passage, SRC, TRG};
use crate::training::{Learner, inform};

/// Rounds of learning from the pairs that look right.
const ROUNDS: usize = 2;
const FOLDS: usize = 4;
/// Rows go to the folds in runs, so that a fold has neighbours to make decoys of.
const RUN: usize = 8;
/// Wrong pairs that are made to learn what one looks like, in each fold.
const MAX_DECOYS: usize = 800;

const BELIEFS: [Belief; 4] = [
    Belief { weight: 0.3, stiffness: 0.5 },
    Belief { weight: 0.5, stiffness: 8.0 },
    Belief { weight: 0.7, stiffness: 8.0 },
    Belief { weight: 1.0, stiffness: 0.3 },
];

/// A pair with its score, and with no origins.
#[derive(Debug)]
pub struct Scored {
    /// The probability that the pair is right.
    pub score: f32,
    /// What its texts give cause to know.
    pub flags: Flags,
    /// The rule that it breaks, if any.
    pub broken: Option<Reason>,
}

/// Scores each pair of a source text and a target text, learning from all of them together.
///
/// Repeats are not merged.
pub fn score(
    pairs: &[[Block; 2]],
    options: &Options,
    knowledge: Knowledge,
) -> Result<Vec<Scored>, OutsideError> {
    let passages: [Rows<Passage>; 2] =
        [SRC, TRG].map(|side| pairs.iter().map(|pair| [Passage::new(&pair[side], true)]).collect());
    let mut corpus = Corpus::new(&passages, options.langs);
    inform(&mut corpus, knowledge)?;
    let example = |numbers: [u32; 2]| [SRC, TRG].map(|side| &corpus.documents[side][numbers[side]]);
    let count = pairs.len() as u32;
    let examples: Vec<Example> = (0..count).map(|number| example([number; 2])).collect();
    let mut learner = Learner::new(&corpus, knowledge);
    learner.expect(&examples);
    let (mut beads, mut log_odds) = weigh(&mut learner, &examples, None);
    for _ in 0..ROUNDS {
        // Only the plainly wrong are left out, since at first little is known.
        let lesson =
            |(found, odds): (WeighedBead, f32)| vec![WeighedBead { margin: odds + 2.0, ..found }];
        let lessons: Vec<Vec<WeighedBead>> = beads.into_iter().zip(log_odds).map(lesson).collect();
        (beads, log_odds) = weigh(&mut learner, &examples, Some(&lessons));
    }
    let candidate =
        |(&sides, found): (_, &WeighedBead)| BeadLines { sides, evidence: Some(found.evidence) };
    let candidates: Vec<BeadLines> = examples.iter().zip(&beads).map(candidate).collect();
    let judged = judge(&corpus, &candidates, &options.keep).into_iter().zip(log_odds);
    let scored = |((unit, flags), odds): ((BeadText, _), _)| Scored {
        score: probability(odds),
        flags,
        broken: unit.broken,
    };
    Ok(judged.map(scored).collect())
}

/// The evidence and the log odds of each example. Each fold is judged by what the `lessons` of the
/// others teach, or a wrong pair would vouch for itself.
fn weigh(
    learner: &mut Learner,
    examples: &[Example],
    lessons: Option<&[Vec<WeighedBead>]>,
) -> (Vec<WeighedBead>, Vec<f32>) {
    let corpus = learner.aligner.corpus;
    let (mut judged, mut wrong) = (Vec::new(), Vec::new());
    for fold in 0..FOLDS {
        let (own, others): (Vec<usize>, Vec<usize>) =
            (0..examples.len()).partition(|row| row / RUN % FOLDS == fold);
        let pick = |rows: &[usize]| rows.iter().map(|&row| examples[row]).collect::<Vec<_>>();
        if let Some(lessons) = lessons {
            learner.learn(
                &pick(&others),
                &others.iter().map(|&row| lessons[row].clone()).collect::<Vec<_>>(),
            );
        }
        let held_out = pick(&own);
        let decoys = decoys(corpus, &held_out);
        let weighed = decoys.iter().zip(learner.aligner.weigh(&decoys));
        wrong.extend(weighed.map(|(&sides, found)| features(corpus, sides, &found)));
        judged.extend(own.iter().copied().zip(learner.aligner.weigh(&held_out)));
    }
    judged.sort_by_key(|&(row, _)| row);
    let given: Vec<_> =
        judged.iter().map(|(row, found)| features(corpus, examples[*row], found)).collect();
    let calibration = Calibration::fit_to_count(BELIEFS, &given, &wrong);
    (
        judged.into_iter().map(|(_, found)| found).collect(),
        given.iter().map(|&x| calibration.log_odds(x)).collect(),
    )
}

/// Sources with the target of a pair a few rows on, as a slipped aligner gives, or with a target of
/// like length, as a length-based one does.
fn decoys<'a>(corpus: &Corpus, examples: &[Example<'a>]) -> Vec<Example<'a>> {
    let mut by_length = examples.to_vec();
    by_length.sort_by_key(|pair| (corpus.length(pair[TRG]), corpus.sentence(&pair[TRG][0]).hash));
    let step = (2 * examples.len()).div_ceil(MAX_DECOYS).max(1);
    let neighbours = examples.windows(2).step_by(step).chain(by_length.windows(2).step_by(step));
    let differ =
        |two: &&[Example]| (0..2).all(|side| two[0][side][0].sentence != two[1][side][0].sentence);
    neighbours.filter(differ).map(|two| [two[0][SRC], two[1][TRG]]).collect()
}

fn features(corpus: &Corpus, sides: Example, found: &WeighedBead) -> [f32; 4] {
    let words =
        sides.iter().map(|lines| corpus.words[lines[0].sentence].len()).sum::<usize>() as f32;
    let form = (found.evidence - found.lexical).max(-8.0);
    [
        1.0,
        found.lexical.clamp(-12.0, 12.0),
        form,
        (4.0 * found.lexical / (words + 4.0)).clamp(-2.0, 2.0),
    ]
}
