//! Values as the work folder stores them: serialised, compressed and checksummed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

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
    pub(super) const SIZE: usize = 24;

    /// The value in the chunk.
    pub fn read<T: DeserializeOwned>(self, file: &File) -> io::Result<T> {
        let plain = lz4_flex::block::decompress_size_prepended(&self.chunk(file)?.bytes).ok();
        plain.and_then(|plain| postcard::from_bytes(&plain).ok()).ok_or_else(damaged)
    }

    pub(super) fn chunk(self, mut file: &File) -> io::Result<Chunk> {
        let mut bytes = vec![0; self.length as usize];
        file.seek(SeekFrom::Start(self.offset))?;
        file.read_exact(&mut bytes)?;
        (xxh3_64(&bytes) == self.checksum)
            .then_some(Chunk { bytes, checksum: self.checksum })
            .ok_or_else(damaged)
    }

    /// Where the next chunk would start.
    pub(super) fn end(self) -> u64 {
        self.offset.saturating_add(self.length)
    }

    pub(super) fn to_trailer(self) -> Vec<u8> {
        [self.offset, self.length, self.checksum].map(u64::to_le_bytes).concat()
    }

    pub(super) fn from_trailer(trailer: [u8; Self::SIZE]) -> Self {
        let field = |i: usize| u64::from_le_bytes(trailer.as_chunks().0[i]);
        Self { offset: field(0), length: field(1), checksum: field(2) }
    }
}

fn damaged() -> io::Error {
    io::Error::other("damaged; remove it and run again")
}
