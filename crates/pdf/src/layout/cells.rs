//! Rows of words are cut, so that each column and each cell has its own.
//!
//! A gap between cells may be hardly wider than one between justified words. What tells them apart
//! is that it goes on through the rows above and below.

use diglot_core::is_letter;

use super::bidi::is_right_to_left;
use super::rows::{OUTSIZE, Word};
use super::words::Glyph;

/// No narrower gap parts two cells.
const MIN_GAP: f32 = 0.45;
/// A wider one does, unless the line is justified.
const WIDE_GAP: f32 = 1.5;
/// How many rows a gap is followed through, in each direction.
const REACH: usize = 12;

/// The pieces of all rows, each with the number of its row.
pub(super) fn cells(rows: &[Vec<Word>]) -> Vec<(usize, &[Word])> {
    let gaps = |row: &[Word]| Vec::from_iter(row.windows(2).map(|two| gap(&two[0], &two[1])));
    // In a typewriter's font, every space is as wide as a narrow gap between cells.
    let space = usual(rows.iter().flat_map(|row| gaps(row)).collect());
    let min_gap = (1.3 * space).clamp(MIN_GAP, 2.0 * MIN_GAP);
    let mut cells = Vec::new();
    for (number, row) in rows.iter().enumerate() {
        let gaps = gaps(row);
        let space = if gaps.len() > 1 { usual(gaps.clone()) } else { space };
        let (place, mut at) = (Row { rows, number, gaps, space, min_gap }, 0..);
        let pieces = row.chunk_by(|_, _| at.next().is_some_and(|at| !place.is_cut(at)));
        cells.extend(pieces.map(|words| (number, words)));
    }
    cells
}

fn gap(a: &Word, b: &Word) -> f32 {
    (b.glyph.left - a.glyph.right) / a.glyph.size.min(b.glyph.size)
}

/// Whether other text was drawn between the two.
fn are_apart(a: &Word, b: &Word) -> bool {
    a.drawn.abs_diff(b.drawn) > 1
}

/// The lower third of some gaps, since in a table many are between cells.
fn usual(mut gaps: Vec<f32>) -> f32 {
    let Some(last) = gaps.len().checked_sub(1) else { return 0.0 };
    *gaps.select_nth_unstable_by(last / 3, f32::total_cmp).1
}

/// A row among the others of its page.
struct Row<'a> {
    rows: &'a [Vec<Word>],
    number: usize,
    gaps: Vec<f32>,
    /// The usual gap between its words.
    space: f32,
    min_gap: f32,
}

/// What a gap meets in the rows on one side of it, for as long as it stays open.
#[derive(Default)]
struct Channel {
    /// Rows with words on both sides of it.
    between: usize,
    /// Rows with a word that begins where the word after the gap does.
    aligned: usize,
    /// Whether the very next row closes it.
    is_blocked: bool,
}

