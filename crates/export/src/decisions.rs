//! The file of decisions, as it is written. `front/decisions.js` writes the same from a report.

use std::io::{self, Write};

use diglot_address::canonical_pair;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::escape;

/// What its first line says before the version.
pub const SIGNATURE: &str = "# diglot decisions ";
/// Version 1 could only accept and reject.
pub const FORMAT: u32 = 2;
/// The fields of a [`Decision`], in the order of the file.
pub const COLUMNS: [&str; 8] =
    ["decision", "kind", "id", "source", "target", "source2", "target2", "langs"];

/// The longest text with a digit that a spreadsheet may take for a number or a date.
const FIGURE_CHARS: usize = 24;

/// One row of the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decision {
    /// Such as `accept` or `merge`.
    pub decision: String,
    /// `sentence` or `page`.
    pub kind: String,
    /// The ids of the rows that it concerns.
    pub id: String,
    /// The source text or address.
    pub source: String,
    /// The target text or address.
    pub target: String,
    /// The second half of a source that is split.
    pub source2: String,
    /// The second half of its target.
    pub target2: String,
    /// The corpus that it holds for, such as `en,fr`. Empty for all.
    pub langs: String,
    /// The [`page_key`] of a page pair, in hexadecimal. The file does not have it.
    pub key: String,
}

impl Decision {
    /// The decision in the cells of a row, which are in the order of the [`COLUMNS`].
    pub fn from_cells(cells: [String; 8]) -> Self {
        let [decision, kind, id, source, target, source2, target2, langs] = cells.map(unguard);
        Self { decision, kind, id, source, target, source2, target2, langs, key: String::new() }
    }

    /// Whether it only judges its row, and changes no text. The `decision` must be in lower case.
    pub fn is_verdict(&self) -> bool {
        ["accept", "reject", "clear"].contains(&&*self.decision)
    }

    /// Its cells, in the order of the [`COLUMNS`].
    pub fn cells(&self) -> [&str; 8] {
        let Self { decision, kind, id, source, target, source2, target2, langs, .. } = self;
        [decision, kind, id, source, target, source2, target2, langs].map(String::as_str)
    }
}

/// Stands for two addresses, however a later crawl may spell them.
pub fn page_key(urls: [&str; 2]) -> u64 {
    xxh3_64(canonical_pair(urls).join("\t").as_bytes())
}

/// Whether a spreadsheet would run the text as a formula, or save it as a number, a date or a truth.
fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let is_figure = || text.contains(|c: char| c.is_ascii_digit()) && !text.starts_with("id:");
    text.starts_with(['=', '+', '-', '@'])
        || ["true", "false"].iter().any(|truth| text.eq_ignore_ascii_case(truth))
        || (text.chars().nth(FIGURE_CHARS).is_none() && is_figure())
}

fn unguard(mut cell: String) -> String {
    if cell.starts_with('\'') && needs_guard(&cell) {
        cell.remove(0);
    }
    cell
}

/// Writes a whole file. Excel needs the byte order mark to take it for UTF-8.
pub fn write(out: &mut impl Write, decisions: &[Decision]) -> io::Result<()> {
    writeln!(out, "\u{feff}{SIGNATURE}{FORMAT}\n{}", COLUMNS.join("\t"))?;
    let cell = |text: &str| {
        let text = escape::clean(text);
        let text = if needs_guard(&text) { format!("'{text}") } else { text };
        if text.contains('"') { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
    };
    decisions.iter().try_for_each(|it| writeln!(out, "{}", it.cells().map(cell).join("\t")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_spreadsheet_would_change_is_guarded_and_comes_back() {
        for (text, cell) in [
            ("=1+1", "'=1+1"),
            ("3 March 2024", "'3 March 2024"),
            ("True", "'True"),
            ("'90s", "''90s"),
            ("'Tis the season", "'Tis the season"),
        ] {
            let mut file = Vec::new();
            write(&mut file, &[Decision { source: text.into(), ..Decision::default() }]).unwrap();
            assert!(String::from_utf8(file).unwrap().contains(&format!("\t{cell}\t")), "{text}");
            assert_eq!(unguard(cell.into()), text);
        }
    }
}
