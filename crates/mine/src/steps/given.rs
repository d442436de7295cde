//! The page pairs that the user already knows.

use std::io;
use std::path::Path;

use diglot_address::canonical;
use diglot_core::{Origin, PagePair};
use diglot_ingest::table;
use diglot_job::{At, Result};
use foldhash::HashSet;

/// Reads rows of two addresses. A header and further columns are allowed, so that a run's own
/// `pages.tsv` can be corrected and given back.
pub(super) fn read(path: &Path) -> Result<Vec<Origin>> {
    let mut pairs = Vec::new();
    for table::Row { line, cells } in table::read(path, 2).at(path)? {
        match &cells[..] {
            [src, trg, ..] if [src, trg].iter().all(|cell| cell.contains(['/', '.'])) => {
                pairs.push(Origin { src_url: src.clone(), trg_url: trg.clone() });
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

/// Strikes the pairs that were `found`, either way round, from `given`.
pub(super) fn strike_found<'a>(
    given: &mut Vec<&Origin>,
    found: impl Iterator<Item = &'a PagePair>,
) {
    let unordered = |a: &str, b: &str| {
        let mut urls = [canonical(a), canonical(b)];
        urls.sort();
        urls
    };
    if !given.is_empty() {
        let found: HashSet<_> = found.map(|p| unordered(&p.src_url, &p.trg_url)).collect();
        given.retain(|pair| !found.contains(&unordered(&pair.src_url, &pair.trg_url)));
    }
}
