//! The parts of a sentence that a translation tends to keep: words, numbers and some punctuation.

use diglot_core::{find_char, for_each_word};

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
            let digits: String = token.chars().filter_map(digit).collect();
            let zeros = digits.len() - digits.trim_start_matches('0').len();
            digits[zeros.min(digits.len().saturating_sub(1))..].to_owned()
        }
        _ => token.chars().filter(|&c| !is_invisible(c)).flat_map(char::to_lowercase).collect(),
    }
}

/// The numbers in `text`, in ASCII digits, sorted, each once.
pub fn numbers(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    let mut rest = text;
    while let Some(start) = find(rest, |c| digit(c).is_some()) {
        let (number, after) = rest[start..].split_at(number_length(&rest[start..]));
        found.push(normalise(number));
        rest = after;
    }
    found.sort_unstable();
    found.dedup();
    found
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

/// The ASCII form of a decimal digit of any common script.
#[inline]
fn digit(c: char) -> Option<char> {
    let code = c as u32;
    let value = match code {
        0x30..=0x39 => return Some(c),
        0..0x660 => return None,
        0x660..=0x669 | 0x6f0..=0x6f9 | 0xe50..=0xe59 | 0xed0..=0xed9 | 0xf20..=0xf29 => code & 0xf,
        0x1040..=0x1049 | 0x17e0..=0x17e9 | 0xff10..=0xff19 => code & 0xf,
        // The scripts from Devanagari to Sinhala share one layout.
        0x966..=0xdef if (0x66..=0x6f).contains(&(code & 0x7f)) => (code & 0x7f) - 0x66,
        _ => return None,
    };
    char::from_digit(value, 10)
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
        assert_eq!(numbers("1,250.5 kg on 03/12"), numbers("le 12.3, 1\u{202f}250,5 kg"));
        assert_eq!(numbers("٢٠٢٤ ２０２４ २०२४"), ["2024"]);
        assert_eq!(numbers("0 and 00"), ["0"]);
        assert_ne!(numbers("Take 5 mg."), numbers("Take 50 mg."));
    }

    #[test]
    fn every_digit_and_mark_is_found() {
        for c in (char::MIN..=char::MAX).filter(|&c| digit(c).or(mark(c)).is_some()) {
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
