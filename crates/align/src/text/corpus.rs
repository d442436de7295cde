//! The distinct sentences of a set of documents.

use std::ops::Range;

use diglot_core::{Block, BlockKind, Lang, split_sentences, text_length};
use foldhash::HashMap;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::embeddings::Embeddings;
use super::terms::{NO_TERM, TermId, Vocabulary, WordId};
use super::tokens::for_each_token;
use crate::rows::Rows;

/// Blocks that one thread splits at a time. Fixed, so that threads cannot change the numbering.
const CHUNK: usize = 4096;

/// A block of text to be aligned.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub text: &'a str,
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
    added_words: u32,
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

/// Documents of two sides, with each distinct block split and numbered once.
pub struct Corpus<'a> {
    pub vocabulary: Vocabulary,
    pub sentences: Vec<Sentence<'a>>,
    /// The distinct words of each sentence, after any that a translator added.
    pub words: Rows<WordId>,
    /// The lines of each side's documents.
    pub documents: [Rows<Line>; 2],
    /// For each side and term, the distinct sentences in that side's language that hold it.
    pub frequencies: [Vec<u32>; 2],
    /// For each side, how many such sentences there are, and how many words they hold.
    pub totals: [(u32, u64); 2],
    /// An encoder's vector for each sentence of each side.
    pub embeddings: Option<[Embeddings; 2]>,
    /// A translator's output, by the sentence that it was given.
    translations: HashMap<&'a str, String>,
    /// The frequencies from before a translator's words were added, if they were.
    own_frequencies: Option<[Vec<u32>; 2]>,
}

struct DistinctBlock<'a> {
    passage: Passage<'a>,
    /// The language whose rules split it.
    rules: Lang,
    documents: [u32; 2],
    last_document: usize,
    sentences: Range<u32>,
}

impl<'a> Corpus<'a> {
    pub fn new(sides: &[Rows<Passage<'a>>; 2], langs: [Lang; 2]) -> Self {
        let (mut blocks, numbers) = distinct_blocks(sides, langs);
        let mut corpus = Self {
            vocabulary: Vocabulary::new(),
            sentences: Vec::new(),
            words: Rows::new(),
            documents: [Rows::new(), Rows::new()],
            frequencies: Default::default(),
            totals: Default::default(),
            embeddings: None,
            translations: HashMap::default(),
            own_frequencies: None,
        };
        corpus.split(&mut blocks);
        let mut numbers = numbers.into_iter();
        for (side, documents) in sides.iter().enumerate() {
            for passages in documents.iter() {
                let lines = passages.iter().zip(numbers.by_ref()).flat_map(|(passage, number)| {
                    let block = &blocks[number as usize];
                    block.sentences.clone().map(move |sentence| Line {
                        sentence,
                        kind: passage.kind,
                        opens: sentence == block.sentences.start,
                        foreign: passage.lang != Lang::UND && !langs[side].accepts(passage.lang),
                        is_boilerplate: passage.is_boilerplate,
                        documents: block.documents[side],
                    })
                });
                corpus.documents[side].push(lines);
            }
            corpus.count_terms(side);
        }
        corpus
    }

    pub fn sentence(&self, line: &Line) -> &Sentence<'a> {
        &self.sentences[line.sentence as usize]
    }

    /// The terms of a line's words. A stem that two of them share comes twice.
    pub fn terms(&self, line: &Line) -> impl Iterator<Item = TermId> + Clone {
        self.words[line.sentence].iter().flat_map(|&word| self.vocabulary.terms(word))
    }

    /// A line's words as published, without a translator's.
    pub fn own_words(&self, line: &Line) -> &[WordId] {
        &self.words[line.sentence][self.sentence(line).added_words as usize..]
    }

    /// Whether a term is in the published text of a side.
    pub fn is_attested(&self, side: usize, term: TermId) -> bool {
        let frequencies = self.own_frequencies.as_ref().unwrap_or(&self.frequencies);
        frequencies[side].get(term as usize).is_some_and(|&sentences| sentences > 0)
    }

    pub fn length(&self, lines: &[Line]) -> u32 {
        lines.iter().fold(0, |sum, line| sum.saturating_add(self.sentence(line).length))
    }

    /// What the translator made of a line, if it was given it.
    pub fn translation(&self, line: &Line) -> Option<&str> {
        self.translations.get(self.sentence(line).text).map(String::as_str)
    }

    /// Gives each sentence that has one of the `translations` the words of that too.
    pub(super) fn add_words(&mut self, translations: HashMap<&'a str, String>) {
        let mut known: HashMap<&str, WordId> = HashMap::default();
        let (mut words, mut added) = (Rows::new(), Vec::new());
        for (sentence, own) in self.sentences.iter_mut().zip(self.words.iter()) {
            for_each_token(translations.get(sentence.text).map_or("", String::as_str), |token| {
                added.push(*known.entry(token).or_insert_with(|| self.vocabulary.add_word(token)));
            });
            added.sort_unstable();
            added.dedup();
            added.retain(|word| !own.contains(word));
            sentence.added_words = added.len() as u32;
            words.push(added.drain(..).chain(own.iter().copied()));
        }
        (self.words, self.translations) = (words, translations);
        self.own_frequencies = Some(self.frequencies.clone());
        (0..2).for_each(|side| self.count_terms(side));
    }

