//! Text that stands elsewhere in the translation: re-sorted lists and sections.
//!
//! An anchor that the alignment in order passed by is a seed. If it is much better than what its
//! lines were given, it takes them, and grows both ways for as long as it stays better.

use std::ops::Range;

use super::WeighedBead;
use super::anchors::{Anchor, Anchors};
use super::model::SHAPES;
use super::scorer::{Cell, Scorer};
use crate::lexicon::Example;
use crate::odds::ln;
use crate::text::{SRC, TRG};

/// Evidence that a seed needs beyond what choosing its place among all the lines costs.
const SEED_EVIDENCE: f32 = 3.0;
/// By how much a moved bead must beat the beads whose lines it takes.
const ADVANTAGE: f32 = 2.5;
/// A bead with less evidence than this leaves its lines open to a second look.
const DOUBTFUL: f32 = 4.0;

/// The beads in order, mended with those that were moved, in the order of the source.
pub fn recover(
    scorer: &mut Scorer,
    anchors: &mut Anchors,
    pair: Example,
    found: Vec<Anchor>,
    in_order: Vec<WeighedBead>,
) -> Vec<WeighedBead> {
    let mut claims = Claims::new(scorer, in_order);
    if claims.plant(&found) {
        // Lines that are common in the whole document may be unique among those left over.
        let left_over = anchors.find(pair, |side, line| claims.held_by(side, line) < DOUBTFUL);
        claims.plant(&left_over);
    }
    let mut beads: Vec<WeighedBead> = claims.beads.into_iter().flatten().collect();
    beads.sort_by_key(|found| found.lines[SRC].start);
    beads
}

/// Which bead holds each line.
struct Claims<'s, 'a> {
    scorer: &'s mut Scorer<'a>,
    beads: Vec<Option<WeighedBead>>,
    holders: [Vec<Option<usize>>; 2],
    cells: Vec<Cell>,
}

impl<'s, 'a> Claims<'s, 'a> {
    fn new(scorer: &'s mut Scorer<'a>, in_order: Vec<WeighedBead>) -> Self {
        let holders = [SRC, TRG].map(|side| vec![None; scorer.len(side)]);
        let mut claims = Self { scorer, beads: Vec::new(), holders, cells: Vec::new() };
        in_order.into_iter().for_each(|found| claims.claim(found));
        claims
    }

    /// The evidence of the bead that holds a line; zero if none does.
    fn held_by(&self, side: usize, line: usize) -> f32 {
        let holder = self.holders[side][line].and_then(|number| self.beads[number].as_ref());
        holder.map_or(0.0, |found| found.evidence.max(0.0))
    }

    fn claim(&mut self, found: WeighedBead) {
        for side in [SRC, TRG] {
            for line in found.lines[side].clone() {
                if let Some(loser) = self.holders[side][line].replace(self.beads.len()) {
                    self.beads[loser] = None;
                }
            }
        }
        self.beads.push(Some(found));
    }

    /// Tries each anchor as a seed, the best first. Says whether any took.
    fn plant(&mut self, anchors: &[Anchor]) -> bool {
        let needed = SEED_EVIDENCE + ln(self.scorer.len(TRG).max(1) as f32);
        let mut seeds = Vec::new();
        for &Anchor { lines: [i, j], .. } in anchors {
            if self.holders[SRC][i].is_none() || self.holders[SRC][i] != self.holders[TRG][j] {
                seeds.extend(self.best_bead([i, j], false).filter(|seed| seed.evidence >= needed));
            }
        }
        seeds.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
        let before = self.beads.len();
        for seed in seeds {
            let lines = seed.lines.clone();
            if self.contest(seed) {
                self.grow(lines.clone().map(|lines| lines.start), true);
                self.grow(lines.map(|lines| lines.end), false);
            }
        }
        self.beads.len() > before
    }

    fn grow(&mut self, mut edge: [usize; 2], backwards: bool) {
        while let Some(next) = self.best_bead(edge, backwards) {
            edge = next.lines.clone().map(|lines| if backwards { lines.start } else { lines.end });
            if !self.contest(next) {
                break;
            }
        }
    }

    /// Gives a bead its lines if it is clearly better than their holders.
    fn contest(&mut self, bead: WeighedBead) -> bool {
        let held = (0..2).flat_map(|side| bead.lines[side].clone().map(move |line| (side, line)));
        let rival = held.map(|(side, line)| self.held_by(side, line)).fold(0.0, f32::max);
        let margin = bead.evidence - rival;
        let wins = margin >= ADVANTAGE;
        if wins {
            self.claim(WeighedBead { margin, ..bead });
        }
        wins
    }

    /// The best small bead that starts at `edge`, or ends there if `backwards`.
    fn best_bead(&mut self, edge: [usize; 2], backwards: bool) -> Option<WeighedBead> {
        let reach = |side: usize, count: usize| -> Option<Range<usize>> {
            let start = if backwards { edge[side].checked_sub(count)? } else { edge[side] };
            (start + count <= self.holders[side].len()).then_some(start..start + count)
        };
        let [src, trg] = [SRC, TRG].map(|side| reach(side, 2).or(reach(side, 1)));
        let (src, trg) = (src?, trg?);
        self.cells.clear();
        src.clone().for_each(|i| self.scorer.compare(i, trg.clone(), &mut self.cells));
        let cell = |i: usize, j: usize| &self.cells[(i - src.start) * trg.len() + j - trg.start];
        let priors = self.scorer.aligner.model.shapes;
        let beads = SHAPES[..3].iter().zip(priors).filter_map(|(&([rows, columns], _), prior)| {
            let lines = [reach(SRC, rows)?, reach(TRG, columns)?];
            let lexical = self.scorer.lexical(&lines, cell);
            let evidence = lexical + self.scorer.form(&lines);
            Some((
                evidence + prior,
                WeighedBead { lines, lexical, evidence, moved: true, ..WeighedBead::default() },
            ))
        });
        beads.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, bead)| bead)
    }
}
