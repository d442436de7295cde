//! The lines of a column become paragraphs, list items and cells.

use diglot_core::{ends_sentence, is_unspaced};

use crate::joining::without_leader;
use crate::lines::{BULLETS, Line, is_list_label};
use crate::style::Style;

/// How far back a line looks for the paragraph above it: the cells of one row.
const OPEN: usize = 16;

/// Lines that belong together. There is at least one.
pub(crate) struct Paragraph {
    pub lines: Vec<Line>,
    pub is_cell: bool,
    /// The right margin beside its last line.
    margin: f32,
}

pub(crate) fn paragraphs(column: Vec<Line>, style: Style) -> Vec<Paragraph> {
    // A few lines may stick out into the margin.
    let mut ends: Vec<_> = column.iter().map(|line| line.right).collect();
    ends.sort_by(|a, b| b.total_cmp(a));
    let Some(&margin) = ends.get(ends.len() / 12) else { return Vec::new() };
    let rows = column.chunk_by(|a, b| a.row == b.row);
    let in_table: Vec<_> = rows.flat_map(|row| vec![row.len() > 1; row.len()]).collect();
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    for (line, is_cell) in column.into_iter().zip(in_table) {
        let overlaps = |above: &Line| above.left < line.right && line.left < above.right;
        let above = paragraphs.iter_mut().rev().take(OPEN).find(|above| overlaps(above.last()));
        match above.filter(|above| above.takes(&line, is_cell, style)) {
            Some(paragraph) => paragraph.lines.push(line),
            None => paragraphs.push(Paragraph { lines: vec![line], is_cell, margin }),
        }
    }
    paragraphs
}

impl Paragraph {
    pub fn first(&self) -> &Line {
        &self.lines[0]
    }

    fn last(&self) -> &Line {
        &self.lines[self.lines.len() - 1]
    }

    pub fn is_item(&self) -> bool {
        opens_item(&self.first().text)
    }

    /// Whether `line`, which is below it, continues it.
    fn takes(&self, line: &Line, is_cell: bool, style: Style) -> bool {
        let last = self.last();
        let leading =
            if line.size > 1.15 * style.size { style.leading.max(1.3) } else { style.leading };
        if line.y - last.y > 1.18 * leading * last.size.max(line.size) || !self.admits(line) {
            return false;
        }
        if is_cell || self.is_cell {
            // Tables are drawn cell by cell, which tells a second line from the next row.
            return self.is_cell && line.drawn == last.drawn + 1;
        }
        let shift = (line.left - last.left) / line.size;
        let hangs = self.lines.len() == 1 && (shift < 0.0 || self.is_item() || last.opens_note);
        if shift.abs() > 0.7 && !hangs && ends_sentence(&last.text) {
            return false;
        }
        self.is_full_before(line) || self.breaks_off_before(line)
    }

    /// Whether `next`, at the top of the following column or page, is the rest of it.
    pub fn runs_into(&self, next: &Self) -> bool {
        let line = next.first();
        let is_open = !ends_sentence(&self.last().text) && self.is_full_before(line);
        !self.is_cell
            && !next.is_cell
            && self.admits(line)
            && (is_open || self.breaks_off_before(line))
    }

    pub fn append(&mut self, mut next: Self) {
        self.lines.append(&mut next.lines);
        self.margin = next.margin;
    }

    /// Whether `line` could continue it, wherever it stands.
    fn admits(&self, line: &Line) -> bool {
        let last = self.last();
        // A number or dash can also open a line by chance.
        let is_item = line.text.starts_with(BULLETS)
            || (opens_item(&line.text) && (self.is_item() || ends_sentence(&last.text)));
        (line.size / last.size - 1.0).abs() < 0.12
            && !(is_item || line.opens_note)
            && without_leader(&last.text).is_none()
    }

    /// Whether the first word of `line` had no room on the line before.
    fn is_full_before(&self, line: &Line) -> bool {
        let word = line.text.chars().take_while(|&c| c != ' ' && !is_unspaced(c)).count();
        let width = (line.right - line.left) * word as f32 / line.text.chars().count() as f32;
        self.last().right + 1.2 * width + 2.0 * line.size > self.margin
    }

    /// Whether the words alone show that a sentence goes on, as in text narrower than its column.
    fn breaks_off_before(&self, line: &Line) -> bool {
        let last = self.last();
        let is_long = last.right - last.left > 0.6 * (self.margin - last.left);
        line.text.starts_with(char::is_lowercase)
            && (last.text.ends_with(['-', '\u{ad}']) || (is_long && !ends_sentence(&last.text)))
    }
}

fn opens_item(text: &str) -> bool {
    text.starts_with(BULLETS) || text.split_once(' ').is_some_and(|(word, _)| is_list_label(word))
}
