//! Workbooks in which every cell is a string, so that no text becomes a formula, a number or a date.
//!
//! The XML streams into the zip file. rust_xlsxwriter would either hold every cell in memory, or
//! panic when its temporary file fills the disk.

use std::io::{self, BufWriter, IntoInnerError, Write};

use zip::ZipWriter;
use zip::write::{SimpleFileOptions, StreamWriter};

use crate::escape;

/// Excel's limits. Further rows go on a new sheet, and longer text is cut.
const SHEET_ROWS: u32 = 1 << 20;
const CELL_CHARACTERS: usize = 32_767;

const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const TYPES: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";

/// Number format 49 keeps what a user types into a cell as text.
const STYLES: &str = r#"<fonts><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>
<cellXfs><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/>
<xf xfId="0" numFmtId="49" applyNumberFormat="1" applyAlignment="1"><alignment vertical="top"/></xf>
<xf xfId="0" numFmtId="49" applyNumberFormat="1" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf></cellXfs>
<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>"#;

/// A position among the `cellXfs` of the [`STYLES`].
#[derive(Clone, Copy)]
enum Style {
    Bold = 1,
    Plain,
    Wrapped,
}

pub(crate) struct Xlsx<W: Write> {
    zip: BufWriter<ZipWriter<StreamWriter<FailsOnce<W>>>>,
    names: Vec<String>,
    sheets: u32,
    /// Those of the last sheet.
    rows: u32,
}

fn is_text(name: &str) -> bool {
    name.ends_with("_text") || name.ends_with("_example")
}

impl<W: Write> Xlsx<W> {
    pub fn new(out: W, names: &[&str]) -> io::Result<Self> {
        let zip = BufWriter::new(ZipWriter::new_stream(FailsOnce(out, false)));
        let names = names.iter().map(|&name| escape::clean(name)).collect();
        let mut xlsx = Self { zip, names, sheets: 0, rows: 0 };
        xlsx.start_sheet().map(|()| xlsx)
    }

