//! What the model sees of a text. The trainer compiles this file too, and any change to it needs
//! a new model and a new format version.

use diglot_core::{find_byte, find_char, is_letter, is_mark, text_length};

/// The rows that features are hashed into.
pub const BUCKETS: usize = 180_000;

/// Fills `sample` with about `limit` characters from the start of `text`: lower-case words of its
/// main script, each between single spaces. A text without letters leaves one space.
pub fn take_sample(text: &str, limit: usize, sample: &mut Vec<char>) {
    let text = text.trim_start_matches(|c| !is_letter(c) && !"/-$<".contains(c));
    let text = &text[..text.floor_char_boundary(limit.saturating_mul(6))];
    let latin = text.is_ascii() || is_mainly_latin(text);
    sample.clear();
    sample.push(' ');
    let mut rest = text;
    while !rest.is_empty() && sample.len() < limit {
        let (token, after) =
            rest.split_at(find_byte(rest.as_bytes(), &[b' '..=b' ']).unwrap_or(rest.len()));
        if latin && sample.len() + token.len() < limit && is_plain_word(token) {
            sample.extend(token.bytes().map(|letter| char::from(letter | 0x20)));
            sample.push(' ');
        } else if !(latin && is_code(token)) {
            push_words(token, latin, limit, sample);
        }
        rest = after.get(1..).unwrap_or_default();
    }
    if sample.len() == 1 {
        push_words(text, latin, limit, sample);
    }
}

fn push_words(text: &str, latin: bool, limit: usize, sample: &mut Vec<char>) {
    let mut in_word = false;
    for c in text.chars() {
        if sample.len() >= limit {
            break;
        }
        match c {
            _ if is_letter(c) && is_latin(c) == latin => {
                sample.push(lower_case(c));
                in_word = true;
            }
            '\'' | '’' | 'ʼ' if in_word => sample.push('\''),
            '\u{ad}' | '\u{200c}'..='\u{200f}' | '\u{2060}' => {}
            _ if in_word && is_mark(c) => sample.push(c),
            _ if in_word => {
                sample.push(' ');
                in_word = false;
            }
            _ => {}
        }
    }
    if in_word {
        sample.push(' ');
    }
}

fn is_plain_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphabetic())
}

fn lower_case(c: char) -> char {
    match c {
        '\0'..='\x7f' => c.to_ascii_lowercase(),
        'à'..='ÿ' | 'а'..='џ' | '\u{590}'..='\u{109f}' | '\u{2e00}'.. => c,
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

pub fn is_latin(letter: char) -> bool {
    matches!(letter, ..'\u{370}' | '\u{1d00}'..='\u{1eff}' | '\u{2100}'..='\u{214f}'
        | '\u{a720}'..='\u{a7ff}' | '\u{fb00}'..='\u{fb06}' | 'Ａ'..='ｚ')
}

/// Whether `token` is a path, an address or an identifier rather than a word of some language.
fn is_code(token: &str) -> bool {
    token.starts_with("--")
        || token.bytes().any(|byte| matches!(byte, b'/' | b'\\' | b'_' | b'@' | b'=' | b'$'))
}

/// Every script borrows Latin names and commands, and Latin text seldom borrows back. So only
/// plain lower-case words speak with full weight for Latin, and other letters count double.
fn is_mainly_latin(text: &str) -> bool {
    if find_char(text, &[0xcd..=0xff], |c| is_letter(c) && !is_latin(c)).is_none() {
        return text.chars().any(is_letter);
    }
    let mut latin = 0;
    let mut other = 0;
    for letter in text.chars().filter(|&c| is_letter(c)) {
        if is_latin(letter) {
            latin += 1;
        } else {
            other += text_length(letter.encode_utf8(&mut [0; 4])) as usize;
        }
    }
    let is_plain = |word: &&str| word.chars().all(|c| c.is_lowercase() && is_latin(c));
    let plain = || -> usize {
        let words = text.split(' ').map(|word| word.trim_end_matches(['.', ',']));
        words.filter(is_plain).map(str::len).sum()
    };
    latin > other && (other < 2 || latin > 12 * other || plain() > 2 * other)
}

/// Fills `buckets` with the features of `sample`: its words, its runs of two to four characters,
/// and its single characters outside ASCII.
pub fn find_features(sample: &[char], buckets: &mut Vec<u32>) {
    const WORD: u64 = 0x5bd1_e995;
    let extend = |hash: u64, c: char| {
        (hash.rotate_left(26) ^ u64::from(c)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    let bucket = |hash: u64| (((hash >> 32) * BUCKETS as u64) >> 32) as u32;
    buckets.clear();
    buckets.reserve(5 * sample.len());
    let mut runs = [0; 4];
    let mut word = WORD;
    for (position, &c) in sample.iter().enumerate() {
        runs = [extend(1, c), extend(runs[0], c), extend(runs[1], c), extend(runs[2], c)];
        if !c.is_ascii() {
            buckets.push(bucket(runs[0]));
        }
        // Longer runs of Han are too rare to learn, and would only crowd the buckets.
        let is_han = ('\u{3400}'..='\u{9fff}').contains(&c);
        if position >= 3 && !is_han {
            buckets.extend([bucket(runs[1]), bucket(runs[2]), bucket(runs[3])]);
        } else {
            let longest = position.min(if is_han { 1 } else { 3 });
            buckets.extend(runs[1..=longest].iter().map(|&run| bucket(run)));
        }
        if c != ' ' {
            word = extend(word, c);
        } else if word != WORD {
            buckets.push(bucket(word));
            word = WORD;
        }
    }
}
