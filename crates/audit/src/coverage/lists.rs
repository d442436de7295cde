//! Reading fingerprints and capture tables, of any length.

use std::io::{self, BufRead, Read};
use std::path::Path;

use diglot_core::{Loss, Reason};
use diglot_ingest::Text;
use diglot_ingest::table::{self, Rows};
use diglot_job::{At, Result};

use super::sightings::Sightings;

/// A list shows what it is within this many lines, titles and blank ones included.
const OPENING: usize = 20;
/// No opening line of a list is longer, in bytes. That of a crawl may be.
const MAX_LINE: u64 = 1 << 20;
/// Fewer hexadecimal digits are more likely a word or a number than a hash.
const MIN_HASH: usize = 16;
/// What parts the cells: a space as the tools write it, or another once a spreadsheet has saved it.
const SEPARATORS: [char; 5] = [' ', '\t', ',', ';', '|'];

/// Adds a list's sightings, and tells `skip` of each line that is no row. False if it is no list.
pub fn read(
    path: &Path,
    sightings: &mut Sightings,
    skip: &mut dyn FnMut(Loss) -> Result<()>,
) -> Result<bool> {
    let mut text = Text::open(path).at(path)?;
    let damaged = |number, cause| {
        Loss::new(Reason::Damaged, format!("{}, line {number}", path.display()), cause)
    };
    let (mut titles, mut opening) = (Vec::new(), 0);
    let layout = loop {
        opening += 1;
        let mut bytes = Vec::new();
        // What is not text may yet be a crawl.
        let Ok(1..) = (&mut text).take(MAX_LINE).read_until(b'\n', &mut bytes) else {
            return Ok(false);
        };
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_matches(is_padding);
        if line.is_empty() || line.starts_with('#') {
            continue;
        } else if line.starts_with(['{', '[', '<']) || line.starts_with("WARC/") {
            return Ok(false);
        } else if let Some(layout) = Layout::of(line, sightings).at(path)? {
            break layout;
        } else if opening >= OPENING {
            return Ok(false);
        }
        titles.push(opening);
    };
    for number in titles {
        skip(damaged(number, "it stands before the first row".to_owned()))?;
    }
    let unreadable = |number, cause| damaged(number, format!("the rest cannot be read: {cause}"));
    let is_quoted = match text.fill_buf().map(String::from_utf8_lossy) {
        Ok(ahead) => table::is_quoted(table::whole_lines(&ahead), layout.separator),
        Err(cause) => return skip(unreadable(opening + 1, cause)).map(|()| true),
    };
    let mut number = opening;
    for row in Rows::new(text, layout.separator, is_quoted) {
        let row = match row {
            Ok(row) => row,
            Err(cause) if diglot_ingest::is_too_large(&cause) => {
                let place = format!("{}, after line {number}", path.display());
                skip(Loss::new(Reason::OverLimit, place, "a line is too large"))?;
                continue;
            }
            Err(cause) => return skip(unreadable(number + 1, cause)).map(|()| true),
        };
        number = opening + row.line;
        let cells = bare(&row.cells);
        let is_row = cells.first().is_some_and(|first| !first.starts_with('#'));
        if is_row && layout.add(&cells, sightings).is_none() {
            skip(damaged(number, layout.expected()))?;
        }
    }
    Ok(true)
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}' || SEPARATORS.contains(&c)
}

/// The cells without the empty ones around them. No hash, team or address has quotes of its own.
fn bare(cells: &[String]) -> Vec<&str> {
    let cells = cells.iter().map(|cell| cell.trim_matches('"'));
    let mut cells: Vec<_> = cells.skip_while(|cell| cell.chars().all(is_padding)).collect();
    while cells.pop_if(|cell| cell.chars().all(is_padding)).is_some() {}
    if let Some(last) = cells.last_mut() {
        *last = last.trim_end_matches(is_padding);
    }
    cells
}

/// How a list's rows are to be read.
struct Layout {
    separator: u8,
    /// The teams of a table's columns. Fingerprints have none.
    columns: Option<Vec<u32>>,
}

impl Layout {
    /// The layout of a list that opens with this line, which is added if it is a row.
    fn of(line: &str, sightings: &mut Sightings) -> io::Result<Option<Self>> {
        let marks = line.trim_start_matches(|c| !SEPARATORS.contains(&c)).chars();
        let mut marks = marks.take_while(|c| SEPARATORS.contains(c));
        let separator = marks.find(|&c| c != ' ').unwrap_or(' ') as u8;
        let mut layout = Self { separator, columns: None };
        let mut rows = Rows::new(line.as_bytes(), separator, table::is_quoted(line, separator));
        let Some(row) = rows.next().transpose()? else { return Ok(None) };
        let cells = bare(&row.cells);
        let Some((first, rest @ [_, ..])) = cells.split_first() else { return Ok(None) };
        if rest.len() > 1 && rest.iter().all(|cell| flag(cell).is_some()) {
            let cause = "a capture table must open with `hash` and the teams' names";
            return Err(io::Error::other(cause));
        } else if !first.eq_ignore_ascii_case("hash") {
            return Ok(layout.add(&cells, sightings).map(|()| layout));
        } else if !rest.join(" ").eq_ignore_ascii_case("team url") {
            if let Some((_, name)) = rest.iter().enumerate().find(|(i, it)| rest[..*i].contains(it))
            {
                return Err(io::Error::other(format!("two columns are named `{name}`")));
            }
            layout.columns = Some(rest.iter().map(|name| sightings.team(name)).collect());
        }
        Ok(Some(layout))
    }

    /// Adds nothing unless the whole line is a row.
    fn add(&self, cells: &[&str], sightings: &mut Sightings) -> Option<()> {
        let (label, rest) = cells.split_first()?;
        if let Some(columns) = &self.columns {
            let flags: Vec<_> = rest.iter().copied().map(flag).collect::<Option<_>>()?;
            (flags.len() == columns.len()).then_some(())?;
            let finders = columns.iter().zip(flags).filter(|(_, found)| *found);
            finders.for_each(|(&team, _)| sightings.add(label, team, None));
        } else {
            let (team, url) = rest.split_first()?;
            let is_hash = label.len() >= MIN_HASH && label.bytes().all(|b| b.is_ascii_hexdigit());
            (is_hash && !team.is_empty() && flag(url.first()?).is_none()).then_some(())?;
            let team = sightings.team(team);
            // The tools do not quote an address that holds the separator.
            let url = url.join(char::from(self.separator).encode_utf8(&mut [0]));
            sightings.add(label, team, Some(&url));
        }
        Some(())
    }

    fn expected(&self) -> String {
        match &self.columns {
            Some(teams) => format!("expected a hash and {} cells of 0 or 1", teams.len()),
            None => "expected a hash, a team and an address".to_owned(),
        }
    }
}

/// A table's cell, also as pandas or R may write it.
fn flag(cell: &str) -> Option<bool> {
    match cell {
        "0" | "0.0" | "FALSE" | "False" => Some(false),
        "1" | "1.0" | "TRUE" | "True" => Some(true),
        _ => None,
    }
}
