//! Joins the lines of a paragraph into one text.

use diglot_words::TABLE;

use super::lines::Line;
use super::spacing::Spacing;
use super::spellings::{HYPHENS, Hyphen, Spellings};

const LONGEST_WORD: usize = 300;

pub(super) fn join(lines: &[Line], spellings: &Spellings, spacing: &Spacing) -> String {
    let mut text = String::new();
    for (at, line) in lines.iter().enumerate() {
        let next = &line.text;
        // Only the end of the text is looked at, which without spaces could be all of it.
        let end = &text[text.floor_char_boundary(text.len().saturating_sub(LONGEST_WORD))..];
        let stem =
            end.strip_suffix(HYPHENS).filter(|it| it.ends_with(|c: char| !c.is_whitespace()));
        if end.ends_with("/-") {
            // TeX hyphenates addresses after a slash.
            text.pop();
        } else if let Some((stem, hyphen)) = stem.zip(end.chars().next_back()) {
            match spellings.hyphen(stem, hyphen, next) {
                Hyphen::Break if !is_in_address(stem) => _ = text.pop(),
                Hyphen::Suspended => text.push(' '),
                _ => {}
            }
        } else if at > 0 && !runs_together(end, next) && spacing.parts(&lines[at - 1], next) {
            text.push(' ');
        }
        text.push_str(without_leader(next).unwrap_or(next));
    }
    text.replace('\u{ad}', "")
}

/// Whether a text ends within an address or a path.
fn is_in_address(text: &str) -> bool {
    let word = text.rsplit([' ', '(', '<']).next().unwrap_or_default();
    word.contains("://") || word.contains('@') || (word.starts_with('/') && word.len() > 1)
}

/// Whether a line break stands for no space: after a soft hyphen, a slash or a dash that is set
/// close, or within an address or a path.
fn runs_together(before: &str, after: &str) -> bool {
    let next = after
        .split(' ')
        .next()
        .unwrap_or_default()
        .trim_end_matches(|c: char| !c.is_alphanumeric());
    let is_name = next.starts_with(|c: char| c.is_ascii_lowercase());
    let goes_on = next.contains('/') || (is_name && next.contains('.') && next.len() > 5);
    let is_close =
        before.strip_suffix(['/', '—', '–']).is_some_and(|it| it.ends_with(char::is_alphanumeric));
    before.ends_with('\u{ad}')
        || if is_in_address(before) {
            before.ends_with(['/', '.', '_', '=']) && (goes_on || (is_name && !is_common(next)))
        } else {
            is_close || (before.ends_with(['/', '.']) && is_name && goes_on)
        }
}

/// Whether it is a word such as `and`, and so no part of a path.
fn is_common(word: &str) -> bool {
    TABLE.get(word).is_some_and(|piece| piece.rarity < 6.0)
}

/// An entry of a table of contents without its dots and page number, if `line` is one.
pub(super) fn without_leader(line: &str) -> Option<&str> {
    const DOTS: [char; 4] = ['.', '·', '…', '_'];
    let leader = line.trim_end_matches(|c: char| c.is_numeric() || "ivx".contains(c));
    let entry = leader.trim_end_matches(|c| DOTS.contains(&c) || c == ' ');
    let dots = leader[entry.len()..].matches(DOTS).count();
    (dots >= 5 || (dots >= 3 && leader.len() < line.len())).then_some(entry)
}
