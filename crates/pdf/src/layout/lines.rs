//! The lines of a page, and their text.

use diglot_core::{is_private, is_unspaced};
use unicode_normalization::UnicodeNormalization;

use super::bidi::{logical, reads_from_right};
use super::cells::cells;
use super::rows::{Word, rows};
use super::words::{Glyph, is_wide};

pub(super) const BULLETS: [char; 14] =
    ['•', '◦', '▪', '■', '□', '●', '○', '‣', '►', '∗', '◆', '➢', '▶', '❖'];
/// These open an item only before a space.
pub(super) const DASHES: [char; 5] = ['-', '–', '—', '*', '·'];

/// Words that follow each other on one baseline, within one column or cell.
pub(crate) struct Line {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub y: f32,
    pub size: f32,
    /// A bit for each font of its letters.
    pub fonts: u64,
    /// The places of its first and last run in the order of drawing.
    pub drawn: [usize; 2],
    /// Lines side by side share a row. Rows are counted from the top.
    pub row: usize,
    /// Whether it opens with a raised mark, as a footnote does.
    pub opens_note: bool,
    /// Whether it opens with a bullet or number that stood apart from its text.
    pub is_labelled: bool,
    /// Whether a space was drawn after it.
    pub ends_in_space: bool,
}

impl Line {
    pub fn width(&self) -> f32 {
        self.right - self.left
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right
    }
}

/// The lines of a page, row by row.
pub(crate) fn lines(glyphs: Vec<Glyph>) -> Vec<Line> {
    let rows = rows(glyphs);
    let from_right = reads_from_right(rows.iter().flatten().flat_map(|it| it.glyph.text.chars()));
    let cells = cells(&rows).into_iter();
    cells.filter_map(|(row, words)| line(words, row, from_right)).collect()
}

/// Mirrors lines that read from the right, so that they can be laid out like any others.
pub(super) fn face_right(lines: &mut [Line]) {
    if reads_from_right(lines.iter().flat_map(|line| line.text.chars())) {
        lines.iter_mut().for_each(|line| (line.left, line.right) = (-line.right, -line.left));
        lines.sort_by(|a, b| a.row.cmp(&b.row).then(a.left.total_cmp(&b.left)));
    }
}

fn line(words: &[Word], row: usize, from_right: bool) -> Option<Line> {
    let (first, last) = (words.first()?, words.last()?);
    let mut seen = String::new();
    for (at, Word { glyph, .. }) in words.iter().enumerate() {
        // Justified Chinese has gaps where it has no spaces.
        let is_dense = [seen.chars().next_back(), glyph.text.chars().next()]
            .iter()
            .all(|c| c.is_some_and(|c| is_wide(c) && is_unspaced(c)));
        if at > 0 && !seen.ends_with(' ') && !is_dense {
            seen.push(' ');
        }
        seen.push_str(&glyph.text);
    }
    let mut text = logical(seen.trim(), from_right);
    // What only its font can name is a bullet if it opens the line.
    let is_sign = |c: char| is_private(c) || c == '\u{fffd}';
    if let Some(rest) = text.strip_prefix(is_sign).filter(|it| it.is_empty() || it.starts_with(' '))
    {
        text = format!("•{rest}");
    }
    let longest = words.iter().map(|word| &word.glyph).max_by_key(|word| word.text.len())?;
    let drawn = || words.iter().map(|word| word.drawn);
    Some(Line {
        text: if text.is_ascii() { text } else { text.nfc().collect() },
        left: first.glyph.left,
        right: last.glyph.right,
        y: longest.y,
        size: longest.size,
        fonts: words.iter().fold(0, |fonts, word| fonts | word.glyph.font),
        drawn: [drawn().min()?, drawn().max()?],
        row,
        opens_note: first.opens_note,
        is_labelled: false,
        ends_in_space: seen.ends_with(' '),
    })
}

/// A bullet, a dash, or a number or letter such as `2.`, `(b)` or `(iv)`.
pub(super) fn is_list_label(word: &str) -> bool {
    let name = word.strip_suffix(['.', ')']).unwrap_or_default().trim_start_matches('(');
    // A statute puts `(b.1)` between `(b)` and `(c)`.
    let name = name.split_once('.').filter(|it| it.1.parse::<u8>().is_ok()).map_or(name, |it| it.0);
    let is_letter = name.chars().count() == 1 && name.starts_with(char::is_lowercase);
    let is_roman =
        word.ends_with(')') && !name.is_empty() && name.chars().all(|c| "ivx".contains(c));
    let is_bullet = word.strip_prefix(BULLETS).or(word.strip_prefix(DASHES));
    is_bullet == Some("") || is_letter || is_roman || name.parse::<u8>().is_ok()
}
