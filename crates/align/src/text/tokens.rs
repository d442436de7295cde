//! The parts of a sentence that a translation tends to keep: words, numbers and some punctuation.

use diglot_core::{find_char, for_each_word};

use crate::literals::digit;

/// Calls `each` with every token of `text`, as a slice of it.
pub fn for_each_token<'a>(text: &'a str, mut each: impl FnMut(&'a str)) {
    for_each_word(text, |word| {
        // Figures are read below, whole, whatever the word segmenter made of them.
        if word.chars().any(char::is_alphabetic) {
            each(word);
        }
    });
    let mut rest = text;
    while let Some(start) = find(rest, |c| digit(c).is_some() || mark(c).is_some()) {
        rest = &rest[start..];
        let end = match number_length(rest) {
            0 => rest.chars().next().map_or(1, char::len_utf8),
            length => length,
        };
        each(&rest[..end]);
        rest = &rest[end..];
    }
}

/// The position of the first digit or mark that `is_wanted`.
#[inline]
fn find(text: &str, is_wanted: impl Fn(char) -> bool) -> Option<usize> {
    // Their first bytes, which leave out the letters of Latin, Greek and Cyrillic text.
    let openers = [b'!'..=b'%', b'('..=b'+', b'0'..=b'@', b'['..=b'[', 0xc2..=0xc2, 0xd8..=0xff];
    find_char(text, &openers, is_wanted)
}

/// The spelling that a token shares with its variants in case, digits and punctuation style.
pub fn normalise(token: &str) -> String {
    let mut chars = token.chars();
    match (chars.next().and_then(mark), chars.next()) {
        (Some(mark), None) => mark.into(),
        _ if number_length(token) == token.len() => {
            let digits: String =
                token.chars().filter_map(|c| char::from_digit(digit(c)?, 10)).collect();
            let zeros = digits.len() - digits.trim_start_matches('0').len();
            digits[zeros.min(digits.len().saturating_sub(1))..].to_owned()
        }
        _ => token.chars().filter(|&c| !is_invisible(c)).flat_map(char::to_lowercase).collect(),
    }
}

/// The bytes of the number that `text` opens with.
///
/// Groups of three digits are joined, so `1,000`, `1 000` and `1000` agree. Other separators end
/// a number, so `3.14` and `3,14` agree too, as do dates in any order.
fn number_length(text: &str) -> usize {
    let digits = |text: &str| {
        let run = text.chars().take_while(|&c| digit(c).is_some());
        run.fold((0, 0), |(count, bytes), c| (count + 1, bytes + c.len_utf8()))
    };
    let (count, mut end) = digits(text);
    while (1..=3).contains(&count)
        && let Some(group) = text[end..].strip_prefix([',', '.', ' ', '\u{a0}', '\u{202f}', '\''])
        && let (3, bytes) = digits(group)
    {
        end = text.len() - group.len() + bytes;
    }
    end
}

/// The plain form of a punctuation mark that survives translation.
#[inline]
fn mark(c: char) -> Option<char> {
    Some(match c {
        '?' | '？' | '؟' => '?',
        '!' | '！' => '!',
        '(' | '（' => '(',
        ':' | '：' => ':',
        '%' | '％' | '٪' => '%',
        '"' | '“' | '”' | '„' | '«' | '»' | '「' | '」' | '‘' => '"',
        '=' | '+' | '[' | '@' | '$' | '€' | '©' => c,
        _ => return None,
    })
}

/// Soft hyphens and joiners, which writers of one language use or leave out at will.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_agree_across_conventions() {
        assert_eq!(normalise("1,250"), normalise("1\u{202f}250"));
        assert_eq!(["٢٠٢٤", "２０２４", "२०२४", "02024"].map(normalise), ["2024"; 4]);
        assert_eq!(normalise("00"), "0");
    }

    #[test]
    fn every_digit_and_mark_is_found() {
        for c in (char::MIN..=char::MAX).filter(|&c| digit(c).is_some() || mark(c).is_some()) {
            assert_eq!(find(&format!("é{c}"), |it| it == c), Some(2), "{c}");
        }
    }

    #[test]
    fn tokens_are_words_numbers_and_telling_marks() {
        let mut tokens = Vec::new();
        for_each_token("Open at 09, Ann？", |token| tokens.push(normalise(token)));
        assert_eq!(tokens, ["open", "at", "ann", "9", "?"]);
    }
}
