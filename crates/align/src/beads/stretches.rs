//! The stretches between sure beads, each of which can be aligned again by itself.

use super::{Lines, WeighedBead};
use crate::lexicon::Example;
use crate::text::{SRC, TRG};

/// Takes out the beads with less than this `margin`, and gives the stretches that the others leave
/// open on both sides. A document that does not go by its order alone is one stretch.
pub fn reopen(
    pair: Example,
    beads: &mut Vec<WeighedBead>,
    margin: f32,
) -> (Vec<Lines>, Vec<WeighedBead>) {
    let is_in_order = !beads.iter().any(|found| found.moved)
        && pair[SRC].first().is_some_and(|line| line.key.is_none() && line.time.is_none());
    let taken = beads.extract_if(.., |found| !is_in_order || found.margin < margin).collect();
    let end = pair.map(|lines| lines.len()..lines.len());
    let (mut stretches, mut from) = (Vec::new(), [0, 0]);
    for next in beads.iter().map(|found| &found.lines).chain([&end]) {
        stretches.push([SRC, TRG].map(|side| from[side]..next[side].start));
        from = [SRC, TRG].map(|side| next[side].end);
    }
    stretches.retain(|lines| lines.iter().all(|side| !side.is_empty()));
    (stretches, taken)
}

/// Adds the beads that were `found` in a stretch to those of its documents.
pub fn put_back(beads: &mut Vec<WeighedBead>, stretch: &Lines, found: Vec<WeighedBead>) {
    beads.extend(found.into_iter().map(|mut found| {
        for (lines, whole) in found.lines.iter_mut().zip(stretch) {
            *lines = whole.start + lines.start..whole.start + lines.end;
        }
        found
    }));
}
