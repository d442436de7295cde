//! Runs of digits, in the groups that they are written in.

use std::ops::Range;

use crate::digits::{digit, integer, is_digit, split_digits};

/// The fewest digits of a telephone or account number.
pub const MIN_DIGITS: usize = 7;

/// Some digits, and how they are joined to those before.
pub struct Group {
    /// With any plus sign or brackets.
    pub range: Range<usize>,
    pub digits: usize,
    /// How many of them open it as zeros.
    pub zeros: usize,
    pub first: u32,
    pub value: i64,
    pub joint: char,
    pub is_bracketed: bool,
}

/// The groups of digits that follow each other from `at`.
pub fn run(text: &str, mut at: usize) -> Vec<Group> {
    let (mut groups, mut joint, mut total) = (Vec::new(), ' ', 0);
    loop {
        let (digits, rest) = split_digits(&text[at..]);
        let before = text[..at].strip_suffix(['+', '＋']).unwrap_or(&text[..at]);
        let brackets = before.strip_suffix(['(', '（']).zip(rest.strip_prefix([')', '）']));
        let brackets = brackets.filter(|_| digits.chars().count() <= 5);
        let (before, rest) = brackets.unwrap_or((before, rest));
        let values = || digits.chars().filter_map(digit);
        groups.push(Group {
            range: before.len()..text.len() - rest.len(),
            digits: values().count(),
            zeros: values().take_while(|&n| n == 0).count(),
            first: values().next().unwrap_or_default(),
            value: integer(digits),
            joint,
            is_bracketed: brackets.is_some(),
        });
        total += values().count();
        let (sign, next) = split_joint(rest, total < MIN_DIGITS);
        let is_area = |it: &&str| split_digits(it).1.starts_with([')', '）']);
        let next = next.strip_prefix(['(', '（']).filter(is_area).unwrap_or(next);
        if !next.starts_with(is_digit) {
            return groups;
        }
        (at, joint) = (text.len() - next.len(), sign);
    }
}

/// The joint that `text` may open with, and the rest. A slash or a spaced dash joins only an area's
/// code on. Later it parts two numbers.
fn split_joint(text: &str, is_early: bool) -> (char, &str) {
    let is_direction = |c: char| matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}');
    let text = text.trim_start_matches(is_direction);
    let (joint, length) = match text.chars().next() {
        _ if is_early && (text.starts_with(" / ") || text.starts_with(" - ")) => ('/', 3),
        Some('/') if is_early => ('/', 1),
        Some(c @ (' ' | '\u{a0}' | '\u{2009}' | '\u{202f}')) => (' ', c.len_utf8()),
        Some(c @ ('-' | '\u{2010}'..='\u{2013}' | '－' | 'ー' | '−')) => ('-', c.len_utf8()),
        Some('.') => ('.', 1),
        _ => (' ', 0),
    };
    (joint, text[length..].trim_start_matches(is_direction))
}
