//! The work folder, where steps leave their results for later steps and later runs.
//!
//! A result is one file, named after its step and a hash of all that it depends on. It is renamed
//! into place when complete, so a file that exists is finished and current, and its step can be
//! skipped.

mod chunk;
mod step_file;

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

pub(crate) use self::chunk::{Chunk, Span, to_bytes};
pub(crate) use self::step_file::{StepFile, Writer};
use crate::draft::DRAFT_EXTENSION;
use crate::error::{At, Error, Result};

/// The version of the stored format. Chunks do not name their fields, so any change to a type that
/// `Finished` reads needs a new version, and a reader for the old one.
const FORMAT: u32 = 1;
pub(crate) const FOLDER: &str = "work";
const EXTENSION: &str = "step";

/// How a run holds its work folder.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Alone,
    /// With the other tasks of its cluster run.
    Shared,
    /// It changes nothing.
    Look,
}

/// A work folder, locked against other runs.
pub(crate) struct Work {
    folder: PathBuf,
    /// Two builds of one version can give different results, so the executable's size counts too.
    /// Its age would differ between the copies on a cluster's nodes.
    build: (&'static str, Option<u64>),
    used: Mutex<BTreeSet<PathBuf>>,
    lock: File,
    /// Some network file systems have no locks, which is no reason to refuse to work.
    pub is_locked: bool,
}

impl Work {
    pub fn open(output: &Path, access: Access) -> Result<Self> {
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
        let built = std::env::current_exe().and_then(fs::metadata).map(|exe| exe.len());
        let build = (env!("CARGO_PKG_VERSION"), built.ok());
        Ok(Self { folder, build, used: Mutex::default(), lock, is_locked: locked.is_ok() })
    }

    /// Whether a run that is not this one holds the folder.
    pub fn is_in_use(&self) -> bool {
        matches!(self.lock.try_lock(), Err(TryLockError::WouldBlock))
    }

    /// A hash of all that a result depends on, this build of diglot included.
    pub fn key(&self, depends_on: &impl Serialize) -> u128 {
        xxh3_128(&to_bytes(&(self.build, depends_on)))
    }

    /// The finished files whose steps begin with `prefix`, whatever they depend on.
    pub fn find(&self, prefix: &str) -> Result<Vec<StepFile>> {
        let (prefix, mut files) = (format!("v{FORMAT}-{prefix}"), Vec::new());
        for entry in fs::read_dir(&self.folder).at(&self.folder)? {
            let name = entry.at(&self.folder)?.file_name().to_string_lossy().into_owned();
            if name.starts_with(&prefix) && name.ends_with(EXTENSION) {
                files.push(StepFile::named(&self.folder, &name));
            }
        }
        Ok(files)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The file for the result of `step`, given all that the result depends on.
    pub fn file(&self, step: &str, depends_on: &impl Serialize) -> StepFile {
        self.keep(step, self.key(depends_on))
    }

    /// The file that has this very key.
    pub fn keep(&self, step: &str, key: u128) -> StepFile {
        let file = StepFile::new(&self.folder, step, key);
        self.used.lock().unwrap_or_else(PoisonError::into_inner).insert(file.path.clone());
        file
    }

    /// Removes the results that this run had no use for, and whatever killed runs left unfinished.
    pub fn sweep(&self) -> Result<()> {
        let used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        for entry in fs::read_dir(&self.folder).at(&self.folder)? {
            let path = entry.at(&self.folder)?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let name = name.trim_end_matches(DRAFT_EXTENSION).trim_end_matches('.');
            let ours = name.starts_with('v')
                && name.len() > 32
                && name.ends_with(&format!(".{EXTENSION}"));
            if ours && !used.contains(&path) {
                fs::remove_file(&path).at(&path)?;
            }
        }
        Ok(())
    }
}

/// NFS wants a file open for reading to share a lock on it, and for writing to lock it alone.
fn open_to_lock(path: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_found_only_when_finished_and_current() {
        let output = tempfile::tempdir().unwrap();
        let work = Work::open(output.path(), Access::Alone).unwrap();
        let file = work.file("read", &1);
        assert!(file.write::<Span>(|_| Err(Error::Settings(String::new()))).is_err());
        assert!(file.index::<Span>().is_none());
        file.write(|writer| writer.put(&Chunk::new(&"text"))).unwrap();
        assert_eq!(file.get::<String>(file.index().unwrap()).unwrap(), "text");
        assert!(work.file("read", &2).index::<Span>().is_none());
    }

    #[test]
    fn damage_is_noticed() {
        let output = tempfile::tempdir().unwrap();
        let file = Work::open(output.path(), Access::Alone).unwrap().file("read", &1);
        let span = file.write(|writer| writer.put(&Chunk::new(&"some text"))).unwrap();
        let mut bytes = fs::read(&file.path).unwrap();
        bytes[8] ^= 1;
        fs::write(&file.path, &bytes).unwrap();
        assert!(file.get::<String>(span).unwrap_err().to_string().contains("damaged"));
        fs::write(&file.path, &bytes[..bytes.len() - 1]).unwrap();
        assert!(file.index::<Span>().is_none());
    }

    #[test]
    fn two_runs_cannot_share_a_folder() {
        let output = tempfile::tempdir().unwrap();
        let _first = Work::open(output.path(), Access::Alone).unwrap();
        assert!(matches!(Work::open(output.path(), Access::Alone), Err(Error::Busy(_))));
    }

    #[test]
    #[cfg(unix)]
    fn tasks_share_a_folder_but_not_a_file() {
        let output = tempfile::tempdir().unwrap();
        let open = |access| Work::open(output.path(), access);
        let [first, second] = [Access::Shared; 2].map(|access| open(access).unwrap());
        assert!(open(Access::Alone).is_err());
        let refused = first
            .file("read", &1)
            .write(|_| Ok(second.file("read", &1).write(|_| Ok(())).is_err()));
        assert!(refused.unwrap() && second.file("read", &1).exists());
    }
}
