//! Translation memories in TMX 1.4.

use std::io::{self, Write};

use diglot_core::{Lang, SentencePair};

use crate::escape;

/// Writes sentence pairs as a TMX 1.4 document.
pub struct TmxWriter<W> {
    out: W,
    langs: [String; 2],
}

impl<W: Write> TmxWriter<W> {
    /// Writes the header. It has no creation date, so that equal runs give equal bytes.
    pub fn new(mut out: W, langs: [Lang; 2]) -> io::Result<Self> {
        write!(
            out,
            r#"<?xml version="1.0" encoding="UTF-8"?>
<tmx version="1.4">
<header creationtool="diglot" creationtoolversion="{}" segtype="sentence" o-tmf="diglot" adminlang="en" srclang="{}" datatype="plaintext"/>
<body>
"#,
            env!("CARGO_PKG_VERSION"),
            langs[0]
        )?;
        Ok(Self { out, langs: langs.map(|lang| lang.to_string()) })
    }

    /// Writes one translation unit. The n-th address of one side goes with the n-th of the other.
    pub fn write(&mut self, id: u64, pair: &SentencePair) -> io::Result<()> {
        let SentencePair { score, bead, count, .. } = pair;
        writeln!(
            self.out,
            r#"<tu tuid="{id:016x}">
 <prop type="x-score">{score:.3}</prop>
 <prop type="x-bead">{}:{}</prop>
 <prop type="x-count">{count}</prop>"#,
            bead.0, bead.1
        )?;
        for flag in pair.flags.names() {
            writeln!(self.out, r#" <prop type="x-flag">{flag}</prop>"#)?;
        }
        self.variant(0, &pair.src, pair.origins.iter().map(|origin| &origin.src_url))?;
        self.variant(1, &pair.trg, pair.origins.iter().map(|origin| &origin.trg_url))?;
        self.out.write_all(b"</tu>\n")
    }

    fn variant<'a>(
        &mut self,
        side: usize,
        text: &str,
        urls: impl Iterator<Item = &'a String>,
    ) -> io::Result<()> {
        writeln!(self.out, r#" <tuv xml:lang="{}">"#, self.langs[side])?;
        for url in urls {
            self.out.write_all(br#"  <prop type="x-url">"#)?;
            escape::xml(&mut self.out, url)?;
            self.out.write_all(b"</prop>\n")?;
        }
        self.out.write_all(b"  <seg>")?;
        escape::xml(&mut self.out, text)?;
        self.out.write_all(b"</seg>\n </tuv>\n")
    }

    /// Closes the document.
    pub fn finish(mut self) -> io::Result<()> {
        self.out.write_all(b"</body>\n</tmx>\n")
    }
}
