//! Text tables, as tools, editors and spreadsheets save them.
//!
//! In a plain table a quote is text, and a CSV reader would let a stray one swallow the lines after
//! it. So quoting is turned on only for tables that are seen to use it soundly.

use std::io::{self, BufRead, Read};
use std::path::Path;

use csv::{ReaderBuilder, StringRecord, Terminator};

use crate::limits::{MAX_ROW, over};
use crate::text::Text;

/// The bytes of a table by which its separator is told.
const SAMPLE: usize = 2 * MAX_ROW;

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
    reader: csv::Reader<Unpadded<Bounded<Ended<R>>>>,
    record: StringRecord,
    separator: u8,
}

/// A text with a line feed after it.
type Ended<R> = io::Chain<R, &'static [u8]>;

impl<R: BufRead> Rows<R> {
    /// Reads UTF-8, such as a [`Text`]. Unless `is_quoted`, quotes are text and a row is one line.
    pub fn new(text: R, separator: u8, is_quoted: bool) -> Self {
        // Every record then ends in one line feed, from which its line is counted back. The
        // position that csv gives a record lies before any blank lines.
        let text = Bounded { text: text.chain(&b"\n"[..]), taken: 0, is_cut: false };
        let place = (is_quoted && separator != b' ').then_some(Place::Start);
        let reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .quoting(is_quoted)
            .terminator(Terminator::Any(b'\n'))
            .from_reader(Unpadded { text, separator, place });
        Self { reader, record: StringRecord::new(), separator }
    }

    /// The number of the line after the last row.
    pub(crate) fn next_line(&self) -> usize {
        self.reader.position().line() as usize
    }

    fn read_record(&mut self) -> io::Result<bool> {
        let found = self.reader.read_record(&mut self.record);
        let Bounded { taken, is_cut, .. } = &mut self.reader.get_mut().text;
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

/// Drops the spaces before each cell, after which csv would take a quote for text.
struct Unpadded<R> {
    text: R,
    separator: u8,
    /// None if quotes are text anyway.
    place: Option<Place>,
}

/// Where in a cell the next byte stands.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Start,
    Plain,
    Quoted,
    AfterQuote,
}

impl<R: Read> Read for Unpadded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(place) = &mut self.place else { return self.text.read(buffer) };
        loop {
            let (count, mut kept) = (self.text.read(buffer)?, 0);
            for at in 0..count {
                *place = match (*place, buffer[at]) {
                    (Place::Start, b' ') => continue,
                    (Place::Quoted, b'"') => Place::AfterQuote,
                    (Place::Quoted, _) | (Place::Start | Place::AfterQuote, b'"') => Place::Quoted,
                    (_, byte) if byte == self.separator || byte == b'\n' => Place::Start,
                    _ => Place::Plain,
                };
                buffer[kept] = buffer[at];
                kept += 1;
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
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
        let cell = if separator == b' ' { text } else { text.trim_start_matches(' ') };
        if let Some(inner) = cell.strip_prefix('"') {
            let Some(end) = closing_quote(inner) else { return false };
            text = inner[end + 1..].trim_start_matches(|c| c == '\r' || (c == ' ' && c != ends[0]));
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

/// What parts the cells of a table of at least `columns` columns.
///
/// That is a tab. Where more than one column is needed and there are no tabs, a semicolon, comma,
/// bar or space will do.
pub(crate) fn separator(text: &str, columns: usize) -> u8 {
    let opening = &text[..text.floor_char_boundary(SAMPLE)];
    let opening = if opening.len() < text.len() { whole_lines(opening) } else { text };
    let fitting = |separator: u8| {
        let rows = filled(opening.as_bytes(), separator, is_quoted(opening, separator));
        let fits: Vec<bool> = rows.flatten().map(|row| row.cells.len() >= columns).collect();
        fits.iter().filter(|&&fits| fits).count() as f32 / fits.len().max(1) as f32
    };
    if fitting(b'\t') > 0.0 {
        return b'\t';
    }
    // Of equals, the last is taken. A space is in most texts, so it is the last resort.
    let marks = b",|;".iter().map(|&mark| (mark, fitting(mark)));
    let (mark, share) = marks.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    if share <= 0.5 && fitting(b' ') > share { b' ' } else { mark }
}

/// The [`rows`] of a file, or of standard input for `-`.
pub fn read(
    path: &Path,
    columns: usize,
) -> io::Result<impl Iterator<Item = io::Result<Row>> + use<>> {
    Ok(rows(&Text::read_all(path)?, columns))
}

/// The rows of a table of at least `columns` columns, whatever its [`separator`]. Blank lines,
/// `# comments` and the empty cells at the end of a row are left out.
pub fn rows(text: &str, columns: usize) -> impl Iterator<Item = io::Result<Row>> + use<> {
    let text = without_comments(text);
    let separator = separator(text.trim_start_matches('\n'), columns);
    let is_quoted = is_quoted(&text, separator);
    filled(io::Cursor::new(text), separator, is_quoted)
}

fn filled(
    text: impl BufRead,
    separator: u8,
    is_quoted: bool,
) -> impl Iterator<Item = io::Result<Row>> {
    let has_text = |row: &Row| row.cells.iter().any(|cell| cell.contains(|c| c != ',' && c != ';'));
    let rows = Rows::new(text, separator, is_quoted);
    rows.filter(move |row| row.as_ref().map_or(true, has_text)).map(|row| {
        let mut row = row?;
        while row.cells.pop_if(|cell| cell.is_empty()).is_some() {}
        Ok(row)
    })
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
        rows(text, 2).map(Result::unwrap).map(show).collect()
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
    fn spaces_may_stand_around_quotes() {
        assert_eq!(shown("0, \"a, \"\"b\"\"\" ,  \"c\"\n1, d, e"), ["1 0/a, \"b\"/c", "2 1/d/e"]);
    }

    #[test]
    fn spaces_part_cells_where_nothing_else_does() {
        assert_eq!(shown("a,1   b\n c d\n"), ["1 a,1/b", "2 c/d"]);
    }
}
