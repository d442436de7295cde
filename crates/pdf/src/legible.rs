//! Whether the text of a page is language, or what a font with a false map of its glyphs makes of it.

use diglot_core::{is_letter, is_mark, is_private, is_unspaced};

/// Fewer words than this show nothing.
const MIN_WORDS: usize = 20;

pub(crate) fn is_legible<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let (mut words, mut odd, mut broken, mut known, mut unknown) = (0, 0, 0, 0, 0);
    for word in lines.flat_map(|line| line.split(' ')) {
        let lost = word.chars().filter(|&c| c == '\u{fffd}' || is_private(c)).count();
        let letters = word.chars().filter(|&c| is_letter(c)).count();
        // One alone is a bullet or a tick.
        unknown += if lost + letters > 1 { lost } else { 0 };
        known += letters;
        if word.contains(is_unspaced) {
            words += letters.div_ceil(3);
        } else if letters > 1 {
            words += 1;
            odd += usize::from(is_odd(word));
            broken += usize::from(is_broken(word));
        }
    }
    unknown <= known && (words < MIN_WORDS || (2 * odd < words && 15 * broken < words))
}

/// Whether a word of an Indic script has its vowel signs where they are drawn and not where they are
/// spoken, or Latin letters for its joined forms. The other words of such a page are wrong too.
fn is_broken(word: &str) -> bool {
    let is_indic = |c: char| matches!(c, '\u{900}'..='\u{dff}');
    let is_stray = |(a, b): (char, char)| {
        is_indic(b) && is_mark(b) && !is_indic(a) && !"\u{200c}\u{200d}".contains(a)
    };
    " ".chars().chain(word.chars()).zip(word.chars()).any(is_stray)
}

/// Whether no spelling has such a word. A few are on any page with code or addresses.
fn is_odd(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric() && !is_mark(c));
    let turns = word.chars().zip(word.chars().skip(1));
    let is_foreign =
        |c: char| !is_letter(c) && !is_mark(c) && !"-‐'’./,:_·\u{ad}\u{200c}\u{200d}".contains(c);
    let has_vowel = || word.contains(|c: char| !c.is_ascii() || "aeiouyAEIOUY".contains(c));
    word.starts_with(is_mark)
        || word.contains(is_foreign)
        || turns.filter(|(a, b)| a.is_lowercase() && b.is_uppercase()).count() > 1
        || !has_vowel()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "The council shall publish the accounts of the harbour fund before the end of \
        March in every year, and shall send a copy to each member who asks for one.";

    #[test]
    fn letters_that_a_font_has_shifted_are_no_language() {
        let shift = |c: char| if c == ' ' { c } else { char::from(c as u8 - 29) };
        assert!(is_legible([TEXT].into_iter()));
        assert!(!is_legible([&*String::from_iter(TEXT.chars().map(shift))].into_iter()));
        assert!(is_legible(["यह किताब नई नीति है"; 9].into_iter()));
        assert!(!is_legible(["यह िकताब नई नीित है"; 9].into_iter()));
        assert!(!is_legible(["\u{fffd}\u{fffd}\u{fffd} a"].into_iter()));
    }
}
