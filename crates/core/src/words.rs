//! Words and numbers.
//!
//! ICU4X is asked only about scripts that are written without spaces. Its rules for the others
//! keep `l'eau` and `file.txt` whole, which hides the words that a lexicon needs.

use std::sync::LazyLock;

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

use crate::find_byte;

static DICTIONARY: LazyLock<WordSegmenterBorrowed<'static>> =
    LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));

/// What a character does to a word.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    /// A digit, or a letter of a script that puts spaces between words.
    Spaced,
    /// A letter of Chinese, Japanese, Thai, Lao, Khmer or Burmese.
    Unspaced,
    /// Continues a word but cannot start one.
    Joining,
    Separator,
}

/// Calls `each` with every word and number of `text`, in order.
///
/// Apostrophes and hyphens split words. Combining marks, zero-width joiners and soft hyphens do
/// not, nor does a point or comma between digits: `3.14`, `1,000` and `mp3` are one word each.
pub fn for_each_word<'a>(text: &'a str, mut each: impl FnMut(&'a str)) {
    let mut start = 0;
    while let Some((class, width)) = class_at(text, start) {
        let mut end = start + width;
        match class {
            Class::Spaced => {
                end = run_end(text, end, class);
                while is_inside_number(text, end) {
                    end = run_end(text, end + 1, class);
                }
                each(&text[start..end]);
            }
            Class::Unspaced => {
                end = run_end(text, end, class);
                let run = &text[start..end];
                let mut from = 0;
                for to in DICTIONARY.segment_str(run).skip(1) {
                    each(&run[from..to]);
                    from = to;
                }
            }
            Class::Joining | Class::Separator => {}
        }
        start = end;
    }
}

/// Whether `c` is a letter of any script. Faster than [`char::is_alphabetic`] outside ASCII.
#[inline]
pub fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic() || (!c.is_ascii() && GeneralCategoryGroup::Letter.contains(category(c)))
}

/// Whether `c` is a combining mark, such as an accent, a vowel sign or a virama.
#[inline]
pub fn is_mark(c: char) -> bool {
    !c.is_ascii() && GeneralCategoryGroup::Mark.contains(category(c))
}

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

#[inline]
fn run_end(text: &str, mut end: usize, run: Class) -> usize {
    if run == Class::Spaced {
        let others = [0..=b'0' - 1, b'9' + 1..=b'A' - 1, b'Z' + 1..=b'a' - 1, b'z' + 1..=0xff];
        end += find_byte(&text.as_bytes()[end..], &others).unwrap_or(0);
    }
    while let Some((class, width)) = class_at(text, end)
        && (class == run || class == Class::Joining)
    {
        end += width;
    }
    end
}

fn is_inside_number(text: &str, at: usize) -> bool {
    matches!(text.as_bytes().get(at), Some(b'.' | b','))
        && text[at + 1..].starts_with(char::is_numeric)
        && text[..at].ends_with(char::is_numeric)
}

/// The class and byte length of the character that starts at `at`.
#[inline]
fn class_at(text: &str, at: usize) -> Option<(Class, usize)> {
    match text.as_bytes().get(at)? {
        byte if byte.is_ascii_alphanumeric() => Some((Class::Spaced, 1)),
        byte if byte.is_ascii() => Some((Class::Separator, 1)),
        _ => text[at..].chars().next().map(|c| (classify(c), c.len_utf8())),
    }
}

fn classify(c: char) -> Class {
    let category = category(c);
    if GeneralCategoryGroup::Letter.contains(category) {
        if needs_dictionary(c) { Class::Unspaced } else { Class::Spaced }
    } else if GeneralCategoryGroup::Number.contains(category) {
        Class::Spaced
    } else if GeneralCategoryGroup::Mark.contains(category)
        || matches!(c, '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{2060}')
    {
        Class::Joining
    } else {
        Class::Separator
    }
}

/// Whether `c` belongs to writing that puts no spaces between words, so that a line break beside it
/// stands for none: Thai, Lao, Tibetan, Burmese, Khmer, and Chinese and Japanese with their
/// punctuation and full-width forms.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{312f}'
        | '\u{3190}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ff9f}'
        | '\u{20000}'..='\u{3ffff}')
}

/// Whether `c` is part of a word whose ends only a dictionary can find. Tibetan marks its
/// syllables, and punctuation and full-width Latin are read like their narrow forms.
pub(crate) fn needs_dictionary(c: char) -> bool {
    let is_exempt =
        matches!(c, '\u{f00}'..='\u{fff}' | '\u{3000}'..='\u{303f}' | '\u{ff00}'..='\u{ff65}');
    is_unspaced(c) && (!is_exempt || c == '々')
}
