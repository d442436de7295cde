//! Reading a key: a table of known pairs, or a translation memory that has addresses.

use std::io;
use std::path::Path;

use diglot_core::{Lang, is_letter};
use diglot_ingest::{Text, table};
use diglot_measure::recall::KnownPair;

use crate::error::{At, Result};
use crate::event::Event;
use crate::pairs::{PairReader, is_address, is_tmx};
use crate::summary::counted;

/// The columns of a key that has a header. They are also those of a run's own tables.
pub(super) const COLUMNS: [&str; 5] = ["src_url", "trg_url", "probe", "src_text", "trg_text"];

pub(super) struct Key {
    pub pairs: Vec<KnownPair>,
    pub skipped: u64,
}

pub(super) fn read(path: &Path, langs: [Lang; 2], notify: &dyn Fn(Event)) -> Result<Key> {
    let text = Text::read_all(path).at(path)?;
    let rows = if is_tmx(&text) { from_memory(path, langs) } else { from_table(&text) };
    let (pairs, faults): (Vec<_>, Vec<_>) = rows.at(path)?.into_iter().partition(Result::is_ok);
    if pairs.is_empty() {
        return Err(io::Error::other("no row has two addresses")).at(path);
    }
    if let Some(Err(first)) = faults.first() {
        let (path, count) = (path.display(), counted(faults.len() as u64, "row"));
        notify(Event::Warning(&format!("{path}: skipped {count} of the key; {first}")));
    }
    Ok(Key { pairs: pairs.into_iter().flatten().collect(), skipped: faults.len() as u64 })
}

fn from_memory(path: &Path, langs: [Lang; 2]) -> io::Result<Vec<Result<KnownPair, String>>> {
    let (mut reader, mut rows) = (PairReader::open(path, langs)?, Vec::new());
    while let Some(row) = reader.next()? {
        let unit = rows.len() + 1;
        rows.push(row.map_err(|loss| loss.detail).and_then(|row| {
            let origin = row.pair.origins.first().ok_or(format!("unit {unit} has no addresses"))?;
            let urls = [origin.src_url.clone(), origin.trg_url.clone()];
            Ok(KnownPair {
                urls,
                probe: None,
                fragments: fragments([&row.pair.src, &row.pair.trg]),
            })
        }));
    }
    Ok(rows)
}

fn from_table(text: &str) -> io::Result<Vec<Result<KnownPair, String>>> {
    let mut rows = table::rows(text.as_bytes(), 2)?;
    let header = rows.first().filter(|row| !row.cells.iter().any(|cell| is_address(cell))).cloned();
    rows.retain(|row| header.as_ref().is_none_or(|header| row.cells != header.cells));
    let find = |name| header.as_ref()?.cells.iter().position(|it| it.eq_ignore_ascii_case(name));
    let columns = COLUMNS.map(find);
    let read = |table::Row { line, cells }| {
        let cells = match columns {
            [Some(_), Some(_), ..] => {
                columns.map(|column| column.and_then(|at| cells.get(at)).map_or("", String::as_str))
            }
            _ => by_content(&cells),
        };
        let [src_url, trg_url, probe, src, trg] = cells;
        if !is_address(src_url) || !is_address(trg_url) {
            return Err(format!("line {line} lacks two addresses"));
        }
        let probe = probe.contains(is_letter).then(|| probe.to_owned());
        Ok(KnownPair {
            urls: [src_url.into(), trg_url.into()],
            probe,
            fragments: fragments([src, trg]),
        })
    };
    Ok(rows.into_iter().map(read).collect())
}

/// Finds the [`COLUMNS`] of a row that has no header. The probe may come first, as in the study.
fn by_content(cells: &[String]) -> [&str; 5] {
    let Some(at) = cells.windows(2).position(|two| two.iter().all(|cell| is_address(cell))) else {
        return [""; 5];
    };
    let others: Vec<&str> =
        cells[..at].iter().chain(&cells[at + 2..]).map(String::as_str).collect();
    let [probe, src, trg] = match others[..] {
        [] => [""; 3],
        [probe] => [probe, "", ""],
        [probe, src, trg, ..] if !probe.contains(' ') && trg.contains(is_letter) => {
            [probe, src, trg]
        }
        [src, trg, ..] => ["", src, trg],
    };
    [&cells[at], &cells[at + 1], probe, src, trg]
}

/// A fragment without a letter would be found anywhere.
fn fragments(texts: [&str; 2]) -> Option<[String; 2]> {
    texts.iter().all(|text| text.contains(is_letter)).then(|| texts.map(str::to_owned))
}
