//! Reading a key: a table of known pairs, or a translation memory that has addresses.

use std::io::{self, BufRead};
use std::path::Path;

use diglot_core::{Lang, is_letter};
use diglot_extract::langid::identify;
use diglot_ingest::pairs::{PairReader, is_address, is_tmx};
use diglot_ingest::{Text, table};
use diglot_job::accounts::counted;
use diglot_job::{At, Event, Result};
use diglot_measure::recall::KnownPair;

/// The columns of a key that has a header. They are also those of a run's own tables.
pub(super) const COLUMNS: [&str; 5] = ["src_url", "trg_url", "probe", "src_text", "trg_text"];

pub(super) struct Key {
    pub pairs: Vec<KnownPair>,
    pub skipped: u64,
}

pub(super) fn read(path: &Path, langs: [Lang; 2], notify: &dyn Fn(Event)) -> Result<Key> {
    let mut text = Text::open(path).at(path)?;
    let is_memory = is_tmx(&String::from_utf8_lossy(text.fill_buf().at(path)?));
    let warn = |text: &str| notify(Event::Warning(&format!("{}: {text}", path.display())));
    let rows = if is_memory {
        from_memory(path, langs)
    } else {
        from_table(&text.rest().at(path)?, &warn)
    };
    let (pairs, faults): (Vec<_>, Vec<_>) = rows.at(path)?.into_iter().partition(Result::is_ok);
    match (&pairs[..], faults.first()) {
        ([], Some(Err(first))) => {
            return Err(io::Error::other(format!("no row is a known pair; {first}"))).at(path);
        }
        ([], _) => return Err(io::Error::other("the key has no rows")).at(path),
        (_, Some(Err(first))) => {
            warn(&format!("skipped {}; {first}", counted(faults.len() as u64, "row")))
        }
        _ => {}
    }
    Ok(Key { pairs: pairs.into_iter().flatten().collect(), skipped: faults.len() as u64 })
}

fn from_memory(path: &Path, langs: [Lang; 2]) -> io::Result<Vec<Result<KnownPair, String>>> {
    let (mut reader, mut rows) = (PairReader::open(path, langs, identify)?, Vec::new());
    while let Some(row) = reader.read()? {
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

fn from_table(text: &str, warn: &dyn Fn(&str)) -> io::Result<Vec<Result<KnownPair, String>>> {
    let mut rows: Vec<_> = table::rows(text, 2).collect::<io::Result<_>>()?;
    let header = rows.first().filter(|row| !row.cells.iter().any(|cell| is_address(cell))).cloned();
    rows.retain(|row| header.as_ref().is_none_or(|header| row.cells != header.cells));
    let find = |name| header.as_ref()?.cells.iter().position(|it| it.eq_ignore_ascii_case(name));
    let mut columns = COLUMNS.map(find);
    if header.is_none() {
        columns = by_content(&rows);
    } else if columns[..2].contains(&None) {
        // A column under some other name may hold anything.
        columns[..2].copy_from_slice(&by_content(&rows)[..2]);
        if header
            .as_ref()
            .is_some_and(|header| header.cells.len() > columns.iter().flatten().count())
        {
            warn(
                "some columns are left unused; a probe and fragments go under probe, src_text and trg_text",
            );
        }
    }
    let read = |table::Row { line, cells }| {
        let cells =
            columns.map(|column| column.and_then(|at| cells.get(at)).map_or("", String::as_str));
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

/// Finds the [`COLUMNS`] by what they hold. The probe may come first, as in the study.
fn by_content(rows: &[table::Row]) -> [Option<usize>; 5] {
    let cells = |column: usize| {
        rows.iter().filter_map(move |row| row.cells.get(column)).filter(|it| !it.is_empty())
    };
    let mostly = |column, test: fn(&str) -> bool| {
        2 * cells(column).filter(|it| test(it)).count() >= cells(column).count().max(1)
    };
    let columns = 0..rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let (addresses, others): (Vec<usize>, Vec<usize>) =
        columns.partition(|&it| mostly(it, is_address));
    let mut texts: Vec<usize> =
        others.into_iter().filter(|&it| mostly(it, |cell| cell.contains(is_letter))).collect();
    let has_probe = texts.len() != 2
        && texts.first().is_some_and(|&it| cells(it).all(|cell| !cell.contains(' ')));
    let probe = has_probe.then(|| texts.remove(0));
    [
        addresses.first().copied(),
        addresses.get(1).copied(),
        probe,
        texts.first().copied(),
        texts.get(1).copied(),
    ]
}

/// A fragment without a letter would be found anywhere.
fn fragments(texts: [&str; 2]) -> Option<[String; 2]> {
    texts.iter().all(|text| text.contains(is_letter)).then(|| texts.map(str::to_owned))
}
