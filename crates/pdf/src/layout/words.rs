//! Glyphs become words.

use diglot_core::{is_letter, is_mark, is_unspaced};

use super::{marks, shifted};

pub(super) const WORD_GAP: f32 = 0.14;
/// Chinese and Japanese are spread out, and set off from Latin words, by less than this.
const UNSPACED_GAP: f32 = 0.45;
/// The most that the letters of a word are spaced out.
const MAX_TRACKING: f32 = 0.45;
/// How many glyphs back a copy is sought.
const COPIES: usize = 4;

/// A glyph, or a word that has been made of glyphs.
#[derive(Clone)]
pub(crate) struct Glyph {
    /// Its characters in the order in which they are seen.
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub y: f32,
    pub size: f32,
    /// A bit for each font that it is set in.
    pub font: u64,
}

impl Glyph {
    pub fn is_space(&self) -> bool {
        self.text.chars().all(char::is_whitespace)
    }

    /// Widens it to hold `other`.
    pub fn cover(&mut self, other: &Self) {
        (self.left, self.right) = (self.left.min(other.left), self.right.max(other.right));
    }

    /// Glyphs are ordered by this, since a kerned letter may begin before its neighbour.
    pub fn middle(&self) -> f32 {
        (self.left + self.right) / 2.0
    }

    pub fn is_mark(&self) -> bool {
        !self.text.is_empty() && self.text.chars().all(is_mark)
    }
}

/// The words of a run of glyphs on one baseline, from the left. Each has the run's baseline and
/// size, and ends in a space if one was drawn after it. Marks of notes are left out, and `true`
/// says that the run opened with one.
pub(super) fn words(mut glyphs: Vec<Glyph>, page_has_spaces: bool) -> (Vec<Glyph>, bool) {
    let mut sizes: Vec<_> = glyphs.iter().map(|glyph| (glyph.size, glyph.y)).collect();
    let middle = sizes.len() * 2 / 3;
    let (size, y) = *sizes.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0)).1;
    marks::attach(&mut glyphs);
    glyphs.sort_by(|a, b| a.middle().total_cmp(&b.middle()));
    drop_copies(&mut glyphs);
    let tracking = tracking(&glyphs);
    let (mut words, mut opens_note) = (Vec::<Glyph>::new(), false);
    let shift = |glyph: &Glyph| match (glyph.y - y) / size {
        _ if glyph.size > 0.85 * size => 0,
        rise => i8::from(rise < -0.2) - i8::from(rise > 0.08),
    };
    let mut pieces = glyphs.chunk_by(|a, b| shift(a) != 0 && shift(a) == shift(b)).peekable();
    while let Some(piece) = pieces.next() {
        let (glyph, right) = (&piece[0], piece[piece.len() - 1].right);
        if glyph.is_space() && piece.len() == 1 {
            // A space that lies under a letter parts nothing.
            if let Some(word) = words.last_mut()
                && glyph.right > word.right + 0.05 * size
                && !word.text.ends_with(' ')
            {
                word.text.push(' ');
            }
            continue;
        }
        let joins = |word: &&mut Glyph| {
            let gap = (glyph.left - word.right) / glyph.size.max(size);
            let is_tracked = tracking.is_some_and(|tracking| (gap - tracking).abs() < 0.03);
            !word.text.ends_with(' ')
                && (is_tracked || gap < least_space(word, glyph, page_has_spaces))
        };
        let is_first = words.is_empty();
        let word = words.last_mut().filter(joins);
        let rewritten;
        let text = if shift(glyph) == 0 {
            &glyph.text
        } else {
            let text: String = piece.iter().map(|glyph| &*glyph.text).collect();
            let before = word.as_ref().map_or("", |word| &word.text);
            let after = pieces.peek().filter(|_| !is_first).map_or("", |next| &next[0].text);
            rewritten = if shift(glyph) > 0 {
                shifted::raised(before, text, after)
            } else {
                shifted::lowered(before, text)
            };
            opens_note |= is_first && rewritten.is_empty();
            &rewritten
        };
        let font = if text.contains(is_letter) { glyph.font } else { 0 };
        if let Some(word) = word {
            word.text.push_str(text);
            (word.right, word.font) = (word.right.max(right), word.font | font);
        } else if !text.trim().is_empty() {
            words.push(Glyph { text: text.clone(), left: glyph.left, right, y, size, font });
        }
    }
    (words, opens_note)
}

/// The least gap between a word and the next glyph that stands for a space.
fn least_space(word: &Glyph, next: &Glyph, page_has_spaces: bool) -> f32 {
    let wide = [word.text.ends_with(is_wide), next.text.starts_with(is_wide)];
    let is_dense = wide == [true; 2] && next.text.starts_with(is_unspaced);
    if is_dense || (page_has_spaces && wide.contains(&true)) {
        UNSPACED_GAP
    } else if next.text.starts_with(['.', ','])
        && word.font & next.font == 0
        && word.text.is_ascii()
    {
        // Italics are followed by a little room.
        1.5 * WORD_GAP
    } else {
        WORD_GAP
    }
}

/// Whether it is Chinese, Japanese or Korean.
pub(super) fn is_wide(c: char) -> bool {
    matches!(c, '\u{ac00}'..='\u{d7a3}') || (c >= '\u{2e80}' && is_unspaced(c))
}

/// The gap between letters that are spaced out, which shows in several at even steps. Small letters
/// must be more, since `il y a un` has four.
fn tracking(glyphs: &[Glyph]) -> Option<f32> {
    let spaced = |count: usize, case: fn(char) -> bool| {
        glyphs.windows(count).find_map(|letters| {
            let gap = |at: usize| (letters[at + 1].left - letters[at].right) / letters[at].size;
            let is_even = (WORD_GAP..MAX_TRACKING).contains(&gap(0))
                && (1..count - 1).all(|at| (gap(at) - gap(0)).abs() < 0.02);
            (is_even && letters.iter().all(|it| it.text.chars().all(case))).then(|| gap(0))
        })
    };
    spaced(5, char::is_uppercase).or_else(|| spaced(7, |c| c.is_uppercase() || c.is_lowercase()))
}

/// Bold and shadows are faked by drawing twice, and outlined text is both filled and stroked.
fn drop_copies(glyphs: &mut Vec<Glyph>) {
    let mut kept = 0;
    for at in 0..glyphs.len() {
        let (earlier, glyph) = (&glyphs[kept.max(COPIES) - COPIES..kept], &glyphs[at]);
        let is_copy = |it: &Glyph| {
            (glyph.left - it.left).abs() < (0.3 * (it.right - it.left)).max(0.01)
                && it.text == glyph.text
        };
        if !earlier.iter().any(is_copy) {
            glyphs.swap(kept, at);
            kept += 1;
        }
    }
    glyphs.truncate(kept);
}
