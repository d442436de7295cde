//! Nearest pages by word n-grams, as Uszkoreit et al. (2010) find them.
//!
//! One side is read through the translator, if there is one, and text that it left in the other
//! language is kept. Pages that share a rare 5-gram are candidates, and the idf-weighted cosine of
//! their shorter n-grams ranks them.

use foldhash::HashMap;
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::vectors::{NEIGHBOURS, Neighbours};
use crate::odds::ln;
use crate::sums::keep_best;
use crate::text::{Corpus, Line, SRC, TRG, for_each_token, normalise};

/// The length of the n-grams that find candidates.
const MATCHING_ORDER: usize = 5;
/// An n-gram on more target pages than this finds none.
const MAX_HOLDERS: usize = 50;
/// Candidates of a page that are scored, those that share most first.
const MAX_CANDIDATES: usize = 40;

/// A page's distinct n-grams, hashed and sorted.
type Grams = Vec<u64>;

/// The neighbours of the `open` pages by the cosine of their n-grams of this `order`.
pub fn neighbours(corpus: &Corpus, open: &[Vec<bool>; 2], order: usize) -> Neighbours {
    let grams_of = |order: usize| {
        [SRC, TRG].map(|side| {
            let pages = open[side].par_iter().enumerate();
            let lines = pages
                .map(|(page, &open)| if open { &corpus.documents[side][page as u32] } else { &[] });
            lines.map(|lines| grams(corpus, lines, order)).collect::<Vec<Grams>>()
        })
    };
    let (matching, scoring) = (grams_of(MATCHING_ORDER), grams_of(order));
    let indexes = [&matching, &scoring].map(|grams| index(&grams[TRG]));
    let weights = squared_weights(&scoring);
    let norm = |grams: &Grams| grams.iter().map(|gram| weights[gram]).sum::<f32>().sqrt();
    let norms = scoring.each_ref().map(|pages| pages.iter().map(norm).collect::<Vec<f32>>());

    let nearest = |page: usize| {
        let mut found = candidates(&matching[SRC][page], &indexes[0]);
        // A short page, or a free translation, shares no five words in a row.
        found.extend(candidates(&scoring[SRC][page], &indexes[1]));
        found.sort_unstable_by_key(|candidate| candidate.0);
        found.dedup_by_key(|candidate| candidate.0);
        for (other, cosine) in &mut found {
            let theirs = &scoring[TRG][*other as usize];
            let shared =
                scoring[SRC][page].iter().filter(|gram| theirs.binary_search(gram).is_ok());
            let norms = norms[SRC][page] * norms[TRG][*other as usize];
            *cosine = shared.map(|gram| weights[gram]).sum::<f32>() / norms.max(f32::MIN_POSITIVE);
        }
        keep_best(&mut found, NEIGHBOURS);
        found
    };
    let forward: Vec<_> = (0..open[SRC].len()).into_par_iter().map(nearest).collect();
    let mut backward = vec![Vec::new(); open[TRG].len()];
    for (page, found) in (0..).zip(&forward) {
        found.iter().for_each(|&(other, cosine)| backward[other as usize].push((page, cosine)));
    }
    backward.iter_mut().for_each(|found| keep_best(found, NEIGHBOURS));
    [forward, backward]
}

fn grams(corpus: &Corpus, lines: &[Line], order: usize) -> Grams {
    let (mut grams, mut words) = (Vec::new(), Vec::new());
    for line in lines {
        let text = corpus.translation(line).unwrap_or(corpus.sentence(line).text);
        for_each_token(text, |token| words.push(xxh3_64(normalise(token).as_bytes())));
        let hash = |run: &[u64]| {
            run.iter().fold(0, |seed, word| xxh3_64_with_seed(&word.to_le_bytes(), seed))
        };
        grams.extend(words.windows(order).map(hash));
        words.clear();
    }
    grams.sort_unstable();
    grams.dedup();
    grams
}

fn index(pages: &[Grams]) -> HashMap<u64, Vec<u32>> {
    let mut index: HashMap<u64, Vec<u32>> = HashMap::default();
    for (page, grams) in (0..).zip(pages) {
        grams.iter().for_each(|&gram| index.entry(gram).or_default().push(page));
    }
    index.retain(|_, holders| holders.len() <= MAX_HOLDERS);
    index
}

fn candidates(grams: &Grams, index: &HashMap<u64, Vec<u32>>) -> Vec<(u32, f32)> {
    let mut shared: HashMap<u32, f32> = HashMap::default();
    for holders in grams.iter().filter_map(|gram| index.get(gram)) {
        holders
            .iter()
            .for_each(|&page| *shared.entry(page).or_default() += 1.0 / holders.len() as f32);
    }
    let mut found = shared.into_iter().collect();
    keep_best(&mut found, MAX_CANDIDATES);
    found
}

/// The square of each n-gram's inverse document frequency.
fn squared_weights(sides: &[Vec<Grams>; 2]) -> HashMap<u64, f32> {
    let mut weights: HashMap<u64, f32> = HashMap::default();
    sides.iter().flatten().flatten().for_each(|&gram| *weights.entry(gram).or_default() += 1.0);
    let pages = sides.iter().flatten().filter(|grams| !grams.is_empty()).count() as f32;
    // An n-gram that only one page has can match nothing, and would only dilute that page.
    weights
        .values_mut()
        .for_each(|n| *n = if *n > 1.0 { ln(1.0 + pages / *n).powi(2) } else { 0.0 });
    weights
}
