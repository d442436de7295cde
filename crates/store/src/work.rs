//! The work folder as a cache, where steps leave their results for later steps and later runs.
//!
//! A result is one file, named after the build that wrote it, its step and a hash of all that it
//! depends on. It is renamed into place when complete, so a file that exists is finished and current,
//! and its step can be skipped.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use diglot_core::DRAFT_EXTENSION;
use diglot_job::{At, Error, Result, hash};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::chunk::Chunk;
use crate::chunk_file::{ChunkFile, Writer};

/// The name of the work folder within the output folder.
pub const FOLDER: &str = "work";
const EXTENSION: &str = ".step";

/// How a run holds its work folder.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// No other run may use it.
    Alone,
    /// With the other tasks of its cluster run.
    Shared,
    /// It changes nothing.
    Look,
}

/// A work folder, locked against other runs.
pub struct Work {
    folder: PathBuf,
    /// Stands for the source code, since any other may give other results and store them otherwise.
    build: &'static str,
    used: Mutex<BTreeSet<PathBuf>>,
    lock: File,
    /// Some network file systems have no locks, which is no reason to refuse to work.
    pub is_locked: bool,
}

impl Work {
    /// Opens the work folder of an output folder, for the `build` that is running.
    pub fn open(output: &Path, access: Access, build: &'static str) -> Result<Self> {
        let folder = output.join(FOLDER);
        fs::create_dir_all(&folder).at(output)?;
        let lock = open_to_lock(&folder.join("lock")).at(&folder)?;
        let locked = match access {
            Access::Alone => lock.try_lock(),
            Access::Shared => lock.try_lock_shared(),
            Access::Look => Ok(()),
        };
        if let Err(TryLockError::WouldBlock) = locked {
            return Err(Error::Busy(output.to_owned()));
        }
        Ok(Self { folder, build, used: Mutex::default(), lock, is_locked: locked.is_ok() })
    }

    /// Whether a run that is not this one holds the folder.
    pub fn is_in_use(&self) -> bool {
        matches!(self.lock.try_lock(), Err(TryLockError::WouldBlock))
    }

