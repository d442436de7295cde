//! Alignments by sentence number, as alignment benchmarks read them.

use std::io::{self, Write};

use diglot_core::Bead;

/// Writes a line such as `[0, 1]:[0]` for each bead.
pub fn write_beads(mut out: impl Write, beads: &[Bead]) -> io::Result<()> {
    beads.iter().try_for_each(|bead| {
        let [src, trg] = [&bead.src, &bead.trg].map(|side| Vec::from_iter(side.clone()));
        writeln!(out, "{src:?}:{trg:?}")
    })
}
