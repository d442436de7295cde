//! Glyphs become lines of words. A wide gap ends a line, so columns and cells have their own.
//!
//! Distances are in ems, that is, in units of the font size. `y` is a baseline and grows downwards.

use diglot_core::is_unspaced;
use unicode_normalization::UnicodeNormalization;

const WORD_GAP: f32 = 0.14;
const CELL_GAP: f32 = 1.5;

pub(crate) struct Glyph {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub y: f32,
    pub size: f32,
}

/// On a page that reads from the right, `left` and `right` are mirrored.
pub(crate) struct Line {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub y: f32,
    pub size: f32,
    /// Its place in the order of drawing.
    pub drawn: usize,
    /// Lines side by side share a row. Rows are counted from the top.
    pub row: usize,
    /// Whether it opens with a raised mark, as a footnote does.
    pub opens_note: bool,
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
        (y - self.y).abs() < 0.55 * em && (left - self.right).max(self.left - right) < gap * em
    }

    fn push(&mut self, glyph: Glyph) {
        (self.left, self.right) = (self.left.min(glyph.left), self.right.max(glyph.right));
        if glyph.size > self.size {
            (self.y, self.size) = (glyph.y, glyph.size);
        }
        self.glyphs.push(glyph);
    }

    fn is_label(&self) -> bool {
        let text = || self.glyphs.iter().map(|glyph| &*glyph.text).collect::<String>();
        self.glyphs.len() < 8 && is_list_label(text().trim())
    }
}

/// The lines of a page, row by row.
pub(crate) fn lines(glyphs: Vec<Glyph>) -> Vec<Line> {
    let mut runs: Vec<Run> = Vec::new();
    for glyph in glyphs {
        let Glyph { left, right, y, size, .. } = glyph;
        let is_space = glyph.text.trim().is_empty();
        match runs.last_mut().filter(|run| run.reaches(left, right, y, size, CELL_GAP)) {
            // Spaces part words, but a row of them must not bridge a gutter.
            Some(run) if is_space => run.glyphs.push(glyph),
            Some(run) => run.push(glyph),
            None if is_space => {}
            None => runs.push(Run { glyphs: vec![glyph], left, right, y, size, drawn: runs.len() }),
        }
    }
    runs.sort_by(|a, b| a.y.total_cmp(&b.y));
    let mut lines = Vec::new();
    let mut runs = runs.into_iter().peekable();
    while let Some(first) = runs.next() {
        let bottom = first.y + 0.45 * first.size;
        let mut row = vec![first];
        row.extend(std::iter::from_fn(|| runs.next_if(|run| run.y < bottom)));
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
        row.dedup_by(|next, run| {
            let gap = if run.is_label() { 4.0 } else { 0.6 };
            let joins = run.reaches(next.left, next.right, next.y, next.size, gap);
            if joins {
                run.drawn = run.drawn.max(next.drawn);
                next.glyphs.drain(..).for_each(|glyph| run.push(glyph));
            }
            joins
        });
        let number = lines.last().map_or(0, |line: &Line| line.row + 1);
        lines.extend(row.into_iter().filter_map(|run| line(run, number)));
    }
    if reads_from_right(lines.iter().flat_map(|line| line.text.chars())) {
        lines.iter_mut().for_each(|line| (line.left, line.right) = (-line.right, -line.left));
        lines.sort_by(|a, b| a.row.cmp(&b.row).then(a.left.total_cmp(&b.left)));
    }
    lines
}

