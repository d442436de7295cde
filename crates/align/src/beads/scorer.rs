//! The evidence that some source lines and some target lines translate each other.
//!
//! Each word counts for a bead if one of its translations is on the other side, by how unlikely
//! that is in so many words by chance, and against the bead if none is. A sentence's words have a
//! byte each in a fixed array, so a merged bead is a maximum and a sum over a few vector registers,
//! and every processor gets the same result.

use std::ops::Range;
use std::sync::LazyLock;

use wide::{f32x4, u8x16, u16x8};

use super::clock::Clock;
use super::form::{Forms, SIZES};
use super::model::MAX_SIDE;
use super::{Aligner, Lines, Opinions};
use crate::lexicon::{Example, UNITS_PER_NAT};
use crate::odds::ln;
use crate::rows::Rows;
use crate::text::{Embeddings, Line, NO_TERM, SRC, TRG, TermId, Vector, WordId, dot};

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
    /// The [`gain`] of both lines, if they are a bead by themselves.
    gain: u32,
    /// The product of their weighted embeddings.
    product: f32,
}

pub const EMPTY_CELL: Cell = Cell { found: [[0; SLOTS]; 2], gain: 0, product: 0.0 };

/// What a word loses by having so many words to find its translation in.
static CROWDING: LazyLock<Vec<u8>> = LazyLock::new(|| {
    (0..=SLOTS * MAX_SIDE).map(|n| (ln(n.max(1) as f32) * UNITS_PER_NAT).round() as u8).collect()
});

/// One side of a possible bead.
#[derive(Clone, Copy)]
struct Span {
    /// The evidence against it if no word is found, in units.
    misses: u32,
    words: u16,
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
    forms: Forms,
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
    /// The times that beads must keep to, once those are known.
    pub clock: Option<Clock>,
    /// The terms of each target line, with the slots of their words.
    terms: Rows<(TermId, u8)>,
    /// For each target term, the best word for it in the latest source line that had one.
    offers: Vec<Offer>,
    /// Counts the source lines that have made offers.
    turn: u16,
    /// The offers that one target line takes up, with the slots of its words.
    taken: [(Offer, u8); 256],
    sharpness: f32,
}

/// A turn, an evidence and a slot in one number, so that later turns and then stronger evidence are
/// greater, and old offers need no clearing away.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Offer(u32);

impl Offer {
    fn new(turn: u16, weight: u8, slot: u8) -> Self {
        Self(u32::from(turn) << 16 | u32::from(weight) << 8 | u32::from(!slot))
    }

    fn weight_and_slot(self) -> (u8, u8) {
        ((self.0 >> 8) as u8, !(self.0 as u8))
    }
}

