//! An XLSX workbook as text: a line for each row of a sheet, with tabs between its cells.
//!
//! calamine unpacks without a budget, and holds a sheet whole.

pub(crate) mod rewrite;

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::iter::repeat_n;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::limits::{MAX_WHOLE, over};
use crate::pairs::tmx::{attribute, content};
use crate::text::CHUNK;

/// Excel's own limits.
const MAX_COLUMNS: usize = 16_384;
const MAX_ROWS: usize = 1 << 20;
/// How many bytes may be unpacked.
const MAX_UNPACKED: usize = 8 * MAX_WHOLE;
/// The elements of a sheet that tie something to the address of a cell.
const REFERRING: [&str; 7] = [
    "f",
    "hyperlink",
    "mergeCell",
    "drawing",
    "legacyDrawing",
    "dataValidation",
    "conditionalFormatting",
];

pub(crate) fn is_package(opening: &[u8]) -> bool {
    opening.starts_with(b"PK\x03\x04")
}

pub(crate) struct Workbook {
    package: ZipArchive<Cursor<Vec<u8>>>,
    /// The names of the parts that are sheets.
    sheets: Vec<String>,
    /// Whether formulas, links, notes or the like name cells by their addresses. It is known once
    /// the [texts](Self::texts) have been read.
    has_references: bool,
}

impl Workbook {
    pub fn open(file: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        file.take(MAX_WHOLE as u64).read_to_end(&mut bytes)?;
        let mut package = ZipArchive::new(Cursor::new(bytes))?;
        let parts = package.len();
        let names = package.file_names().flatten().map(String::from);
        let mut sheets: Vec<_> =
            names.filter(|it| it.starts_with("xl/worksheets/") && it.ends_with(".xml")).collect();
        if sheets.is_empty() {
            return Err(io::Error::other("this is neither text nor an XLSX workbook"));
        }
        let size = |at| Ok(package.by_index_raw(at)?.size().min(u32::MAX.into()));
        if (0..parts).map(size).sum::<io::Result<u64>>()? > MAX_UNPACKED as u64 {
            return Err(over(MAX_UNPACKED, "the unpacked workbook"));
        }
        sheets.sort_by_key(|name| (name.len(), name.clone()));
        Ok(Self { package, sheets, has_references: false })
    }

    /// The text of each sheet, whose lines are numbered as its rows are.
    pub fn texts(&mut self) -> io::Result<Vec<String>> {
        let (mut shared, mut texts, mut held) = (Vec::new(), Vec::new(), 0);
        if self.package.index_for_name("xl/sharedStrings.xml").is_some() {
            self.cells("xl/sharedStrings.xml", |cell| {
                held += cell.text.len() + size_of::<String>();
                shared.push(cell.text);
                if held > MAX_WHOLE { Err(over(MAX_WHOLE, "the text")) } else { Ok(()) }
            })?;
        }
        held = 0;
        for sheet in self.sheets.clone() {
            let (mut text, mut row, mut column) = (String::new(), 1, 0);
            self.cells(&sheet, |cell| {
                if cell.row > row {
                    text.extend(repeat_n('\n', cell.row - std::mem::replace(&mut row, cell.row)));
                    column = 0;
                }
                text.extend(repeat_n(
                    '\t',
                    cell.column.saturating_sub(std::mem::replace(&mut column, cell.column)),
                ));
                let listed = || shared.get(cell.text.trim().parse::<usize>().ok()?);
                let value =
                    if cell.is_shared { listed().map_or("", String::as_str) } else { &cell.text };
                text.push_str(&value.replace("_x000D_", "").replace(['\t', '\r', '\n'], " "));
                if held + text.len() > MAX_WHOLE {
                    Err(over(MAX_WHOLE, "the text"))
                } else {
                    Ok(())
                }
            })?;
            // Each sheet that has text gets a reader, with buffers of its own.
            held += text.len() + if text.is_empty() { 0 } else { 4 * CHUNK };
            texts.push(text + "\n");
        }
        Ok(texts)
    }

    fn part(&mut self, name: &str) -> io::Result<Reader<impl BufRead>> {
        let file = self.package.by_name(name)?;
        let size = file.size();
        let mut xml = Reader::from_reader(BufReader::new(file.take(size)));
        xml.config_mut().expand_empty_elements = true;
        Ok(xml)
    }

    fn cells(
        &mut self,
        part: &str,
        mut each: impl FnMut(Cell) -> io::Result<()>,
    ) -> io::Result<()> {
        let (mut xml, mut has_references) = (self.part(part)?, false);
        let (mut cell, mut position, mut buffer) =
            (Cell::default(), Position::default(), Vec::new());
        loop {
            buffer.clear();
            match xml.read_event_into(&mut buffer).map_err(io::Error::other)? {
                Event::Start(element) => match element.local_name().into_inner() {
                    "row" => position.start_row(&element),
                    "c" => {
                        (cell.column, cell.row) = (position.start_cell(&element), position.row);
                        cell.is_shared = attribute(&element, "t") == "s";
                    }
                    "v" | "t" => cell.text += &content(&mut xml, &mut buffer)?.text,
                    // How Japanese is pronounced.
                    "rPh" => _ = content(&mut xml, &mut buffer)?,
                    name => has_references |= REFERRING.contains(&name),
                },
                Event::End(end) if matches!(end.local_name().into_inner(), "c" | "si") => {
                    each(std::mem::take(&mut cell))?
                }
                Event::Eof => break,
                _ => {}
            }
        }
        drop(xml);
        self.has_references |= has_references;
        Ok(())
    }
}

/// A cell, or one of the strings that cells share.
#[derive(Default)]
struct Cell {
    text: String,
    /// From 1, and from 0.
    row: usize,
    column: usize,
    /// Whether its text is the number of a shared string.
    is_shared: bool,
}

/// Follows the rows and cells of a sheet, which need not state their addresses.
#[derive(Default)]
struct Position {
    row: usize,
    /// The column after the last cell.
    next: usize,
}

impl Position {
    fn start_row(&mut self, row: &BytesStart) {
        let stated = attribute(row, "r").parse().unwrap_or(0);
        (self.row, self.next) = (stated.min(MAX_ROWS).max(self.row + 1), 0);
    }

    fn start_cell(&mut self, cell: &BytesStart) -> usize {
        self.next = column(&attribute(cell, "r")).unwrap_or(0).min(MAX_COLUMNS).max(self.next) + 1;
        self.next - 1
    }
}

/// The column of a cell such as `AB12`, from 0.
fn column(cell: &str) -> Option<usize> {
    let letters = cell.bytes().take(3).take_while(u8::is_ascii_uppercase);
    letters
        .fold(0_usize, |column, letter| 26 * column + usize::from(letter - b'A') + 1)
        .checked_sub(1)
}
