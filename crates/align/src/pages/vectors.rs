//! Pages as weighted bags of source terms, and the nearest pages of the other side.
//!
//! Target pages are glossed through the lexicon. Each page looks up only its weightiest terms in an
//! inverted index, within a fixed budget, so the work grows with the pages and not with their square.

use rayon::prelude::*;

use crate::beads::Aligner;
use crate::odds::ln;
use crate::rows::Rows;
use crate::sums::{Sums, keep_best};
use crate::text::{SRC, TRG, TermId};

/// Terms kept for a page.
const MAX_TERMS: usize = 400;
/// Postings that one page's search may read.
const POSTING_BUDGET: usize = 2500;
/// Pages that the index proposes for an exact cosine.
const SHORTLIST: usize = 12;
/// Neighbours kept for a page.
pub const NEIGHBOURS: usize = 6;

/// Unit vectors, weightiest term first.
type Vectors = Vec<Vec<(TermId, f32)>>;

/// For each side and page, the nearest pages of the other side with their cosines, nearest first.
pub type Neighbours = [Vec<Vec<(u32, f32)>>; 2];

/// The neighbours of the pages that are `open`, by side and number, among each other.
pub fn neighbours(aligner: &Aligner, open: &[Vec<bool>; 2]) -> Neighbours {
    if open.iter().any(|open| !open.contains(&true)) {
        return open.each_ref().map(|pages| vec![Vec::new(); pages.len()]);
    }
    let terms = aligner.corpus.vocabulary.term_count();
    let mut vectors = [SRC, TRG].map(|side| term_counts(aligner, side, &open[side]));
    let weights = term_weights(&vectors, terms);
    vectors.iter_mut().for_each(|side| side.par_iter_mut().for_each(|v| weigh(v, &weights)));
    let mut found = [SRC, TRG].map(|side| search(&vectors[side], &vectors[1 - side], terms));
    // A page that one side's search missed may have been found by the other's.
    for (side, other) in [(SRC, TRG), (TRG, SRC)] {
        for page in 0..found[side].len() {
            for rank in 0..found[side][page].len() {
                let (neighbour, cosine) = found[side][page][rank];
                let theirs = &mut found[other][neighbour as usize];
                if theirs.iter().take(NEIGHBOURS).all(|known| known.0 != page as u32) {
                    theirs.push((page as u32, cosine));
                }
            }
        }
        found[other].iter_mut().for_each(|list| keep_best(list, NEIGHBOURS));
    }
    found
}

/// How often each source term is expected in each open page, or in its translation.
fn term_counts(aligner: &Aligner, side: usize, open: &[bool]) -> Vectors {
    let Aligner { corpus, table, .. } = aligner;
    let vocabulary = &corpus.vocabulary;
    let scratch = || (Sums::new(vocabulary.word_count()), Sums::new(vocabulary.term_count()));
    let count = |(words, terms): &mut (Sums, Sums), page: usize| {
        let lines = if open[page] { &corpus.documents[side][page as u32] } else { &[] };
        for line in lines {
            let weight = line.rarity().sqrt();
            if side == SRC || line.foreign {
                corpus.terms(line).for_each(|term| terms.add(term, weight));
            } else {
                corpus.words[line.sentence].iter().for_each(|&word| words.add(word, weight));
            }
        }
        words.drain(|word, count| {
            table.glosses[word].iter().for_each(|&(term, share)| terms.add(term, share * count));
        });
        let mut vector = Vec::new();
        terms.drain(|term, count| vector.push((term, count)));
        vector
    };
    (0..open.len()).into_par_iter().with_min_len(64).map_init(scratch, count).collect()
}

/// Inverse document frequency, and nothing for a term that one side never expects.
fn term_weights(vectors: &[Vectors; 2], terms: usize) -> Vec<f32> {
    let holders = vectors.each_ref().map(|vectors| {
        let mut holders = vec![0.0f32; terms];
        vectors
            .iter()
            .flatten()
            .for_each(|&(term, count)| holders[term as usize] += count.min(1.0));
        holders
    });
    let pages = vectors.iter().flatten().filter(|vector| !vector.is_empty()).count() as f32;
    let weight = |(&src, &trg): (&f32, &f32)| {
        if src.min(trg) == 0.0 { 0.0 } else { ln(1.0 + pages / (2.0 * src.max(trg).max(1.0))) }
    };
    holders[SRC].iter().zip(&holders[TRG]).map(weight).collect()
}

fn weigh(vector: &mut Vec<(TermId, f32)>, weights: &[f32]) {
    for (term, value) in vector.iter_mut() {
        *value = value.min(value.sqrt()) * weights[*term as usize];
    }
    vector.retain(|&(_, value)| value > 0.0);
    keep_best(vector, MAX_TERMS);
    let norm = vector.iter().map(|(_, value)| value * value).sum::<f32>().sqrt();
    vector.iter_mut().for_each(|(_, value)| *value /= norm);
}

fn search(queries: &Vectors, others: &Vectors, terms: usize) -> Vec<Vec<(u32, f32)>> {
    let postings = (0..)
        .zip(others)
        .flat_map(|(page, vector)| vector.iter().map(move |&(term, value)| (term, (page, value))));
    let index: Rows<(u32, f32)> = Rows::grouped(terms, postings);
    let scratch = || (Sums::new(others.len()), vec![0.0f32; terms]);
    let nearest = |(overlaps, dense): &mut (Sums, Vec<f32>), query: &Vec<(TermId, f32)>| {
        let mut budget = POSTING_BUDGET;
        for &(term, value) in query {
            dense[term as usize] = value;
            if let Some(left) = budget.checked_sub(index[term].len()) {
                budget = left;
                index[term].iter().for_each(|&(page, theirs)| overlaps.add(page, value * theirs));
            }
        }
        let mut best = overlaps.take_best(SHORTLIST);
        for (page, cosine) in &mut best {
            let products = others[*page as usize].iter().map(|&(term, v)| v * dense[term as usize]);
            *cosine = products.sum();
        }
        query.iter().for_each(|&(term, _)| dense[term as usize] = 0.0);
        keep_best(&mut best, NEIGHBOURS);
        best.shrink_to_fit();
        best
    };
    queries.par_iter().with_min_len(64).map_init(scratch, nearest).collect()
}
