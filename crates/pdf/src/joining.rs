//! Joins the lines of a paragraph into one text.

use diglot_core::is_unspaced;
use foldhash::HashMap;

use crate::lines::Line;

const HYPHENS: [char; 2] = ['-', '\u{2010}'];

/// How often a document has each word, and each two words with a hyphen between them.
#[derive(Default)]
pub(crate) struct Spellings(HashMap<String, u32>);

impl Spellings {
    pub fn of<'a>(lines: impl Iterator<Item = &'a Line>) -> Self {
        let mut counts = HashMap::default();
        for line in lines {
            let text = line.text.to_lowercase();
            for word in text.split(|c: char| !c.is_alphanumeric() && !HYPHENS.contains(&c)) {
                let parts: Vec<_> = word.split(HYPHENS).collect();
                let compounds = parts.windows(2).map(|pair| pair.join("-"));
                for spelling in parts.iter().map(|&part| part.to_owned()).chain(compounds) {
                    *counts.entry(spelling).or_default() += 1;
                }
            }
        }
        Self(counts)
    }

    pub fn join(&self, lines: &[Line]) -> String {
        let mut text = String::new();
        for line in lines {
            let next = &line.text;
            let stem = text.strip_suffix(HYPHENS).filter(|s| s.ends_with(char::is_alphanumeric));
            if let Some(stem) = stem {
                if !self.keeps_hyphen(stem, next) {
                    text.pop();
                }
            } else if text.ends_with("/-") {
                // TeX hyphenates addresses after a slash.
                text.pop();
            } else if !text.is_empty() && !runs_together(&text, next) {
                text.push(' ');
            }
            text.push_str(without_leader(next).unwrap_or(next));
        }
        text.replace('\u{ad}', "")
    }

    fn keeps_hyphen(&self, before: &str, after: &str) -> bool {
        let is_break = |c: char| !c.is_alphanumeric();
        let head = before.rsplit(is_break).next().unwrap_or_default();
        let tail = after.split(is_break).next().unwrap_or_default();
        let count = |joint| self.0.get(&format!("{head}{joint}{tail}").to_lowercase());
        match (count("-"), count("")) {
            (None, None) => {
                let continues =
                    |case: fn(char) -> bool| head.ends_with(case) && tail.starts_with(case);
                let is_caseless = |c: char| c.is_alphabetic() && !c.is_lowercase();
                !(continues(char::is_lowercase) || continues(is_caseless))
            }
            (compound, solid) => compound > solid,
        }
    }
}

/// Whether a line break stands for no space: in Chinese, after a soft hyphen, or within an address.
fn runs_together(before: &str, after: &str) -> bool {
    let word = before.rsplit(' ').next().unwrap_or_default();
    let in_address = word.contains("://") && word.ends_with(['/', '.', '_', '=']);
    before.ends_with('\u{ad}')
        || (before.ends_with(is_unspaced) && after.starts_with(is_unspaced))
        || (in_address && after.split(' ').next().is_some_and(|rest| rest.contains(['/', '.'])))
}

/// An entry of a table of contents without its dots and page number, if `line` is one.
pub(crate) fn without_leader(line: &str) -> Option<&str> {
    let leader = line.trim_end_matches(|c: char| c.is_numeric() || "ivx".contains(c));
    let entry = leader.trim_end_matches(['.', '·', '…', ' ']);
    (leader[entry.len()..].matches(['.', '·', '…']).count() >= 5).then_some(entry)
}
