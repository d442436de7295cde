//! An XLSX workbook as the text of a table: its sheets one after the other, with tabs between cells.
//!
//! calamine unpacks without a budget, and holds a sheet whole.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::Reader;
use quick_xml::events::Event;
use zip::ZipArchive;

use crate::limits::{MAX_WHOLE, over};
use crate::pairs::tmx::{attribute, content};

type Package = ZipArchive<Cursor<Vec<u8>>>;

/// Excel's own limit.
const MAX_COLUMNS: usize = 16_384;

pub(crate) fn is_package(opening: &[u8]) -> bool {
    opening.starts_with(b"PK\x03\x04")
}

pub(crate) fn table(file: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.take(MAX_WHOLE as u64).read_to_end(&mut bytes)?;
    let mut package = ZipArchive::new(Cursor::new(bytes)).map_err(io::Error::other)?;
    let names = package.file_names().flatten().map(String::from);
    let mut sheets: Vec<_> =
        names.filter(|it| it.starts_with("xl/worksheets/") && it.ends_with(".xml")).collect();
    if sheets.is_empty() {
        return Err(io::Error::other("this is neither text nor an XLSX workbook"));
    }
    sheets.sort_by_key(|name| (name.len(), name.clone()));
    let (mut shared, mut text, mut budget) = (Vec::new(), String::new(), 8 * MAX_WHOLE as u64);
    if package.index_for_name("xl/sharedStrings.xml").is_some() {
        let mut held = 0;
        cells(&mut package, "xl/sharedStrings.xml", &mut budget, |cell| {
            held += cell.text.len() + size_of::<String>();
            shared.push(cell.text);
            if held > MAX_WHOLE { Err(over(MAX_WHOLE, "the text")) } else { Ok(()) }
        })?;
    }
    for sheet in sheets {
        let mut column = 0;
        cells(&mut package, &sheet, &mut budget, |cell| {
            if cell.opens_row {
                text.extend((!text.is_empty()).then_some('\n'));
                column = 0;
            }
            let own = cell
                .column
                .unwrap_or(column + usize::from(!cell.opens_row))
                .clamp(column, MAX_COLUMNS);
            text.extend(std::iter::repeat_n('\t', own - std::mem::replace(&mut column, own)));
            let listed = || shared.get(cell.text.trim().parse::<usize>().ok()?);
            let value =
                if cell.is_shared { listed().map_or("", String::as_str) } else { &cell.text };
            text.push_str(&value.replace("_x000D_", "").replace(['\t', '\r', '\n'], " "));
            if text.len() > MAX_WHOLE { Err(over(MAX_WHOLE, "the text")) } else { Ok(()) }
        })?;
    }
    Ok(text + "\n")
}

/// A cell, or one of the strings that cells share.
#[derive(Default)]
struct Cell {
    text: String,
    column: Option<usize>,
    /// Whether its text is the number of a shared string.
    is_shared: bool,
    opens_row: bool,
}

fn cells(
    package: &mut Package,
    part: &str,
    budget: &mut u64,
    mut each: impl FnMut(Cell) -> io::Result<()>,
) -> io::Result<()> {
    let file = package.by_name(part).map_err(io::Error::other)?;
    *budget = budget
        .checked_sub(file.size())
        .ok_or_else(|| over(8 * MAX_WHOLE, "the unpacked workbook"))?;
    let size = file.size();
    let mut xml = Reader::from_reader(BufReader::new(file.take(size)));
    xml.config_mut().expand_empty_elements = true;
    let (mut cell, mut buffer) = (Cell::default(), Vec::new());
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).map_err(io::Error::other)? {
            Event::Start(element) => match element.local_name().into_inner() {
                "row" => cell.opens_row = true,
                "c" => {
                    cell.column = column(&attribute(&element, "r"));
                    cell.is_shared = attribute(&element, "t") == "s";
                }
                "v" | "t" => cell.text += &content(&mut xml, &mut buffer)?.text,
                // How Japanese is pronounced.
                "rPh" => _ = content(&mut xml, &mut buffer)?,
                _ => {}
            },
            Event::End(end) if matches!(end.local_name().into_inner(), "c" | "si") => {
                each(std::mem::take(&mut cell))?
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// The column of a cell such as `AB12`, from 0.
fn column(cell: &str) -> Option<usize> {
    let letters = cell.bytes().take(3).take_while(u8::is_ascii_uppercase);
    letters
        .fold(0_usize, |column, letter| 26 * column + usize::from(letter - b'A') + 1)
        .checked_sub(1)
}
