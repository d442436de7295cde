//! Glyphs become words.

use diglot_core::{is_letter, is_mark, is_unspaced};

use super::bidi::is_right_to_left;
use super::marks;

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
    for piece in glyphs.chunk_by(|a, b| shift(a) != 0 && shift(a) == shift(b)) {
        let (glyph, right) = (&piece[0], piece[piece.len() - 1].right);
        if glyph.is_space() && piece.len() == 1 {
            // A space that lies under a letter parts nothing.
            let last = words.last_mut().filter(|word| glyph.right > word.right + 0.05 * size);
            last.filter(|word| !word.text.ends_with(' '))
                .iter_mut()
                .for_each(|it| it.text.push(' '));
            continue;
        }
        let joins = |word: &&mut Glyph| {
            let gap = (glyph.left - word.right) / glyph.size.max(size);
            let wide = [word.text.ends_with(is_wide), glyph.text.starts_with(is_wide)];
            let is_dense = if page_has_spaces {
                wide.contains(&true)
            } else {
                wide == [true; 2] && glyph.text.starts_with(is_unspaced)
            };
            let is_tracked = tracking.is_some_and(|tracking| (gap - tracking).abs() < 0.03);
            !word.text.ends_with(' ')
                && (is_tracked || gap < if is_dense { UNSPACED_GAP } else { WORD_GAP })
        };
        let is_first = words.is_empty();
        let word = words.last_mut().filter(joins);
        let rewritten;
        let text = if shift(glyph) == 0 {
            &glyph.text
        } else {
            let text: String = piece.iter().map(|glyph| &*glyph.text).collect();
            rewritten =
                shifted(word.as_ref().map_or("", |word| &word.text), text, shift(glyph) > 0);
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

/// Whether it is Chinese, Japanese or Korean.
pub(super) fn is_wide(c: char) -> bool {
    matches!(c, '\u{ac00}'..='\u{d7a3}') || (c >= '\u{2e80}' && is_unspaced(c))
}

/// What stands for raised or lowered `text` after a `word`: `m²`, `H₂O`, and nothing for a note's mark.
fn shifted(word: &str, text: String, is_raised: bool) -> String {
    let small = |forms: &str| -> Option<String> {
        let form = |c| "0123456789+-− ".chars().zip(forms.chars()).find(|it| it.0 == c);
        text.chars().map(|c| Some(form(c)?.1)).collect()
    };
    if !is_raised {
        return small("₀₁₂₃₄₅₆₇₈₉₊₋₋ ").filter(|_| !word.is_empty()).unwrap_or(text);
    }
    let base = word.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let unit = base.trim_start_matches(|c: char| c.is_ascii_digit());
    let takes_power = match unit.chars().count() {
        0 => (1..=3).contains(&base.len()),
        1 => !unit.contains(is_unspaced) && !unit.contains(is_right_to_left),
        _ => ["mm", "cm", "dm", "km", "ft", "mi", "mc", "см", "км"].contains(&unit),
    };
    let is_note = text.chars().all(|c| c.is_numeric() || ",-–*∗†‡§()[] ".contains(c));
    match small("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ ").filter(|_| takes_power) {
        Some(power) => power,
        None if is_note => text.matches(' ').take(1).filter(|_| text.ends_with(' ')).collect(),
        None => text,
    }
}

/// The gap between letters that are spaced out, which shows in four or more at even steps.
fn tracking(glyphs: &[Glyph]) -> Option<f32> {
    glyphs.windows(4).find_map(|four| {
        let gap = |at: usize| (four[at + 1].left - four[at].right) / four[at].size;
        let is_even = (WORD_GAP..MAX_TRACKING).contains(&gap(0))
            && (1..3).all(|at| (gap(at) - gap(0)).abs() < 0.02);
        let is_cased = |it: &Glyph| {
            it.text.chars().count() == 1 && it.text.to_uppercase() != it.text.to_lowercase()
        };
        (is_even && four.iter().all(is_cased)).then(|| gap(0))
    })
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
