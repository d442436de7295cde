//! The page pairs that the user already knows.

use std::io;
use std::path::Path;

use diglot_address::{canonical_pair, redact};
use diglot_core::{Origin, PagePair};
use diglot_ingest::table;
use diglot_job::{At, Result};
use foldhash::HashMap;

/// Reads rows of two addresses. A header and further columns are allowed, so that a run's own
/// `pages.tsv` can be corrected and given back.
pub(super) fn read(path: &Path) -> Result<Vec<Origin>> {
    let mut pairs = Vec::new();
    for row in table::read(path, 2).at(path)? {
        let table::Row { line, cells } = row.at(path)?;
        match &cells[..] {
            [src, trg, ..] if [src, trg].iter().all(|cell| cell.contains(['/', '.'])) => {
                pairs.push(Origin { src_url: redact(src).into(), trg_url: redact(trg).into() });
            }
            _ if pairs.is_empty() && !cells.iter().any(|cell| cell.contains("://")) => {}
            _ => {
                return Err(io::Error::other(format!(
                    "line {line}: expected two addresses with a tab between"
                )))
                .at(path);
            }
        }
    }
    if pairs.is_empty() {
        return Err(io::Error::other("no line has two addresses")).at(path);
    }
    pairs.sort();
    pairs.dedup();
    Ok(pairs)
}

/// The given pairs that have not been made.
pub(super) struct Unpaired<'a>(HashMap<[String; 2], Vec<&'a Origin>>);

impl<'a> Unpaired<'a> {
    pub fn new(given: &'a [Origin]) -> Self {
        let mut pairs: HashMap<_, Vec<_>> = HashMap::default();
        for pair in given {
            pairs.entry(canonical_pair([&pair.src_url, &pair.trg_url])).or_default().push(pair);
        }
        Self(pairs)
    }

    /// Strikes the pairs that were `found`, either way round.
    pub fn strike<'b>(&mut self, found: impl Iterator<Item = &'b PagePair>) {
        if !self.0.is_empty() {
            found.for_each(|pair| {
                _ = self.0.remove(&canonical_pair([&pair.src_url, &pair.trg_url]))
            });
        }
    }

    /// Those that are left, in order.
    pub fn finish(self) -> Vec<&'a Origin> {
        let mut left: Vec<_> = self.0.into_values().flatten().collect();
        left.sort();
        left
    }
}
