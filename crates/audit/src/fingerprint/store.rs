//! The records that wait to be clustered. Memory holds the same few bytes of each, whatever its size.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};

use diglot_measure::fingerprint::{Shingles, Sketch, clusters};

use super::Fingerprint;
use super::marks::Mark;

const BUFFER: usize = 1 << 18;

pub(super) struct Store {
    /// Each record's hash.
    hashes: Vec<[u8; 32]>,
    /// Each record's team and address, as JSON.
    names: BufWriter<File>,
    /// Each text's record.
    records: Vec<usize>,
    sketches: Vec<Sketch>,
    shingles: BufWriter<File>,
    /// Where each text's shingles begin, and where the last end.
    bounds: Vec<u64>,
}

impl Store {
    pub fn new() -> io::Result<Self> {
        let file = || tempfile::tempfile().map(|file| BufWriter::with_capacity(BUFFER, file));
        Ok(Self {
            hashes: Vec::new(),
            names: file()?,
            records: Vec::new(),
            sketches: Vec::new(),
            shingles: file()?,
            bounds: vec![0],
        })
    }

    pub fn add(&mut self, mark: Mark) -> io::Result<()> {
        if let Some((sketch, shingles)) = mark.text {
            self.shingles.write_all(&shingles)?;
            self.bounds.push(self.bounds[self.records.len()] + shingles.len() as u64);
            self.records.push(self.hashes.len());
            self.sketches.push(sketch);
        }
        self.hashes.push(mark.hash);
        Ok(serde_json::to_writer(&mut self.names, &(mark.team, mark.url))?)
    }

    /// The records in their order, each with the lowest hash in its cluster.
    pub fn finish(
        self,
        threshold: f64,
    ) -> io::Result<impl Iterator<Item = io::Result<Fingerprint>>> {
        let Self { mut hashes, names, records, sketches, shingles, bounds } = self;
        let mut shingles = shingles.into_inner()?;
        let load = |text: usize| -> io::Result<Shingles> {
            let mut bytes = vec![0; (bounds[text + 1] - bounds[text]) as usize];
            shingles.seek(SeekFrom::Start(bounds[text]))?;
            shingles.read_exact(&mut bytes)?;
            Ok(Shingles::from_bytes(&bytes))
        };
        let roots = clusters(&sketches, load, |a, b| a.resembles(b, threshold))?;
        let members = || records.iter().zip(roots.iter().map(|&root| records[root as usize]));
        members().for_each(|(&record, root)| hashes[root] = hashes[root].min(hashes[record]));
        members().for_each(|(&record, root)| hashes[record] = hashes[root]);

        let mut names = names.into_inner()?;
        names.rewind()?;
        let names = serde_json::Deserializer::from_reader(BufReader::with_capacity(BUFFER, names));
        Ok(names.into_iter().zip(hashes).map(|(names, hash)| {
            let (team, url) = names?;
            Ok(Fingerprint { hash: hexadecimal(hash), team, url })
        }))
    }
}

fn hexadecimal(hash: [u8; 32]) -> String {
    let digits = hash.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
}