    fn start_part(&mut self, name: &str, xml: &str) -> io::Result<()> {
        self.zip.flush()?;
        // A fixed date, so that equal runs give equal bytes.
        self.zip.get_mut().start_file(name, SimpleFileOptions::DEFAULT)?;
        write!(self.zip, r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{xml}"#)
    }

    fn start_sheet(&mut self) -> io::Result<()> {
        (self.sheets, self.rows) = (self.sheets + 1, 0);
        let columns = (1..).zip(&self.names).map(|(at, name)| {
            let width = if is_text(name) { 60 } else { 18 };
            format!(r#"<col min="{at}" max="{at}" width="{width}" customWidth="1"/>"#)
        });
        let pane = r#"<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>"#;
        let xml = format!(
            r#"<worksheet xmlns="{MAIN}"><sheetViews><sheetView workbookViewId="0">{pane}</sheetView></sheetViews><cols>{}</cols><sheetData>"#,
            columns.collect::<String>()
        );
        self.start_part(&format!("xl/worksheets/sheet{}.xml", self.sheets), &xml)?;
        self.write_row(self.names.clone(), |_| Style::Bold)
    }

    fn end_sheet(&mut self) -> io::Result<()> {
        self.zip.write_all(b"</sheetData></worksheet>")
    }

    pub fn write(&mut self, cells: Vec<String>) -> io::Result<()> {
        if self.rows == SHEET_ROWS {
            self.end_sheet().and_then(|()| self.start_sheet())?;
        }
        self.write_row(cells, |name| if is_text(name) { Style::Wrapped } else { Style::Plain })
    }

    fn write_row(&mut self, cells: Vec<String>, style: fn(&str) -> Style) -> io::Result<()> {
        self.rows += 1;
        let Self { zip, names, rows, .. } = self;
        write!(zip, r#"<row r="{rows}">"#)?;
        for (column, (name, cell)) in names.iter().zip(cells).enumerate() {
            let end = cell.char_indices().nth(CELL_CHARACTERS).map_or(cell.len(), |(at, _)| at);
            write!(zip, r#"<c r="{}{rows}" s="{}""#, letters(column), style(name) as u8)?;
            if cell.is_empty() {
                zip.write_all(b"/>")?;
            } else {
                zip.write_all(br#" t="inlineStr"><is><t xml:space="preserve">"#)?;
                escape::xml(zip, &literal(&cell[..end]))?;
                zip.write_all(b"</t></is></c>")?;
            }
        }
        zip.write_all(b"</row>")
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.end_sheet()?;
        let each = |xml: &dyn Fn(u32) -> String| (1..=self.sheets).map(xml).collect::<String>();
        let relation = |id: &str, kind: &str, target: &str| {
            format!(r#"<Relationship Id="{id}" Type="{RELATIONS}/{kind}" Target="{target}"/>"#)
        };
        let relations = |all: String| {
            format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{all}</Relationships>"#)
        };
        let typed = |part: &str, kind: &str| {
            format!(r#"<Override PartName="/xl/{part}.xml" ContentType="{TYPES}.{kind}+xml"/>"#)
        };
        let sheets = each(&|n| format!(r#"<sheet name="Sheet{n}" sheetId="{n}" r:id="s{n}"/>"#));
        let targets =
            each(&|n| relation(&format!("s{n}"), "worksheet", &format!("worksheets/sheet{n}.xml")));
        let types = each(&|n| typed(&format!("worksheets/sheet{n}"), "worksheet"))
            + &typed("workbook", "sheet.main")
            + &typed("styles", "styles");
        let defaults = r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>"#;
        let views = "<bookViews><workbookView/></bookViews>";
        for (name, xml) in [
            (
                "[Content_Types].xml",
                format!(r#"<Types xmlns="{PACKAGE}/content-types">{defaults}{types}</Types>"#),
            ),
            ("_rels/.rels", relations(relation("book", "officeDocument", "xl/workbook.xml"))),
            (
                "xl/workbook.xml",
                format!(
                    r#"<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}">{views}<sheets>{sheets}</sheets></workbook>"#
                ),
            ),
            (
                "xl/_rels/workbook.xml.rels",
                relations(targets + &relation("styles", "styles", "styles.xml")),
            ),
            ("xl/styles.xml", format!(r#"<styleSheet xmlns="{MAIN}">{STYLES}</styleSheet>"#)),
        ] {
            self.start_part(name, &xml)?;
        }
        Ok(self.zip.into_inner().map_err(IntoInnerError::into_error)?.finish()?.into_inner().0)
    }
}

/// The name of a column: `A` for 0, and `AA` for 26.
fn letters(column: usize) -> String {
    let mut name = if column < 26 { String::new() } else { letters(column / 26 - 1) };
    name.push(char::from(b'A' + (column % 26) as u8));
    name
}

/// Excel reads `_x0041_` as `A`, unless its first character is itself written that way.
fn literal(text: &str) -> String {
    let is_escape = |rest: &str| matches!(rest.as_bytes().get(..6), Some([b'x', digits @ .., b'_']) if digits.iter().all(u8::is_ascii_hexdigit));
    let marks = text.match_indices('_').map(|(at, _)| at + 1).filter(|&at| is_escape(&text[at..]));
    let mut literal = text.to_owned();
    Vec::from_iter(marks).into_iter().rev().for_each(|at| literal.insert_str(at, "x005F_"));
    literal
}

/// A zip file that is dropped tries to end itself, and would print a second failure.
struct FailsOnce<W>(W, bool);

impl<W: Write> Write for FailsOnce<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.1 {
            self.0.write_all(bytes).inspect_err(|_| self.1 = true)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_and_escapes_are_spelled_as_excel_does() {
        assert_eq!([0, 25, 26, 701, 702].map(letters), ["A", "Z", "AA", "ZZ", "AAA"]);
        assert_eq!(literal("a_x0041_ _xyz_ _"), "a_x005F_x0041_ _xyz_ _");
    }
}
