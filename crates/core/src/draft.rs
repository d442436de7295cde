//! Files that appear whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use xxhash_rust::xxh3::Xxh3Default;

/// No file of the user's has this extension.
pub const DRAFT_EXTENSION: &str = "diglot-draft";

/// A file that is written under a temporary name, and removed unless it is published.
///
/// The temporary name is fixed, so the next run overwrites what a killed one left. A lock keeps two
/// living runs from sharing it.
pub struct Draft {
    out: BufWriter<Summed<File>>,
    /// None once it is published, when the name may be another run's.
    temporary: Option<PathBuf>,
    path: PathBuf,
}

/// A file that could not be written. The cause is `ResourceBusy` if another run is writing it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct DraftError {
    /// The file, by its final name.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: io::Error,
}

impl Draft {
    /// Starts the file, unless another run is writing it.
    pub fn create(path: PathBuf) -> Result<Self, DraftError> {
        Self::open(path, |file| match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(io::ErrorKind::ResourceBusy.into()),
            // Some network file systems have no locks, which is no reason to refuse to work.
            _ => Ok(()),
        })
    }

    /// Starts the file once no other run is writing it, for a cache that runs share.
    pub fn create_in_turn(path: PathBuf) -> Result<Self, DraftError> {
        Self::open(path, |file| file.lock().or(Ok(())))
    }

    fn open(path: PathBuf, lock: fn(&File) -> io::Result<()>) -> Result<Self, DraftError> {
        let temporary = path.with_added_extension(DRAFT_EXTENSION);
        let file = claim(&temporary, lock).map_err(at(&path))?;
        let out = BufWriter::with_capacity(1 << 17, Summed(file, Box::default()));
        Ok(Self { out, temporary: Some(temporary), path })
    }

    /// Writes a whole file at once.
    pub fn write_file(path: PathBuf, bytes: &[u8]) -> Result<(), DraftError> {
        let mut draft = Self::create_in_turn(path)?;
        draft.write_all(bytes).map_err(at(&draft.path))?;
        draft.publish()
    }

    /// Writes out what is buffered, after which a full disk can do no harm.
    pub fn finish(&mut self) -> Result<(), DraftError> {
        self.out.flush().map_err(at(&self.path))
    }

    /// The name that it will have.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The [`checksum`] of all that was written.
    pub fn checksum(&mut self) -> Result<u64, DraftError> {
        self.finish().map(|()| self.out.get_ref().1.digest())
    }

    /// Waits until it is on the disk, for a file whose damage by a power cut would go unnoticed.
    pub fn sync(&mut self) -> Result<(), DraftError> {
        self.finish()?;
        self.out.get_ref().0.sync_all().map_err(at(&self.path))
    }

    /// Renames the file into place. If it replaces a private one, it is private too.
    pub fn publish(mut self) -> Result<(), DraftError> {
        self.finish()?;
        if let Some(earlier) = fs::metadata(&self.path).ok().filter(fs::Metadata::is_file) {
            // Some file systems have no permissions to set.
            _ = self.out.get_ref().0.set_permissions(earlier.permissions());
        }
        self.temporary
            .iter()
            .try_for_each(|it| fs::rename(it, &self.path))
            .map_err(at(&self.path))?;
        self.temporary = None;
        Ok(())
    }
}

/// A hash of a file's bytes. Output folders store these, so the recipe must never change.
pub fn checksum(path: &Path) -> io::Result<u64> {
    let mut summed = Summed(io::sink(), Box::default());
    io::copy(&mut BufReader::with_capacity(1 << 17, File::open(path)?), &mut summed)?;
    Ok(summed.1.digest())
}

/// Hashes the bytes on their way, which is cheaper than reading them back.
struct Summed<W>(W, Box<Xxh3Default>);

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn at(path: &Path) -> impl Fn(io::Error) -> DraftError {
    move |cause| DraftError { path: path.to_owned(), cause }
}

/// Opens, locks and empties a temporary file.
fn claim(temporary: &Path, lock: fn(&File) -> io::Result<()>) -> io::Result<File> {
    loop {
        let file = File::options().write(true).create(true).truncate(false).open(temporary)?;
        lock(&file)?;
        // The last holder of the lock may have published this very file since it was opened.
        match Handle::from_path(temporary) {
            Ok(named) if named == Handle::from_file(file.try_clone()?)? => {
                return file.set_len(0).map(|()| file);
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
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
        self.temporary.iter().for_each(|path| _ = fs::remove_file(path));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_writer_is_refused_and_does_the_first_no_harm() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("pairs.tsv");
        let mut first = Draft::create(path.clone()).unwrap();
        first.write_all(b"whole").unwrap();
        first.finish().unwrap();
        let refusal = Draft::create(path.clone()).err().unwrap();
        assert_eq!(refusal.cause.kind(), io::ErrorKind::ResourceBusy);
        first.publish().unwrap();
        drop(Draft::create(path.clone()).unwrap());
        assert_eq!(fs::read(&path).unwrap(), b"whole");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
