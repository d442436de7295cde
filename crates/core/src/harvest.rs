//! Aligned pages, before any threshold or decision of the user's has been applied to them.

use serde::{Deserialize, Serialize};

use crate::{Flags, Loss, PagePair, PairTags, Reason};

/// The alignments of some page pairs. A text that many pages share is held once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Harvest {
    /// The distinct beads, in the order first found.
    pub units: Vec<BeadText>,
    /// Every page pair, however low its score.
    pub pages: Vec<AlignedPages>,
}

/// The texts of a bead. One is empty where a sentence has no counterpart.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BeadText {
    /// The source text and the target text.
    pub texts: [String; 2],
    /// How many sentences each side holds.
    pub bead: (u8, u8),
    /// The rule that it breaks, or that it is unmatched.
    pub broken: Option<Reason>,
    /// The inline tags that it has where it scores best.
    pub tags: PairTags,
}

/// Two pages and their beads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AlignedPages {
    /// The pages.
    pub pair: PagePair,
    /// When each was captured, in RFC 3339 form.
    pub dates: [Option<String>; 2],
    /// The SPDX identifier of the licence that both state.
    pub licence: Option<String>,
    /// Every sentence of both in one bead, in the order of the source.
    pub beads: Vec<PlacedBead>,
    /// What becomes of the pages if they are not kept as a pair: one loss for a page that is its
    /// own twin, and otherwise two.
    pub apart: Vec<Loss>,
}

/// A unit in one place.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PlacedBead {
    /// Its position among the units.
    pub unit: u32,
    /// The probability that it is right there.
    pub score: f32,
    /// What to know before relying on it.
    pub flags: Flags,
    /// Whether it is the first of a paragraph.
    pub opens: bool,
}
