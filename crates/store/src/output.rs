//! The output folder, in which only what diglot wrote, and no one has changed, may be replaced.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use diglot_core::Draft;
use diglot_job::{At, Event, Result, Settings};
use serde::Deserialize;

use crate::ledger::{Ledger, State};

/// The name of the file that has a run's accounts.
pub const SUMMARY: &str = "summary.json";

/// What the names of a data set's files open with.
pub const DATASET: &str = "dataset/";

/// Where the files go that are in the way and may not be lost, in a numbered folder for each run.
const KEPT: &str = "kept";

/// An output folder, and the files that a run is writing to it.
pub struct OutputFolder<'a> {
    settings: &'a Settings,
    ledger: Ledger,
    earlier: Vec<EarlierCorpus>,
    names: Vec<String>,
    keeps_all: bool,
}

/// The summary tells what is ours when the work folder has been removed.
#[derive(Deserialize)]
struct EarlierSummary {
    corpora: Vec<EarlierCorpus>,
    files: Vec<String>,
    #[serde(default)]
    checksums: BTreeMap<String, String>,
    #[serde(default)]
    settings: EarlierSettings,
}

#[derive(Default, Deserialize)]
struct EarlierSettings {
    #[serde(default)]
    inputs: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct EarlierCorpus {
    name: String,
    sentence_pairs: u64,
}

impl<'a> OutputFolder<'a> {
    /// Finds out which of its files diglot wrote.
    pub fn open(settings: &'a Settings) -> Self {
        let (mut ledger, mut earlier) = (Ledger::read(&settings.output), Vec::new());
        let (path, mut keeps_all) = (settings.output.join(SUMMARY), false);
        let summary = serde_json::from_slice(&fs::read(&path).unwrap_or_default());
        if let Ok(EarlierSummary { corpora, files, checksums, settings: before }) = summary {
            for name in &files {
                if !ledger.has(name) {
                    let listed =
                        checksums.get(name).and_then(|it| u64::from_str_radix(it, 16).ok());
                    // The summary cannot hold its own checksum, so it is kept in case it was edited.
                    ledger.add(name, listed);
                }
            }
            earlier = corpora;
            // Two other documents are another job, and not the same one done again.
            let [old, new] = [&before.inputs, &settings.inputs].map(|it| it.iter());
            keeps_all =
                settings.twins && old.map(|it| it.file_name()).ne(new.map(|it| it.file_name()));
        }
        Self { settings, ledger, earlier, names: Vec::new(), keeps_all }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.settings.output
    }

    /// The files that this run has started.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The files of earlier runs that are still there, and are not among the `current`.
    pub fn stale(&self, current: &[String]) -> Vec<&str> {
        let is_stale =
            |&name: &&str| !current.iter().any(|it| it == name) && !self.is_outdated(name);
        self.ledger
            .names()
            .filter(is_stale)
            .filter(|name| self.path().join(name).exists())
            .collect()
    }

    /// Whether a file is of an earlier data set. That folder is published whole, so it must go.
    fn is_outdated(&self, name: &str) -> bool {
        let is_part = |name: &str| name.starts_with(DATASET);
        is_part(name)
            && self.names.iter().any(|it| is_part(it))
            && !self.names.iter().any(|it| it == name)
    }

    /// Whether the last run wrote any pair to the corpus of this name.
    pub fn had_pairs(&self, corpus: &str) -> bool {
        self.earlier.iter().any(|it| it.name == corpus && it.sentence_pairs > 0)
    }

    /// Has it keep every file that is replaced, edited or not.
    pub fn keep_all(&mut self) {
        self.keeps_all = true;
    }

