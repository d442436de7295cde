//! Text tables, as tools, editors and spreadsheets save them.
//!
//! In a plain table a quote is text, and a CSV reader would let a stray one swallow the lines after
//! it. So quoting is turned on only for tables that are seen to use it soundly.

use std::io::{self, BufRead, Read};
use std::path::Path;

use csv::{ReaderBuilder, StringRecord, Terminator};

use crate::limits::{MAX_ROW, over};
use crate::text::Text;

/// A record that is not blank.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The number of its first line, from 1.
    pub line: usize,
    /// Its cells, trimmed, with spaces for any line breaks.
    pub cells: Vec<String>,
}

/// The rows of a table of any length. One that is too large is [an error](crate::is_too_large), after
/// which the next can be read.
pub struct Rows<R> {
    reader: csv::Reader<Bounded<io::Chain<R, &'static [u8]>>>,
    record: StringRecord,
    separator: u8,
}

impl<R: BufRead> Rows<R> {
    /// Reads UTF-8, such as a [`Text`]. Unless `is_quoted`, quotes are text and a row is one line.
    pub fn new(text: R, separator: u8, is_quoted: bool) -> Self {
        // Every record then ends in one line feed, from which its line is counted back. The
        // position that csv gives a record lies before any blank lines.
        let reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .quoting(is_quoted)
            .terminator(Terminator::Any(b'\n'))
            .from_reader(Bounded { text: text.chain(&b"\n"[..]), taken: 0, is_cut: false });
        Self { reader, record: StringRecord::new(), separator }
    }

    fn read_record(&mut self) -> io::Result<bool> {
        let found = self.reader.read_record(&mut self.record);
        let Bounded { taken, is_cut, .. } = self.reader.get_mut();
        *taken = 0;
        if std::mem::take(is_cut) || self.record.as_slice().len() > MAX_ROW {
            return Err(over(MAX_ROW, &format!("line {}", self.reader.position().line() - 1)));
        }
        Ok(found?)
    }

    fn read(&mut self) -> io::Result<Option<Row>> {
        while self.read_record()? {
            // A run of spaces parts two cells, whereas two tabs enclose an empty one.
            let cells = self
                .record
                .iter()
                .map(trim)
                .filter(|cell| self.separator != b' ' || !cell.is_empty());
            let cells: Vec<_> = cells.map(|cell| cell.replace('\n', " ")).collect();
            if cells.iter().any(|cell| !cell.is_empty()) {
                let lines = 1 + self.record.as_slice().matches('\n').count();
                return Ok(Some(Row {
                    line: self.reader.position().line() as usize - lines,
                    cells,
                }));
            }
        }
        Ok(None)
    }
}

impl<R: BufRead> Iterator for Rows<R> {
    type Item = io::Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

/// Ends a record that grows too large, which csv would gather however long it is.
struct Bounded<R> {
    text: R,
    /// Bytes since the last record.
    taken: usize,
    is_cut: bool,
}

impl<R: BufRead> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.taken > 2 * MAX_ROW {
            self.text.skip_until(b'\n')?;
            self.is_cut = true;
            // This ends a record whether or not a quote is open.
            return (&b"x\"\n"[..]).read(buffer);
        }
        let count = self.text.read(buffer)?;
        if buffer[..count].iter().any(|&byte| byte != b'\n') {
            self.taken += count;
        }
        Ok(count)
    }
}

/// Files that were joined keep their byte order marks, and those from DOS their end marks.
fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}'))
}

/// Whether some cells of `text` open with a quote, and each of them ends with its closing one.
pub fn is_quoted(mut text: &str, separator: u8) -> bool {
    let (ends, mut has_quotes) = ([char::from(separator), '\n'], false);
    loop {
        if let Some(inner) = text.strip_prefix('"') {
            let Some(end) = closing_quote(inner) else { return false };
            text = inner[end + 1..].trim_start_matches('\r');
            // Quotes on either side of a tab belong to two sentences.
            if inner[..end].contains('\t') || !(text.is_empty() || text.starts_with(ends)) {
                return false;
            }
            has_quotes = true;
        }
        let Some((_, rest)) = text.split_once(ends) else { return has_quotes };
        text = rest;
    }
}

