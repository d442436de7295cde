//! The number at the head of a clause, which two unrelated laws or lists share as well.

use diglot_core::digits::{is_digit, split_digits};

use super::han;
use super::words::multiplier;

/// `text` without an opening such as `12.`, `(3)`, `4.2.1`, `Article 5.` or `第五条`.
pub fn without_clause_number(text: &str) -> &str {
    let head = text.trim_start();
    let rest = after_number(head).or_else(|| after_label(head)).or_else(|| after_ordinal(head));
    rest.map_or(text, str::trim_start)
}

/// After `12.`, `(3)` or `4.2.1`.
fn after_number(text: &str) -> Option<&str> {
    let (parts, rest) = dotted(text.strip_prefix(['(', '（', '[']).unwrap_or(text))?;
    if let Some(rest) = rest.strip_prefix(['.', ')', ']', '）', '．', '、']) {
        let rest = rest.strip_prefix([')', '-']).unwrap_or(rest);
        return (!rest.starts_with(is_digit)).then_some(rest);
    }
    // "4.2 Scope" is a heading, but "4.2 kg", "4.2 GB" and "4.2 Millionen" are amounts.
    let mut next = rest.strip_prefix(char::is_whitespace)?.trim_start().chars();
    let is_title = next.next().is_some_and(|c| c.is_alphabetic() && !c.is_lowercase())
        && next.take(2).filter(|c| c.is_alphabetic() && !c.is_uppercase()).count() > 0
        && multiplier(rest, "").is_none();
    (parts > 2 || (parts == 2 && is_title)).then_some(rest)
}

/// After one word and a number that a stop or a dash closes: `Article 5.`, `Art. 5:`, `§ 5`.
fn after_label(text: &str) -> Option<&str> {
    if let Some(rest) = text.strip_prefix('§') {
        return dotted(rest.trim_start()).map(|(_, rest)| rest.trim_start_matches('.'));
    }
    let (label, rest) = text.split_once([' ', '\u{a0}'])?;
    let (_, rest) = dotted(rest)?;
    let rest = rest.trim_start_matches(['º', '°']).trim_start();
    let rest = rest.strip_prefix(['.', ':', '-', '–', '—'])?.strip_prefix(char::is_whitespace)?;
    let is_label = label.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
        && !label.ends_with([':', ',']);
    (is_label && !rest.is_empty() && !rest.starts_with(is_digit)).then_some(rest)
}

/// After `第五条`, `第5章` or `제5조`.
fn after_ordinal(text: &str) -> Option<&str> {
    let number = text.strip_prefix(['第', '제'])?.trim_start();
    let rest = number.trim_start_matches(|c| is_digit(c) || han::is_numeral(c));
    let units = ['条', '條', '章', '节', '節', '款', '项', '項', '조', '장', '절', '항'];
    let after = rest.trim_start().strip_prefix(units).filter(|_| rest.len() < number.len())?;
    Some(after.trim_start_matches(['.', ':', '：', '、']))
}

/// How many short numbers, joined by points, open `text`, and what follows them.
fn dotted(mut text: &str) -> Option<(usize, &str)> {
    let mut parts = 0;
    loop {
        let (run, rest) = split_digits(text);
        // Longer runs are years, or groups of thousands.
        if !(1..=if parts == 0 { 3 } else { 2 }).contains(&run.chars().count()) {
            return None;
        }
        parts += 1;
        match rest.strip_prefix('.').filter(|next| next.starts_with(is_digit)) {
            Some(next) => text = next,
            None => return Some((parts, rest)),
        }
    }
}
