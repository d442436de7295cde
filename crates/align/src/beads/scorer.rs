//! The evidence that some source lines and some target lines translate each other.
//!
//! Each word counts for a bead if one of its translations is on the other side, by how unlikely
//! that is in so many words by chance, and against the bead if none is. A sentence's words have a
//! byte each in a fixed array, so a merged bead is a maximum and a sum over a few vector registers,
//! and every processor gets the same result.

use std::ops::Range;
use std::sync::LazyLock;

use super::model::{Extent, MAX_SIDE};
use super::{Aligner, Lines, Opinions};
use crate::lexicon::{Example, UNITS_PER_NAT};
use crate::odds::ln;
use crate::text::{Embeddings, Line, SRC, TRG, Vector, WordId, dot};

/// Distinct words of a sentence that are compared. Few sentences have more.
const SLOTS: usize = 64;
/// Words do not vary independently, and both sides count each link: this much of their sum is real.
const LEXICAL_WEIGHT: f32 = 0.4;

/// The evidence against a bead whose sides both have numbers, but none in common. One side alone
/// may just have spelled them out.
const CLASHING_NUMBERS: f32 = 2.0;

/// A byte of evidence for each word of a sentence.
type Slots = [u8; SLOTS];

/// What each word of a source line and a target line finds in the other.
pub struct Cell {
    found: [Slots; 2],
    /// The product of their weighted embeddings.
    product: f32,
}

pub const EMPTY_CELL: Cell = Cell { found: [[0; SLOTS]; 2], product: 0.0 };

/// What a word loses by having so many words to find its translation in.
static CROWDING: LazyLock<Vec<u8>> = LazyLock::new(|| {
    (0..=SLOTS * MAX_SIDE).map(|n| (ln(n.max(1) as f32) * UNITS_PER_NAT).round() as u8).collect()
});

/// One side of a possible bead.
#[derive(Clone, Copy, Default)]
struct Span {
    extent: Extent,
    /// The evidence of its inner block breaks.
    layout: f32,
    /// The evidence against it if no word is found, in units.
    misses: u32,
    crowding: u8,
    /// A bit for each of its numbers, by hash.
    numbers: u64,
    /// The norm of the sum of its weighted embeddings.
    norm: f32,
}

struct Profile<'a> {
    line: Line,
    /// Its embedding, and the weight that makes it count by its length in a merge.
    vector: (&'a Vector, f32),
    hash: u64,
    misses: Slots,
    /// The spans of one line, two lines and so on that end with this line.
    spans: [Span; MAX_SIDE],
}

impl Profile<'_> {
    fn product(&self, other: &Self) -> f32 {
        dot(self.vector.0, other.vector.0) * self.vector.1 * other.vector.1
    }
}

/// Scores beads of one pair of documents at a time.
pub struct Scorer<'a> {
    pub aligner: &'a Aligner<'a>,
    profiles: [Vec<Profile<'a>>; 2],
    opinions: Option<&'a Opinions>,
    /// For each target term, the evidence and slot of the best word for it in the current source line.
    offers: Vec<(u8, u8)>,
    sharpness: f32,
}

impl<'a> Scorer<'a> {
    pub fn new(aligner: &'a Aligner<'a>) -> Self {
        Self {
            aligner,
            profiles: [Vec::new(), Vec::new()],
            opinions: None,
            offers: vec![(0, 0); aligner.corpus.vocabulary.term_count()],
            sharpness: aligner.model.lengths.sharpness(),
        }
    }

