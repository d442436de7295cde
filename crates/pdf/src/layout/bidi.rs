//! Right-to-left text is drawn in the order in which it is seen, and must be put as it is read.

use diglot_core::is_mark;
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_normalization::UnicodeNormalization;

const BRACKETS: [[char; 2]; 4] = [['(', ')'], ['[', ']'], ['{', '}'], ['«', '»']];

pub(super) fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}') && !c.is_numeric()
}

/// Whether most letters are of such a script.
pub(super) fn reads_from_right(text: impl Iterator<Item = char>) -> bool {
    let vote = |c: char| if is_right_to_left(c) { 1 } else { -i64::from(c.is_alphabetic()) };
    text.map(vote).sum::<i64>() > 0
}

/// The text of a glyph as ordinary letters, in the order in which they are seen.
pub(crate) fn visual(mut text: String) -> String {
    if text.is_ascii() {
        return text;
    }
    let is_form = |c| matches!(c, '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2f00}'..='\u{2fdf}');
    if text.contains(is_form) {
        // The form of a vowel mark is a space with the mark on it.
        text = text.nfkc().collect::<String>().trim_start().to_owned();
    }
    if text.contains(is_right_to_left) { text.chars().rev().collect() } else { text }
}

/// A line as it is read. The bidirectional algorithm only reverses runs, so it undoes itself.
pub(super) fn logical(seen: &str, page_reads_from_right: bool) -> String {
    let has_any = seen.contains(is_right_to_left);
    // A line of Latin words in such a paragraph has its stop on the left.
    let ends_on_left = seen.starts_with(['.', ':']) && !seen.ends_with('.');
    let from_right = if has_any {
        page_reads_from_right || reads_from_right(seen.chars())
    } else {
        page_reads_from_right && ends_on_left
    };
    if !has_any && !from_right {
        return seen.to_owned();
    }
    // A mark now stands before its letter, and must not take its direction from what lies further left.
    let strong = |c: char| if is_mark(c) && is_right_to_left(c) { 'א' } else { c };
    let (chars, text) = (Vec::from_iter(seen.chars()), String::from_iter(seen.chars().map(strong)));
    let level = if from_right { Level::rtl() } else { Level::ltr() };
    let levels =
        ParagraphBidiInfo::new(&text, Some(level)).reordered_levels_per_char(0..text.len());
    let order = ParagraphBidiInfo::reorder_visual(&levels);
    let char_at = |place: usize| order.get(place).map(|&at| chars[at]);
    let place = |(place, &at): (usize, &usize)| {
        let around = [place.checked_sub(1).and_then(char_at), char_at(place + 1)];
        if levels[at].is_rtl() { bracket(chars[at], around) } else { chars[at] }
    };
    order.iter().enumerate().map(place).collect()
}

/// Some programs map a mirrored bracket to its meaning and others to its shape, so its neighbours
/// must tell which way it faces.
fn bracket(c: char, around: [Option<char>; 2]) -> char {
    let Some(&[open, close]) = BRACKETS.iter().find(|pair| pair.contains(&c)) else { return c };
    match around.map(|it| it.is_none_or(|c| " .,:،؛؟".contains(c))) {
        [true, false] => open,
        [false, true] => close,
        _ => c,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn backwards(text: &str) -> String {
        text.chars().rev().collect()
    }

    #[test]
    fn numbers_and_latin_words_keep_their_order() {
        let seen = format!(".{} TLS 1.3 {}", backwards("בלבד"), backwards("השתמש"));
        assert_eq!(logical(&seen, true), "השתמש TLS 1.3 בלבד.");
    }

    #[test]
    fn a_ligature_and_a_bracket_read_rightly() {
        let seen = format!("({}) {}", visual("\u{fefb}".into()), backwards("نعم"));
        assert_eq!(logical(&seen, true), "نعم (لا)");
    }
}
