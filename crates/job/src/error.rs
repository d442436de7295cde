//! Why a run failed.

use std::io;
use std::path::{Path, PathBuf};

use diglot_core::{DraftError, Loss};

/// What a job gives, unless it fails.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run failed. A bad record is not an error but a [`Loss`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings contradict each other or lie out of range.
    #[error("{0}")]
    Settings(String),
    /// An input could not be opened or is of no known kind.
    #[error(transparent)]
    Input(Box<dyn std::error::Error + Send + Sync>),
    /// A file could not be read or written.
    #[error("{}: {cause}{}", crate::input::shown(path).display(), offer_path(path, cause))]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong with it.
        cause: io::Error,
    },
    /// A record was faulty, and the settings are strict.
    #[error("{}: {} ({}); without --strict it is skipped", .0.place, .0.reason.meaning(), .0.detail)]
    Strict(Loss),
    /// A translator or an encoder failed.
    #[error(transparent)]
    Outside(Box<dyn std::error::Error + Send + Sync>),
    /// The run was told to stop, perhaps while it was crawling into this archive.
    #[error("interrupted; the same command carries on{}", .0.as_deref().map(how_to_mine).unwrap_or_default())]
    Interrupted(Option<PathBuf>),
    /// Another run holds the output folder.
    #[error("{}: another run is using this", .0.display())]
    Busy(PathBuf),
    /// The system would not start the threads.
    #[error("cannot start threads: {0}")]
    Threads(String),
}

impl From<DraftError> for Error {
    fn from(DraftError { path, cause }: DraftError) -> Self {
        match cause.kind() {
            io::ErrorKind::ResourceBusy => Self::Busy(path),
            _ => Self::File { path, cause },
        }
    }
}

fn how_to_mine(archive: &Path) -> String {
    format!(", and `diglot mine {} --langs A,B -o DIR` mines what is there", archive.display())
}

fn offer_path(path: &Path, cause: &io::Error) -> String {
    let is_missing = cause.kind() == io::ErrorKind::NotFound;
    crate::suggest::offer(is_missing.then(|| crate::suggest::path(path)).flatten())
}

/// Names the file that an I/O error concerns.
pub trait At<T> {
    /// The result, with any error put down to the file at `path`.
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> At<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::File { path: path.to_owned(), cause: cause.into() })
    }
}
