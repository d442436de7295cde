//! Locale files, in which a key says which strings belong together.

use std::ops::Range;

use foldhash::HashMap;

use super::{Tools, WeighedBead};
use crate::lexicon::Example;
use crate::text::{Line, SRC, TRG};

/// What a shared key proves, in nats. The wording still has its say, since a string may be stale.
const KEY: f32 = 10.0;

/// Whether both documents are locale files.
pub fn has_keys(pair: Example) -> bool {
    pair.iter().all(|lines| lines.first().is_some_and(|line| line.key.is_some()))
}

/// The beads within each two strings that have the same key.
pub fn align(tools: &mut Tools, pair: Example) -> Vec<WeighedBead> {
    let mut targets: HashMap<_, _> =
        strings(pair[TRG]).map(|it| (pair[TRG][it.start].key, it)).collect();
    let mut beads = Vec::new();
    for src in strings(pair[SRC]) {
        let Some(trg) = targets.remove(&pair[SRC][src.start].key) else { continue };
        let (starts, string) = ([src.start, trg.start], [&pair[SRC][src], &pair[TRG][trg]]);
        tools.scorer.load(string, None);
        let found = match string {
            [[_], [_]] => vec![only_bead(tools)],
            _ => tools.search(string).2,
        };
        beads.extend(found.into_iter().map(|found| {
            let shift = |side: usize| {
                starts[side] + found.lines[side].start..starts[side] + found.lines[side].end
            };
            WeighedBead { lines: [SRC, TRG].map(shift), evidence: found.evidence + KEY, ..found }
        }));
    }
    beads
}

/// The lines of each string.
fn strings(lines: &[Line]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    lines.chunk_by(|a, b| a.key == b.key).map(move |string| {
        end += string.len();
        end - string.len()..end
    })
}

/// The bead of two loaded strings of one sentence each, which has no rival.
fn only_bead(Tools { scorer, .. }: &mut Tools) -> WeighedBead {
    let (lines, mut cells) = ([0..1, 0..1], Vec::new());
    scorer.compare(0, 0..1, &mut cells);
    let lexical = scorer.lexical(&lines, |_, _| &cells[0]);
    let evidence = lexical + scorer.form(&lines);
    WeighedBead { lines, lexical, evidence, margin: KEY, ..WeighedBead::default() }
}
