//! Translation memories in TMX 1.4.

use std::io::{self, Write};

use diglot_core::{InlineSpan, Lang, SentencePair};

use crate::codes::{self, Dialect};
use crate::{escape, figures};

pub(crate) const FOOTER: &[u8] = b"</body>\n</tmx>\n";

/// The header has no creation date, so that equal runs give equal bytes.
pub(crate) fn write_header(out: &mut impl Write, src_lang: Lang) -> io::Result<()> {
    write!(
        out,
        r#"<?xml version="1.0" encoding="UTF-8"?>
<tmx version="1.4">
<header creationtool="diglot" creationtoolversion="{}" segtype="sentence" o-tmf="diglot" adminlang="en" srclang="{src_lang}" datatype="plaintext"/>
<body>
"#,
        env!("CARGO_PKG_VERSION"),
    )
}

/// Writes one translation unit. The n-th address of one side goes with the n-th of the other.
pub(crate) fn write_pair(
    out: &mut impl Write,
    langs: &[String; 2],
    id: u64,
    pair: &SentencePair,
) -> io::Result<()> {
    open_unit(out, id, pair)?;
    properties(out, " ", pair)?;
    for (side, lang) in langs.iter().enumerate() {
        open_variant(out, lang)?;
        close_variant(out, side, pair, pair.spans()[side])?;
    }
    out.write_all(b"</tu>\n")
}

/// Writes a unit of one source and several targets, each of which has the properties of its own pair.
pub(crate) fn write_together(
    out: &mut impl Write,
    src_lang: &str,
    pairs: &[(Lang, u64, &SentencePair)],
) -> io::Result<()> {
    let Some(&(_, _, first)) = pairs.first() else { return Ok(()) };
    open_unit(out, pairs.iter().fold(0, |sum, (_, id, _)| sum.wrapping_add(*id)), first)?;
    open_variant(out, src_lang)?;
    close_variant(out, 0, first, first.spans()[0])?;
    for (lang, id, pair) in pairs {
        open_variant(out, &lang.to_string())?;
        writeln!(out, r#"  <prop type="x-id">{id:016x}</prop>"#)?;
        properties(out, "  ", pair)?;
        // Tags that were matched with those of another page mean nothing here.
        let [own, spans] = pair.spans();
        close_variant(out, 1, pair, if own == first.spans()[0] { spans } else { &[] })?;
    }
    out.write_all(b"</tu>\n")
}

/// Translation tools show a unit's creation date, so it is that of the translation's capture.
fn open_unit(out: &mut impl Write, id: u64, pair: &SentencePair) -> io::Result<()> {
    out.write_all(br#"<tu tuid=""#)?;
    figures::id(out, id)?;
    out.write_all(b"\"")?;
    if let Some(date) = pair.dates[1].as_deref().and_then(compact_date) {
        [br#" creationdate=""#, &date[..], br#"Z""#]
            .iter()
            .try_for_each(|part| out.write_all(part))?;
    }
    out.write_all(b">\n")
}

/// A time in UTC as `YYYYMMDDThhmmss`, which is how TMX wants it.
fn compact_date(date: &str) -> Option<[u8; 15]> {
    const PLACES: [usize; 15] = [0, 1, 2, 3, 5, 6, 8, 9, 10, 11, 12, 14, 15, 17, 18];
    let figures: &[u8; 19] = date.as_bytes().first_chunk()?;
    let compact = PLACES.map(|place| figures[place]);
    let is_sound =
        |(at, byte): (usize, &u8)| if at == 8 { *byte == b'T' } else { byte.is_ascii_digit() };
    (date.ends_with('Z') && compact.iter().enumerate().all(is_sound)).then_some(compact)
}

fn properties<W: Write>(out: &mut W, indent: &str, pair: &SentencePair) -> io::Result<()> {
    let open = |out: &mut W, tag: &[u8]| out.write_all(indent.as_bytes()).and(out.write_all(tag));
    open(out, br#"<prop type="x-score">"#)?;
    figures::score(out, pair.score)?;
    out.write_all(b"</prop>\n")?;
    open(out, br#"<prop type="x-bead">"#)?;
    figures::bead(out, pair.bead)?;
    out.write_all(b"</prop>\n")?;
    open(out, br#"<prop type="x-count">"#)?;
    figures::count(out, pair.count)?;
    out.write_all(b"</prop>\n")?;
    if let Some(licence) = &pair.licence {
        open(out, br#"<prop type="x-licence">"#)?;
        escape::xml(out, licence)?;
        out.write_all(b"</prop>\n")?;
    }
    pair.flags
        .names()
        .try_for_each(|flag| writeln!(out, r#"{indent}<prop type="x-flag">{flag}</prop>"#))
}

fn open_variant(out: &mut impl Write, lang: &str) -> io::Result<()> {
    [br#" <tuv xml:lang=""#, lang.as_bytes(), b"\">\n"]
        .iter()
        .try_for_each(|part| out.write_all(part))
}

fn close_variant(
    out: &mut impl Write,
    side: usize,
    pair: &SentencePair,
    spans: &[(usize, InlineSpan)],
) -> io::Result<()> {
    let mut element = |start: &[u8], text: &str, end: &[u8]| {
        out.write_all(start)?;
        escape::xml(out, text)?;
        out.write_all(end)
    };
    for origin in &pair.origins {
        element(
            br#"  <prop type="x-url">"#,
            [&origin.src_url, &origin.trg_url][side],
            b"</prop>\n",
        )?;
    }
    if let Some(date) = &pair.dates[side] {
        element(br#"  <prop type="x-captured">"#, date, b"</prop>\n")?;
    }
    out.write_all(b"  <seg>")?;
    codes::write(out, Dialect::Tmx, [&pair.src, &pair.trg][side], spans)?;
    out.write_all(b"</seg>\n </tuv>\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_time_in_utc_becomes_a_creation_date() {
        assert_eq!(compact_date("2024-01-02T03:04:05.678Z"), Some(*b"20240102T030405"));
        for date in ["2024-01-02", "2024-01-02T03:04:05+02:00", "\"><x Z", ""] {
            assert_eq!(compact_date(date), None, "{date}");
        }
    }
}
