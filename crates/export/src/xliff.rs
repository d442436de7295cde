//! Bilingual files in XLIFF 1.2.

use std::io::{self, Write};

use diglot_core::{Lang, SentencePair};

use crate::codes::{self, Dialect};
use crate::escape;

pub(crate) const FOOTER: &[u8] = b"</body>\n</file>\n</xliff>\n";

pub(crate) fn write_header(out: &mut impl Write, [src, trg]: [Lang; 2]) -> io::Result<()> {
    write!(
        out,
        r#"<?xml version="1.0" encoding="UTF-8"?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="{src}-{trg}" datatype="plaintext" source-language="{src}" target-language="{trg}">
<body>
"#
    )
}

/// A document may repeat a pair, so a unit's id is its `number`, and the pair's id is its name.
pub(crate) fn write_pair(
    out: &mut impl Write,
    number: u64,
    id: u64,
    pair: &SentencePair,
) -> io::Result<()> {
    let spans = pair.spans();
    write!(out, "<trans-unit id=\"{number}\" resname=\"{id:016x}\">\n <source>")?;
    codes::write(out, Dialect::Xliff, &pair.src, spans[0])?;
    write!(out, "</source>\n <target state=\"translated\">")?;
    codes::write(out, Dialect::Xliff, &pair.trg, spans[1])?;
    write!(out, "</target>\n <context-group purpose=\"information\">")?;
    let (score, [src_url, trg_url]) = (format!("{:.3}", pair.score), pair.urls());
    let flags = pair.flags.names().collect::<Vec<_>>().join(",");
    let facts = [
        ("score", &*score),
        ("flags", &flags),
        ("src-url", src_url),
        ("trg-url", trg_url),
        ("licence", pair.licence.as_deref().unwrap_or_default()),
    ];
    for (name, value) in facts.into_iter().filter(|(_, value)| !value.is_empty()) {
        write!(out, r#"<context context-type="x-{name}">"#)?;
        escape::xml(out, value)?;
        write!(out, "</context>")?;
    }
    writeln!(out, "</context-group>\n</trans-unit>")
}
