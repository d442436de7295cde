//! The distinct sentences of a set of documents.

use std::borrow::Cow;

use diglot_core::Lang;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::blocks::{Chunk, DistinctBlock, Spellings, distinct_blocks};
use super::embeddings::Embeddings;
use super::lines::{Cuts, Line, Passage, Sentence};
use super::on_both_sides;
use super::terms::{Spelled, TermId, Vocabulary, WordId};
use super::tokens::for_each_token;
use crate::rows::Rows;

/// Blocks that one thread splits at a time. Fixed, so that threads cannot change the numbering.
const CHUNK: usize = 4096;

/// Documents of two sides, with each distinct block split and numbered once.
pub struct Corpus<'a> {
    pub langs: [Lang; 2],
    /// Whether each is written in other letters than Latin ones.
    pub has_other_script: [bool; 2],
    pub vocabulary: Vocabulary,
    pub sentences: Vec<Sentence<'a>>,
    /// The distinct words of each sentence, and then any that a translator added.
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
    /// The distinct words of each sentence's translation. It has no rows without a translator.
    translated: Rows<WordId>,
    /// The frequencies from before a translator's words were added, if they were.
    own_frequencies: Option<[Vec<u32>; 2]>,
}

impl<'a> Corpus<'a> {
    pub fn new(sides: &[Rows<Passage<'a>>; 2], langs: [Lang; 2], cuts: &Cuts) -> Self {
        let (mut blocks, numbers) = distinct_blocks(sides, langs);
        let mut corpus = Self {
            langs,
            has_other_script: langs.map(Lang::has_other_script),
            vocabulary: Vocabulary::new(),
            sentences: Vec::new(),
            words: Rows::new(),
            documents: [Rows::new(), Rows::new()],
            frequencies: Default::default(),
            totals: Default::default(),
            embeddings: None,
            translations: HashMap::default(),
            translated: Rows::new(),
            own_frequencies: None,
        };
        corpus.split(&mut blocks, cuts);
        let lines = |side: usize| -> Rows<Line> {
            let (blocks, mut numbers) = (&blocks, numbers[side].iter());
            let count = numbers.clone().map(|&it| blocks[it as usize].sentences.len()).sum();
            let mut documents = Rows::with_capacity(count);
            for passages in sides[side].iter() {
                documents.push(passages.iter().zip(numbers.by_ref()).flat_map(
                    |(&Passage { block, runs_on, .. }, &number)| {
                        let DistinctBlock { sentences, documents, .. } = &blocks[number as usize];
                        let foreign = block.lang != Lang::UND && !langs[side].accepts(block.lang);
                        sentences.clone().map(move |sentence| Line {
                            sentence,
                            kind: block.kind,
                            opens: sentence == sentences.start && !runs_on,
                            foreign,
                            is_boilerplate: block.is_boilerplate(),
                            documents: documents[side],
                            key: block.key,
                            time: block.time,
                        })
                    },
                ));
            }
            documents
        };
        corpus.documents = on_both_sides(lines);
        corpus.count_terms();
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
        let words = &self.words[line.sentence];
        &words[..words.len() - self.sentence(line).added_words as usize]
    }

    /// The words that a translator made of a line, if any.
    pub fn translated_words(&self, line: &Line) -> &[WordId] {
        if self.translations.is_empty() { &[] } else { &self.translated[line.sentence] }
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
            let mut seen = HashSet::default();
            added.retain(|&word| seen.insert(word));
            self.translated.push(added.iter().copied());
            added.retain(|word| !own.contains(word));
            sentence.added_words = added.len() as u32;
            words.push(own.iter().copied().chain(added.drain(..)));
        }
        (self.words, self.translations) = (words, translations);
        self.own_frequencies = Some(self.frequencies.clone());
        self.count_terms();
    }

