//! A copy of a workbook with only some of its rows. All its other parts stay as they are.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufWriter, Cursor, Write};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, Writer};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Position, Workbook};
use crate::pairs::tmx::attribute;

/// Excel's list of the cells with formulas. It makes a new one if there is none, but takes one that
/// names a missing cell for damage.
const CHAIN: &str = "calcChain.xml";
/// The parts that name it.
const INDEXES: [&str; 2] = ["[Content_Types].xml", "xl/_rels/workbook.xml.rels"];

/// The rows of a sheet that were rejected.
#[derive(Default)]
pub(crate) struct Rejected {
    /// Their reasons, by number.
    pub rows: BTreeMap<usize, String>,
    /// The number of the header, or 0.
    pub header: usize,
    /// The first column that is free for the reasons.
    pub column: usize,
}

/// Which rows a copy has.
#[derive(Clone, Copy, PartialEq)]
enum Rows {
    /// All but the rejected, which leave no gap.
    Kept,
    /// All, with the rejected left empty, so that every cell keeps its address.
    KeptInPlace,
    /// The header and the rejected, each with its reason and with values for its formulas.
    Rejects,
}

impl Workbook {
    /// A workbook without the `rejected` rows of each sheet, and one with only those.
    pub fn divide(&mut self, rejected: &BTreeMap<usize, Rejected>) -> io::Result<[Vec<u8>; 2]> {
        let kept = if self.has_references { Rows::KeptInPlace } else { Rows::Kept };
        Ok([self.copy(rejected, kept)?, self.copy(rejected, Rows::Rejects)?])
    }

    fn copy(&mut self, rejected: &BTreeMap<usize, Rejected>, rows: Rows) -> io::Result<Vec<u8>> {
        let (mut zip, none) = (ZipWriter::new(Cursor::new(Vec::new())), Rejected::default());
        let names: Vec<String> = self.package.file_names().flatten().map(String::from).collect();
        let has_chain = names.iter().any(|name| name.ends_with(CHAIN));
        for name in names {
            let sheet = self.sheets.iter().position(|it| *it == name);
            let sheet = sheet.map(|number| rejected.get(&number).unwrap_or(&none));
            let sheet = sheet.filter(|it| rows == Rows::Rejects || !it.rows.is_empty());
            // The notes, links and tables of a sheet belong to rows that the rejects lack.
            let is_attached = rows == Rows::Rejects && name.starts_with("xl/worksheets/_rels/");
            if sheet.is_some() || (has_chain && INDEXES.contains(&&*name)) {
                zip.start_file(&name, SimpleFileOptions::default())?;
                let (xml, mut out) = (self.part(&name)?, BufWriter::new(&mut zip));
                copy_part(xml, &mut Writer::new(&mut out), sheet.unwrap_or(&none), rows)?;
                out.flush()?;
            } else if !name.ends_with(CHAIN) && !is_attached {
                zip.raw_copy_file(self.package.by_name(&name)?)?;
            }
        }
        Ok(zip.finish()?.into_inner())
    }
}

fn copy_part(
    mut xml: Reader<impl BufRead>,
    out: &mut Writer<impl Write>,
    rejected: &Rejected,
    rows: Rows,
) -> io::Result<()> {
    let (mut position, mut buffer, mut skipped) = (Position::default(), Vec::new(), Vec::new());
    // How many rows have been taken out, and the number that the current one gets.
    let (mut removed, mut number, mut is_past_rows) = (0, 0, false);
    loop {
        buffer.clear();
        let event = xml.read_event_into(&mut buffer).map_err(io::Error::other)?;
        let reason = rejected.rows.get(&position.row);
        let is_emptied = rows == Rows::KeptInPlace && reason.is_some() && !is_past_rows;
        match event {
            Event::Start(mut element) => {
                let mut is_wanted = !element.contains(CHAIN);
                match element.local_name().into_inner() {
                    "row" => {
                        position.start_row(&element);
                        let is_rejected = rejected.rows.contains_key(&position.row);
                        is_wanted = match rows {
                            Rows::Kept => !is_rejected,
                            Rows::KeptInPlace => true,
                            Rows::Rejects => is_rejected || position.row == rejected.header,
                        };
                        removed += usize::from(!is_wanted);
                        number = match rows {
                            Rows::Rejects => number + usize::from(is_wanted),
                            _ => position.row - removed,
                        };
                        element = readdressed(&element, &number.to_string(), "spans");
                    }
                    "c" => {
                        let at = address(position.start_cell(&element), number);
                        element = readdressed(&element, &at, if is_emptied { "t" } else { "" });
                    }
                    // Other rows may share the formula of one that is emptied.
                    "f" if is_emptied => is_wanted = !attribute(&element, "ref").is_empty(),
                    "v" | "is" if is_emptied => is_wanted = false,
                    "f" => is_wanted = rows != Rows::Rejects,
                    "dimension" => is_wanted = rows == Rows::KeptInPlace,
                    _ => is_wanted &= !(is_past_rows && rows == Rows::Rejects),
                }
                if is_wanted {
                    out.write_event(Event::Start(element))?;
                } else {
                    xml.read_to_end_into(element.name(), &mut skipped).map_err(io::Error::other)?;
                }
            }
            Event::End(end) => {
                let name = end.local_name().into_inner();
                is_past_rows |= name == "sheetData";
                if name == "row" && rows == Rows::Rejects {
                    let prefix = end.strip_suffix(name).unwrap_or_default();
                    let at = address(rejected.column.max(position.next), number);
                    let text = reason.map_or("rejected", String::as_str);
                    let cell =
                        format!(r#"<~c r="{at}" t="inlineStr"><~is><~t>{text}</~t></~is></~c>"#);
                    out.get_mut().write_all(cell.replace('~', prefix).as_bytes())?;
                }
                out.write_event(Event::End(end))?;
            }
            Event::Eof => return Ok(()),
            other => out.write_event(other)?,
        }
    }
}

/// A row or a cell at another address, and without the attribute that is `dropped`.
fn readdressed(element: &BytesStart, address: &str, dropped: &str) -> BytesStart<'static> {
    let mut moved = BytesStart::new(element.name().into_inner().to_owned());
    moved.push_attribute(("r", address));
    let is_kept = |name| name != "r" && name != dropped;
    moved.with_attributes(element.attributes().flatten().filter(|it| is_kept(it.key.into_inner())))
}

/// That of a cell, such as `AB12`.
fn address(column: usize, row: usize) -> String {
    let columns = std::iter::successors(Some(column), |column| (column / 26).checked_sub(1));
    let letters: Vec<char> = columns.map(|it| char::from(b'A' + (it % 26) as u8)).collect();
    format!("{}{row}", String::from_iter(letters.iter().rev()))
}
