//! What each word of a pair finds on the other side.

use diglot_words::{Code, nearest};

use crate::lexicon::Table;
use crate::models::flag;
use crate::text::{NO_TERM, SRC, TRG, TermId, Vocabulary, WordId};

/// The pieces of a side that are compared, which bounds the work on a text without stops.
const MAX_PIECES: usize = 400;
/// How alike two words are that are spelled the same, share a stem, or only sound the same.
const SPELLED: [f32; 3] = [1.0, 0.8, 0.6];

/// A piece of a word, and its best counterparts of each kind.
#[derive(Clone, Copy)]
pub struct Match {
    pub weight: f32,
    /// The word's `Sense::known`.
    pub known: f32,
    /// The distance to the nearest code.
    pub bits: f32,
    /// One of [`SPELLED`], or 0.
    pub spelled: f32,
    /// The most telling proven link that is met, and the probability that one would be.
    pub linked: f32,
    pub expected: f32,
}

impl Match {
    /// How far its nearest code is within a range of distances, from 0 to 1.
    #[inline]
    pub fn within(&self, far: f32, near: f32) -> f32 {
        ((far - self.bits) / (far - near)).clamp(0.0, 1.0)
    }

    /// How well it is matched in any way, given how well the table knows its language.
    #[inline]
    pub fn best(&self, strength: f32) -> f32 {
        max(self.within(48.0, 28.0) * strength.sqrt(), max(self.spelled, self.linked))
    }
}

/// What is known of a term in the pair at hand.
#[derive(Clone, Copy, Default)]
struct Mark {
    is_on: [bool; 2],
    /// The most telling link that a source word has to it.
    linked: f32,
}

/// Matches one pair at a time, and keeps its memory for the next.
pub struct Matcher<'a> {
    vocabulary: &'a Vocabulary,
    table: &'a Table,
    marks: Vec<Mark>,
    codes: [Vec<Code>; 2],
    distances: [Vec<u8>; 2],
    matches: [Vec<Match>; 2],
}

impl<'a> Matcher<'a> {
    pub fn new(vocabulary: &'a Vocabulary, table: &'a Table) -> Self {
        let marks = vec![Mark::default(); vocabulary.term_count()];
        let (codes, distances, matches) = Default::default();
        Self { vocabulary, table, marks, codes, distances, matches }
    }

    /// The matches of each side's pieces, in their order.
    pub fn compare(&mut self, words: [&[WordId]; 2]) -> &mut [Vec<Match>; 2] {
        let words = words.map(|words| &words[..words.len().min(MAX_PIECES)]);
        for side in [SRC, TRG] {
            for &word in words[side] {
                let terms = self.vocabulary.keys(word);
                terms.iter().for_each(|&term| self.marks[term as usize].is_on[side] = true);
            }
        }
        // Marking the padding too, and then clearing it, saves a branch that cannot be predicted.
        self.marks[NO_TERM as usize] = Mark::default();
        for side in [SRC, TRG] {
            self.codes[side].clear();
            self.matches[side].clear();
            words[side].iter().for_each(|&word| self.add(side, word));
        }
        let terms = words.into_iter().flatten().flat_map(|&word| self.vocabulary.keys(word));
        terms.for_each(|term| self.marks[term as usize] = Mark::default());

        nearest([&self.codes[SRC], &self.codes[TRG]], &mut self.distances);
        for (matches, distances) in self.matches.iter_mut().zip(&self.distances) {
            let coded = matches.iter_mut().filter(|found| found.known > 0.0);
            coded.zip(distances).for_each(|(found, &bits)| found.bits = bits.into());
        }
        &mut self.matches
    }

    /// Adds a word's pieces. The source's words come first, and leave their links for the target's.
    fn add(&mut self, side: usize, word: WordId) {
        let (mut spelled, mut linked, mut expected) = (0.0f32, 0.0f32, 0.0f32);
        for (term, likeness) in self.vocabulary.keys(word).into_iter().zip(SPELLED) {
            let mark = self.marks[term as usize];
            spelled = max(spelled, flag(mark.is_on[1 - side]) * likeness);
            linked = max(linked, if side == SRC { self.follow_links(term) } else { mark.linked });
            expected = max(expected, self.table.proven_cover[side][term as usize]);
        }
        let sense = self.vocabulary.sense(word);
        for (&code, &weight) in sense.codes.iter().zip(&sense.weights).filter(|it| *it.1 > 0.0) {
            self.codes[side].extend((sense.known > 0.0).then_some(code));
            let known = sense.known;
            self.matches[side].push(Match { weight, known, bits: 64.0, spelled, linked, expected });
        }
    }

    fn follow_links(&mut self, term: TermId) -> f32 {
        let mut best = 0.0f32;
        for &(other, telling) in &self.table.proven[term] {
            let mark = &mut self.marks[other as usize];
            let telling = flag(mark.is_on[TRG]) * telling;
            (mark.linked, best) = (max(mark.linked, telling), max(best, telling));
        }
        best
    }
}

/// One instruction, where [`f32::max`] takes four to allow for NaN.
#[inline]
fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