impl<'a> Scorer<'a> {
    pub fn new(aligner: &'a Aligner<'a>) -> Self {
        Self {
            aligner,
            profiles: [Vec::new(), Vec::new()],
            opinions: None,
            clock: None,
            terms: Rows::new(),
            offers: vec![Offer::default(); aligner.corpus.vocabulary.term_count()],
            turn: 0,
            taken: [Default::default(); 256],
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
        (self.opinions, self.clock) = (opinions, None);
        self.terms.clear();
        let mut terms = [(NO_TERM, 0); 3 * SLOTS];
        for line in pair[TRG] {
            let mut count = 0;
            for (&word, slot) in self.words(line).iter().zip(0..) {
                for term in corpus.vocabulary.keys(word) {
                    terms[count] = (term, slot);
                    count += usize::from(term != NO_TERM);
                }
            }
            self.terms.push(terms[..count].iter().copied());
        }
        let crowding = &*CROWDING;
        for (side, lines) in pair.into_iter().enumerate() {
            self.profiles[side].clear();
            for (position, &line) in lines.iter().enumerate() {
                let (mut misses, mut missed, mut numbers) = ([0; SLOTS], 0, 0);
                // A translator's words may find a counterpart, but their finding none proves little.
                let own_words = corpus.own_words(&line);
                for (miss, &word) in misses.iter_mut().zip(own_words) {
                    *miss = table.misses[side][word as usize];
                    missed += u32::from(*miss);
                    numbers |= u64::from(corpus.vocabulary.is_number(word)) << (word % 64);
                }
                let words = own_words.len().min(SLOTS) as u16;
                let mut own = Span { misses: missed, words, crowding: 0, numbers, norm: 0.0 };
                own.crowding = crowding[usize::from(words)];
                let mut spans = [own; MAX_SIDE];
                if let Some(previous) = self.profiles[side].last() {
                    for (span, earlier) in spans[1..].iter_mut().zip(&previous.spans) {
                        span.misses += earlier.misses;
                        span.words += earlier.words;
                        span.numbers |= earlier.numbers;
                        span.crowding = crowding[usize::from(span.words)];
                    }
                }
                let forms = Forms::ending(corpus, model, side, &lines[..=position]);
                let (vector, hash) = ((&[][..], 0.0), corpus.sentence(&line).hash);
                self.profiles[side].push(Profile { line, vector, hash, misses, forms, spans });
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
        if self.turn == u16::MAX {
            self.offers.fill(Offer::default());
            self.turn = 0;
        }
        self.turn += 1;
        let src = &self.profiles[SRC][i];
        for (&word, slot) in self.words(&src.line).iter().zip(0..) {
            for &(term, weight) in &self.aligner.table.translations[word] {
                let offer = &mut self.offers[term as usize];
                *offer = Offer::new(self.turn, weight, slot).max(*offer);
            }
        }
        let spent = Offer::new(self.turn, 0, 0);
        let first = cells.len();
        cells.resize_with(first + lines.len(), || EMPTY_CELL);
        for (j, cell) in lines.zip(&mut cells[first..]) {
            let trg = &self.profiles[TRG][j];
            // Few terms have an offer, and a branch on which of them do cannot be predicted.
            let mut count = 0u8;
            for &(term, slot) in &self.terms[j as u32] {
                let offer = self.offers[term as usize];
                self.taken[usize::from(count)] = (offer, slot);
                count += u8::from(offer > spent);
            }
            for &(offer, trg_slot) in &self.taken[..usize::from(count)] {
                let (weight, src_slot) = offer.weight_and_slot();
                for (side, own, other, slot) in
                    [(SRC, src, trg, src_slot), (TRG, trg, src, trg_slot)]
                {
                    // A word that is found gets its miss back, since a span is charged for all.
                    let slot = usize::from(slot) % SLOTS;
                    let found = &mut cell.found[side][slot];
                    let better = weight.saturating_add(own.misses[slot]).max(*found);
                    let crowding = other.spans[0].crowding;
                    cell.gain += u32::from(better.max(crowding) - crowding.max(*found));
                    *found = better;
                }
            }
            if self.aligner.corpus.embeddings.is_some() {
                cell.product = src.product(trg);
            }
        }
    }

    #[inline]
    fn span(&self, side: usize, lines: &Range<usize>) -> &Span {
        &self.profiles[side][lines.end - 1].spans[lines.len() - 1]
    }

    /// The evidence of a bead's lengths and layout.
    #[inline(always)]
    pub fn form(&self, [src, trg]: &Lines) -> f32 {
        let [src, trg] = [(SRC, src), (TRG, trg)]
            .map(|(side, lines)| self.profiles[side][lines.end - 1].forms.pick([lines.len(); 4]));
        src.evidence(&trg, &self.aligner.model, self.sharpness).to_array()[0]
    }

    /// The [`Self::form`] of each shape that ends with source line `i` and target line `j`.
    #[inline(always)]
    pub fn forms(&self, i: usize, j: usize) -> [f32x4; 3] {
        let (src, trg) = (&self.profiles[SRC][i].forms, &self.profiles[TRG][j].forms);
        let (model, sharpness) = (&self.aligner.model, self.sharpness);
        let src = [src.pick(SIZES[SRC][0]), src.pick(SIZES[SRC][1]), src.pick(SIZES[SRC][2])];
        let trg = [trg.pick(SIZES[TRG][0]), trg.pick(SIZES[TRG][1]), trg.pick(SIZES[TRG][2])];
        let mut forms = [f32x4::splat(0.0); 3];
        for four in 0..3 {
            forms[four] = src[four].evidence(&trg[four], model, sharpness);
        }
        forms
    }

    /// The evidence of a bead's wording, given the cell of any source and target line in it.
    #[inline(always)]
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
            // It is worth no less than its words, or a merge with its neighbour would outbid it.
            let words = self.words(&self.profiles[SRC][src.start].line).len() as f32;
            return (3.0 + words).max(net(cell(src.start, trg.start).gain, [a, b]));
        }
        let gained = if src.len() + trg.len() == 2 {
            cell(src.start, trg.start).gain
        } else {
            let of_src = |i| gain(trg.clone().map(|j| &cell(i, j).found[SRC]), b.crowding);
            let of_trg = |j| gain(src.clone().map(|i| &cell(i, j).found[TRG]), a.crowding);
            src.clone().map(of_src).sum::<u32>() + trg.clone().map(of_trg).sum::<u32>()
        };
        let mut evidence = net(gained, [a, b]);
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

    /// The most that [`Self::lexical`] can be for a merge. It takes much less work.
    #[inline(always)]
    pub fn lexical_ceiling<'c>(
        &self,
        [src, trg]: &Lines,
        cell: impl Fn(usize, usize) -> &'c Cell,
    ) -> f32 {
        if self.aligner.corpus.embeddings.is_some() || self.opinions.is_some() {
            return f32::INFINITY;
        }
        let gains = src.clone().map(|i| trg.clone().map(|j| cell(i, j).gain).sum::<u32>());
        net(gains.sum(), [self.span(SRC, src), self.span(TRG, trg)])
    }
}

/// The evidence of what the words of two spans gained, less that of missing them all.
#[inline(always)]
fn net(gained: u32, [a, b]: [&Span; 2]) -> f32 {
    (gained as f32 - (a.misses + b.misses) as f32) * (LEXICAL_WEIGHT / UNITS_PER_NAT)
}

/// The summed evidence of one sentence's words, each at its best among the other side's lines.
#[inline(always)]
fn gain<'c>(found: impl Iterator<Item = &'c Slots>, crowding: u8) -> u32 {
    let mut best = [u8x16::splat(0); SLOTS / 16];
    for slots in found {
        for (best, &part) in best.iter_mut().zip(slots.as_chunks::<16>().0) {
            *best = best.max(part.into());
        }
    }
    let mut sums = u16x8::splat(0);
    for part in best {
        let pairs: u16x8 = wide::bytemuck::cast(part.saturating_sub(u8x16::splat(crowding)));
        sums += (pairs & u16x8::splat(0xff)) + (pairs >> 8);
    }
    sums.reduce_add().into()
}
