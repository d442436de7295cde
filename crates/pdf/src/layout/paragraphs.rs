//! The lines of a column become paragraphs, list items and cells.

use diglot_core::{ends_sentence, is_letter, is_unspaced};

use super::joining::without_leader;
use super::lines::{BULLETS, DASHES, Line, is_list_label};
use super::spellings::HYPHENS;
use super::style::{MAX_LEADING, Style};

/// How far back a line looks for the paragraph above it: the cells of one row.
const OPEN: usize = 24;
/// How many lines before and after a cell's show how wide it may be.
const NEARBY: usize = 60;

/// Lines that belong together. There is at least one.
pub(super) struct Paragraph {
    pub lines: Vec<Line>,
    pub is_cell: bool,
    /// The right margin beside its last line.
    margin: f32,
    /// Where the next cell begins.
    wall: f32,
}

/// What stands beside a line.
struct Beside {
    /// Whether any other cell does.
    cell: bool,
    /// Whether a short cell does, before it, as the number or name of a row.
    key: bool,
    /// Where the next cell begins.
    wall: f32,
}

pub(super) fn paragraphs(mut column: Vec<Line>, style: Style) -> Vec<Paragraph> {
    attach_labels(&mut column);
    let ends: Vec<_> = column.iter().map(|line| (line.left, line.right)).collect();
    let besides = besides(&column);
    let widest = margin(ends.iter().map(|it| it.1).collect());
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    for (at, (line, beside)) in column.into_iter().zip(besides).enumerate() {
        let margin_within = |wall: f32| {
            let near = ends[at.saturating_sub(NEARBY)..].iter().take(2 * NEARBY);
            let own = near.filter(|&&(left, right)| right < wall && left < line.right);
            if wall < f32::MAX { margin(own.map(|it| it.1).collect()) } else { widest }
        };
        let above = paragraphs.iter_mut().rev().take(OPEN).filter(|it| it.last().overlaps(&line));
        let above = above.min_by_key(|above| std::cmp::Reverse(above.last().row));
        match above.filter(|above| above.takes(&line, &beside, style)) {
            Some(paragraph) => {
                if beside.wall < paragraph.wall {
                    (paragraph.wall, paragraph.margin) = (beside.wall, margin_within(beside.wall));
                }
                paragraph.lines.push(line);
            }
            None => {
                let Beside { cell: is_cell, wall, .. } = beside;
                let margin = margin_within(wall);
                paragraphs.push(Paragraph { lines: vec![line], is_cell, margin, wall });
            }
        }
    }
    paragraphs
}

/// Gives each item of a list its bullet or number. In a row of more cells, the number is one of them.
fn attach_labels(column: &mut Vec<Line>) {
    for row in column.chunk_by_mut(|a, b| a.row == b.row) {
        let is_list = row.len() == 2;
        for at in 1..row.len() {
            let [label, line] = &mut row[at - 1..=at] else { continue };
            let is_label =
                is_list_label(&label.text) && (is_list || label.text.starts_with(BULLETS));
            if is_label && line.left - label.right < 4.0 * line.size {
                line.text.insert_str(0, &(std::mem::take(&mut label.text) + " "));
                (line.left, line.is_labelled) = (label.left, true);
            }
        }
    }
    column.retain(|line| !line.text.is_empty());
}

/// How far lines may reach. A few may stick out into the margin.
fn margin(mut ends: Vec<f32>) -> f32 {
    ends.sort_by(|a, b| b.total_cmp(a));
    ends.get(ends.len() / 12).copied().unwrap_or_default()
}

fn besides(column: &[Line]) -> Vec<Beside> {
    let mut besides: Vec<_> = (0..column.len()).map(|at| beside(column, at)).collect();
    // The first lines of a cell have nothing beside them if its neighbours are centred in the row.
    for (at, line) in column.iter().enumerate().rev() {
        let mut below = column[at + 1..].iter().zip(at + 1..).take(OPEN);
        let is_next = |(next, _): &(&Line, usize)| {
            next.drawn[0] == line.drawn[1] + 1
                && (next.left - line.left).abs() < 0.3 * line.size
                && next.y - line.y < 1.6 * line.size
        };
        if let Some((_, next)) = below.find(is_next)
            && line.right < besides[next].wall
            && besides[next].wall < f32::MAX
        {
            besides[at].wall = besides[at].wall.min(besides[next].wall);
            besides[at].cell = true;
        }
    }
    besides
}

fn beside(column: &[Line], at: usize) -> Beside {
    let line = &column[at];
    let near = column[at.saturating_sub(OPEN)..].iter().take(2 * OPEN);
    // A cell that is centred in its row stands between the lines of its neighbour.
    let level = near.filter(|it| (it.y - line.y).abs() < 0.9 * line.size && !it.overlaps(line));
    let (before, after): (Vec<_>, Vec<_>) = level.partition(|it| it.left < line.left);
    let last = before.iter().rfind(|it| it.row == line.row);
    Beside {
        cell: before.len() + after.len() > 0,
        key: last.is_some_and(|it| it.width() < 5.0 * it.size),
        wall: after.iter().map(|it| it.left).fold(f32::MAX, f32::min),
    }
}