    /// The published text of neighbouring lines.
    pub fn text(&self, lines: &[Line]) -> Cow<'a, str> {
        if let [line] = lines {
            return self.sentence(line).text.into();
        }
        let mut text = String::new();
        for (i, line) in lines.iter().enumerate() {
            let sentence = self.sentence(line);
            text.push_str(sentence.text);
            if sentence.spaced && i + 1 < lines.len() {
                text.push(' ');
            }
        }
        text.into()
    }

    /// The sentences of two sides.
    pub fn texts(&self, sides: [&[Line]; 2]) -> [Vec<&'a str>; 2] {
        sides.map(|lines| lines.iter().map(|line| self.sentence(line).text).collect())
    }

    /// The texts of two sides, as hashes.
    pub fn key(&self, sides: [&[Line]; 2]) -> [u64; 2] {
        let add = |key: u64, line| key.rotate_left(17) ^ self.sentence(line).hash;
        sides.map(|lines| lines.iter().fold(0, add))
    }

    fn split(&mut self, blocks: &mut [DistinctBlock<'_, 'a>], cuts: &Cuts) {
        let chunks: Vec<Chunk> =
            blocks.par_chunks(CHUNK).map(|it| Chunk::split(it, cuts)).collect();
        let mut all = Spellings::default();
        let numbers = |chunk: &Chunk<'a>| -> Vec<u32> {
            chunk.spellings.list.iter().map(|&(hash, token)| all.number(hash, token)).collect()
        };
        let numbers: Vec<Vec<u32>> = chunks.iter().map(numbers).collect();
        let spelled: Vec<Spelled> = all.list.par_iter().map(|it| Spelled::new(it.1)).collect();
        let words: Vec<WordId> = spelled.iter().map(|word| self.vocabulary.add(word)).collect();
        let unused = || (0, vec![0u32; self.vocabulary.word_count()]);
        let distinct_words = |(this, last_sentence): &mut (u32, Vec<u32>),
                              (chunk, numbers): (&Chunk, &Vec<u32>)| {
            let words: Vec<WordId> = numbers.iter().map(|&it| words[it as usize]).collect();
            let mut rows = Rows::with_capacity(chunk.tokens.item_count());
            for tokens in chunk.tokens.iter() {
                *this += 1;
                let is_new = |&word: &WordId| {
                    std::mem::replace(&mut last_sentence[word as usize], *this) != *this
                };
                rows.push(tokens.iter().map(|&token| words[token as usize]).filter(is_new));
            }
            rows
        };
        self.words = Rows::concat(
            chunks.par_iter().zip(&numbers).map_init(unused, distinct_words).collect(),
        );
        self.sentences.reserve_exact(self.words.len());
        for (chunk, blocks) in chunks.into_iter().zip(blocks.chunks_mut(CHUNK)) {
            let first = self.sentences.len() as u32;
            for (block, range) in blocks.iter_mut().zip(chunk.blocks) {
                block.sentences = first + range.start..first + range.end;
            }
            self.sentences.extend(chunk.sentences);
        }
    }

    fn count_terms(&mut self) {
        let count = |side: usize| {
            let (mut holders, mut totals) = (vec![0; self.vocabulary.word_count()], (0, 0));
            let mut counted = vec![false; self.sentences.len()];
            for line in self.documents[side].iter().flatten().filter(|line| !line.foreign) {
                if !std::mem::replace(&mut counted[line.sentence as usize], true) {
                    let words = &self.words[line.sentence];
                    totals = (totals.0 + 1, totals.1 + words.len() as u64);
                    words.iter().for_each(|&word| holders[word as usize] += 1);
                }
            }
            let mut frequencies = vec![0; self.vocabulary.term_count()];
            for (word, holders) in (0..).zip(holders) {
                self.vocabulary.terms(word).for_each(|term| frequencies[term as usize] += holders);
            }
            (frequencies, totals)
        };
        let [src, trg] = on_both_sides(count);
        (self.frequencies, self.totals) = ([src.0, trg.0], [src.1, trg.1]);
    }
}
