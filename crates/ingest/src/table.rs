//! Small text tables, as editors and spreadsheets save them.
//!
//! The csv crate wants the separator and the encoding to be known, and lets one stray quote swallow
//! the lines after it. Here a row is always one line.

use std::io;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// A line that is not blank.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Its number, from 1.
    pub line: usize,
    /// Its cells, trimmed and unquoted, without empty ones at the end.
    pub cells: Vec<String>,
}

/// The rows of a table of at least `columns` columns, in UTF-8 or UTF-16.
///
/// Cells are parted by tabs. Where more than one column is needed and there are no tabs, a
/// semicolon, comma, bar or space will do. Blank lines and `# comments` are left out.
pub fn rows(bytes: &[u8], columns: usize) -> io::Result<Vec<Row>> {
    let text = decode(bytes)?.replace("\r\n", "\n").replace('\r', "\n");
    let lines = || {
        let lines = text.lines().map(|line| line.trim_matches(['\u{feff}', '\u{1a}'])).zip(1..);
        lines.filter(|(line, _)| {
            let names_separator = line.starts_with("sep=") && line.len() == 5;
            !line.starts_with("# ") && !names_separator
        })
    };
    let fits = |&separator: &char| {
        lines().filter(|(line, _)| split(line, separator).len() >= columns).count()
    };
    // The last of equals wins, and a tab anywhere between cells settles it.
    let guess = [' ', '|', ',', ';']
        .into_iter()
        .max_by_key(fits)
        .filter(|_| columns > 1 && fits(&'\t') == 0);
    let rows = lines().map(|(text, line)| Row { line, cells: split(text, guess.unwrap_or('\t')) });
    let is_blank = |cell: &String| cell.chars().all(|c| c == ',' || c == ';');
    Ok(rows.filter(|row| !row.cells.iter().all(is_blank)).collect())
}

fn decode(bytes: &[u8]) -> io::Result<String> {
    let assumed = match bytes {
        [0, _, ..] => UTF_16BE,
        [_, 0, ..] => UTF_16LE,
        _ => UTF_8,
    };
    let encoding = Encoding::for_bom(bytes).map_or(assumed, |(encoding, _)| encoding);
    let (text, _, has_errors) = encoding.decode(bytes);
    let is_bad = |line: &str| line.contains('\0') || (has_errors && line.contains('\u{fffd}'));
    match text.lines().position(is_bad) {
        Some(index) => {
            let cause = format!(
                "line {} is not text in UTF-8 or UTF-16; save the file as UTF-8 text",
                index + 1
            );
            Err(io::Error::new(io::ErrorKind::InvalidData, cause))
        }
        None => Ok(text.into_owned()),
    }
}

fn split(line: &str, separator: char) -> Vec<String> {
    let (mut cells, mut rest) = (Vec::new(), Some(line));
    while let Some(text) = rest {
        let text = text.trim_start_matches(' ');
        let (cell, after) = quoted(text, separator).unwrap_or_else(|| {
            let (cell, after) = text.split_at(text.find(separator).unwrap_or(text.len()));
            (cell.to_owned(), after)
        });
        cells.push(cell.trim().to_owned());
        rest = after.strip_prefix(separator);
    }
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    cells
}

/// The cell that opens `text` and what follows it, if quotes enclose all of that cell.
fn quoted(text: &str, separator: char) -> Option<(String, &str)> {
    let inner = text.strip_prefix('"')?;
    let mut end = inner.find('"')?;
    while inner[end + 1..].starts_with('"') {
        end += 2 + inner[end + 2..].find('"')?;
    }
    let after = inner[end + 1..].trim_start_matches(|c| c == ' ' && c != separator);
    (after.is_empty() || after.starts_with(separator))
        .then(|| (inner[..end].replace("\"\"", "\""), after))
}
