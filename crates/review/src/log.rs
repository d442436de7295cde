//! The decisions of a review, in the order made. The file is the truth, and is replaced whole.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use diglot_core::Draft;
use diglot_export::decisions::{self, Decision};
use diglot_job::filter::{Decisions, REVIEWED};
use diglot_job::{At, Error, Event, Result, Settings, hash};
use foldhash::HashMap;

/// Changes when a file does. None if there is no file.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

pub struct Log {
    path: PathBuf,
    /// Those of the run's other files. They can be overruled, but not undone.
    pub given: Decisions,
    /// Those, and then the file's.
    pub all: Decisions,
    /// Changes whenever they do.
    pub version: u64,
    pub stamp: Stamp,
    /// Whether the file has anything, such as a column of notes, that writing it would lose.
    is_foreign: bool,
    /// For each row's id, the version in which it was last corrected, or a correction undone.
    corrected: HashMap<String, u64>,
}

impl Log {
    pub fn open(settings: &Settings, notify: &dyn Fn(Event)) -> Result<Self> {
        let path = settings.output.join(REVIEWED);
        let mut given = Decisions::new(settings);
        for file in &settings.decisions {
            match file.canonicalize().at(file) {
                Ok(full) if path.canonicalize().is_ok_and(|own| own == full) => {}
                Ok(_) => given.add_file(file)?,
                Err(error) => {
                    notify(Event::Warning(&format!("{error}, so its decisions are not shown")))
                }
            }
        }
        let (all, corrected) = Default::default();
        let mut log =
            Self { path, given, all, version: 0, stamp: None, is_foreign: false, corrected };
        log.read()?;
        log.all.warnings.iter().for_each(|warning| notify(Event::Warning(warning)));
        Ok(log)
    }

    /// Those of the file.
    pub fn own(&self) -> &[Decision] {
        &self.all.rows[self.given.rows.len()..]
    }

    /// Changes when the rows or the fate of any page pair may have, which most decisions leave alone.
    pub fn layout(&self) -> u128 {
        let keeps_rows = |it: &Decision| it.is_verdict() || it.decision == "edit";
        hash(&Vec::from_iter(
            self.all.rows.iter().filter(|it| it.kind == "page" || !keeps_rows(it)),
        ))
    }

    /// Reads the file again if someone else has saved it.
    pub fn refresh(&mut self) -> Result<()> {
        if stamp(&self.path) == self.stamp { Ok(()) } else { self.read() }
    }

    fn read(&mut self) -> Result<()> {
        let (mut all, stamp) = (self.given.clone(), stamp(&self.path));
        if stamp.is_some() {
            all.add_file(&self.path)?;
        }
        (self.all, self.stamp, self.version) = (all, stamp, self.version + 1);
        self.is_foreign =
            stamp.is_some() && fs::read(&self.path).at(&self.path)? != self.bytes()?;
        Ok(())
    }

    /// Adds a decision, and gives it as it is now on disk. It gives none, and adds nothing, if its
    /// rows have been corrected since the version that the reviewer has `seen`.
    pub fn decide(&mut self, decision: Decision, seen: Option<u64>) -> Result<Option<Decision>> {
        let is_stale = |id| self.corrected.get(id).zip(seen).is_some_and(|(&it, seen)| it > seen);
        if decision.id.split_whitespace().any(is_stale) {
            return Ok(None);
        }
        self.all.add(decision).map_err(Error::Settings)?;
        self.save()?;
        Ok(self.own().last().cloned().inspect(|it| self.note(it)))
    }

    /// Takes back the last decision, and gives it.
    pub fn undo(&mut self) -> Result<Option<Decision>> {
        let Some((last, others)) = self.own().split_last() else { return Ok(None) };
        let (last, mut all) = (last.clone(), self.given.clone());
        others.iter().try_for_each(|it| all.add(it.clone())).map_err(Error::Settings)?;
        self.all = all;
        self.save()?;
        self.note(&last);
        Ok(Some(last))
    }

    fn note(&mut self, decision: &Decision) {
        if !decision.is_verdict() {
            let ids = decision.id.split_whitespace();
            self.corrected.extend(ids.map(|id| (id.to_owned(), self.version)));
        }
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        decisions::write(&mut bytes, self.own()).at(&self.path).map(|()| bytes)
    }

    /// What cannot be saved is forgotten, so that nothing is shown that is not on disk.
    fn save(&mut self) -> Result<()> {
        if let Err(error) = self.write() {
            return self.read().and(Err(error));
        }
        (self.stamp, self.version, self.is_foreign) = (stamp(&self.path), self.version + 1, false);
        Ok(())
    }

    fn write(&self) -> Result<()> {
        if self.is_foreign {
            let names = (1_u64..).map(|number| format!("kept-{number}.{REVIEWED}"));
            let kept = names.map(|name| self.path.with_file_name(name)).find(|it| !it.exists());
            fs::copy(&self.path, kept.unwrap_or_default()).at(&self.path)?;
        }
        let mut draft = Draft::create(self.path.clone())?;
        draft.write_all(&self.bytes()?).at(&self.path)?;
        draft.sync()?;
        Ok(draft.publish()?)
    }
}
