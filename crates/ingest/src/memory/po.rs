//! The entries of gettext's catalogues.

use std::io;

use diglot_core::{Lang, po};

use super::verbatim::Verbatim;
use super::{Content, Piece, is_reversed};
use crate::pairs::{is_key, tidy};

pub(super) fn is_po(opening: &str) -> bool {
    let has = |keyword| opening.lines().any(|line| line.starts_with(keyword));
    has("msgid \"") && has("msgstr")
}

pub(super) struct Entries {
    is_reversed: bool,
    /// The first line of the next entry, which ended the last.
    started: Vec<u8>,
}

impl Entries {
    pub fn new(opening: &str, langs: [Lang; 2]) -> io::Result<Self> {
        let header = opening.lines().find_map(|line| line.strip_prefix("\"Language:"));
        let tag = header.and_then(|rest| rest.trim_start().split(['\\', '@', '.', '"']).next());
        let is_reversed = is_reversed([None, tag.and_then(|tag| tag.parse().ok())], langs)?;
        Ok(Self { is_reversed, started: Vec::new() })
    }

    /// An entry takes the blank lines after it.
    pub fn read(&mut self, input: &mut Verbatim) -> io::Result<Option<Piece>> {
        let (mut bytes, mut is_translated) = (std::mem::take(&mut self.started), false);
        loop {
            let start = bytes.len();
            if !input.line(&mut bytes)? {
                if breaks_off(&input.decode(&bytes), is_translated) {
                    return Err(io::Error::other("the file is broken: it ends within an entry"));
                }
                break;
            }
            let line = bytes[start..].trim_ascii();
            let bare = line.strip_prefix(b"#~").map_or(line, <[u8]>::trim_ascii);
            if is_translated
                && !(line.is_empty() || bare.starts_with(b"\"") || bare.starts_with(b"msgstr"))
            {
                self.started = bytes.split_off(start);
                break;
            }
            is_translated |= bare.starts_with(b"msgstr");
        }
        Ok((!bytes.is_empty())
            .then(|| self.content(&input.decode(&bytes)))
            .map(|content| Piece::new(bytes, content)))
    }

    fn content(&self, text: &str) -> Content {
        let entry = po::entries(text).ok().and_then(|entries| entries.into_iter().next());
        let Some(entry) = entry else { return Content::Unit(Vec::new()) };
        if entry.is_header() {
            return Content::Frame;
        }
        let pairs = entry.forms().filter_map(|(original, translation)| {
            // The letter of a shortcut is marked within its word, much as the words of a key are joined.
            let mut texts = [original, translation?];
            if !is_key(&texts[0]) || texts[1].contains('_') {
                texts = texts.map(without_shortcut);
            }
            let mut texts = texts.map(|text| tidy(&text));
            texts.rotate_left(usize::from(self.is_reversed));
            Some(texts)
        });
        Content::Unit(pairs.collect())
    }
}

/// Whether the last entry of a file ends within a string, or before its translation.
fn breaks_off(entry: &str, is_translated: bool) -> bool {
    let mut lines = entry.lines().map(|line| line.trim_matches([' ', '\t', '\r', '\u{1a}']));
    lines.rfind(|line| !line.is_empty() && !line.starts_with('#')).is_some_and(|line| {
        let bare = line.replace(r"\\", "").replace("\\\"", "");
        !is_translated || bare.matches('"').count() < 2
    })
}

fn without_shortcut(text: String) -> String {
    let has_one = |mark| text.matches(mark).count() == 1 && text.len() < 80;
    ['_', '&']
        .into_iter()
        .find(|&mark| has_one(mark))
        .map_or(text.clone(), |mark| text.replace(mark, ""))
}

pub(super) fn remark(entry: &[u8], reason: &str) -> (usize, String) {
    let end = if entry.ends_with(b"\r\n") { "\r\n" } else { "\n" };
    (entry.len() - entry.trim_ascii_start().len(), format!("# diglot: {reason}{end}"))
}
