//! Text tables, as tools, editors and spreadsheets save them.
//!
//! The csv crate cannot go back, so there one stray quote swallows the lines after it. Here a quote
//! opens a cell only if another ends that cell, and is text otherwise.

use std::io::{self, BufRead, Read};
use std::path::Path;

use memchr::memchr2;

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
    text: R,
    separator: char,
    is_quoted: bool,
    /// Whole lines, of which those from `start` on are still to be read.
    lines: String,
    start: usize,
    /// The number of the line at `start`.
    line: usize,
    /// How many cells the last row had.
    width: usize,
}

impl<R: BufRead> Rows<R> {
    /// Reads UTF-8, such as a [`Text`]. Unless `is_quoted`, quotes are text and a row is one line.
    pub fn new(text: R, separator: u8, is_quoted: bool) -> Self {
        let (separator, lines) = (separator.into(), String::new());
        Self { text, separator, is_quoted, lines, start: 0, line: 1, width: 0 }
    }

    /// The number of the line after the last row.
    pub(crate) fn next_line(&self) -> usize {
        self.line
    }

    /// Adds a line, or enough of it to show that it is too large, and says whether there was one.
    fn add_line(&mut self) -> io::Result<bool> {
        let mut line = Vec::with_capacity(256);
        if (&mut self.text).take(MAX_ROW as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(false);
        } else if !line.ends_with(b"\n") {
            self.text.skip_until(b'\n')?;
            line.push(b'\n');
        }
        self.lines.push_str(&String::from_utf8_lossy(&line));
        Ok(true)
    }

    /// The text of the cell that starts `at` a byte, and where it ends, if it stands in quotes.
    fn quoted(&mut self, at: usize, may_wrap: bool) -> io::Result<Option<(String, usize)>> {
        let separator = self.separator;
        let is_padding = |c: char| c == '\r' || (c == ' ' && c != separator);
        let inner = self.lines[at..].trim_start_matches(is_padding).strip_prefix('"');
        let Some(inner) = inner.filter(|_| self.is_quoted) else { return Ok(None) };
        let first = self.lines.len() - inner.len();
        let mut searched = first;
        let last = loop {
            if let Some(found) = closing_quote(&self.lines[searched..]) {
                break searched + found;
            }
            searched = self.lines.len();
            if searched - self.start > MAX_ROW || !self.add_line()? {
                return Ok(None);
            }
        };
        let rest = self.lines[last + 1..].trim_start_matches(is_padding);
        let text = &self.lines[first..last];
        let is_cell = rest.starts_with([separator, '\n']) && (may_wrap || !text.contains('\n'));
        Ok(is_cell.then(|| (text.replace("\"\"", "\""), self.lines.len() - rest.len())))
    }

    /// The cells of the next record, and its last byte.
    fn record(&mut self, may_wrap: bool) -> io::Result<(Vec<String>, usize)> {
        let (mut cells, mut at) = (Vec::new(), self.start);
        loop {
            let (cell, end) = match self.quoted(at, may_wrap)? {
                Some((text, end)) => (trim(&text).replace('\n', " "), end),
                None => {
                    let rest = &self.lines[at..];
                    let length = memchr2(self.separator as u8, b'\n', rest.as_bytes()).unwrap_or(0);
                    (trim(&rest[..length]).to_owned(), at + length)
                }
            };
            // A run of spaces parts two cells, whereas two tabs enclose an empty one.
            cells.extend(Some(cell).filter(|cell| self.separator != ' ' || !cell.is_empty()));
            if self.lines.as_bytes()[end] == b'\n' {
                return Ok((cells, end));
            }
            at = end + 1;
        }
    }

    fn read(&mut self) -> io::Result<Option<Row>> {
        while self.start < self.lines.len() || self.add_line()? {
            let (mut cells, mut end) = self.record(true)?;
            // A stray quote may be closed by chance, as by the inch mark of a later row.
            if cells.len() < self.width && self.lines[self.start..end].contains('\n') {
                let alone = Some(self.record(false)?).filter(|it| it.0.len() == self.width);
                (cells, end) = alone.unwrap_or((cells, end));
            }
            let (line, size) = (self.line, end - self.start);
            self.line += self.lines[self.start..=end].matches('\n').count();
            self.start = end + 1;
            if 2 * self.start >= self.lines.len() {
                self.lines.drain(..std::mem::take(&mut self.start));
            }
            if size > MAX_ROW {
                return Err(over(MAX_ROW, &format!("line {line}")));
            } else if cells.iter().any(|cell| !cell.is_empty()) {
                self.width = cells.len();
                return Ok(Some(Row { line, cells }));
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

/// Quotes are part of CSV, but a table with tabs or spaces must be seen to use them soundly.
fn may_be_quoted(text: &str, separator: u8) -> bool {
    !separator.is_ascii_whitespace() || is_quoted(text, separator)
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
/// That is a tab, unless few rows have one and most have a semicolon, comma or bar. Where there are
/// no tabs at all, a space will do too.
pub(crate) fn separator(text: &str, columns: usize) -> u8 {
    let opening = &text[..text.floor_char_boundary(SAMPLE)];
    let opening = if opening.len() < text.len() { whole_lines(opening) } else { text };
    let fitting = |separator: u8| {
        let rows = filled(opening.as_bytes(), separator, may_be_quoted(opening, separator));
        let fits: Vec<bool> = rows.flatten().map(|row| row.cells.len() >= columns).collect();
        fits.iter().filter(|&&fits| fits).count() as f32 / fits.len().max(1) as f32
    };
    let tabs = fitting(b'\t');
    if tabs > 0.5 {
        return b'\t';
    }
    // Of equals, the last is taken. A space is in most texts, so it is the last resort.
    let marks = b",|;".iter().map(|&mark| (mark, fitting(mark)));
    let (mark, share) = marks.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    match share > 0.5 {
        false if tabs > 0.0 => b'\t',
        false if fitting(b' ') > share => b' ',
        _ => mark,
    }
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
    let is_quoted = may_be_quoted(&text, separator);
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
    fn a_quote_that_is_never_closed_takes_no_other_row() {
        let text = format!("a,\"b\n{}", "c,d\n".repeat(MAX_ROW));
        assert_eq!(Rows::new(text.as_bytes(), b',', true).map(Result::unwrap).count(), MAX_ROW + 1);
        assert_eq!(
            shown("a,b\n\"c,d\n\"e,f\",g\n\"h,i\nj,3\"\n"),
            ["1 a/b", "2 \"c/d", "3 e,f/g", "4 \"h/i", "5 j/3\""]
        );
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
