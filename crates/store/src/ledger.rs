//! Which files of an output folder diglot wrote, known by their content.
//!
//! After a first line that names the format, each line is a name, a tab and a checksum. Version 1
//! had only the names.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use diglot_core::{Draft, checksum};
use diglot_job::Result;

const FILE: &str = "work/written.txt";
const SIGNATURE: &str = "# diglot written 2";

/// Whose a file is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum State {
    Absent,
    /// diglot never wrote a file of that name.
    Foreign,
    /// It is as diglot wrote it, with this checksum.
    Intact(u64),
    Edited,
    /// A release that kept no checksums wrote it. This is the one that it has now.
    Unknown(u64),
}

/// For each name, the checksums that its file may have. While a run replaces it, there are two.
#[derive(Default)]
pub(crate) struct Ledger(BTreeMap<String, Vec<Option<u64>>>);

impl Ledger {
    pub fn read(output: &Path) -> Self {
        let (bytes, mut ledger) =
            (fs::read(output.join(FILE)).unwrap_or_default(), Self::default());
        for line in String::from_utf8_lossy(&bytes).lines().filter(|line| !line.starts_with('#')) {
            let (name, checksum) = line.split_once('\t').unwrap_or((line, ""));
            ledger.add(name, u64::from_str_radix(checksum, 16).ok());
        }
        ledger
    }

    pub fn write(&self, output: &Path) -> Result<()> {
        let mut text = format!("{SIGNATURE}\n");
        for (name, checksums) in &self.0 {
            text.extend(checksums.iter().map(|checksum| match checksum {
                Some(checksum) => format!("{name}\t{checksum:016x}\n"),
                None => format!("{name}\n"),
            }));
        }
        Ok(Draft::write_file(output.join(FILE), text.as_bytes())?)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn add(&mut self, name: &str, checksum: Option<u64>) {
        self.0.entry(name.to_owned()).or_default().push(checksum);
    }

    /// Forgets what a file was before.
    pub fn set(&mut self, name: &str, checksum: u64) {
        self.0.insert(name.to_owned(), vec![Some(checksum)]);
    }

    /// Reads the file to find out. One that cannot be read counts as edited.
    pub fn state(&self, output: &Path, name: &str) -> State {
        let path = output.join(name);
        if fs::symlink_metadata(&path).is_err() {
            return State::Absent;
        }
        let Some(known) = self.0.get(name) else { return State::Foreign };
        match path.is_file().then(|| checksum(&path).ok()).flatten() {
            Some(now) if known.contains(&Some(now)) => State::Intact(now),
            Some(now) if known.contains(&None) => State::Unknown(now),
            _ => State::Edited,
        }
    }
}