    /// The published text of neighbouring lines.
    pub fn text(&self, lines: &[Line]) -> String {
        let mut text = String::new();
        for (i, line) in lines.iter().enumerate() {
            let sentence = self.sentence(line);
            text.push_str(sentence.text);
            if sentence.spaced && i + 1 < lines.len() {
                text.push(' ');
            }
        }
        text
    }

    fn split(&mut self, blocks: &mut [DistinctBlock<'a>]) {
        let chunks: Vec<Chunk> = blocks.par_chunks(CHUNK).map(Chunk::split).collect();
        let mut known: HashMap<&str, WordId> = HashMap::default();
        let mut last_sentence: Vec<usize> = Vec::new();
        for (chunk, blocks) in chunks.into_iter().zip(blocks.chunks_mut(CHUNK)) {
            let number =
                |&token| *known.entry(token).or_insert_with(|| self.vocabulary.add_word(token));
            let words: Vec<WordId> = chunk.spellings.iter().map(number).collect();
            last_sentence.resize(self.vocabulary.word_count(), usize::MAX);
            for tokens in chunk.tokens.iter() {
                let this = self.words.len();
                let is_new = |&word: &WordId| {
                    std::mem::replace(&mut last_sentence[word as usize], this) != this
                };
                self.words.push(tokens.iter().map(|&token| words[token as usize]).filter(is_new));
            }
            let first = self.sentences.len() as u32;
            for (block, range) in blocks.iter_mut().zip(chunk.blocks) {
                block.sentences = first + range.start..first + range.end;
            }
            self.sentences.extend(chunk.sentences);
        }
    }

    fn count_terms(&mut self, side: usize) {
        let mut frequencies = vec![0; self.vocabulary.term_count()];
        let mut counted = vec![false; self.sentences.len()];
        self.totals[side] = (0, 0);
        for line in self.documents[side].iter().flatten().filter(|line| !line.foreign) {
            if !std::mem::replace(&mut counted[line.sentence as usize], true) {
                let words = &self.words[line.sentence];
                self.totals[side].0 += 1;
                self.totals[side].1 += words.len() as u64;
                for &word in words {
                    self.vocabulary.keys(word).iter().for_each(|&t| frequencies[t as usize] += 1);
                }
            }
        }
        frequencies[NO_TERM as usize] = 0;
        self.frequencies[side] = frequencies;
    }
}

/// The distinct blocks, and the number of each passage among them.
///
/// A block that both sides hold is split once, by the source's rules, so that copies line up.
fn distinct_blocks<'a>(
    sides: &[Rows<Passage<'a>>; 2],
    langs: [Lang; 2],
) -> (Vec<DistinctBlock<'a>>, Vec<u32>) {
    let mut known: HashMap<&str, u32> = HashMap::default();
    let (mut blocks, mut numbers) = (Vec::new(), Vec::new());
    let documents = (0..2).flat_map(|side| sides[side].iter().map(move |row| (side, row)));
    for (document, (side, passages)) in documents.enumerate() {
        for &passage in passages {
            let number = *known.entry(passage.text).or_insert_with(|| {
                blocks.push(DistinctBlock {
                    passage,
                    rules: if passage.lang == Lang::UND { langs[side] } else { passage.lang },
                    documents: [0; 2],
                    last_document: usize::MAX,
                    sentences: 0..0,
                });
                blocks.len() as u32 - 1
            });
            let block = &mut blocks[number as usize];
            block.documents[side] += u32::from(block.last_document != document);
            block.last_document = document;
            numbers.push(number);
        }
    }
    (blocks, numbers)
}

/// Some blocks, split, with their tokens numbered among themselves.
struct Chunk<'a> {
    blocks: Vec<Range<u32>>,
    sentences: Vec<Sentence<'a>>,
    tokens: Rows<u32>,
    spellings: Vec<&'a str>,
}

impl<'a> Chunk<'a> {
    fn split(blocks: &[DistinctBlock<'a>]) -> Self {
        let mut chunk =
            Self { blocks: vec![], sentences: vec![], tokens: Rows::new(), spellings: vec![] };
        let mut known: HashMap<&str, u32> = HashMap::default();
        let (mut ranges, mut tokens) = (Vec::new(), Vec::new());
        for block in blocks {
            let Passage { text: whole_text, kind, whole, .. } = block.passage;
            if whole || kind == BlockKind::Code {
                ranges.push(0..whole_text.len());
            } else {
                ranges.extend(split_sentences(whole_text, block.rules));
            }
            let first = chunk.sentences.len() as u32;
            for range in ranges.drain(..) {
                let spaced = whole_text[range.end..].chars().next().is_none_or(char::is_whitespace);
                let text = &whole_text[range];
                for_each_token(text, |token| {
                    tokens.push(*known.entry(token).or_insert_with(|| {
                        chunk.spellings.push(token);
                        chunk.spellings.len() as u32 - 1
                    }));
                });
                chunk.tokens.push(tokens.drain(..));
                let (hash, length) = (xxh3_64(text.as_bytes()), text_length(text));
                chunk.sentences.push(Sentence { text, hash, length, spaced, added_words: 0 });
            }
            chunk.blocks.push(first..chunk.sentences.len() as u32);
        }
        chunk
    }
}
