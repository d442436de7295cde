//! Values as the work folder stores them: serialised, compressed and checksummed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use lz4_flex::block;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Bytes that are compressed together. A large value has many blocks, for the threads to share.
const BLOCK: usize = 1 << 20;

/// Maps on the threads of the caller's pool. Outside one it starts none, so that `--threads` holds.
fn each<T: Send, U: Send>(items: Vec<T>, map: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    match rayon::current_thread_index() {
        Some(_) => items.into_par_iter().map(map).collect(),
        None => items.into_iter().map(map).collect(),
    }
}

pub(crate) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("stored types are plain data of known length")
}

/// A value, serialised and compressed: its length, and then each block after its own length. Any
/// thread can make one, so the writer only copies.
pub(crate) struct Chunk {
    bytes: Vec<u8>,
    checksum: u64,
}

impl Chunk {
    pub fn new(value: &impl Serialize) -> Self {
        let plain = to_bytes(value);
        let blocks = each(plain.chunks(BLOCK).collect(), block::compress);
        let mut bytes =
            Vec::with_capacity(8 + blocks.iter().map(|block| 4 + block.len()).sum::<usize>());
        bytes.extend((plain.len() as u64).to_le_bytes());
        for block in blocks {
            bytes.extend((block.len() as u32).to_le_bytes());
            bytes.extend_from_slice(&block);
        }
        Self { checksum: xxh3_64(&bytes), bytes }
    }

    fn decompress(&self) -> Option<Vec<u8>> {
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
        let plain = self.chunk(file)?.decompress();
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