impl Row<'_> {
    /// Whether the gap after the word at `at` parts two cells.
    fn is_cut(&self, at: usize) -> bool {
        let (row, width) = (&self.rows[self.number], self.gaps[at]);
        let [a, b] = [&row[at], &row[at + 1]];
        let sizes = [a.glyph.size, b.glyph.size];
        if sizes[0].max(sizes[1]) > OUTSIZE * sizes[0].min(sizes[1]) && a.drawn != b.drawn {
            return true;
        }
        // The dots that lead to a page number are spaced widely.
        let near = &row[at.saturating_sub(1)..row.len().min(at + 3)];
        let is_leader = near.windows(2).any(|two| two.iter().all(|it| it.glyph.text.trim() == "."));
        let (is_apart, is_narrow) = (are_apart(a, b), width < self.min_gap);
        if !is_apart && (is_leader || (is_narrow && !a.jumps)) {
            return false;
        } else if is_apart && !is_narrow {
            return true;
        }
        let least = if is_narrow { 0.8 * width } else { self.min_gap };
        let above = self.follow([a, b], self.rows[..self.number].iter().rev(), least);
        let below = self.follow([a, b], self.rows[self.number + 1..].iter(), least);
        let (between, aligned) = (above.between + below.between, above.aligned + below.aligned);
        // A table without padding has no wider gaps than spaces, but they are not drawn as such.
        if is_narrow {
            return between.max(aligned) >= if is_apart { 1 } else { 2 };
        }
        let is_closed = above.is_blocked || below.is_blocked;
        let is_outlier = width > 1.8 * self.space;
        if self.is_justified(at, is_closed) {
            between >= 3
                && (aligned >= 3 || ![a, b].iter().any(|it| it.glyph.text.contains(is_letter)))
        } else {
            width > WIDE_GAP || between.max(aligned) >= if is_outlier { 1 } else { 3 }
        }
    }

    /// Whether the gap at `at` is like the others of its line. `is_closed` says that the next row has
    /// no such gap.
    fn is_justified(&self, at: usize, is_closed: bool) -> bool {
        let (row, width) = (&self.rows[self.number], self.gaps[at]);
        let is_within =
            |&at: &usize| self.gaps[at] < 2.0 * width && !are_apart(&row[at], &row[at + 1]);
        let first = (0..=at).rev().take(REACH).take_while(is_within).last().unwrap_or(at);
        let last = (at..self.gaps.len()).take(REACH).take_while(is_within).last().unwrap_or(at);
        let alike = self.gaps[first..=last].iter().filter(|&&gap| gap > 0.7 * width).count();
        let words = row[first..=last + 1].iter().filter(|word| word.glyph.text.contains(is_letter));
        let is_flush = || self.is_flush(row[first].glyph.left, row[last + 1].glyph.right);
        2 * alike > last - first + 1
            && words.count() >= 2
            && ((alike > 1 && (width < WIDE_GAP || is_closed)) || is_flush())
    }

    /// Whether a row close by has text from just as far left to just as far right.
    fn is_flush(&self, left: f32, right: f32) -> bool {
        let mut rows = (0..=4)
            .filter(|&step| step != 2)
            .filter_map(|step| self.rows.get((self.number + step).checked_sub(2)?));
        rows.any(|row| {
            let is_at = |edge: fn(&Glyph) -> f32, x: f32| {
                let near =
                    row.partition_point(|word| edge(&word.glyph) < x - 0.1 * word.glyph.size);
                row.get(near).is_some_and(|word| edge(&word.glyph) < x + 0.1 * word.glyph.size)
            };
            is_at(|it| it.left, left) && is_at(|it| it.right, right)
        })
    }

    /// Follows the gap between two words through some rows, while it is at `least` so wide.
    fn follow<'a>(
        &self,
        [a, b]: [&Word; 2],
        rows: impl Iterator<Item = &'a Vec<Word>>,
        least: f32,
    ) -> Channel {
        let Glyph { right: start, size, mut y, .. } = a.glyph;
        let (mut open, mut channel) = ([start, b.glyph.left], Channel::default());
        for (steps, row) in rows.take(REACH).enumerate() {
            let first = row.partition_point(|word| word.glyph.left <= open[0]);
            let last = row.partition_point(|word| word.glyph.left < open[1]);
            let around = |at: usize| [at.wrapping_sub(1), at].map(|at| Some(&row.get(at)?.glyph));
            let stretch = |at: usize| {
                let [before, after] = around(at);
                let start = before.map_or(open[0], |word| word.right.max(open[0]));
                [start, after.map_or(open[1], |word| word.left.min(open[1]))]
            };
            let width = |&at: &usize| stretch(at)[1] - stretch(at)[0];
            let widest =
                (first..=last).max_by(|a, b| width(a).total_cmp(&width(b))).unwrap_or(first);
            let step = (row[0].glyph.y - y).abs() / size;
            if width(&widest) < least * size || step > 4.0 {
                channel.is_blocked = steps == 0 && step < 1.6;
                break;
            }
            let [before, after] = around(widest);
            let is_near = |edge: f32, to: f32, ems: f32| (edge - to).abs() < ems * size;
            let is_aligned = if a.glyph.text.contains(is_right_to_left) {
                before.is_some_and(|word| is_near(word.right, start, 0.2))
            } else {
                after.is_some_and(|word| is_near(word.left, b.glyph.left, 0.2))
            };
            let is_between =
                before.is_some() && after.is_some_and(|it| is_near(it.left, b.glyph.left, 3.0));
            channel.between += usize::from(is_between);
            channel.aligned += usize::from(is_aligned);
            (open, y) = (stretch(widest), row[0].glyph.y);
        }
        channel
    }
}