    fn words(&self, line: &Line) -> &'a [WordId] {
        let words = &self.aligner.corpus.words[line.sentence];
        &words[..words.len().min(SLOTS)]
    }

    /// Turns to a new pair of documents.
    pub fn load(&mut self, pair: Example, opinions: Option<&'a Opinions>) {
        let Aligner { corpus, table, model, .. } = self.aligner;
        self.opinions = opinions;
        let crowding = &*CROWDING;
        for (side, lines) in pair.into_iter().enumerate() {
            self.profiles[side].clear();
            for (position, &line) in lines.iter().enumerate() {
                let mut misses = [0; SLOTS];
                for (miss, &word) in misses.iter_mut().zip(self.words(&line)) {
                    *miss = table.misses[side][word as usize];
                }
                let mut spans = [Span::default(); MAX_SIDE];
                let (mut length, mut words, mut layout, mut missed) = (0u32, 0, 0.0, sum(&misses));
                let is_number = |&&word: &&WordId| corpus.vocabulary.is_number(word);
                let mut numbers = self
                    .words(&line)
                    .iter()
                    .filter(is_number)
                    .fold(0, |bits, word| bits | 1 << (word % 64));
                for (before, span) in spans.iter_mut().enumerate().take(position + 1) {
                    let first = &lines[position - before];
                    length = length.saturating_add(corpus.sentence(first).length);
                    words += self.words(first).len();
                    if before > 0 {
                        let earlier = &self.profiles[side][position - before].spans[0];
                        missed += earlier.misses;
                        numbers |= earlier.numbers;
                    }
                    let extent = model.lengths.extent(side, length, before + 1);
                    *span = Span {
                        extent,
                        layout,
                        misses: missed,
                        crowding: crowding[words],
                        numbers,
                        norm: 0.0,
                    };
                    layout += if first.opens { model.inner_break } else { 0.0 };
                }
                let hash = corpus.sentence(&line).hash;
                self.profiles[side].push(Profile { line, vector: (&[], 0.0), hash, misses, spans });
            }
            if let Some(embeddings) = &corpus.embeddings {
                self.embed(side, &embeddings[side]);
            }
        }
    }

    fn embed(&mut self, side: usize, embeddings: &'a Embeddings) {
        let profiles = &mut self.profiles[side];
        for last in 0..profiles.len() {
            let sentence = self.aligner.corpus.sentence(&profiles[last].line);
            let vector = embeddings.get(sentence.text);
            let weight = ((sentence.length + 5) as f32 / dot(vector, vector).max(1.0)).sqrt();
            profiles[last].vector = (vector, weight);
            let mut square = 0.0;
            for before in 0..MAX_SIDE.min(last + 1) {
                let first = &profiles[last - before];
                let later = profiles[last - before + 1..=last].iter().map(|p| first.product(p));
                square += first.product(first) + 2.0 * later.sum::<f32>();
                profiles[last].spans[before].norm = square.max(1e-6).sqrt();
            }
        }
    }

    pub fn len(&self, side: usize) -> usize {
        self.profiles[side].len()
    }

    /// Appends the cells of source line `i` with each of the target `lines`.
    pub fn compare(&mut self, i: usize, lines: Range<usize>, cells: &mut Vec<Cell>) {
        let Aligner { corpus, table, .. } = self.aligner;
        let src = &self.profiles[SRC][i];
        let src_words = self.words(&src.line);
        for (&word, slot) in src_words.iter().zip(0..) {
            for &(term, weight) in &table.translations[word] {
                let offer = &mut self.offers[term as usize];
                *offer = if weight > offer.0 { (weight, slot) } else { *offer };
            }
        }
        for trg in &self.profiles[TRG][lines] {
            let [mut src_found, mut trg_found] = EMPTY_CELL.found;
            for (found, &word) in trg_found.iter_mut().zip(self.words(&trg.line)) {
                for term in corpus.vocabulary.keys(word) {
                    let (weight, slot) = self.offers[term as usize];
                    let theirs = &mut src_found[usize::from(slot) % SLOTS];
                    *theirs = weight.max(*theirs);
                    *found = weight.max(*found);
                }
            }
            let found = [refund(&src_found, &src.misses), refund(&trg_found, &trg.misses)];
            cells.push(Cell { found, product: src.product(trg) });
        }
        for &word in src_words {
            table.translations[word]
                .iter()
                .for_each(|&(term, _)| self.offers[term as usize] = (0, 0));
        }
    }

    #[inline]
    fn span(&self, side: usize, lines: &Range<usize>) -> &Span {
        &self.profiles[side][lines.end - 1].spans[lines.len() - 1]
    }

    /// The evidence of a bead's lengths and layout.
    #[inline]
    pub fn form(&self, [src, trg]: &Lines) -> f32 {
        let model = &self.aligner.model;
        let [a, b] = [self.span(SRC, src), self.span(TRG, trg)];
        let [x, y] = [self.profiles[SRC][src.start].line, self.profiles[TRG][trg.start].line];
        let kinds = if x.opens && y.opens { model.kinds.evidence(x.kind == y.kind) } else { 0.0 };
        let layout = model.breaks.evidence(x.opens == y.opens) + kinds + a.layout + b.layout;
        self.sharpness + a.extent.evidence(b.extent) + layout
    }

    /// The evidence of a bead's wording, given the cell of any source and target line in it.
    #[inline]
    pub fn lexical<'c>(
        &self,
        lines @ [src, trg]: &Lines,
        cell: impl Fn(usize, usize) -> &'c Cell,
    ) -> f32 {
        let [a, b] = [self.span(SRC, src), self.span(TRG, trg)];
        let is_copy =
            |(i, j): (usize, usize)| self.profiles[SRC][i].hash == self.profiles[TRG][j].hash;
        if src.len() + trg.len() == 2 && is_copy((src.start, trg.start)) {
            // Untranslated text is no part of the corpus, but shows where the alignment runs.
            return 3.0 + self.words(&self.profiles[SRC][src.start].line).len() as f32;
        }
        let mut gained = 0;
        for i in src.clone() {
            gained += gain(trg.clone().map(|j| &cell(i, j).found[SRC]), b.crowding);
        }
        for j in trg.clone() {
            gained += gain(src.clone().map(|i| &cell(i, j).found[TRG]), a.crowding);
        }
        let mut evidence =
            (gained as f32 - (a.misses + b.misses) as f32) * (LEXICAL_WEIGHT / UNITS_PER_NAT);
        if a.numbers != 0 && b.numbers != 0 && a.numbers & b.numbers == 0 {
            evidence -= CLASHING_NUMBERS;
        }
        if self.aligner.corpus.embeddings.is_some() {
            let products = src.clone().flat_map(|i| trg.clone().map(move |j| (i, j)));
            let cosine = products.map(|(i, j)| cell(i, j).product).sum::<f32>() / (a.norm * b.norm);
            evidence += self.aligner.scale.evidence(cosine, [src.len(), trg.len()]);
        }
        evidence + self.opinions.and_then(|opinions| opinions.get(lines)).unwrap_or(&0.0)
    }
}

/// Gives each word that was found its miss back, since a span is charged for all of them.
#[inline]
fn refund(found: &Slots, misses: &Slots) -> Slots {
    std::array::from_fn(|k| if found[k] == 0 { 0 } else { found[k].saturating_add(misses[k]) })
}

/// The summed evidence of one sentence's words, each at its best among the other side's lines.
#[inline]
fn gain<'c>(found: impl Iterator<Item = &'c Slots>, crowding: u8) -> u32 {
    let mut best = [0; SLOTS];
    for slots in found {
        best.iter_mut().zip(slots).for_each(|(best, &slot)| *best = slot.max(*best));
    }
    sum(&best.map(|slot| slot.saturating_sub(crowding)))
}

#[inline]
fn sum(slots: &Slots) -> u32 {
    slots.iter().map(|&slot| u32::from(slot)).sum()
}
