//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use crate::error::{At, Result};

/// No file of the user's has this extension.
pub(crate) const DRAFT_EXTENSION: &str = "diglot-draft";

/// A file that is written under a temporary name, and removed unless it is published.
pub struct Draft {
    out: BufWriter<File>,
    temporary: PathBuf,
    path: PathBuf,
}

impl Draft {
    /// The temporary name is fixed, so the next run overwrites what a killed one left.
    pub fn create(path: PathBuf) -> Result<Self> {
        let temporary = path.with_added_extension(DRAFT_EXTENSION);
        let file = File::create(&temporary).at(&path)?;
        Ok(Self { out: BufWriter::with_capacity(1 << 17, file), temporary, path })
    }

    /// Writes out what is buffered, after which a full disk can do no harm.
    pub fn finish(&mut self) -> Result<()> {
        self.out.flush().at(&self.path)
    }

    /// Renames the file into place.
    pub fn publish(mut self) -> Result<()> {
        self.finish()?;
        fs::rename(&self.temporary, &self.path).at(&self.path)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.out.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // After publishing there is nothing to remove.
        let _ = fs::remove_file(&self.temporary);
    }
}
