//! UTF-8 that was read as Windows-1252 and saved again, so that `é` became `Ã©`.
//!
//! A site's template is often sound while the text from its database is not, so each run of
//! non-ASCII characters is judged apart: it is mended if all of it, as bytes, is valid UTF-8.

use std::borrow::Cow;

use memchr::memchr_iter;

/// The characters of Windows-1252 from 0x80 on, where it differs from Latin-1.
const HIGH: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// The text with its doubly, or triply, encoded runs mended.
pub fn repair(mut text: Cow<'_, str>) -> Cow<'_, str> {
    for _ in 0..2 {
        match repair_once(&text) {
            Some(mended) => text = mended.into(),
            None => break,
        }
    }
    text
}

fn repair_once(text: &str) -> Option<String> {
    let mut mended = String::new();
    let (mut copied, mut searched, mut is_sure) = (0, 0, false);
    // Every lead byte of UTF-8, read as Latin-1 and encoded again, starts with this byte.
    for start in memchr_iter(0xc3, text.as_bytes()) {
        if start < searched || text.as_bytes().get(start + 2).is_none_or(u8::is_ascii) {
            continue;
        }
        let rest = &text[start..];
        let run = &rest[..rest.find(|c: char| c.is_ascii()).unwrap_or(rest.len())];
        searched = start + run.len();
        let bytes: Option<Vec<u8>> = run.chars().map(byte).collect();
        let Some(original) = bytes.and_then(|bytes| String::from_utf8(bytes).ok()) else {
            continue;
        };
        // `CAFÉ»` and `été »` are valid UTF-8 by chance, but give letters of another script.
        let before = text[..start].chars().next_back().unwrap_or(' ');
        let is_latin = original.chars().all(is_latin);
        let is_long = original.chars().nth(1).is_some();
        if is_latin || is_long || !before.is_ascii_alphabetic() {
            is_sure |= is_long || (is_latin && !before.is_ascii_uppercase());
            mended.extend([&text[copied..start], &original]);
            copied = searched;
        }
    }
    is_sure.then(|| mended + &text[copied..])
}

fn byte(c: char) -> Option<u8> {
    u8::try_from(c).ok().or_else(|| HIGH.chars().position(|high| high == c).map(|i| 0x80 + i as u8))
}

/// Letters and signs that stand among ASCII letters.
fn is_latin(c: char) -> bool {
    matches!(c, '\u{a0}'..='\u{17f}' | 'ơ' | 'ư' | 'ș' | 'ț' | '\u{1e00}'..='\u{1eff}' | '\u{2000}'..='\u{2199}')
}
