//! The best alignment in order, and how much better each of its beads is than any other way.
//!
//! Viterbi's algorithm runs forwards and then backwards over the band. Omissions come in runs, so
//! a path has two states: after a bead, and within a gap.

use std::ops::Range;

use wide::bytemuck::cast;
use wide::f32x4;

use super::band::Band;
use super::model::{MAX_SIDE, SHAPES};
use super::scorer::{Cell, EMPTY_CELL, Scorer};
use super::{Lines, WeighedBead};
use crate::text::{SRC, TRG};

/// A merge whose shape, lengths and layout score under this is not worth reading.
const HOPELESS: f32 = -13.0;
/// Paths that are worse than the best by more than this are not followed, so no margin is greater.
const MAX_MARGIN: f32 = 10.0;
/// Scores are summed as integers, in this many steps to the nat, to stay exact over whole books.
const STEPS: f32 = 64.0;
/// The score of a cell that no path reaches. Adding to it cannot overflow.
const UNREACHED: i64 = i64::MIN / 4;
const NO_CELL: usize = usize::MAX;

/// A possible bead, stored with the cell it ends in.
#[derive(Clone, Copy)]
struct Edge {
    /// The score, the shape's included.
    score: i16,
    lexical: i16,
    shape: u8,
}

/// The best scores of a cell: of any path, and of one whose step here is an omission.
#[derive(Clone, Copy)]
struct Best {
    any: i64,
    gap: i64,
}

impl Best {
    const NONE: Self = Self { any: UNREACHED, gap: UNREACHED };
}

/// The search's memory, kept from one pair of documents to the next.
#[derive(Default)]
pub struct Search {
    edges: Vec<Edge>,
    /// Where each cell's edges start.
    first_edges: Vec<usize>,
    forward: Vec<Best>,
    backward: Vec<Best>,
    /// The cells of the last few source lines, with the target lines that they cover.
    recent: [(Range<usize>, Vec<Cell>); MAX_SIDE],
    gap_open: i64,
    gap_extend: i64,
}

fn steps(nats: f32) -> i16 {
    (nats * STEPS) as i16
}

fn nats(steps: i64) -> f32 {
    steps as f32 / STEPS
}

/// For each of the [`SHAPES`] that ends in a cell, its score without its wording, and a bit unless
/// that is [`HOPELESS`].
#[inline(always)]
fn prospects(scorer: &Scorer, priors: &[f32x4; 3], [i, j]: [usize; 2]) -> ([f32; 12], u32) {
    if i == 0 || j == 0 {
        return ([0.0; 12], 0);
    }
    let (mut scores, mut hopeful) = (scorer.forms(i - 1, j - 1), 1);
    for four in 0..3 {
        scores[four] += priors[four];
        hopeful |= scores[four].simd_ge(f32x4::splat(HOPELESS)).to_bitmask() << (4 * four);
    }
    (cast(scores), hopeful)
}

impl Search {
    pub fn best_path(&mut self, scorer: &mut Scorer, band: &Band) -> Vec<WeighedBead> {
        self.gap_open = steps(scorer.aligner.model.gap_open).into();
        self.gap_extend = steps(scorer.aligner.model.gap_extend).into();
        self.run_forward(scorer, band);
        let mut beads = self.trace(scorer, band);
        self.run_backward(band, &mut beads);
        beads
    }

    /// After [`Self::best_path`], the beads of any path within `doubt` nats of the best, but for the
    /// `best` that no such path goes without.
    pub fn contenders(&self, band: &Band, best: &[WeighedBead], doubt: f32) -> Vec<Lines> {
        let least = self.forward[band.cell_count() - 1].any - i64::from(steps(doubt));
        let cells =
            band.rows().iter().enumerate().flat_map(|(i, row)| row.clone().map(move |j| [i, j]));
        let beads = cells.enumerate().flat_map(|(cell, at)| {
            let edges = &self.edges[self.first_edges[cell]..self.first_edges[cell + 1]];
            Self::beads_into(edges, band, at).filter(move |(edge, _, from)| {
                self.forward[*from].any + i64::from(edge.score) + self.backward[cell].any >= least
            })
        });
        let is_sure = |lines: &Lines| {
            let at = best.binary_search_by_key(&lines[SRC].start, |found| found.lines[SRC].start);
            at.is_ok_and(|at| best[at].margin > doubt)
        };
        beads.map(|(_, lines, _)| lines).filter(|lines| !is_sure(lines)).collect()
    }