    /// This build's finished files whose steps begin with `prefix`, whatever they depend on.
    pub fn find(&self, prefix: &str) -> Result<Vec<ChunkFile>> {
        let (prefix, mut files) = (format!("{}-{prefix}", self.build), Vec::new());
        for entry in fs::read_dir(&self.folder).at(&self.folder)? {
            let name = entry.at(&self.folder)?.file_name().to_string_lossy().into_owned();
            if name.starts_with(&prefix) && name.ends_with(EXTENSION) {
                files.push(ChunkFile(self.folder.join(name)));
            }
        }
        Ok(files)
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The file for the result of `step`, given all that the result depends on.
    pub fn file(&self, step: &'static str, depends_on: &impl Serialize) -> StepFile {
        self.keep(step, None, hash(depends_on))
    }

    /// The file of a step, or of one shard of it, that has this very key. A step that has a second
    /// file names it after a hyphen.
    pub fn keep(&self, step: &'static str, shard: Option<usize>, key: u128) -> StepFile {
        let shard = shard.map_or(String::new(), |shard| format!(".{shard}"));
        let path = self.folder.join(format!("{}-{step}{shard}-{key:032x}{EXTENSION}", self.build));
        self.used.lock().unwrap_or_else(PoisonError::into_inner).insert(path.clone());
        StepFile { file: ChunkFile(path), step, key }
    }

    /// Removes the results that this run had no use for, and whatever killed runs left unfinished.
    pub fn sweep(&self) -> Result<()> {
        let used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        for entry in fs::read_dir(&self.folder).at(&self.folder)? {
            let path = entry.at(&self.folder)?.path();
            if is_step_file(&path) && !used.contains(&path) {
                fs::remove_file(&path).at(&path)?;
            }
        }
        Ok(())
    }

    /// If an error is that of a damaged step file, removes the file so that its step is done again,
    /// and gives its path.
    pub fn discard_damaged(error: &Error) -> Option<&Path> {
        let Error::File { path, cause } = error else { return None };
        let is_damaged = cause.kind() == io::ErrorKind::InvalidData && is_step_file(path);
        (is_damaged && fs::remove_file(path).is_ok()).then_some(path)
    }
}

/// Whether a file is named as any build names a step file, or the draft of one.
fn is_step_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(DRAFT_EXTENSION).trim_end_matches('.');
    let key = name.strip_suffix(EXTENSION).and_then(|stem| stem.rsplit('-').next());
    key.is_some_and(|key| key.len() == 32 && key.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// The result of one step, which may not exist yet.
#[derive(Clone, Debug)]
pub struct StepFile {
    file: ChunkFile,
    step: &'static str,
    /// The hash of all that it depends on, for the steps that in turn depend on it.
    pub key: u128,
}

impl Deref for StepFile {
    type Target = ChunkFile;

    fn deref(&self) -> &ChunkFile {
        &self.file
    }
}

impl StepFile {
    /// The index of a file that an earlier step must have finished.
    pub fn finished<T: DeserializeOwned>(&self) -> Result<T> {
        if self.exists() {
            return self.index();
        }
        let step = self.step.split('-').next().unwrap_or_default();
        let cause = format!("the {step} step has not finished with these inputs and settings");
        self.fault(io::Error::other(cause))
    }

    /// Writes the file: `fill` puts the chunks and returns their index.
    pub fn write<T: Serialize>(&self, fill: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        let mut writer = self.create()?;
        let index = fill(&mut writer)?;
        writer.finish(&Chunk::new(&index))?.publish()?;
        Ok(index)
    }
}

/// NFS wants a file open for reading to share a lock on it, and for writing to lock it alone.
fn open_to_lock(path: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chunk::Span;

    #[test]
    fn a_result_is_found_only_when_finished_and_current() {
        let output = tempfile::tempdir().unwrap();
        let work = Work::open(output.path(), Access::Alone, "a").unwrap();
        let file = work.file("read", &1);
        assert!(file.write::<Span>(|_| Err(Error::Settings(String::new()))).is_err());
        assert!(!file.exists());
        file.write(|writer| writer.put(&Chunk::new(&"text"))).unwrap();
        assert_eq!(file.get::<String>(file.index().unwrap()).unwrap(), "text");
        assert!(!work.file("read", &2).exists());
        assert!(!Work::open(output.path(), Access::Look, "b").unwrap().file("read", &1).exists());
    }

    #[test]
    fn damage_is_noticed() {
        let output = tempfile::tempdir().unwrap();
        let file = Work::open(output.path(), Access::Alone, "a").unwrap().file("read", &1);
        let span = file.write(|writer| writer.put(&Chunk::new(&"some text"))).unwrap();
        let mut bytes = fs::read(file.path()).unwrap();
        bytes[8] ^= 1;
        fs::write(file.path(), &bytes).unwrap();
        assert!(file.get::<String>(span).unwrap_err().to_string().contains("damaged"));
        fs::write(file.path(), &bytes[..bytes.len() - 1]).unwrap();
        let error = file.index::<Span>().unwrap_err();
        assert!(Work::discard_damaged(&error).is_some() && !file.exists());
    }

    #[test]
    fn two_runs_cannot_share_a_folder() {
        let output = tempfile::tempdir().unwrap();
        let _first = Work::open(output.path(), Access::Alone, "a").unwrap();
        assert!(matches!(Work::open(output.path(), Access::Alone, "a"), Err(Error::Busy(_))));
    }

    #[test]
    #[cfg(unix)]
    fn tasks_share_a_folder_but_not_a_file() {
        let output = tempfile::tempdir().unwrap();
        let open = |access| Work::open(output.path(), access, "a");
        let [first, second] = [Access::Shared; 2].map(|access| open(access).unwrap());
        assert!(open(Access::Alone).is_err());
        let refused = first
            .file("read", &1)
            .write(|_| Ok(second.file("read", &1).write(|_| Ok(())).is_err()));
        assert!(refused.unwrap() && second.file("read", &1).exists());
    }
}
