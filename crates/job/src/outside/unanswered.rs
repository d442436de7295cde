//! The sentences to which a translator gave a blank answer, as it may while its service is down.
//!
//! What was mined without them holds only until one is answered, so a work folder lists them, a line each.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use diglot_align::{OutsideError, Translator};

use crate::error::{At, Error, Result};

pub(super) const FILE: &str = "unanswered.txt";

/// A translator whose blank answers are noted.
pub(super) struct Watched {
    pub translator: Arc<dyn Translator + Send>,
    pub list: Option<PathBuf>,
    pub blanks: Mutex<BTreeSet<String>>,
}

impl Translator for Watched {
    fn translate(&self, sentences: &[&str]) -> Result<Vec<String>, OutsideError> {
        let translations = self.translator.translate(sentences)?;
        let mut blanks = self.blanks.lock().unwrap_or_else(PoisonError::into_inner);
        let blank = sentences.iter().zip(&translations).filter(|(_, it)| it.is_empty());
        let new = blank.filter(|(sentence, _)| blanks.insert(sentence.to_string()));
        let lines: String = new.flat_map(|(&sentence, _)| [sentence, "\n"]).collect();
        if let Some(path) = self.list.as_ref().filter(|_| !lines.is_empty()) {
            path.parent().map_or(Ok(()), fs::create_dir_all).at(path)?;
            let file = File::options().create(true).append(true).open(path);
            file.and_then(|mut file| file.write_all(lines.as_bytes())).at(path)?;
        }
        Ok(translations)
    }
}

/// What the runs in a work folder, and their shards, have listed.
pub struct Unanswered {
    lists: Vec<PathBuf>,
    sentences: BTreeSet<String>,
}

impl Unanswered {
    /// Reads the lists.
    pub fn read(work: &Path) -> Result<Self> {
        let shards = fs::read_dir(work).at(work)?.flatten().map(|entry| entry.path());
        let lists = shards.chain([work.to_owned()]).map(|folder| folder.join(FILE));
        let lists: Vec<PathBuf> = lists.filter(|list| list.exists()).collect();
        let mut sentences = BTreeSet::new();
        for list in &lists {
            let bytes = fs::read(list).at(list)?;
            sentences.extend(String::from_utf8_lossy(&bytes).lines().map(str::to_owned));
        }
        Ok(Self { lists, sentences })
    }

    /// How many sentences there are.
    pub fn count(&self) -> u64 {
        self.sentences.len() as u64
    }

    /// Asks for them again, and says whether any is answered now.
    pub(super) fn ask(&self, translator: &dyn Translator) -> Result<bool> {
        if self.sentences.is_empty() {
            return Ok(false);
        }
        let sentences = Vec::from_iter(self.sentences.iter().map(String::as_str));
        Ok(translator
            .translate(&sentences)
            .map_err(Error::Outside)?
            .iter()
            .any(|it| !it.is_empty()))
    }

    /// Removes the lists, once nothing rests on them.
    pub fn forget(self) -> Result<()> {
        self.lists.iter().try_for_each(|list| fs::remove_file(list).at(list))
    }

    /// What the user is told of so many.
    pub fn warning(count: u64) -> Option<String> {
        let sentences = crate::accounts::counted(count, "sentence");
        (count > 0)
            .then(|| format!("the translator left {sentences} blank; the next run asks again"))
    }
}