    /// The best score of omitting a line next to a cell that scores `neighbour`.
    fn omit(&self, neighbour: Best) -> i64 {
        (neighbour.any + self.gap_open).max(neighbour.gap + self.gap_extend)
    }

    fn run_forward(&mut self, scorer: &mut Scorer, band: &Band) {
        self.edges.clear();
        self.first_edges.clear();
        self.forward.clear();
        let mut priors = [f32::NEG_INFINITY; 12];
        priors[..SHAPES.len()].copy_from_slice(&scorer.aligner.model.shapes);
        let priors = cast(priors);
        for (i, row) in band.rows().iter().enumerate() {
            if let Some(line) = i.checked_sub(1) {
                let (covered, cells) = &mut self.recent[line % MAX_SIDE];
                *covered = band.rows()[line].start.min(row.end - 1)..row.end - 1;
                cells.clear();
                scorer.compare(line, covered.clone(), cells);
            }
            for j in row.clone() {
                self.first_edges.push(self.edges.len());
                let mut gap = UNREACHED;
                for from in [band.cell(i.wrapping_sub(1), j), band.cell(i, j.wrapping_sub(1))] {
                    gap = gap.max(from.map_or(UNREACHED, |from| self.omit(self.forward[from])));
                }
                let mut any = if i + j == 0 { 0 } else { gap };
                let (forms, mut shapes) = prospects(scorer, &priors, [i, j]);
                while shapes != 0 {
                    let shape = shapes.trailing_zeros() as usize;
                    shapes &= shapes - 1;
                    any = any.max(
                        self.add_edge(scorer, band, [i, j], (shape, forms[shape]), any)
                            .unwrap_or(any),
                    );
                }
                self.forward.push(Best { any, gap });
            }
        }
        self.first_edges.push(self.edges.len());
    }

    /// Stores the bead of one shape that ends in a cell, and gives the best score by way of it, unless
    /// that is far behind a `rival` score of the cell.
    #[inline(always)]
    fn add_edge(
        &mut self,
        scorer: &Scorer,
        band: &Band,
        [i, j]: [usize; 2],
        (shape, form): (usize, f32),
        rival: i64,
    ) -> Option<i64> {
        let [rows, columns] = SHAPES[shape].0;
        let before = self.forward[band.cell(i.wrapping_sub(rows), j.wrapping_sub(columns))?].any;
        let is_in_reach =
            |nats| before + i64::from(steps(nats)) >= rival - i64::from(steps(MAX_MARGIN));
        let cell = |i: usize, j: usize| {
            let (covered, cells) = &self.recent[i % MAX_SIDE];
            cells.get(j.wrapping_sub(covered.start)).unwrap_or(&EMPTY_CELL)
        };
        let lines = [i - rows..i, j - columns..j];
        if scorer.clock.as_ref().is_some_and(|clock| !clock.allows(&lines)) {
            return None;
        }
        if shape > 0 && !is_in_reach(form + scorer.lexical_ceiling(&lines, cell)) {
            return None;
        }
        let lexical = scorer.lexical(&lines, cell);
        let edge =
            Edge { score: steps(form + lexical), lexical: steps(lexical), shape: shape as u8 };
        is_in_reach(form + lexical).then(|| {
            self.edges.push(edge);
            before + i64::from(edge.score)
        })
    }

