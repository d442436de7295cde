//! The probability that a bead is right: by its wording, and by where it stands.
//!
//! A heading of two words proves little by itself, but much between two sure neighbours. A sentence
//! that says something else is wrong wherever it stands.

use std::iter::repeat_n;

use diglot_core::{BlockKind, Evidence};

use super::Aligned;
use crate::beads::{Aligner, WeighedBead};
use crate::coverage::UNRELATED;
use crate::lexicon::Example;
use crate::models::{Question, flag};
use crate::odds::{ln, probability, squash};
use crate::text::{Corpus, Line, SRC, TRG};
use crate::{DEFAULT_MIN_PAGE_SCORE, DEFAULT_MIN_SCORE};

/// The beads on either hand that show whether this part of the page is translated.
const NEARBY: usize = 4;
/// In unrelated documents no place vouches for a bead, and its wording loses these log odds, since
/// the search has picked the luckiest of many wrong pairs.
const BY_CHANCE: f32 = 2.0;

/// How faithful some documents' translations are as a whole. Where hardly a sentence is wrong, one
/// whose wording is in doubt is more likely to be free than wrong.
pub struct Faithfulness([f32; 5]);

impl Faithfulness {
    /// The shares of the sentences under some log odds, and left out, and how many there are.
    pub fn of(corpus: &Corpus, documents: &[Aligned]) -> Self {
        const LOG_ODDS: [f32; 3] = [1.0, -2.0, -5.0];
        /// Shorter texts say too little.
        const SENTENCE: u32 = 40;
        // It starts as ten sentences of a middling site would.
        let (mut count, mut under, mut omitted) = (10.0f32, [1.5, 0.6, 0.3], 0.5);
        for aligned in documents.iter().filter(|it| it.pair.score >= DEFAULT_MIN_PAGE_SCORE) {
            let weight =
                |line: &Line| flag(corpus.sentence(line).length >= SENTENCE) * line.rarity();
            let weights =
                |sides: Example| sides.into_iter().flatten().map(weight).sum::<f32>() / 2.0;
            let mut unmatched = weights(aligned.lines);
            count += unmatched;
            for found in aligned.beads {
                let weight = weights(found.sides(aligned.lines));
                unmatched -= weight;
                for (sum, log_odds) in under.iter_mut().zip(LOG_ODDS) {
                    *sum += weight * flag(found.wording.log_odds < log_odds);
                }
            }
            omitted += unmatched;
        }
        let share = |sum: f32| ln((sum / count).max(0.003));
        let [doubtful, unlikely, wrong] = under.map(share);
        Self([doubtful, unlikely, wrong, share(omitted), ln(count.min(500.0))])
    }
}

