//! Where a command prints its result.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use diglot_core::Draft;
use diglot_job::{At, Result};

/// The file given with `-o`, which a failed run leaves as it was, or else standard output.
pub enum Output {
    File(Draft),
    Stream(BufWriter<Box<dyn Write + Send>>),
}

impl Output {
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let stream: Box<dyn Write + Send> = match path.filter(|&path| path != "-") {
            None => Box::new(io::stdout()),
            // A device, a pipe or a link must be written through, and not replaced.
            Some(path) if fs::symlink_metadata(path).is_ok_and(|file| !file.is_file()) => {
                Box::new(File::create(path).at(path)?)
            }
            Some(path) => return Ok(Self::File(Draft::create(path.to_owned())?)),
        };
        Ok(Self::Stream(BufWriter::with_capacity(1 << 16, stream)))
    }

    pub fn finish(self) -> anyhow::Result<()> {
        match self {
            Self::File(draft) => Ok(draft.publish().map_err(crate::Error::from)?),
            Self::Stream(mut stream) => Ok(stream.flush()?),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::File(draft) => draft,
            Self::Stream(stream) => stream,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer().write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}