    /// Starts a file, unless that would replace someone else's, or one that the run was given.
    pub fn draft(&mut self, name: &str) -> Result<Draft> {
        let path = self.path().join(name);
        let refusal = if !self.ledger.has(name) && fs::symlink_metadata(&path).is_ok() {
            "diglot did not write this file and will not replace it; move it, or choose another folder"
        } else if self.is_needed(name) {
            "this run reads the file and would replace it; give it another name, and use that"
        } else {
            path.parent().map_or(Ok(()), fs::create_dir_all).at(&path)?;
            self.names.push(name.to_owned());
            return Ok(Draft::create(path)?);
        };
        Err(io::Error::new(io::ErrorKind::AlreadyExists, refusal)).at(&path)
    }

    /// Whether the same command would miss the file. A run's own pairs and words can be fed back.
    fn is_needed(&self, name: &str) -> bool {
        let Settings { inputs, decisions, exclude, known, pairs, lexicon, .. } = self.settings;
        let Ok(path) = self.path().join(name).canonicalize() else { return false };
        let is_same = |given: &PathBuf| given.canonicalize().is_ok_and(|given| given == path);
        let alike = inputs.iter().filter(|input| input.file_name() == path.file_name());
        alike.chain(decisions).chain(exclude).chain(known).any(is_same)
            || (pairs.iter().chain(lexicon).any(is_same)
                && self.ledger.state(self.path(), name) == State::Edited)
    }

    /// The checksum of each of the `drafts` that was started here, by its name.
    pub fn checksums(&self, drafts: &mut [Draft]) -> Result<BTreeMap<String, u64>> {
        let mut checksums = BTreeMap::new();
        for draft in drafts {
            let checksum = draft.checksum()?;
            let name = self.names.iter().find(|name| self.path().join(name) == draft.path());
            checksums.extend(name.map(|name| (name.clone(), checksum)));
        }
        Ok(checksums)
    }

    /// Puts the drafts in place: all of them, or none if one cannot be finished.
    pub fn publish(mut self, mut drafts: Vec<Draft>, notify: &dyn Fn(Event)) -> Result<()> {
        let (checksums, output) = (self.checksums(&mut drafts)?, &self.settings.output);
        let (mut edited, mut others) = (Vec::new(), Vec::new());
        let outdated =
            self.ledger.names().filter(|it| self.is_outdated(it) && output.join(it).exists());
        let outdated = Vec::from_iter(outdated.map(str::to_owned));
        others.extend(outdated.iter().map(String::as_str));
        for (name, &new) in &checksums {
            match self.ledger.state(output, name) {
                State::Edited | State::Foreign => edited.push(&**name),
                State::Unknown(old) if old != new => others.push(&**name),
                State::Intact(old) if old != new && self.keeps_all => others.push(name),
                _ => {}
            }
            self.ledger.add(name, Some(new));
        }
        // Both checksums are listed until all is in place, so that a kill makes no file a stranger.
        self.ledger.write(output)?;
        let kept = set_aside(output, edited.iter().chain(&others).copied())?;
        let kept = kept.display();
        if !edited.is_empty() {
            notify(Event::Warning(&format!(
                "edited, and so moved to {kept}: {}",
                edited.join(", ")
            )));
        }
        if !others.is_empty() {
            notify(Event::Note(&format!("The earlier run's files are kept in {kept}")));
        }
        drafts.into_iter().try_for_each(Draft::publish)?;
        checksums.iter().for_each(|(name, &checksum)| self.ledger.set(name, checksum));
        self.ledger.write(output)
    }
}

/// Moves files into a new folder, and says which.
fn set_aside<'a>(output: &Path, names: impl Iterator<Item = &'a str>) -> Result<PathBuf> {
    let mut numbered = (1_u64..).map(|number| output.join(KEPT).join(number.to_string()));
    let folder = numbered.find(|folder| !folder.exists()).unwrap_or_default();
    for name in names {
        let new = folder.join(name);
        new.parent().map_or(Ok(()), fs::create_dir_all).at(&new)?;
        fs::rename(output.join(name), &new).at(&new)?;
    }
    Ok(folder)
}
