//! How much of an input is believed.

use std::cell::Cell;
use std::io::{self, ErrorKind, Read};
use std::rc::Rc;

use diglot_core::{Loss, Reason};

/// The size of the largest record that is read, in bytes, both before and after decompression.
pub(crate) const MAX_RECORD: usize = 128 << 20;

/// The size of the largest row of a table, or unit of a memory, in bytes of UTF-8.
pub(crate) const MAX_ROW: usize = 1 << 20;

/// The size of the largest file of the user's that is read into memory whole.
pub(crate) const MAX_WHOLE: usize = 256 << 20;

/// How many layers of compression and archives are opened. Both can contain themselves.
pub(crate) const MAX_LAYERS: usize = 6;

/// The most memory that a zstd or xz stream may ask for, as a power of two.
pub(crate) const MAX_WINDOW_LOG: u32 = 28;

/// A file may expand to `FREE_EXPANSION` bytes and `MAX_RATIO` times its size, over all its layers.
const FREE_EXPANSION: i64 = 1 << 30;
const MAX_RATIO: i64 = 500;

/// The loss of a record that is larger than [`MAX_RECORD`].
pub(crate) fn too_large(place: &str) -> Loss {
    Loss::new(Reason::OverLimit, place, format!("larger than {} MiB", MAX_RECORD >> 20))
}

/// The error for something that is larger than its `limit`.
pub(crate) fn over(limit: usize, what: &str) -> io::Error {
    io::Error::new(ErrorKind::QuotaExceeded, format!("{what} is larger than {} MiB", limit >> 20))
}

/// Whether an error is that of one row or unit that is too large, after which reading can go on.
pub fn is_too_large(error: &io::Error) -> bool {
    error.kind() == ErrorKind::QuotaExceeded
}

/// How many more bytes a file may expand to. Once overdrawn it stays so.
#[derive(Clone)]
pub(crate) struct Allowance(Rc<Cell<i64>>);

impl Allowance {
    pub fn new() -> Self {
        Self(Rc::new(Cell::new(FREE_EXPANSION)))
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() < 0
    }

    /// Wraps the file itself.
    pub fn earning<R>(&self, input: R) -> Metered<R> {
        Metered { input, allowance: self.clone(), rate: MAX_RATIO }
    }

    /// Wraps a decompressor.
    pub fn spending<R>(&self, input: R) -> Metered<R> {
        Metered { input, allowance: self.clone(), rate: -1 }
    }
}

/// A stream whose bytes count for or against an [`Allowance`].
pub(crate) struct Metered<R> {
    input: R,
    allowance: Allowance,
    rate: i64,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.allowance.is_spent() {
            return Ok(0);
        }
        let read = self.input.read(into)?;
        if !self.allowance.is_spent() {
            self.allowance.0.update(|left| left.saturating_add(self.rate * read as i64));
        }
        if self.allowance.is_spent() {
            let cause = format!("it expands to more than {MAX_RATIO} times its size");
            return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
        }
        Ok(read)
    }
}

impl<R: io::Seek> io::Seek for Metered<R> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.input.seek(to)
    }
}
