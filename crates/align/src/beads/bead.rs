//! A bead, with the evidence that the search had for it.

use std::ops::Range;

use foldhash::HashMap;

use crate::lexicon::Example;
use crate::text::{SRC, TRG};
use crate::wording::Wording;

/// The positions of a bead's source lines and target lines.
pub type Lines = [Range<usize>; 2];

/// Further evidence, in nats, on some of the possible beads of a pair of documents.
pub type Opinions = HashMap<Lines, f32>;

/// A bead with both sides, and the evidence for it, in nats.
#[derive(Clone, Debug, Default)]
pub struct WeighedBead {
    pub lines: Lines,
    /// How much likelier the wording is as a translation than as unrelated text.
    pub lexical: f32,
    /// The same for wording, lengths and structure together.
    pub evidence: f32,
    /// How much better the alignment is with this bead than the best one without it.
    pub margin: f32,
    /// Whether it breaks the order of the rest.
    pub moved: bool,
    /// What its texts show, once [`Aligner::read`](super::Aligner::read) has read them.
    pub wording: Wording,
}

impl WeighedBead {
    /// The lines that it joins, out of the two documents.
    pub fn sides<'a>(&self, documents: Example<'a>) -> Example<'a> {
        [SRC, TRG].map(|side| &documents[side][self.lines[side].clone()])
    }
}
