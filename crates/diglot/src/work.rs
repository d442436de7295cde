//! The work folder, where steps leave their results for later steps and later runs.
//!
//! A result is one file, named after its step and a hash of all that it depends on. It is renamed
//! into place when complete, so a file that exists is finished and current, and its step can be
//! skipped. The file is a run of compressed chunks, then an index, then the index's `Span`.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::draft::{DRAFT_EXTENSION, Draft};
use crate::error::{At, Error, Result};

/// The version of the stored format. Files of another version are never read, only swept away.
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

pub(crate) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("stored types are plain data of known length")
}

/// A value, serialised and compressed. Any thread can make one, so the writer only copies.
pub(crate) struct Chunk {
    bytes: Vec<u8>,
    checksum: u64,
}

impl Chunk {
    pub fn new(value: &impl Serialize) -> Self {
        let bytes = lz4_flex::block::compress_prepend_size(&to_bytes(value));
        Self { checksum: xxh3_64(&bytes), bytes }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Where it lies once it is written at `offset`.
    pub fn span(&self, offset: u64) -> Span {
        Span { offset, length: self.bytes.len() as u64, checksum: self.checksum }
    }
}

/// Where a chunk lies in its file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Span {
    offset: u64,
    length: u64,
    checksum: u64,
}

impl Span {
    const SIZE: usize = 24;

    /// The value in the chunk.
    pub fn read<T: DeserializeOwned>(self, file: &File) -> io::Result<T> {
        let plain = lz4_flex::block::decompress_size_prepended(&self.chunk(file)?.bytes).ok();
        plain.and_then(|plain| postcard::from_bytes(&plain).ok()).ok_or_else(damaged)
    }

    fn chunk(self, mut file: &File) -> io::Result<Chunk> {
        let mut bytes = vec![0; self.length as usize];
        file.seek(SeekFrom::Start(self.offset))?;
        file.read_exact(&mut bytes)?;
        (xxh3_64(&bytes) == self.checksum)
            .then_some(Chunk { bytes, checksum: self.checksum })
            .ok_or_else(damaged)
    }

    fn to_trailer(self) -> Vec<u8> {
        [self.offset, self.length, self.checksum].map(u64::to_le_bytes).concat()
    }

    fn from_trailer(trailer: [u8; Self::SIZE]) -> Self {
        let field = |i: usize| u64::from_le_bytes(trailer.as_chunks().0[i]);
        Self { offset: field(0), length: field(1), checksum: field(2) }
    }
}

fn damaged() -> io::Error {
    io::Error::other("damaged; remove it and run again")
}

/// The result of one step, which may not exist yet.
#[derive(Debug)]
pub(crate) struct StepFile {
    path: PathBuf,
    /// The hash of all that it depends on, for the steps that in turn depend on it.
    pub key: u128,
}

impl StepFile {
    /// Names a file of the work `folder`.
    pub fn new(folder: &Path, step: &str, key: u128) -> Self {
        Self { path: folder.join(format!("v{FORMAT}-{step}-{key:032x}.{EXTENSION}")), key }
    }

    /// The file of the work `folder` that has this name.
    pub fn named(folder: &Path, name: &str) -> Self {
        let digits = name.rsplit(['-', '.']).nth(1).unwrap_or_default();
        Self { path: folder.join(name), key: u128::from_str_radix(digits, 16).unwrap_or_default() }
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether it is finished. One that a power cut left short is not.
    pub fn exists(&self) -> bool {
        self.index_span().is_some()
    }

    /// The index of a file that an earlier step must have finished.
    pub fn finished<T: DeserializeOwned>(&self) -> Result<T> {
        let missing = || {
            io::Error::other(
                "missing or cut short: the step that writes it has not finished with these settings",
            )
        };
        self.index().ok_or_else(missing).at(&self.path)
    }
    /// The index of the finished file. A file that is missing or cut short has none.
    pub fn index<T: DeserializeOwned>(&self) -> Option<T> {
        self.get(self.index_span()?).ok()
    }

    fn index_span(&self) -> Option<Span> {
        let mut file = File::open(&self.path).ok()?;
        let end = file.seek(SeekFrom::End(-(Span::SIZE as i64))).ok()?;
        let mut trailer = [0; Span::SIZE];
        file.read_exact(&mut trailer).ok()?;
        let span = Span::from_trailer(trailer);
        (span.offset.checked_add(span.length)? == end).then_some(span)
    }

    /// One chunk as it is stored, to be put in another file.
    pub fn chunk(&self, span: Span) -> Result<Chunk> {
        File::open(&self.path).and_then(|file| span.chunk(&file)).at(&self.path)
    }

    /// The value in one chunk.
    pub fn get<T: DeserializeOwned>(&self, span: Span) -> Result<T> {
        File::open(&self.path).and_then(|file| span.read(&file)).at(&self.path)
    }

    /// Writes the file: `fill` puts the chunks and returns their index.
    pub fn write<T: Serialize>(&self, fill: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        // Tasks share the folder, but two that have the same shard must not share its draft.
        let guard = open_to_lock(&self.path.with_added_extension(DRAFT_EXTENSION)).at(&self.path)?;
        if cfg!(unix) && matches!(guard.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::Busy(self.path.clone()));
        }
        let draft = Draft::create(self.path.clone())?;
        let mut writer = Writer { draft, path: &self.path, offset: 0 };
        let index = fill(&mut writer)?;
        let span = writer.put(&Chunk::new(&index))?;
        writer.draft.write_all(&span.to_trailer()).at(&self.path)?;
        writer.draft.publish()?;
        Ok(index)
    }
}

/// Appends chunks to a [`StepFile`].
pub(crate) struct Writer<'a> {
    draft: Draft,
    path: &'a Path,
    offset: u64,
}

impl Writer<'_> {
    pub fn put(&mut self, chunk: &Chunk) -> Result<Span> {
        self.draft.write_all(&chunk.bytes).at(self.path)?;
        let span = chunk.span(self.offset);
        self.offset += span.length;
        Ok(span)
    }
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
