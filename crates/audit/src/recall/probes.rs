//! Making a key: rare words of a corpus, and the pairs of a memory that hold them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use diglot_core::{Lang, SentencePair};
use diglot_extract::langid::identify;
use diglot_ingest::pairs::{self, PairReader};
use diglot_ingest::table;
use diglot_job::{At, Result};
use diglot_measure::recall::{Frequencies, words};
use foldhash::HashSet;

use super::key::COLUMNS;

/// The words that occur exactly `frequency` times in the files, in an order that samples fairly.
pub fn pick_probes(corpus: &[PathBuf], frequency: u64) -> Result<Vec<String>> {
    let mut frequencies = Frequencies::default();
    for path in corpus {
        pairs::for_each_text(path, |text| frequencies.add(text)).at(path)?;
    }
    Ok(frequencies.probes(frequency))
}

/// What became of the pairs of a memory.
#[derive(Default)]
pub struct Drawn {
    /// Pairs that are in the key.
    pub written: u64,
    /// Pairs that hold a probe, but have no addresses.
    pub unplaced: u64,
    /// Rows that hold no pair.
    pub damaged: u64,
}

/// Writes a key of the pairs of a `memory` that hold one of the words in the file `probes`.
pub fn draw_key(
    memory: &Path,
    langs: [Lang; 2],
    probes: &Path,
    out: &mut impl Write,
) -> anyhow::Result<Drawn> {
    let listed = table::read(probes, 1).at(probes)?.map(|row| Ok(row?.cells[0].to_lowercase()));
    let wanted: HashSet<String> = listed.collect::<io::Result<_>>().at(probes)?;
    if wanted.is_empty() {
        Err(io::Error::other("the file has no words")).at(probes)?;
    }
    let (mut reader, mut drawn) =
        (PairReader::open(memory, langs, identify).at(memory)?, Drawn::default());
    diglot_export::write_row(out, &COLUMNS)?;
    while let Some(row) = reader.read().at(memory)? {
        let Ok(row) = row.inspect_err(|_| drawn.damaged += 1) else { continue };
        let SentencePair { src, trg, origins, .. } = &row.pair;
        let mut probe = None;
        for text in [src, trg] {
            words(text, |word| probe = probe.or(wanted.get(word)));
        }
        match (probe, origins.first()) {
            (None, _) => {}
            (Some(_), None) => drawn.unplaced += 1,
            (Some(probe), Some(origin)) => {
                diglot_export::write_row(
                    out,
                    &[&origin.src_url, &origin.trg_url, probe, src, trg],
                )?;
                drawn.written += 1;
            }
        }
    }
    Ok(drawn)
}