/// The first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut end = text.find('"')?;
    while text[end + 1..].starts_with('"') {
        end += 2 + text[end + 2..].find('"')?;
    }
    Some(end)
}

/// The opening of a stream without its last line, which may be cut short.
pub fn whole_lines(opening: &str) -> &str {
    opening.rsplit_once('\n').map_or(opening, |(lines, _)| lines)
}

/// The [`rows`] of a file, or of standard input for `-`.
pub fn read(path: &Path, columns: usize) -> io::Result<Vec<Row>> {
    rows(&Text::read_all(path)?, columns)
}

/// The rows of a small table of at least `columns` columns, without empty cells at their ends.
///
/// Cells are parted by tabs. Where more than one column is needed and there are no tabs, a
/// semicolon, comma, bar or space will do. Blank lines and `# comments` are left out.
pub fn rows(text: &str, columns: usize) -> io::Result<Vec<Row>> {
    let text = without_comments(text);
    let parted_by = |separator| -> io::Result<Vec<Row>> {
        let mut rows: Vec<_> = Rows::new(text.as_bytes(), separator, is_quoted(&text, separator))
            .collect::<io::Result<_>>()?;
        rows.retain(|row| row.cells.iter().any(|cell| cell.contains(|c| c != ',' && c != ';')));
        for row in &mut rows {
            while row.cells.pop_if(|cell| cell.is_empty()).is_some() {}
        }
        Ok(rows)
    };
    let fitting = |rows: &[Row]| rows.iter().filter(|row| row.cells.len() >= columns).count();
    let mut best = parted_by(b'\t')?;
    if fitting(&best) == 0 {
        best = parted_by(b';')?;
        for separator in *b",| " {
            let rows = parted_by(separator)?;
            if fitting(&rows) > fitting(&best) {
                best = rows;
            }
        }
    }
    Ok(best)
}

/// Empties comments and Excel's `sep=;`, so that the other lines keep their numbers.
fn without_comments(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let lines = text.split(['\r', '\n']).map(|line| line.trim_start_matches('\u{feff}'));
    let is_comment =
        |line: &str| line.starts_with("# ") || (line.starts_with("sep=") && line.len() == 5);
    lines.flat_map(|line| [if is_comment(line) { "" } else { line }, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> Vec<String> {
        let show = |row: Row| format!("{} {}", row.line, row.cells.join("/"));
        rows(text, 2).unwrap().into_iter().map(show).collect()
    }

    #[test]
    fn a_stray_quote_stays_text() {
        assert_eq!(
            shown("\"Go\tVa\nnow\"\tvite\nyes\toui"),
            ["1 \"Go/Va", "2 now\"/vite", "3 yes/oui"]
        );
        assert_eq!(shown("\"Go,\" I said\tVa\n"), ["1 \"Go,\" I said/Va"]);
        assert_eq!(shown("a,\"b\nc,d\n"), ["1 a/\"b", "2 c/d"]);
    }

    #[test]
    fn a_spreadsheets_rows_keep_their_line_numbers() {
        let text = "sep=;\r\n# \"note\r\n\r\n\"a;\"\"b\";\"c\r\nd\";;\r\n;;\r\ne;f";
        assert_eq!(shown(text), ["4 a;\"b/c d", "7 e/f"]);
    }

    #[test]
    fn a_quote_that_is_never_closed_takes_only_so_much() {
        let text = format!("a,\"b\n{}", "c,d\n".repeat(MAX_ROW));
        let mut rows = Rows::new(text.as_bytes(), b',', true);
        assert!(crate::is_too_large(&rows.next().unwrap().unwrap_err()));
        assert_eq!(rows.next().unwrap().unwrap().cells, ["c", "d"]);
    }

    #[test]
    fn spaces_part_cells_where_nothing_else_does() {
        assert_eq!(shown("a,1   b\n c d\n"), ["1 a,1/b", "2 c/d"]);
    }
}
