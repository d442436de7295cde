//! More values than memory holds, written and read one after another.
//!
//! Each chunk of a series follows its own span, so that a series of any length is known by its two ends.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use diglot_job::{At, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::chunk::{Chunk, Span, damaged};

/// The bytes of values that share a chunk, and so about what a reader holds.
const BATCH: usize = 1 << 16;

/// Where a series lies in its file.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Series {
    start: u64,
    end: u64,
}

/// Appends a series to a file.
pub struct SeriesWriter<'a> {
    out: &'a mut (dyn Write + Send),
    path: &'a Path,
    start: u64,
    end: &'a mut u64,
    batch: Vec<u8>,
}

impl<'a> SeriesWriter<'a> {
    /// Starts at the `end` of a file, and moves that on.
    pub(crate) fn new(out: &'a mut (dyn Write + Send), path: &'a Path, end: &'a mut u64) -> Self {
        Self { out, path, start: *end, end, batch: Vec::new() }
    }

    /// Appends a value.
    pub fn push(&mut self, value: &impl Serialize) -> Result<()> {
        let before = self.batch.len();
        postcard::to_io(value, &mut self.batch).expect("plain data has a known length");
        // A large value has a chunk to itself, so that no reader holds it before its turn.
        if self.batch.len() - before > BATCH {
            self.store(before)?;
        }
        if self.batch.len() > BATCH { self.store(self.batch.len()) } else { Ok(()) }
    }

    /// Ends the series, and says where it lies.
    pub fn finish(mut self) -> Result<Series> {
        self.store(self.batch.len())?;
        Ok(Series { start: self.start, end: *self.end })
    }

    fn store(&mut self, length: usize) -> Result<()> {
        if length > 0 {
            let chunk = Chunk::compress(self.batch.drain(..length).collect());
            let span = chunk.span(*self.end + Span::SIZE as u64);
            self.out.write_all(&span.to_trailer()).at(self.path)?;
            self.out.write_all(chunk.bytes()).at(self.path)?;
            *self.end = span.end();
        }
        Ok(())
    }
}

/// The values of a series, in order.
pub struct SeriesReader<T> {
    path: Arc<Path>,
    /// Only a file without a name stays open, since thousands of series may be read in turns.
    nameless: Option<Arc<File>>,
    left: Series,
    batch: Vec<u8>,
    used: usize,
    values: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned> SeriesReader<T> {
    pub(crate) fn new(path: Arc<Path>, nameless: Option<Arc<File>>, series: Series) -> Self {
        Self { path, nameless, left: series, batch: Vec::new(), used: 0, values: PhantomData }
    }

    /// The next value, of a series that must have one.
    pub fn pop(&mut self) -> Result<T> {
        self.read().at(&self.path)
    }

    fn read(&mut self) -> io::Result<T> {
        if self.batch.is_empty() {
            let (span, chunk) = match &self.nameless {
                Some(file) => self.chunk(file),
                None => self.chunk(&File::open(&self.path)?),
            }?;
            (self.batch, self.left.start) = (chunk.decompress().ok_or_else(damaged)?, span.end());
        }
        let (value, rest) =
            postcard::take_from_bytes(&self.batch[self.used..]).map_err(|_| damaged())?;
        self.used = self.batch.len() - rest.len();
        if self.used == self.batch.len() {
            (self.batch, self.used) = (Vec::new(), 0);
        }
        Ok(value)
    }

    fn chunk(&self, mut file: &File) -> io::Result<(Span, Chunk)> {
        let mut head = [0; Span::SIZE];
        file.seek(SeekFrom::Start(self.left.start))?;
        file.read_exact(&mut head)?;
        let span = Span::from_trailer(head);
        if span.end() > self.left.end {
            return Err(damaged());
        }
        Ok((span, span.chunk(file)?))
    }
}

impl<T: DeserializeOwned> Iterator for SeriesReader<T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        (!self.batch.is_empty() || self.left.start < self.left.end).then(|| self.pop())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Access, Work};

    #[test]
    fn values_of_any_size_come_back_and_damage_anywhere_is_noticed() {
        let output = tempfile::tempdir().unwrap();
        let file = Work::open(output.path(), Access::Alone, "a").unwrap().file("read", &1);
        let values = [0, 3, BATCH * 2, BATCH / 2, BATCH - 9, 5].map(|length| "x".repeat(length));
        let series = file.write(|writer| writer.put_all(&values)).unwrap();
        let read = || file.series::<String>(series).collect::<Result<Vec<_>>>();
        assert_eq!(read().unwrap(), values);
        let whole = std::fs::read(file.path()).unwrap();
        for at in 0..series.end as usize {
            let mut bytes = whole.clone();
            bytes[at] ^= 0x40;
            std::fs::write(file.path(), bytes).unwrap();
            assert!(read().unwrap_err().to_string().contains("damaged"), "{at}");
        }
    }
}