/// The score of each bead of two documents.
pub fn scores(
    Aligner { corpus, models, .. }: &Aligner,
    site: &Faithfulness,
    aligned: &Aligned,
) -> Vec<f32> {
    let Aligned { lines, beads, pair, .. } = aligned;
    let beliefs: Vec<f32> = beads.iter().map(|found| probability(found.wording.log_odds)).collect();
    let ends_block = |side: usize, end: usize| lines[side].get(end).is_none_or(|line| line.opens);
    let is_whole_block = |found: &WeighedBead, side: usize| {
        lines[side][found.lines[side].start].opens && ends_block(side, found.lines[side].end)
    };
    let mean = |sum: f32, count: usize| (sum + 0.5) / (count as f32 + 1.0);
    let one_to_one =
        beads.iter().filter(|found| found.lines.iter().all(|it| it.len() == 1)).count();
    let whole =
        beads.iter().filter(|it| is_whole_block(it, SRC) && is_whole_block(it, TRG)).count();
    let matched = |side: usize| {
        mean(beads.iter().map(|it| it.lines[side].len() as f32).sum(), lines[side].len())
    };
    let blocks = lines.map(|lines| block_lengths(corpus, lines));
    let is_given = pair.evidence.contains(Evidence::GIVEN);
    let wording = beads.iter().map(|found| found.wording.log_odds.clamp(-6.0, 6.0));
    let of_page = [
        squash(wording.clone().sum::<f32>().clamp(-60.0, 60.0)),
        wording.fold(-6.0, f32::max),
        matched(SRC).min(matched(TRG)),
        // The score of two documents that the user paired says nothing of their text.
        flag(is_given),
        if is_given { 0.5 } else { pair.score },
        models.languages.strength(corpus.langs),
        ln(beads.len().min(100) as f32 + 1.0),
        mean(beliefs.iter().sum(), beads.len()),
        mean(one_to_one as f32, lines[SRC].len().max(lines[TRG].len())),
        mean(whole as f32, beads.len()),
    ];

    let mut features = Vec::new();
    let score = |(position, found): (usize, &WeighedBead)| {
        let sides @ [src, trg] = found.sides(*lines);
        if src.len() + trg.len() == 2 && src[0].sentence == trg[0].sentence {
            // A copy is what it is wherever it stands.
            return beliefs[position];
        }
        // A neighbour vouches for an end of the bead only if it joins on. So does the page's edge.
        let support = |neighbour: Option<&WeighedBead>, is_before: bool| {
            let joins = |side: usize| match is_before {
                true => found.lines[side].start == neighbour.map_or(0, |it| it.lines[side].end),
                false => {
                    found.lines[side].end
                        == neighbour.map_or(lines[side].len(), |it| it.lines[side].start)
                }
            };
            let joins = flag(joins(SRC)) * flag(joins(TRG));
            let belief = neighbour.map_or(0.5, |it| probability(it.wording.log_odds));
            [
                joins,
                joins * belief,
                neighbour.map_or(0.0, |it| it.wording.log_odds.clamp(-6.0, 6.0)),
            ]
        };
        let before = support(position.checked_sub(1).map(|it| &beads[it]), true);
        let after = support(beads.get(position + 1), false);
        let nearby =
            &beliefs[position.saturating_sub(NEARBY)..beads.len().min(position + NEARBY + 1)];
        let repeats = sides.map(|lines| lines[0].documents as f32);
        let has_break = |lines: &[Line]| lines[1..].iter().any(|line| line.opens);
        let [src_block, trg_block] = [SRC, TRG].map(|side| blocks[side][found.lines[side].start]);
        let [src_own, trg_own] = sides.map(|lines| corpus.length(lines) as f32 + 3.0);
        let own = [
            // A sentence is seldom left out of a paragraph that is as long as its twin.
            ln(src_block / trg_block).abs().min(2.0),
            ln((src_block / src_own).min(trg_block / trg_own)).clamp(0.0, 2.0),
            found.wording.log_odds.clamp(-12.0, 12.0),
            flag(!found.wording.flags.is_empty()),
            squash(found.lexical),
            (found.evidence - found.lexical).clamp(-8.0, 4.0),
            found.margin.clamp(0.0, 10.0).sqrt(),
            ln(corpus.length(src).max(corpus.length(trg)).min(500) as f32 + 3.0),
            flag(src.len() + trg.len() > 2),
            flag(src.len().min(trg.len()) > 1),
            flag(has_break(src) || has_break(trg)),
            flag(found.moved),
            flag(is_whole_block(found, SRC) && is_whole_block(found, TRG)),
            flag(src[0].opens != trg[0].opens),
            flag(ends_block(SRC, found.lines[SRC].end) != ends_block(TRG, found.lines[TRG].end)),
            flag(src[0].kind != trg[0].kind),
            flag(src[0].kind != BlockKind::Paragraph),
            flag(repeats[SRC].min(repeats[TRG]) > 2.0),
            ln(repeats[SRC] / repeats[TRG]).abs().min(3.0),
            mean(nearby.iter().sum::<f32>() - beliefs[position], nearby.len() - 1),
        ];
        features.clear();
        features.extend(own);
        (0..3).for_each(|k| features.extend([before[k].min(after[k]), before[k].max(after[k])]));
        features.extend(of_page);
        features.extend(site.0);
        probability(models.ask(Question::Place, &features, || corpus.texts(sides)))
    };
    let mut scores: Vec<f32> = beads.iter().enumerate().map(score).collect();
    if are_unrelated(corpus, aligned, &scores) {
        let sure = beads.iter().map(|found| probability(found.wording.log_odds - BY_CHANCE));
        scores.iter_mut().zip(sure).for_each(|(score, sure)| *score = score.min(sure));
    }
    scores
}

/// Whether next to nothing of either document is in a bead that is likely to be right.
fn are_unrelated(corpus: &Corpus, Aligned { lines, beads, .. }: &Aligned, scores: &[f32]) -> bool {
    (0..2).all(|side| {
        let likely = beads.iter().zip(scores).filter(|(_, score)| **score >= DEFAULT_MIN_SCORE);
        let matched = likely.map(|(found, _)| corpus.length(found.sides(*lines)[side]) as f32);
        matched.sum::<f32>() < UNRELATED * corpus.length(lines[side]) as f32
    })
}

/// For each line, the length of its block.
fn block_lengths(corpus: &Corpus, lines: &[Line]) -> Vec<f32> {
    let blocks = lines.chunk_by(|_, next| !next.opens);
    blocks.flat_map(|block| repeat_n(corpus.length(block) as f32 + 3.0, block.len())).collect()
}
