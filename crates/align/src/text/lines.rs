//! Blocks, their sentences, and where those stand.

use std::num::NonZeroU32;

use diglot_core::{Block, BlockKind, Time, ends_sentence};
use foldhash::HashMap;

/// For blocks whose sentences the other side has chosen, by hash: the byte at which each starts.
pub type Cuts = HashMap<u64, Vec<usize>>;

/// A block of text to be aligned.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub block: &'a Block,
    /// Stands for the text wherever blocks are counted.
    pub hash: u64,
    /// Whether it is one sentence already.
    pub whole: bool,
    /// Whether it carries on the block before it.
    pub runs_on: bool,
}

impl<'a> Passage<'a> {
    pub fn new(block: &'a Block, whole: bool) -> Self {
        // Subtitles have no paragraphs.
        Self { block, hash: block.text_hash(), whole, runs_on: block.time.is_some() }
    }

    /// The lines of a file, which has lost its layout. Those that end in a mark are taken for running
    /// text, and the others for headings and captions.
    pub fn lines(blocks: &'a [Block]) -> impl Iterator<Item = Self> {
        let mut was_prose = false;
        blocks.iter().map(move |block| {
            let is_prose =
                ends_sentence(&block.text) || block.text.ends_with([';', ',', '；', '，']);
            let runs_on = std::mem::replace(&mut was_prose, is_prose) && is_prose;
            Self { runs_on, ..Self::new(block, true) }
        })
    }
}

/// One sentence of a distinct block.
pub struct Sentence<'a> {
    pub text: &'a str,
    pub hash: u64,
    /// The hash of its block, and the byte of that at which it starts.
    pub block: u64,
    pub start: u32,
    /// In Latin-letter equivalents.
    pub length: u32,
    /// Whether white space, or the end of the block, follows it.
    pub spaced: bool,
    /// Whether it may only be the rest of the sentence before it.
    pub follows_doubt: bool,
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
    /// In a locale file, the key of its string.
    pub key: Option<NonZeroU32>,
    /// In subtitles, the time of its block.
    pub time: Option<Time>,
}

impl Line {
    /// How much the line says about which document this is: menus say next to nothing.
    pub fn rarity(&self) -> f32 {
        1.0 / self.documents as f32
    }
}
