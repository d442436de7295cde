//! The glyphs of a page become rows of words.

use super::bidi::is_right_to_left;
use super::marks;
use super::words::{Glyph, WORD_GAP, words};

/// Glyphs that are drawn one after the other are one run unless they are further apart than this.
const RUN_GAP: f32 = 1.5;
/// Type this many times the size of its neighbour is an initial, and in no run with it.
pub(super) const OUTSIZE: f32 = 1.8;

pub(super) struct Word {
    pub glyph: Glyph,
    /// The place of its run in the order of drawing.
    pub drawn: usize,
    /// Whether a raised mark stood before it, at the start of its run.
    pub opens_note: bool,
    /// Whether the gap after it has no space in it, on a page that draws its spaces.
    pub jumps: bool,
}

/// Glyphs on one baseline, and the box around them.
struct Run {
    glyphs: Vec<Glyph>,
    left: f32,
    right: f32,
    y: f32,
    size: f32,
    drawn: usize,
}

impl Run {
    fn reaches(&self, left: f32, right: f32, y: f32, size: f32, gap: f32) -> bool {
        let em = self.size.max(size);
        let is_over =
            left < self.right - 2.0 * em && right > self.left && em > 1.2 * self.size.min(size);
        let is_initial = self.glyphs.len() <= 2 && self.size > OUTSIZE * size && left > self.left;
        !is_initial
            && !is_over
            && (y - self.y).abs() < 0.55 * em
            && (left - self.right).max(self.left - right) < gap * em
            && em < 2.0 * OUTSIZE * self.size.min(size)
    }

    fn push(&mut self, glyph: Glyph) {
        // Spaces part words, but a row of them must not bridge a gutter.
        if !glyph.is_space() && !glyph.is_mark() {
            (self.left, self.right) = (self.left.min(glyph.left), self.right.max(glyph.right));
            if glyph.size > self.size {
                (self.y, self.size) = (glyph.y, glyph.size);
            }
        }
        self.glyphs.push(glyph);
    }
}

/// The rows from the top, none of them empty, each with its words from the left.
pub(super) fn rows(glyphs: Vec<Glyph>) -> Vec<Vec<Word>> {
    // TeX draws no spaces but in code, and leaves a gap for each.
    let is_gap =
        |two: &&[Glyph]| (0.2..0.6).contains(&((two[1].left - two[0].right) / two[0].size));
    let gaps = glyphs.windows(2).filter(is_gap).count();
    let has_spaces = 8 * glyphs.iter().filter(|glyph| glyph.is_space()).count() > gaps;
    // Right-to-left lines are drawn in pieces, whose order and spaces say little.
    let is_in_order = !glyphs.iter().any(|glyph| glyph.text.contains(is_right_to_left));
    let mut runs = runs(glyphs);
    drop_watermarks(&mut runs);
    runs.sort_by(|a, b| a.y.total_cmp(&b.y));
    let (mut rows, mut runs) = (Vec::new(), runs.into_iter().peekable());
    while let Some(first) = runs.next() {
        let (top, size) = (first.y, first.size);
        let is_level =
            |run: &Run| run.y - top < 0.45 * size.max(run.size).min(OUTSIZE * size.min(run.size));
        let mut row = vec![first];
        row.extend(std::iter::from_fn(|| runs.next_if(is_level)));
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
        row.dedup_by(|next, run| {
            let gap =
                if is_in_order && run.drawn.abs_diff(next.drawn) > 1 { WORD_GAP } else { 0.6 };
            let joins = run.reaches(next.left, next.right, next.y, next.size, gap);
            if joins {
                run.drawn = run.drawn.max(next.drawn);
                next.glyphs.drain(..).for_each(|glyph| run.push(glyph));
            }
            joins
        });
        let row = row.into_iter().flat_map(|Run { glyphs, drawn, .. }| {
            let (words, is_note) = words(glyphs, has_spaces);
            let word = move |(at, glyph): (usize, Glyph)| {
                let jumps = is_in_order && has_spaces && !glyph.text.ends_with(' ');
                Word { glyph, drawn, opens_note: is_note && at == 0, jumps }
            };
            words.into_iter().enumerate().map(word)
        });
        let mut row: Vec<Word> = row.collect();
        row.sort_by(|a, b| (a.glyph.left).total_cmp(&b.glyph.left));
        rows.extend((!row.is_empty()).then_some(row));
    }
    rows
}

fn runs(mut glyphs: Vec<Glyph>) -> Vec<Run> {
    marks::level(&mut glyphs);
    let mut runs: Vec<Run> = Vec::new();
    for glyph in glyphs {
        let Glyph { left, right, y, size, .. } = glyph;
        match runs.last_mut().filter(|run| run.reaches(left, right, y, size, RUN_GAP)) {
            Some(run) => run.push(glyph),
            None if glyph.is_space() => {}
            None => runs.push(Run { glyphs: vec![glyph], left, right, y, size, drawn: runs.len() }),
        }
    }
    runs
}

/// Takes off words in large type that lie over other text.
fn drop_watermarks(runs: &mut Vec<Run>) {
    /// More of them than this are a poster's text.
    const MOST: usize = 16;
    let mut largest: Vec<usize> = (0..runs.len()).collect();
    largest.sort_by(|&a, &b| runs[b].size.total_cmp(&runs[a].size));
    for at in largest.into_iter().take(MOST) {
        let Run { left, right, y, size, .. } = runs[at];
        let is_under = |run: &Run| {
            size > 1.25 * run.size
                && (y - 0.6 * size..y + 0.3 * run.size).contains(&run.y)
                && run.right.min(right) - run.left.max(left) > 4.0 * run.size
        };
        if runs.iter().any(is_under) {
            runs[at].glyphs.clear();
        }
    }
    runs.retain(|run| !run.glyphs.is_empty());
    runs.iter_mut().zip(0..).for_each(|(run, drawn)| run.drawn = drawn);
}
