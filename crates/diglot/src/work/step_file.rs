//! The result of a step: a run of chunks, then an index, then the index's `Span`.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Chunk, EXTENSION, FORMAT, Span, open_to_lock};
use crate::draft::{DRAFT_EXTENSION, Draft};
use crate::error::{At, Error, Result};

/// The result of one step, which may not exist yet.
#[derive(Debug)]
pub(crate) struct StepFile {
    pub(super) path: PathBuf,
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
        let name = self.name();
        let step = name.split(['-', '.']).nth(1).unwrap_or_default();
        let missing = || {
            io::Error::other(format!(
                "the {step} step has not finished with these inputs and settings"
            ))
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
        (span.end() == end).then_some(span)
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
        self.draft.write_all(chunk.bytes()).at(self.path)?;
        let span = chunk.span(self.offset);
        self.offset = span.end();
        Ok(span)
    }
}
