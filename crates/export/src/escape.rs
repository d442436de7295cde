//! Crawled text made safe for a table cell or for XML.
//!
//! XML libraries escape markup but pass on the control characters that XML forbids, so the text
//! needs this scan in any case, and one scan does both jobs.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use diglot_core::find_byte;

/// Writes `text` so that it stays in one cell of one line, whoever splits the lines.
pub(crate) fn cell(out: &mut impl Write, text: &str) -> io::Result<()> {
    write_replacing(out, text, control)
}

/// The same, with an apostrophe before what a spreadsheet would take for a formula. It also takes
/// the quotes off a cell, which may bare one.
pub(crate) fn sheet_cell(out: &mut impl Write, text: &str) -> io::Result<()> {
    let is_unseen = |c: char| c.is_whitespace() || control(c).is_some();
    if text.trim_start_matches(is_unseen).starts_with(['=', '+', '-', '@', '"']) {
        out.write_all(b"'")?;
    }
    cell(out, text)
}

/// The text that [`cell`] would write, for formats that do their own escaping.
pub(crate) fn clean(text: &str) -> String {
    let mut bytes = Vec::with_capacity(text.len());
    cell(&mut bytes, text).expect("a vector takes any write");
    String::from_utf8(bytes).expect("only whole characters are replaced")
}

/// Writes `text` as the content of an XML element.
pub(crate) fn xml(out: &mut impl Write, text: &str) -> io::Result<()> {
    write_replacing(out, text, |c| match c {
        '&' => Some("&amp;"),
        '<' => Some("&lt;"),
        '>' => Some("&gt;"),
        _ => control(c),
    })
}

fn control(c: char) -> Option<&'static str> {
    match c {
        '\t'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some(" "),
        '\u{fffe}' | '\u{ffff}' => Some(""),
        _ => c.is_control().then_some(""),
    }
}

/// The bytes that can begin a character that is replaced.
const SUSPECTS: [RangeInclusive<u8>; 8] = [
    0..=0x1f,
    b'&'..=b'&',
    b'<'..=b'<',
    b'>'..=b'>',
    0x7f..=0x7f,
    0xc2..=0xc2,
    0xe2..=0xe2,
    0xef..=0xef,
];

fn write_replacing(
    out: &mut impl Write,
    text: &str,
    replacement: impl Fn(char) -> Option<&'static str>,
) -> io::Result<()> {
    let bytes = text.as_bytes();
    let (mut written, mut searched) = (0, 0);
    while let Some(at) = find_byte(&bytes[searched..], &SUSPECTS).map(|ahead| searched + ahead)
        && let Some(c) = text[at..].chars().next()
    {
        searched = at + c.len_utf8();
        if let Some(replacement) = replacement(c) {
            out.write_all(&bytes[written..at])?;
            out.write_all(replacement.as_bytes())?;
            written = searched;
        }
    }
    out.write_all(&bytes[written..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_that_needs_replacing_is_suspect() {
        for c in (char::MIN..=char::MAX).filter(|&c| control(c).is_some()) {
            assert_eq!(find_byte(c.to_string().as_bytes(), &SUSPECTS), Some(0), "{c:?}");
        }
    }

    #[test]
    fn a_cell_keeps_its_wording_on_one_line() {
        let mut out = Vec::new();
        cell(&mut out, "a\tb\nc\u{2028}d\u{1c}\0 \"<é>\"\u{a0}’").unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "a b c d \"<é>\"\u{a0}’");
    }

    #[test]
    fn xml_has_no_markup_and_no_forbidden_character() {
        let mut out = Vec::new();
        xml(&mut out, "a\u{1}&\u{ffff}<b>]]> 🙂").unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "a&amp;&lt;b&gt;]]&gt; 🙂");
    }
}
