//! Two documents and their beads.

use diglot_core::{Document, Loss, PagePair};

use crate::beads::WeighedBead;
use crate::lexicon::Example;
use crate::text::{SRC, TRG};

/// Two aligned documents.
pub struct Aligned<'a> {
    pub documents: [&'a Document; 2],
    pub lines: Example<'a>,
    pub beads: &'a [WeighedBead],
    pub pair: PagePair,
    /// What becomes of the pages if they are not kept as a pair.
    pub apart: Vec<Loss>,
}

impl Aligned<'_> {
    /// Every line in one bead, with its bead unless it is one-sided, in the order of the source.
    pub fn all_beads(&self) -> Vec<([std::ops::Range<usize>; 2], Option<usize>)> {
        let mut omitted = self.lines.map(|lines| vec![true; lines.len()]);
        for found in self.beads {
            (0..2).for_each(|side| omitted[side][found.lines[side].clone()].fill(false));
        }
        let omissions = |beads: &mut Vec<_>, from: [usize; 2]| {
            let run = |side: usize| {
                (from[side]..omitted[side].len()).take_while({
                    let omitted = &omitted[side];
                    move |&line| omitted[line]
                })
            };
            beads.extend(run(SRC).map(|i| ([i..i + 1, 0..0], None)));
            beads.extend(run(TRG).map(|j| ([0..0, j..j + 1], None)));
        };
        let mut beads = Vec::with_capacity(self.beads.len());
        omissions(&mut beads, [0, 0]);
        for (position, found) in self.beads.iter().enumerate() {
            beads.push((found.lines.clone(), Some(position)));
            omissions(&mut beads, [found.lines[SRC].end, found.lines[TRG].end]);
        }
        beads
    }
}
