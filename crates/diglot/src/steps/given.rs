//! The page pairs that the user already knows.

use std::path::Path;
use std::{fs, io};

use diglot_address::canonical;
use diglot_core::{Origin, PagePair};
use foldhash::HashSet;

use crate::error::{At, Result};

/// Reads rows of two addresses. A header and further columns are allowed, so that a run's own
/// `pages.tsv` can be corrected and given back.
pub(super) fn read(path: &Path) -> Result<Vec<Origin>> {
    let table = fs::read_to_string(path).at(path)?;
    let mut pairs = Vec::new();
    for (line, number) in table.trim_start_matches('\u{feff}').lines().zip(1..) {
        let mut cells = line.split('\t').map(str::trim).filter(|cell| !cell.is_empty());
        match (cells.next(), cells.next()) {
            (None, _) | (Some("src_url"), _) => {}
            (Some(src), Some(trg)) => {
                pairs.push(Origin { src_url: src.to_owned(), trg_url: trg.to_owned() });
            }
            (Some(_), None) => {
                let cause = format!("line {number}: expected two addresses with a tab between");
                return Err(io::Error::new(io::ErrorKind::InvalidData, cause)).at(path);
            }
        }
    }
    pairs.sort();
    pairs.dedup();
    Ok(pairs)
}

/// Strikes the pairs that were `found`, either way round, from `given`.
pub(super) fn strike_found(given: &mut Vec<&Origin>, found: &[PagePair]) {
    let unordered = |a: &str, b: &str| {
        let mut urls = [canonical(a), canonical(b)];
        urls.sort();
        urls
    };
    if !given.is_empty() {
        let found: HashSet<_> = found.iter().map(|p| unordered(&p.src_url, &p.trg_url)).collect();
        given.retain(|pair| !found.contains(&unordered(&pair.src_url, &pair.trg_url)));
    }
}
