//! What the alignment of two pages says about their being twins.

use crate::beads::WeighedBead;
use crate::lexicon::Example;
use crate::models::flag;
use crate::odds::probability;
use crate::text::{Corpus, Line, SRC, TRG};

/// How well two pages' own text lines up. Furniture, which any two pages share, barely counts.
#[derive(Clone, Copy, Default, Debug)]
pub struct Fit {
    /// The share of the text that is in convincing beads, on the less covered side and on the more.
    pub covered: [f32; 2],
    /// The lexical evidence in nats: in all, and for each word, omitted words counting for none.
    pub lexical: f32,
    pub density: f32,
    /// How many sentences the judgement rests on.
    pub sentences: f32,
    /// Like `covered`, for the text whose wording is a translation's.
    pub translated: [f32; 2],
    /// The share of the text that both pages have word for word.
    pub copied: f32,
    /// The share of the text that is in one-to-one beads.
    pub one_to_one: f32,
    /// The log odds of the other beads' wording: their sum, and the sum of those that are for it.
    pub wording: [f32; 2],
    /// The summed evidence of those beads' lengths and layout.
    pub form: f32,
    /// The log odds of the wording of the first bead that is not furniture, which is the title's as
    /// a rule. Pages of one template differ there.
    pub title: f32,
    /// The beads whose wording is plainly wrong, and those whose numbers or code differ.
    pub faults: [f32; 2],
    /// The size of the smaller page over that of the larger.
    pub balance: f32,
}

impl Fit {
    pub fn of(corpus: &Corpus, pages: Example, beads: &[WeighedBead]) -> Self {
        let words = |lines: &[Line]| -> f32 {
            lines.iter().map(|l| l.rarity() * (corpus.words[l.sentence].len() + 2) as f32).sum()
        };
        let totals = pages.map(|lines| words(lines).max(f32::MIN_POSITIVE));
        let (total, mut fit) = (totals[SRC] + totals[TRG], Self::default());
        for found in beads {
            let sides @ [src, trg] = found.sides(pages);
            let (sizes, rarity) = (sides.map(words), src[0].rarity().min(trg[0].rarity()));
            let is_copy = src[0].sentence == trg[0].sentence;
            let wording = found.wording.log_odds.clamp(-6.0, 6.0);
            let beliefs = [found.evidence - 1.5, wording].map(probability);
            for side in [SRC, TRG] {
                fit.covered[side] += beliefs[0] * sizes[side] / totals[side];
                fit.translated[side] += flag(!is_copy) * beliefs[1] * sizes[side] / totals[side];
            }
            let share = (sizes[SRC] + sizes[TRG]) / total;
            fit.copied += flag(is_copy) * share;
            fit.one_to_one += flag(src.len() + trg.len() == 2) * share;
            fit.lexical += found.lexical * rarity;
            if !is_copy {
                fit.wording[0] += rarity * wording;
                fit.wording[1] += rarity * wording.max(0.0);
                fit.faults[0] += rarity * flag(wording < -2.0);
                fit.faults[1] += rarity * flag(!found.wording.flags.is_empty());
                fit.form += rarity * (found.evidence - found.lexical).max(-6.0);
            }
        }
        let sorted = |[a, b]: [f32; 2]| [a.min(b), a.max(b)];
        let [smaller, larger] = sorted(totals);
        let first = pages.map(|lines| lines.iter().position(|line| line.documents <= 2));
        let title =
            beads.iter().find(|it| (0..2).all(|side| first[side] == Some(it.lines[side].start)));
        Self {
            title: title.map_or(-4.0, |found| found.wording.log_odds.clamp(-6.0, 6.0)),
            covered: sorted(fit.covered),
            translated: sorted(fit.translated),
            sentences: sorted(pages.map(|lines| lines.iter().map(Line::rarity).sum()))[0],
            balance: smaller / larger,
            density: 2.0 * fit.lexical / total,
            ..fit
        }
    }

    /// The share of the text that is translated or copied.
    pub fn explained(&self) -> f32 {
        0.5 * (self.translated[0] + self.translated[1]) + self.copied
    }

    pub fn mean_covered(&self) -> f32 {
        0.5 * (self.covered[0] + self.covered[1])
    }
}
