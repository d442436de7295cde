//! Joins the lines of a paragraph into one text.

use super::lines::Line;
use super::spacing::Spacing;
use super::spellings::{HYPHENS, Hyphen, Spellings};

pub(super) fn join(lines: &[Line], spellings: &Spellings, spacing: &Spacing) -> String {
    let mut text = String::new();
    for (at, line) in lines.iter().enumerate() {
        let next = &line.text;
        let stem = text.strip_suffix(HYPHENS).filter(|s| s.ends_with(|c: char| !c.is_whitespace()));
        if text.ends_with("/-") {
            // TeX hyphenates addresses after a slash.
            text.pop();
        } else if let Some(stem) = stem {
            match spellings.hyphen(stem, next) {
                Hyphen::Break if !is_in_address(stem) => _ = text.pop(),
                Hyphen::Suspended => text.push(' '),
                _ => {}
            }
        } else if at > 0 && !runs_together(&text, next) && spacing.parts(&lines[at - 1], next) {
            text.push(' ');
        }
        text.push_str(without_leader(next).unwrap_or(next));
    }
    text.replace('\u{ad}', "")
}

fn is_in_address(text: &str) -> bool {
    text.rsplit(' ').next().is_some_and(|word| word.contains("://"))
}

/// Whether a line break stands for no space: after a soft hyphen, a slash or a dash that is set
/// close, or within an address.
fn runs_together(before: &str, after: &str) -> bool {
    let is_close =
        before.strip_suffix(['/', '—', '–']).is_some_and(|it| it.ends_with(char::is_alphanumeric));
    let goes_on = || after.split(' ').next().is_some_and(|rest| rest.contains(['/', '.']));
    before.ends_with('\u{ad}')
        || (if is_in_address(before) {
            before.ends_with(['/', '.', '_', '=']) && goes_on()
        } else {
            is_close
        })
}

/// An entry of a table of contents without its dots and page number, if `line` is one.
pub(super) fn without_leader(line: &str) -> Option<&str> {
    const DOTS: [char; 4] = ['.', '·', '…', '_'];
    let leader = line.trim_end_matches(|c: char| c.is_numeric() || "ivx".contains(c));
    let entry = leader.trim_end_matches(|c| DOTS.contains(&c) || c == ' ');
    let dots = leader[entry.len()..].matches(DOTS).count();
    (dots >= 5 || (dots >= 3 && leader.len() < line.len())).then_some(entry)
}