fn line(Run { mut glyphs, left, right, drawn, .. }: Run, row: usize) -> Option<Line> {
    let mut sizes: Vec<_> = glyphs.iter().map(|glyph| (glyph.size, glyph.y)).collect();
    let middle = sizes.len() * 2 / 3;
    let (size, y) = *sizes.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0)).1;
    attach_accents(&mut glyphs);
    glyphs.sort_by(|a, b| a.left.total_cmp(&b.left));
    // Bold is sometimes faked by drawing twice.
    glyphs.dedup_by(|b, a| a.text == b.text && b.left - a.left < 0.3 * (a.right - a.left));
    let (mut pieces, mut end, mut opens_note) = (Vec::<&str>::new(), left, false);
    for glyph in &glyphs {
        let before = pieces.last().copied();
        let unspaced = before.is_some_and(|text| text.ends_with(is_unspaced));
        let gap = if unspaced && glyph.text.starts_with(is_unspaced) { 0.7 } else { WORD_GAP };
        if before.is_some() && glyph.left - end > gap * glyph.size.max(size) {
            pieces.push(" ");
        }
        end = end.max(glyph.right);
        let is_raised = glyph.size < 0.85 * size && glyph.y < y - 0.2 * size;
        if is_raised && glyph.text.trim().parse::<u16>().is_ok() && !takes_exponent(&pieces) {
            opens_note |= pieces.is_empty();
        } else {
            pieces.push(&glyph.text);
        }
    }
    to_logical_order(&mut pieces);
    let mut text = String::new();
    for c in pieces.iter().flat_map(|piece| piece.chars()) {
        match c {
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2f00}'..='\u{2fdf}' => {
                text.extend(std::iter::once(c).nfkc());
            }
            // The bullets of Symbol and Wingdings.
            '\u{f0b7}' | '\u{f0a7}' => text.push('•'),
            ' ' if text.ends_with(' ') => {}
            _ => text.push(c),
        }
    }
    let text: String = text.trim().nfc().collect();
    (!text.is_empty()).then_some(Line { text, left, right, y, size, drawn, row, opens_note })
}

/// Whether a raised number here belongs to the text, as in `m2`, rather than calling a footnote.
fn takes_exponent(before: &[&str]) -> bool {
    let word = before.iter().rev().flat_map(|piece| piece.chars().rev());
    (1..=2).contains(&word.take_while(char::is_ascii_alphanumeric).take(3).count())
}

/// TeX draws an accent as a glyph of its own, just before or after the letter that it covers.
fn attach_accents(glyphs: &mut Vec<Glyph>) {
    const SPACING: &str = "`´ˆ˜¯˘˙¨˚˝ˇ¸˛^~";
    const COMBINING: &str = "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{327}\u{328}\u{302}\u{303}";
    let attach = |accent: &Glyph, letter: &Glyph| {
        let middle = (accent.left + accent.right) / 2.0;
        if middle <= letter.left || middle >= letter.right {
            return None;
        }
        let at = SPACING.chars().position(|c| accent.text.chars().eq([c]))?;
        let text = format!("{}{}", letter.text.replace('ı', "i"), COMBINING.chars().nth(at)?);
        letter.text.ends_with(char::is_alphabetic).then_some(Glyph { text, ..*letter })
    };
    glyphs.dedup_by(|b, a| attach(a, b).or_else(|| attach(b, a)).map(|both| *a = both).is_some());
}

/// Undoes the reversal of right-to-left text, in which numbers and Latin words keep their order.
fn to_logical_order(pieces: &mut [&str]) {
    let from_right = |piece: &str| piece.chars().any(is_right_to_left);
    let from_left = |piece: &str| !from_right(piece) && piece.chars().any(char::is_alphanumeric);
    if !pieces.iter().any(|piece| from_right(piece)) {
        return;
    }
    let reversed = reads_from_right(pieces.iter().flat_map(|piece| piece.chars()));
    if reversed {
        pieces.reverse();
    }
    let with = |piece: &&str| if reversed { from_right(piece) } else { from_left(piece) };
    let against = |piece: &&str| if reversed { from_left(piece) } else { from_right(piece) };
    for span in pieces.split_mut(with) {
        if let Some((a, b)) = span.iter().position(against).zip(span.iter().rposition(against)) {
            span[a..=b].reverse();
        }
    }
}

fn reads_from_right(text: impl Iterator<Item = char>) -> bool {
    let vote = |c: char| if is_right_to_left(c) { 1 } else { -i64::from(c.is_alphabetic()) };
    text.map(vote).sum::<i64>() > 0
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
        && !c.is_numeric()
}

pub(crate) const BULLETS: [char; 10] = ['•', '◦', '▪', '■', '□', '●', '○', '‣', '►', '∗'];

/// A bullet, a dash, or a number or letter such as `2.` or `(b)`.
pub(crate) fn is_list_label(word: &str) -> bool {
    let name = word.strip_suffix(['.', ')']).unwrap_or_default().trim_start_matches('(');
    let is_letter = name.len() == 1 && name.starts_with(|c: char| c.is_ascii_lowercase());
    let is_bullet = word.strip_prefix(BULLETS).or(word.strip_prefix(['-', '–', '—', '*', '·']));
    is_bullet == Some("") || is_letter || name.parse::<u8>().is_ok()
}
