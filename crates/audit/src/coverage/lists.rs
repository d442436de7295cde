//! Reading fingerprints and capture tables, of any length.

use std::io::{self, BufRead, Read};
use std::path::Path;

use diglot_core::{Loss, Reason};
use diglot_ingest::Text;
use diglot_job::{At, Result};

use super::sightings::Sightings;

/// A list shows what it is within this many lines, titles and blank ones included.
const OPENING: u64 = 20;
/// No line of a list is longer, in bytes.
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
    let mut lines = Lines { text: Text::open(path).at(path)?, line: Vec::new(), number: 0 };
    let damaged = |number, cause| {
        Loss::new(Reason::Damaged, format!("{}, line {number}", path.display()), cause)
    };
    let mut titles = Vec::new();
    let layout = loop {
        // What is not text may yet be a crawl.
        let Ok(Some(line)) = lines.next() else { return Ok(false) };
        if line.starts_with(['{', '[', '<']) || line.starts_with("WARC/") {
            return Ok(false);
        } else if let Some(layout) = Layout::of(&line, sightings).at(path)? {
            break layout;
        } else if lines.number >= OPENING {
            return Ok(false);
        }
        titles.push(lines.number);
    };
    for number in titles {
        skip(damaged(number, "it stands before the first row".to_owned()))?;
    }
    loop {
        match lines.next() {
            Ok(None) => return Ok(true),
            Ok(Some(line)) if layout.add(&line, sightings).is_some() => {}
            Ok(Some(_)) => skip(damaged(lines.number, layout.expected()))?,
            Err(cause) => {
                let cause = format!("the rest cannot be read: {cause}");
                return skip(damaged(lines.number + 1, cause)).map(|()| true);
            }
        }
    }
}

struct Lines {
    text: Text,
    line: Vec<u8>,
    number: u64,
}

impl Lines {
    /// The next line that is neither blank nor a comment.
    fn next(&mut self) -> io::Result<Option<String>> {
        loop {
            self.line.clear();
            if (&mut self.text).take(MAX_LINE).read_until(b'\n', &mut self.line)? == 0 {
                return Ok(None);
            }
            self.number += 1;
            let line = String::from_utf8_lossy(&self.line);
            let line =
                line.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{1a}".contains(c));
            if !line.trim_start_matches(SEPARATORS).is_empty() && !line.starts_with('#') {
                return Ok(Some(line.trim_matches(SEPARATORS).to_owned()));
            }
        }
    }
}

/// How a list's rows are to be read.
struct Layout {
    separator: char,
    /// The teams of a table's columns. Fingerprints have none.
    columns: Option<Vec<u32>>,
}

impl Layout {
    /// The layout of a list that opens with this line, which is added if it is a row.
    fn of(line: &str, sightings: &mut Sightings) -> io::Result<Option<Self>> {
        let marks = line.trim_start_matches(|c| !SEPARATORS.contains(&c)).chars();
        let mut marks = marks.take_while(|c| SEPARATORS.contains(c));
        let separator = marks.find(|&c| c != ' ').unwrap_or(' ');
        let mut layout = Self { separator, columns: None };
        let cells: Vec<_> = layout.cells(line).collect();
        let Some((first, rest @ [_, ..])) = cells.split_first() else { return Ok(None) };
        if rest.len() > 1 && rest.iter().all(|cell| flag(cell).is_some()) {
            let cause = "a capture table must open with `hash` and the teams' names";
            return Err(io::Error::other(cause));
        } else if !first.eq_ignore_ascii_case("hash") {
            return Ok(layout.add(line, sightings).map(|()| layout));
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
    fn add(&self, line: &str, sightings: &mut Sightings) -> Option<()> {
        let (label, rest) = self.cell(line);
        if let Some(columns) = &self.columns {
            let flags: Vec<_> = self.cells(rest).map(flag).collect::<Option<_>>()?;
            (flags.len() == columns.len()).then_some(())?;
            let finders = columns.iter().zip(flags).filter(|(_, found)| *found);
            finders.for_each(|(&team, _)| sightings.add(label, team, None));
        } else {
            let (team, url) = self.cell(rest);
            let is_hash = label.len() >= MIN_HASH && label.bytes().all(|b| b.is_ascii_hexdigit());
            (is_hash && !team.is_empty() && !url.is_empty() && flag(self.cell(url).0).is_none())
                .then_some(())?;
            let team = sightings.team(team);
            sightings.add(label, team, Some(url.trim_matches('"')));
        }
        Some(())
    }

    fn expected(&self) -> String {
        match &self.columns {
            Some(teams) => format!("expected a hash and {} cells of 0 or 1", teams.len()),
            None => "expected a hash, a team and an address".to_owned(),
        }
    }

    /// The cell that opens `text`, unquoted, and what follows it.
    fn cell<'a>(&self, text: &'a str) -> (&'a str, &'a str) {
        let (cell, rest) = match text.strip_prefix('"').and_then(|text| text.split_once('"')) {
            Some((cell, rest)) => (cell, rest.split_once(self.separator).map_or("", |it| it.1)),
            None => text.split_once(self.separator).unwrap_or((text, "")),
        };
        (cell.trim(), rest.trim_start_matches(' '))
    }

    fn cells<'a>(&self, mut text: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::from_fn(move || {
            let (cell, rest) = (!text.is_empty()).then(|| self.cell(text))?;
            text = rest;
            Some(cell)
        })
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
