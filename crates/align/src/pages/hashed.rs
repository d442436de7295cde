//! Documents with the hashes of their blocks, which tell what the pages of a site share.

use diglot_core::{Block, Document};
use foldhash::HashMap;

/// A document whose blocks have been hashed, once for all that compare them.
pub struct Hashed<'a> {
    pub document: &'a Document,
    pub hashes: Vec<u64>,
}

impl<'a> Hashed<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, hashes: document.blocks.iter().map(Block::text_hash).collect() }
    }

    /// Each block with its hash.
    pub fn blocks(&self) -> impl Iterator<Item = (&'a Block, u64)> {
        self.document.blocks.iter().zip(self.hashes.iter().copied())
    }
}

/// How often each block occurs in some pages, given the hashes of each.
pub fn count_holders<'h>(pages: impl IntoIterator<Item = &'h Vec<u64>>) -> HashMap<u64, u32> {
    let mut holders = HashMap::default();
    pages.into_iter().flatten().for_each(|&hash| *holders.entry(hash).or_default() += 1);
    holders
}
