//! Blocks, their sentences, and where those stand.

use diglot_core::{Block, BlockKind, Lang};
use xxhash_rust::xxh3::xxh3_64;

/// A block of text to be aligned.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub text: &'a str,
    /// Stands for the text wherever blocks are counted.
    pub hash: u64,
    pub kind: BlockKind,
    pub lang: Lang,
    pub is_boilerplate: bool,
    /// Whether it is one sentence already.
    pub whole: bool,
}

impl<'a> Passage<'a> {
    pub fn new(block: &'a Block, whole: bool) -> Self {
        Self {
            text: &block.text,
            hash: xxh3_64(block.text.as_bytes()),
            kind: block.kind,
            lang: block.lang,
            is_boilerplate: block.is_boilerplate(),
            whole,
        }
    }
}

/// One sentence of a distinct block.
pub struct Sentence<'a> {
    pub text: &'a str,
    pub hash: u64,
    /// In Latin-letter equivalents.
    pub length: u32,
    /// Whether white space, or the end of the block, follows it.
    pub spaced: bool,
    /// How many of its words a translator added.
    pub(super) added_words: u32,
}

/// A sentence where it stands in a document.
#[derive(Clone, Copy)]
pub struct Line {
    pub sentence: u32,
    pub kind: BlockKind,
    /// Whether it is the first of its block.
    pub opens: bool,
    /// Whether its block is in another language than its document should be.
    pub foreign: bool,
    pub is_boilerplate: bool,
    /// How many documents of its side hold its block.
    pub documents: u32,
}

impl Line {
    /// How much the line says about which document this is: menus say next to nothing.
    pub fn rarity(&self) -> f32 {
        1.0 / self.documents as f32
    }
}
