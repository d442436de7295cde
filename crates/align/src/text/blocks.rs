//! The distinct blocks of a corpus, and their splitting into sentences and tokens.

use std::ops::Range;

use diglot_core::{Block, BlockKind, Lang, split_at_doubts, text_length};
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::lines::{Cuts, Passage, Sentence};
use super::tokens::for_each_token;
use crate::rows::Rows;

pub struct DistinctBlock<'p, 'a> {
    passage: &'p Passage<'a>,
    /// The language whose rules split it.
    rules: Lang,
    pub documents: [u32; 2],
    last_document: usize,
    pub sentences: Range<u32>,
}

/// The distinct blocks, and the number of each passage among them.
///
/// A block that both sides hold is split once, by the source's rules, so that copies line up.
pub fn distinct_blocks<'p, 'a>(
    sides: &'p [Rows<Passage<'a>>; 2],
    langs: [Lang; 2],
) -> (Vec<DistinctBlock<'p, 'a>>, [Vec<u32>; 2]) {
    let mut known: HashMap<u64, u32> = HashMap::default();
    let (mut blocks, mut numbers) = (Vec::new(), [Vec::new(), Vec::new()]);
    let documents = (0..2).flat_map(|side| sides[side].iter().map(move |row| (side, row)));
    for (document, (side, passages)) in documents.enumerate() {
        for passage in passages {
            let lang = passage.block.lang;
            let number = *known.entry(passage.hash).or_insert_with(|| {
                blocks.push(DistinctBlock {
                    passage,
                    rules: if lang == Lang::UND { langs[side] } else { lang },
                    documents: [0; 2],
                    last_document: usize::MAX,
                    sentences: 0..0,
                });
                blocks.len() as u32 - 1
            });
            let block = &mut blocks[number as usize];
            block.documents[side] += u32::from(block.last_document != document);
            block.last_document = document;
            numbers[side].push(number);
        }
    }
    (blocks, numbers)
}

/// Some blocks, split, with their tokens numbered among themselves.
pub struct Chunk<'a> {
    pub blocks: Vec<Range<u32>>,
    pub sentences: Vec<Sentence<'a>>,
    pub tokens: Rows<u32>,
    pub spellings: Spellings<'a>,
}

/// Distinct tokens with their hashes, numbered as they come.
#[derive(Default)]
pub struct Spellings<'a> {
    numbers: HashMap<u64, u32>,
    pub list: Vec<(u64, &'a str)>,
}

impl<'a> Spellings<'a> {
    #[inline]
    pub fn number(&mut self, hash: u64, token: &'a str) -> u32 {
        *self.numbers.entry(hash).or_insert_with(|| {
            self.list.push((hash, token));
            self.list.len() as u32 - 1
        })
    }
}

impl<'a> Chunk<'a> {
    pub fn split(blocks: &[DistinctBlock<'_, 'a>], cuts: &Cuts) -> Self {
        let mut chunk = Self {
            blocks: vec![],
            sentences: vec![],
            tokens: Rows::new(),
            spellings: Spellings::default(),
        };
        // A block has about two words that no other of its chunk has.
        chunk.spellings.numbers.reserve(2 * blocks.len());
        let (mut ranges, mut tokens) = (Vec::new(), Vec::new());
        for block in blocks {
            let Passage { block: &Block { text: ref whole_text, kind, .. }, whole, .. } =
                *block.passage;
            if whole || kind == BlockKind::Code {
                ranges.push((0..whole_text.len(), false));
            } else if let Some(starts) = cuts.get(&block.passage.hash) {
                let ends = starts[1..].iter().map(|&next| whole_text[..next].trim_end().len());
                ranges.extend(
                    starts.iter().zip(ends.chain([whole_text.len()])).map(|(&a, b)| (a..b, false)),
                );
            } else {
                ranges.extend(split_at_doubts(whole_text, block.rules));
            }
            let first = chunk.sentences.len() as u32;
            let mut doubt = false;
            for (range, ends_in_doubt) in ranges.drain(..) {
                let spaced = whole_text[range.end..].chars().next().is_none_or(char::is_whitespace);
                let (block, start) = (block.passage.hash, range.start as u32);
                let text = &whole_text[range];
                for_each_token(text, |token| {
                    tokens.push(chunk.spellings.number(xxh3_64(token.as_bytes()), token));
                });
                chunk.tokens.push(tokens.drain(..));
                let (hash, length) = (xxh3_64(text.as_bytes()), text_length(text));
                chunk.sentences.push(Sentence {
                    text,
                    hash,
                    block,
                    start,
                    length,
                    spaced,
                    follows_doubt: std::mem::replace(&mut doubt, ends_in_doubt),
                    added_words: 0,
                });
            }
            chunk.blocks.push(first..chunk.sentences.len() as u32);
        }
        chunk
    }
}
