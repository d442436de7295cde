//! Glossaries, as a table or as a termbase in TBX (ISO 30042:2008).

use std::io::{self, Write};

use diglot_core::Lang;

use crate::xlsx::Xlsx;
use crate::{escape, write_row};

const COLUMNS: [&str; 6] = ["src_term", "trg_term", "score", "count", "src_example", "trg_example"];

/// A term with one of its translations. Those of one term follow each other.
pub struct Row<'a> {
    /// The term and its translation, which is empty if none was found.
    pub terms: [&'a str; 2],
    /// How sure the translation is.
    pub score: f32,
    /// The sentence pairs that have both.
    pub count: u32,
    /// One of those.
    pub example: [&'a str; 2],
}

impl Row<'_> {
    fn cells(&self) -> Vec<String> {
        let [terms, example] = [self.terms, self.example].map(|texts| texts.map(escape::clean));
        [terms, [format!("{:.3}", self.score), self.count.to_string()], example].concat()
    }
}

/// Writes a header and a line for each row.
pub fn write_tsv(out: &mut impl Write, rows: &[Row]) -> io::Result<()> {
    write_row(out, &COLUMNS)?;
    rows.iter()
        .try_for_each(|row| write_row(out, &Vec::from_iter(row.cells().iter().map(String::as_str))))
}

/// Writes the same table as a workbook.
pub fn write_xlsx(out: &mut impl Write, rows: &[Row]) -> io::Result<()> {
    let mut book = Xlsx::new(out, &COLUMNS)?;
    rows.iter().try_for_each(|row| book.write(row.cells()))?;
    book.finish().map(drop)
}

/// Writes an entry for each term, with all its translations.
pub fn write_tbx(out: &mut impl Write, [src, trg]: [Lang; 2], rows: &[Row]) -> io::Result<()> {
    write!(
        out,
        r#"<?xml version="1.0" encoding="UTF-8"?>
<martif type="TBX" xml:lang="{src}">
<martifHeader><fileDesc><sourceDesc><p>Drawn from sentence pairs by diglot</p></sourceDesc></fileDesc></martifHeader>
<text><body>
"#
    )?;
    for (id, entry) in (1..).zip(rows.chunk_by(|a, b| a.terms[0] == b.terms[0])) {
        writeln!(out, r#"<termEntry id="t{id}">"#)?;
        write_language(out, src, 0, &entry[..1])?;
        if !entry[0].terms[1].is_empty() {
            write_language(out, trg, 1, entry)?;
        }
        writeln!(out, "</termEntry>")?;
    }
    writeln!(out, "</body></text>\n</martif>")
}

fn write_language(out: &mut impl Write, lang: Lang, side: usize, rows: &[Row]) -> io::Result<()> {
    writeln!(out, r#" <langSet xml:lang="{lang}">"#)?;
    for Row { terms, score, count, example } in rows {
        write!(out, "  <tig><term>")?;
        escape::xml(out, terms[side])?;
        write!(out, "</term>")?;
        if !example[side].is_empty() {
            write!(out, r#"<descrip type="context">"#)?;
            escape::xml(out, example[side])?;
            write!(out, "</descrip>")?;
        }
        if side == 1 {
            write!(out, "<note>score {score:.3}, count {count}</note>")?;
        }
        writeln!(out, "</tig>")?;
    }
    writeln!(out, " </langSet>")
}