impl Paragraph {
    pub fn first(&self) -> &Line {
        &self.lines[0]
    }

    pub fn last(&self) -> &Line {
        &self.lines[self.lines.len() - 1]
    }

    pub fn is_item(&self) -> bool {
        opens_item(&self.first().text)
    }

    /// Whether `line`, which is below it, continues it.
    fn takes(&self, line: &Line, beside: &Beside, style: Style) -> bool {
        let last = self.last();
        let leading =
            if line.size > 1.15 * style.size { style.leading.max(1.3) } else { style.leading };
        let em = last.size.max(line.size);
        let own = self.lines.iter().nth_back(1).map_or(0.0, |before| (last.y - before.y) / em);
        let step = (line.y - last.y) / em;
        // A tall glyph pushes a line down, and a passage may be spaced more widely than the rest.
        let is_plain = (line.left - last.left).abs() < 4.0 * em
            && last.width() > 15.0 * em
            && self.is_full_before(line);
        let is_close = step < 1.18 * leading.max(own)
            || (step < if is_plain { MAX_LEADING } else { 1.45 * leading }
                && self.breaks_off_before(line)
                && !last.text.ends_with(')'));
        if !is_close || !self.admits(line) || !has_words(last) {
            return false;
        }
        if self.is_cell || beside.cell {
            // Most tables are drawn cell by cell, which tells a second line from the next row.
            if line.drawn[0] == last.drawn[1] + 1 {
                let is_open = !ends_sentence(&last.text) && self.is_cell && !opens_item(&line.text);
                return self.is_full_before(line)
                    || (is_open && !line.text.starts_with(char::is_uppercase));
            } else if beside.cell && (beside.key || last.width() < 9.0 * last.size) {
                return self.breaks_off_before(line) && last.width() > 9.0 * last.size;
            }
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
        // A new row or a heading is likelier than a name at the head of the line.
        let is_plain =
            !(self.is_cell || next.is_cell) || !line.text.starts_with(char::is_uppercase);
        has_words(self.last())
            && self.last().width() > 9.0 * line.size
            && self.admits(line)
            && ((is_open && is_plain) || self.breaks_off_before(line))
    }

    pub fn append(&mut self, mut next: Self) {
        self.lines.append(&mut next.lines);
        self.margin = next.margin;
    }

    /// Whether `line` could continue it, wherever it stands.
    fn admits(&self, line: &Line) -> bool {
        let last = self.last();
        // A number or dash can also open a line by chance.
        let [is_dashed, first_is_dashed] =
            [line, self.first()].map(|it| it.text.starts_with(DASHES));
        let is_after_end =
            ends_sentence(&last.text) || (last.text.ends_with([';', ',']) && !is_dashed);
        let is_next = self.is_item()
            && is_dashed == first_is_dashed
            && line.left < self.first().left + 0.5 * line.size;
        let is_item = line.is_labelled
            || line.text.starts_with(BULLETS)
            || (opens_item(&line.text) && (is_after_end || is_next));
        // A heading in the size of the text shows only in its font.
        let is_after_heading = self.lines.iter().take(2).all(|it| it.fonts == last.fonts)
            && last.fonts & line.fonts == 0
            && last.fonts != 0
            && line.fonts != 0
            && self.lines.len() <= 2
            && [last, line].iter().all(|it| {
                it.text.trim_start_matches(|c| !is_letter(c)).starts_with(char::is_uppercase)
            });
        (line.size / last.size - 1.0).abs() < 0.12
            && !(is_item || line.opens_note || is_after_heading)
            && without_leader(&last.text).is_none()
    }

    /// Whether the first word of `line` had no room on the line before.
    fn is_full_before(&self, line: &Line) -> bool {
        let word = line.text.chars().take_while(|&c| c != ' ' && !is_unspaced(c)).count();
        let width = line.width() * word as f32 / line.text.chars().count() as f32;
        self.last().right + 1.2 * width + 2.0 * line.size > self.margin
    }

    /// Whether the words alone show that a sentence goes on, as in text narrower than its column.
    fn breaks_off_before(&self, line: &Line) -> bool {
        let last = self.last();
        let is_long = last.width() > 0.6 * (self.margin - last.left);
        let is_broken = last.text.ends_with(HYPHENS) || last.text.ends_with('\u{ad}');
        line.text.starts_with(char::is_lowercase)
            && (is_broken || (is_long && !ends_sentence(&last.text)))
    }
}

/// A number or a tick is a cell of its own, whatever stands under it.
fn has_words(line: &Line) -> bool {
    line.text.contains(is_letter) && !is_list_label(&line.text) || line.width() > 9.0 * line.size
}

fn opens_item(text: &str) -> bool {
    text.starts_with(BULLETS) || text.split_once(' ').is_some_and(|(word, _)| is_list_label(word))
}
