//! Values as the work folder stores them: serialised, compressed and checksummed.
//!
//! The records of released versions are made of these, so the framing must not change.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use lz4_flex::block;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Bytes that are compressed together. A large value has many blocks, which threads can read at once.
const BLOCK: usize = 1 << 20;

/// Maps on the threads of the caller's pool. Outside one it starts none, so that `--threads` holds.
fn each<T: Send, U: Send>(items: Vec<T>, map: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    match rayon::current_thread_index() {
        Some(_) => items.into_par_iter().map(map).collect(),
        None => items.into_iter().map(map).collect(),
    }
}

/// A value, serialised and compressed: its length, and then each block after its own length. Any
/// thread can make one, so the writer only copies.
#[derive(Serialize, Deserialize)]
pub struct Chunk {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    checksum: u64,
}

impl Chunk {
    /// A value whose fields are known by position, which only the same types can read again.
    pub fn new(value: &impl Serialize) -> Self {
        postcard::to_io(value, Compressor::new()).expect("plain data has a known length").finish()
    }

    /// A value whose fields have their names, as MessagePack.
    pub fn named(value: &impl Serialize) -> Self {
        let mut compressor = Compressor::new();
        rmp_serde::encode::write_named(&mut compressor, value)
            .expect("plain data has a known length");
        compressor.finish()
    }

    pub(crate) fn compress(plain: Vec<u8>) -> Self {
        Compressor::after(plain).finish()
    }

    pub(crate) fn decompress(&self) -> Option<Vec<u8>> {
        let (length, mut rest) = self.bytes.split_first_chunk()?;
        let mut plain = vec![0; u64::from_le_bytes(*length) as usize];
        let blocks = plain.chunks_mut(BLOCK).map(|room| {
            let (length, after) = rest.split_first_chunk()?;
            let block;
            (block, rest) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            Some((block, room))
        });
        let filled = each(blocks.collect::<Option<_>>()?, |(block, room)| {
            block::decompress_into(block, room).is_ok()
        });
        filled.into_iter().all(|is_filled| is_filled).then_some(plain)
    }

    /// The value that [`Self::new`] was given.
    pub(crate) fn value<T: DeserializeOwned>(&self) -> io::Result<T> {
        self.decompress().and_then(|plain| postcard::from_bytes(&plain).ok()).ok_or_else(damaged)
    }

    /// The value that [`Self::named`] was given. Fields that `T` lacks are passed over.
    pub(crate) fn named_value<T: DeserializeOwned>(&self) -> io::Result<T> {
        self.decompress().and_then(|plain| rmp_serde::from_slice(&plain).ok()).ok_or_else(damaged)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Where it lies once it is written at `offset`.
    pub(crate) fn span(&self, offset: u64) -> Span {
        Span { offset, length: self.bytes.len() as u64, checksum: self.checksum }
    }
}

/// Compresses each block as it fills, so that a large value is never in memory twice.
struct Compressor {
    plain: Vec<u8>,
    /// Of all that has been compressed.
    length: u64,
    bytes: Vec<u8>,
}

impl Compressor {
    fn new() -> Self {
        // Growing to a block would copy it again and again.
        Self::after(Vec::with_capacity(BLOCK + BLOCK / 8))
    }

    fn after(plain: Vec<u8>) -> Self {
        Self { plain, length: 0, bytes: vec![0; size_of::<u64>()] }
    }

    /// Compresses all that it holds, up to the last multiple of `unit`.
    #[cold]
    fn drain(&mut self, unit: usize) {
        let due = self.plain.len() / unit * unit;
        for block in self.plain[..due].chunks(BLOCK).map(block::compress) {
            self.bytes.extend((block.len() as u32).to_le_bytes());
            self.bytes.extend_from_slice(&block);
        }
        self.plain.drain(..due);
        self.length += due as u64;
    }

    fn finish(mut self) -> Chunk {
        self.drain(1);
        self.bytes[..size_of::<u64>()].copy_from_slice(&self.length.to_le_bytes());
        Chunk { checksum: xxh3_64(&self.bytes), bytes: self.bytes }
    }
}

impl Write for Compressor {
    #[inline]
    fn write(&mut self, plain: &[u8]) -> io::Result<usize> {
        self.write_all(plain).map(|()| plain.len())
    }

    #[inline]
    fn write_all(&mut self, plain: &[u8]) -> io::Result<()> {
        self.plain.extend_from_slice(plain);
        if self.plain.len() >= BLOCK {
            self.drain(BLOCK);
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Where a chunk lies in its file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Span {
    offset: u64,
    length: u64,
    checksum: u64,
}

impl Span {
    pub(crate) const SIZE: usize = 24;

    pub(crate) fn chunk(self, mut file: &File) -> io::Result<Chunk> {
        let mut bytes = vec![0; self.length as usize];
        file.seek(SeekFrom::Start(self.offset))?;
        file.read_exact(&mut bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => damaged(),
            _ => error,
        })?;
        (xxh3_64(&bytes) == self.checksum)
            .then_some(Chunk { bytes, checksum: self.checksum })
            .ok_or_else(damaged)
    }

    /// Where the next chunk would start.
    pub(crate) fn end(self) -> u64 {
        self.offset.saturating_add(self.length)
    }

    pub(crate) fn to_trailer(self) -> Vec<u8> {
        [self.offset, self.length, self.checksum].map(u64::to_le_bytes).concat()
    }

    pub(crate) fn from_trailer(trailer: [u8; Self::SIZE]) -> Self {
        let field = |i: usize| u64::from_le_bytes(trailer.as_chunks().0[i]);
        Self { offset: field(0), length: field(1), checksum: field(2) }
    }
}

pub(crate) fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "the file is damaged")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_of_any_number_of_blocks_come_back() {
        for length in [0, 9, BLOCK - 4, BLOCK - 3, BLOCK, 3 * BLOCK + 7] {
            let texts = vec![String::from_iter((0..length).map(|at| char::from(at as u8 % 97)))];
            assert_eq!(Chunk::new(&texts).value::<Vec<String>>().unwrap(), texts);
            assert_eq!(Chunk::named(&texts).named_value::<Vec<String>>().unwrap(), texts);
        }
    }
}