    /// The beads that end in a cell, each with its lines and the cell it starts from.
    fn beads_into<'s>(
        edges: &'s [Edge],
        band: &'s Band,
        [i, j]: [usize; 2],
    ) -> impl Iterator<Item = (Edge, Lines, usize)> + 's {
        edges.iter().map(move |&edge| {
            let [rows, columns] = SHAPES[usize::from(edge.shape)].0;
            let from = band.cell(i - rows, j - columns).unwrap_or(NO_CELL);
            (edge, [i - rows..i, j - columns..j], from)
        })
    }

    fn trace(&self, scorer: &Scorer, band: &Band) -> Vec<WeighedBead> {
        let mut beads = Vec::new();
        let (mut at, mut in_gap) = ([scorer.len(SRC), scorer.len(TRG)], false);
        while let Some(cell) = band.cell(at[SRC], at[TRG]).filter(|&cell| cell > 0) {
            let here = self.forward[cell];
            let edges = &self.edges[self.first_edges[cell]..self.first_edges[cell + 1]];
            let bead = Self::beads_into(edges, band, at).find(|(edge, _, from)| {
                self.forward[*from].any + i64::from(edge.score) == here.any
            });
            if let Some((edge, lines, _)) = bead.filter(|_| !in_gap) {
                at = [lines[SRC].start, lines[TRG].start];
                let prior = scorer.aligner.model.shapes[usize::from(edge.shape)];
                let (lexical, score) = (nats(edge.lexical.into()), nats(edge.score.into()));
                let evidence = score - prior;
                beads.push(WeighedBead { lines, lexical, evidence, ..WeighedBead::default() });
                continue;
            }
            let above = band.cell(at[SRC].wrapping_sub(1), at[TRG]);
            let (side, from) = match above.filter(|&from| self.omit(self.forward[from]) == here.gap)
            {
                Some(from) => (SRC, from),
                None => (TRG, cell - 1),
            };
            in_gap = self.forward[from].gap + self.gap_extend == here.gap;
            at[side] -= 1;
        }
        beads.reverse();
        beads
    }

    /// Finds each bead's margin: any path without it must cover its first line some other way.
    fn run_backward(&mut self, band: &Band, beads: &mut [WeighedBead]) {
        self.backward.clear();
        self.backward.resize(band.cell_count(), Best::NONE);
        let last = band.cell_count() - 1;
        self.backward[last].any = 0;
        let mut starting = vec![None; band.rows().len()];
        beads.iter().for_each(|found| starting[found.lines[SRC].start] = Some(&found.lines));
        let least = self.forward[last].any - i64::from(steps(MAX_MARGIN));
        let mut rivals = vec![least; band.rows().len()];
        let mut cell = band.cell_count();
        for (i, row) in band.rows().iter().enumerate().rev() {
            for j in row.clone().rev() {
                cell -= 1;
                let below =
                    band.cell(i + 1, j).map_or(UNREACHED, |to| self.omit(self.backward[to]));
                let right =
                    band.cell(i, j + 1).map_or(UNREACHED, |to| self.omit(self.backward[to]));
                let gap = below.max(right);
                let any = self.backward[cell].any.max(gap);
                self.backward[cell] = Best { any, gap };
                // Both directions paid to open a gap that runs through this cell.
                let joined = self.forward[cell].gap - self.gap_open + self.gap_extend;
                rivals[i] = rivals[i].max(self.forward[cell].any.max(joined) + below);
                if self.forward[cell].any + any < least {
                    continue;
                }
                let edges = &self.edges[self.first_edges[cell]..self.first_edges[cell + 1]];
                for (edge, lines, from) in Self::beads_into(edges, band, [i, j]) {
                    let onward = any + i64::from(edge.score);
                    self.backward[from].any = self.backward[from].any.max(onward);
                    for line in lines[SRC].clone().filter(|&line| starting[line] != Some(&lines)) {
                        rivals[line] = rivals[line].max(self.forward[from].any + onward);
                    }
                }
            }
        }
        for found in beads {
            found.margin = nats(self.forward[last].any - rivals[found.lines[SRC].start]);
        }
    }
}
