//! How much of some paired pages is translated, and what to tell the user of it.

use diglot_core::{AlignedPages, BeadText, Flags, Lang, Reason, text_length};
use serde::{Deserialize, Serialize};

use crate::DEFAULT_MIN_SCORE;
use crate::models::Models;

/// Unrelated texts on one subject have less than this share in common.
pub const UNRELATED: f32 = 0.15;
/// A whole translation, even a free one, has more than this share in common with its source.
const WHOLE: f32 = 0.75;
/// It takes this many letters to teach the words of a language that the table lacks.
const ENOUGH_LETTERS: u64 = 30_000;

/// The letters on each side of some pages. Furniture, copies and text without words do not count.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Coverage {
    /// Those of pairs that are more likely right than wrong.
    matched: [u64; 2],
    all: [u64; 2],
}

/// Why what came of two documents, or of a site, should be taken with care.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Doubt {
    /// Next to nothing has a counterpart.
    Unrelated,
    /// Much has none: they are different versions, or the translation is loose or unfinished.
    Partial,
    /// The word table lacks a language, and there is too little text to learn its words from.
    WeakEvidence,
}

impl Coverage {
    /// The coverage of `pages`, whose beads are among the `units`.
    pub fn of<'a>(units: &[BeadText], pages: impl IntoIterator<Item = &'a AlignedPages>) -> Self {
        let mut coverage = Self::default();
        for bead in pages.into_iter().flat_map(|pages| &pages.beads) {
            let BeadText { texts, broken, .. } = &units[bead.unit as usize];
            let is_aside = matches!(broken, Some(Reason::Copy | Reason::NoWords));
            if !is_aside && !bead.flags.contains(Flags::BOILERPLATE) {
                let all = texts.each_ref().map(|text| text_length(text).into());
                let matched = if bead.score >= DEFAULT_MIN_SCORE { all } else { [0; 2] };
                coverage.add(Self { matched, all });
            }
        }
        coverage
    }

    /// Adds that of other pages.
    pub fn add(&mut self, other: Self) {
        for side in 0..2 {
            self.matched[side] += other.matched[side];
            self.all[side] += other.all[side];
        }
    }

    /// The share of each side that has a counterpart, unless there is no text to judge by.
    pub fn shares(&self) -> Option<[f32; 2]> {
        let share = |side: usize| self.matched[side] as f32 / self.all[side].max(1) as f32;
        (self.all != [0; 2]).then(|| [share(0), share(1)])
    }

    /// What is amiss, if anything.
    pub fn doubt(&self, langs: [Lang; 2]) -> Option<Doubt> {
        let [src, trg] = self.shares()?;
        if Models::built_in().languages.lacks(langs) && self.all[0] < ENOUGH_LETTERS {
            Some(Doubt::WeakEvidence)
        } else if src.max(trg) < UNRELATED {
            Some(Doubt::Unrelated)
        } else {
            (src.min(trg) < WHOLE).then_some(Doubt::Partial)
        }
    }
}
