//! Values that wait on disk until they are needed, in any order and any number of times.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use diglot_job::{At, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::chunk::{Chunk, Span};

/// A nameless file of chunks, which threads can share.
pub struct Shelf {
    folder: PathBuf,
    file: Mutex<File>,
}

impl Shelf {
    /// An empty one, which takes its room in `folder`.
    pub fn new(folder: &Path) -> Result<Self> {
        Ok(Self { folder: folder.into(), file: tempfile::tempfile_in(folder).at(folder)?.into() })
    }

    /// Stores a value, and says where it lies.
    pub fn put(&self, value: &impl Serialize) -> Result<Span> {
        let chunk = Chunk::new(value);
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let offset = file.seek(SeekFrom::End(0)).at(&self.folder)?;
        file.write_all(chunk.bytes()).at(&self.folder)?;
        Ok(chunk.span(offset))
    }

    /// The value that was stored there.
    pub fn get<T: DeserializeOwned>(&self, span: Span) -> Result<T> {
        let chunk = span.chunk(&self.file.lock().unwrap_or_else(PoisonError::into_inner));
        chunk.and_then(|chunk| chunk.value()).at(&self.folder)
    }
}
