//! The output folder, in which only what diglot wrote may be replaced.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use diglot_core::Draft;
use diglot_job::{At, Result};
use serde::Deserialize;

/// The name of the file that has a run's accounts.
pub const SUMMARY: &str = "summary.json";

/// Lists every name that a run was about to publish, so that it also holds after a kill.
const LEDGER: &str = "work/written.txt";

/// An output folder, and the files that a run is writing to it.
pub struct OutputFolder {
    path: PathBuf,
    ours: BTreeSet<String>,
    names: Vec<String>,
}

/// The summary tells what is ours when the work folder has been removed.
#[derive(Deserialize)]
struct EarlierSummary {
    #[serde(rename = "corpora")]
    _corpora: serde::de::IgnoredAny,
    files: Vec<String>,
}

impl OutputFolder {
    /// Finds out which of its files diglot wrote.
    pub fn open(path: &Path) -> Self {
        let read = |name| fs::read_to_string(path.join(name)).unwrap_or_default();
        let earlier = serde_json::from_str::<EarlierSummary>(&read(SUMMARY));
        let mut ours: BTreeSet<String> = read(LEDGER).lines().map(str::to_owned).collect();
        ours.extend(earlier.into_iter().flat_map(|summary| summary.files));
        Self { path: path.to_owned(), ours, names: Vec::new() }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The files that this run has started.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The files of earlier runs that are still there, and are not among the `current`.
    pub fn stale(&self, current: &[String]) -> Vec<&str> {
        let stale = self
            .ours
            .iter()
            .filter(|name| !current.contains(name) && self.path.join(name).exists());
        stale.map(String::as_str).collect()
    }

    /// Starts a file, unless that would replace someone else's.
    pub fn draft(&mut self, name: &str) -> Result<Draft> {
        let path = self.path.join(name);
        if !self.ours.contains(name) && fs::symlink_metadata(&path).is_ok() {
            let cause = "diglot did not write this file and will not replace it; move it, or choose another folder";
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, cause)).at(&path);
        }
        path.parent().map_or(Ok(()), fs::create_dir_all).at(&path)?;
        self.names.push(name.to_owned());
        Ok(Draft::create(path)?)
    }

    /// Puts the drafts in place: all of them, or none if one cannot be finished.
    pub fn publish(mut self, mut drafts: Vec<Draft>) -> Result<()> {
        drafts.iter_mut().try_for_each(Draft::finish)?;
        self.ours.extend(self.names);
        let ledger: String = self.ours.iter().map(|name| format!("{name}\n")).collect();
        Draft::write_file(self.path.join(LEDGER), ledger.as_bytes())?;
        Ok(drafts.into_iter().try_for_each(Draft::publish)?)
    }
}
