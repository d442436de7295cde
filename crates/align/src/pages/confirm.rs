//! What the alignment of two pages says about their being twins.

use crate::beads::WeighedBead;
use crate::lexicon::Example;
use crate::odds::probability;
use crate::text::{Corpus, Line, SRC, TRG};

/// How well two pages' own text lines up. Furniture, which any two pages share, barely counts.
#[derive(Clone, Copy, Default, Debug)]
pub struct Fit {
    /// The share of the text that is in convincing beads, on the less covered side and on the more.
    pub covered: [f32; 2],
    /// The lexical evidence for each word, in nats, omitted words counting for none.
    pub density: f32,
    /// How many sentences the judgement rests on.
    pub sentences: f32,
}

impl Fit {
    pub fn of(corpus: &Corpus, pages: Example, beads: &[WeighedBead]) -> Self {
        let words = |lines: &[Line]| -> f32 {
            lines.iter().map(|l| l.rarity() * (corpus.words[l.sentence].len() + 2) as f32).sum()
        };
        let (mut covered, mut lexical) = ([0.0; 2], 0.0);
        for found in beads {
            let sides = found.sides(pages);
            let belief = probability(found.evidence - 1.5);
            (0..2).for_each(|side| covered[side] += belief * words(sides[side]));
            lexical += found.lexical * sides[SRC][0].rarity().min(sides[TRG][0].rarity());
        }
        let totals = pages.map(|lines| words(lines).max(f32::MIN_POSITIVE));
        let [src, trg] = [SRC, TRG].map(|side| covered[side] / totals[side]);
        let sentences = pages.map(|lines| lines.iter().map(Line::rarity).sum::<f32>());
        Self {
            covered: [src.min(trg), src.max(trg)],
            density: 2.0 * lexical / (totals[SRC] + totals[TRG]),
            sentences: sentences[SRC].min(sentences[TRG]),
        }
    }

    pub fn mean_covered(&self) -> f32 {
        0.5 * (self.covered[0] + self.covered[1])
    }
}
