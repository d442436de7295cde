//! International bank account numbers.

use std::ops::{Range, RangeInclusive};

const LENGTHS: RangeInclusive<usize> = 15..=34;

pub fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let opens = |&(at, head): &(usize, &[u8])| {
        head[..2].iter().all(u8::is_ascii_uppercase)
            && head[2..].iter().all(u8::is_ascii_digit)
            && !bytes[..at].last().is_some_and(u8::is_ascii_alphanumeric)
    };
    let starts = bytes.windows(4).enumerate().filter(opens);
    starts.filter_map(|(at, _)| Some(at..at + length(&text[at..])?))
}

/// The bytes of the longest run of whole groups whose check digits are right. Failing that, one that
/// is written in fours is taken by its looks, since a mistyped number still gives an account away.
fn length(text: &str) -> Option<usize> {
    let (mut code, mut rest, mut in_fours) = (String::new(), text, true);
    let (mut checked, mut likely) = (None, None);
    while code.len() < *LENGTHS.end() {
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest.len());
        let group = &rest[..length];
        if group.is_empty() || group.contains(|c: char| c.is_ascii_lowercase()) {
            break;
        }
        in_fours &= code.len() % 4 == 0 && group.len() <= 4;
        code += group;
        rest = &rest[length..];
        if LENGTHS.contains(&code.len()) {
            let end = Some(text.len() - rest.len());
            checked = end.filter(|_| remainder(&code) == 1).or(checked);
            let is_figures = code.bytes().skip(8).all(|byte| byte.is_ascii_digit());
            likely = end.filter(|_| in_fours && is_figures).or(likely);
        }
        rest = rest.strip_prefix([' ', '\u{a0}', '\u{202f}', '-']).unwrap_or(rest);
    }
    checked.or(likely)
}

/// By ISO 7064.
fn remainder(code: &str) -> u32 {
    let values = code[4..].chars().chain(code[..4].chars()).filter_map(|c| c.to_digit(36));
    values.fold(0, |rest, value| (rest * if value < 10 { 10 } else { 100 } + value) % 97)
}
