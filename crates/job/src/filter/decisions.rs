//! The pairs that a reviewer accepted or rejected, as the report saves them and a spreadsheet may.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use diglot_address::{canonical_pair, redact};
use diglot_core::{BeadText, Harvest, PagePair, decompose, text_id, verbatim_id};
use diglot_ingest::pairs::is_address;
use diglot_ingest::{Text, table};
use serde::Serialize;

use crate::error::{At, Result};

const SIGNATURE: &str = "# diglot decisions ";
const FORMAT: u32 = 1;
const COLUMNS: [&str; 5] = ["decision", "kind", "id", "source", "target"];

/// For each pair that was judged, whether it was accepted.
#[derive(Clone, Default, Serialize)]
pub struct Decisions {
    /// By id, which depends only on the texts.
    sentences: BTreeMap<u64, bool>,
    /// By canonical addresses, so that a later crawl may spell them otherwise.
    pages: BTreeMap<[String; 2], bool>,
    /// In the columns of the file, for the report to save again.
    #[serde(skip)]
    pub rows: Vec<[String; 5]>,
}

/// The ids that a decision may know a pair by. In 0.1, decomposed accents gave it another.
fn names(id: u64, [src, trg]: [&str; 2]) -> impl Iterator<Item = u64> {
    let [a, b] = [src, trg].map(decompose);
    let spellings = [[&*a, trg], [src, &b], [&a, &b]];
    let former = spellings.map(|texts| (texts != [src, trg]).then(|| verbatim_id(texts)));
    [id].into_iter().chain(former.into_iter().flatten())
}

impl Decisions {
    /// Reads the files in order. Of two decisions on one pair, the later holds.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut decisions = Self::default();
        paths.iter().try_for_each(|path| decisions.add_file(path).at(path))?;
        Ok(decisions)
    }

    fn add_file(&mut self, path: &Path) -> io::Result<()> {
        // Ids are ASCII, so texts that a spreadsheet saved in another encoding do them no harm.
        let text = Text::read_all(path)?;
        let version =
            text.split_once(SIGNATURE).map(|(_, rest)| rest.split(|c: char| !c.is_ascii_digit()));
        if let Some(version) =
            version.and_then(|mut it| it.next()).filter(|it| it.parse() != Ok(FORMAT))
        {
            return Err(io::Error::other(format!(
                "decisions of format {version} need a newer diglot"
            )));
        }
        let mut rows = table::rows(&text, 2);
        let is_named = |cell: &String, name: &str| cell.eq_ignore_ascii_case(name);
        let is_header = |row: &table::Row| row.cells.iter().any(|cell| is_named(cell, COLUMNS[0]));
        let no_header = || {
            io::Error::other("no header has the column `decision`; save the file from report.html")
        };
        let header =
            rows.find(|row| row.as_ref().map_or(true, is_header)).ok_or_else(no_header)??;
        let find = |name: &str| header.cells.iter().position(|cell| is_named(cell, name));
        let mut columns = COLUMNS.map(find);
        // A run's own tables will do, once they have a column of decisions.
        columns[3] = columns[3].or(find("src_text")).or(find("src_url"));
        columns[4] = columns[4].or(find("trg_text")).or(find("trg_url"));
        for row in rows.filter(|row| !row.as_ref().is_ok_and(|row| row.cells == header.cells)) {
            let row = row?;
            let cells =
                columns.map(|at| at.and_then(|at| row.cells.get(at)).cloned().unwrap_or_default());
            self.add(cells)
                .map_err(|cause| io::Error::other(format!("line {}: {cause}", row.line)))?;
        }
        Ok(())
    }

    fn add(&mut self, [decision, kind, id, source, target]: [String; 5]) -> Result<(), String> {
        let (decision, is_accepted) = match &*decision.to_lowercase() {
            "accept" => ("accept", true),
            "reject" => ("reject", false),
            other if other.is_empty() || other.starts_with('#') => return Ok(()),
            _ => return Err(format!("the decision must be accept or reject, not `{decision}`")),
        };
        let is_page = match &*kind.to_lowercase() {
            "page" => true,
            "sentence" => false,
            "" => id.is_empty() && is_address(&source) && is_address(&target),
            _ => return Err(format!("the kind must be sentence or page, not `{kind}`")),
        };
        if (is_page || id.is_empty())
            && [&source, &target].iter().any(|it| it.is_empty() || it.contains('\u{fffd}'))
        {
            return Err(
                "without an id, a row needs a source and a target, saved as UTF-8".to_owned()
            );
        }
        let (kind, id) = if is_page {
            self.pages.insert(canonical_pair([&source, &target]), is_accepted);
            ("page", String::new())
        } else {
            let texts = [&*source, &target];
            let stated = (!id.is_empty()).then(|| parse_id(&id)).transpose()?;
            let id = stated.filter(|&id| id != verbatim_id(texts)).unwrap_or(text_id(texts));
            self.sentences.insert(id, is_accepted);
            ("sentence", format!("id:{id:016x}"))
        };
        let [source, target] =
            [source, target].map(|it| if is_page { redact(&it).into() } else { it });
        self.rows.push([decision.to_owned(), kind.to_owned(), id, source, target]);
        Ok(())
    }

    /// Whether the sentence pair with this id and these texts was accepted, if it was judged.
    pub fn on_sentences(&self, id: u64, texts: [&str; 2]) -> Option<bool> {
        if self.sentences.is_empty() {
            return None;
        }
        names(id, texts).find_map(|id| self.sentences.get(&id).copied())
    }

    /// The same for a page pair.
    pub fn on_pages(&self, pair: &PagePair) -> Option<bool> {
        if self.pages.is_empty() {
            return None;
        }
        self.pages.get(&canonical_pair([&pair.src_url, &pair.trg_url])).copied()
    }

    /// Forgets the decisions on these pairs, so that those which concern none are left.
    pub fn strike(&mut self, ids: &[u64], harvest: &Harvest) {
        if !self.sentences.is_empty() {
            for (&id, BeadText { texts: [src, trg], .. }) in ids.iter().zip(&harvest.units) {
                names(id, [src, trg]).for_each(|id| _ = self.sentences.remove(&id));
            }
        }
        if !self.pages.is_empty() {
            let pages = harvest.pages.iter().map(|pages| &pages.pair);
            pages.for_each(|pair| {
                _ = self.pages.remove(&canonical_pair([&pair.src_url, &pair.trg_url]))
            });
        }
    }

    /// How many there are on sentence pairs, and on page pairs.
    pub fn counts(&self) -> [usize; 2] {
        [self.sentences.len(), self.pages.len()]
    }
}

/// The report writes `id:` before the digits, or a spreadsheet would take some ids for numbers.
fn parse_id(cell: &str) -> Result<u64, String> {
    let lower = cell.to_lowercase();
    let digits = Some(lower.trim_start_matches("id:")).filter(|digits| digits.len() == 16);
    let id = digits.and_then(|digits| u64::from_str_radix(digits, 16).ok());
    id.ok_or_else(|| format!("`{cell}` is not an id of 16 hexadecimal digits"))
}
