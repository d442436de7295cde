//! Which words of a pair translate each other.
//!
//! This is IBM model 2 in both directions, trained to agree. The word table is its prior, so that a
//! word which is seen once is still linked by its meaning.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::grammar::Role;
use crate::side::{Form, Side, Word};

const ROUNDS: usize = 5;
/// Pairs of words that are learned from. A larger corpus is sampled evenly, which bounds the lexicon.
const MAX_CELLS: usize = 30_000_000;
/// Sentence pairs whose counts are gathered at once.
const BATCH: usize = 1024;
/// How fast the odds of a link fall with its distance from the diagonal.
const TENSION: f32 = 2.5;
/// The likeness of unrelated words.
const UNRELATED: f32 = 0.002;
/// A weaker link is forgotten.
const FAINT: f32 = 0.02;

/// Two words of a pair.
pub struct Link {
    /// Their positions.
    pub words: [u8; 2],
    /// For each, the probability that it is translated by the other.
    pub shares: [f32; 2],
}

/// How often roots were linked.
struct Lexicon {
    pairs: HashMap<[u32; 2], f32>,
    totals: [Vec<f32>; 2],
}

/// The links of each sentence pair.
pub fn link(sides: &[Side; 2]) -> Vec<Vec<Link>> {
    let all = 0..sides[0].sentences.len();
    let cells = all.clone().map(|at| sides[0].sentences[at].len() * sides[1].sentences[at].len());
    let sample: Vec<_> = all.clone().step_by(1 + cells.sum::<usize>() / MAX_CELLS).collect();
    let mut lexicon = Lexicon::new(sides);
    for _ in 0..ROUNDS {
        let mut next = Lexicon::new(sides);
        for batch in sample.chunks(BATCH) {
            let links: Vec<_> = batch.par_iter().map(|&at| lexicon.link(sides, at)).collect();
            batch.iter().zip(links).for_each(|(&at, links)| next.count(sides, at, &links));
        }
        lexicon = next;
    }
    all.into_par_iter().map(|at| lexicon.link(sides, at)).collect()
}

impl Lexicon {
    fn new(sides: &[Side; 2]) -> Self {
        let totals = sides.each_ref().map(|side| vec![0.0; side.root_count()]);
        Self { pairs: HashMap::default(), totals }
    }

    fn count(&mut self, sides: &[Side; 2], sentence: usize, links: &[Link]) {
        for Link { words, shares: [forward, backward] } in links {
            let word = |side: usize| &sides[side].sentences[sentence][usize::from(words[side])];
            let roots = [0, 1].map(|side| sides[side].form(word(side)).root);
            // A compound cannot agree in full with each of its parts.
            let least =
                |side: usize| if sides[side].form(word(side)).is_compound { 0.3 } else { 0.0 };
            let agreed = (forward * backward)
                .max(least(1) * forward.powi(2))
                .max(least(0) * backward.powi(2));
            if agreed > FAINT * FAINT {
                *self.pairs.entry(roots).or_default() += agreed;
                (0..2).for_each(|side| self.totals[side][roots[side] as usize] += agreed);
            }
        }
    }

    fn link(&self, sides: &[Side; 2], sentence: usize) -> Vec<Link> {
        let words = sides.each_ref().map(|side| &side.sentences[sentence][..]);
        let [rows, columns] = words.map(<[Word]>::len);
        let slopes = words.map(|words| {
            let place = |at| (TENSION * (at as f32 + 0.5) / words.len() as f32).exp();
            Vec::from_iter((0..words.len()).map(place))
        });
        // For each cell, how well the other word explains the source's word, and the target's.
        let mut odds = Vec::with_capacity(rows * columns);
        for (src, here) in words[0].iter().zip(&slopes[0]) {
            for (trg, there) in words[1].iter().zip(&slopes[1]) {
                let [src, trg] = [sides[0].form(src), sides[1].form(trg)];
                let seen = self.pairs.get(&[src.root, trg.root]).unwrap_or(&0.0);
                let weight = (seen + likeness(src, trg)) * here.min(*there) / here.max(*there);
                let totals = [self.totals[1][trg.root as usize], self.totals[0][src.root as usize]];
                odds.push(totals.map(|total| weight / (total + 1.0)));
            }
        }
        // Words move in phrases, so a link is likelier beside another.
        let first = shares(&odds, words);
        let mut support = vec![0.0; odds.len()];
        for (cell, [forward, backward]) in first.into_iter().enumerate() {
            let (row, column, agreed) = (cell / columns, cell % columns, forward * backward);
            if agreed > FAINT {
                for near in (row.saturating_sub(2)..rows.min(row + 3)).filter(|&it| it != row) {
                    for beside in column.saturating_sub(3)..columns.min(column + 4) {
                        let steps = near.abs_diff(row) * beside.abs_diff(column).max(1);
                        support[near * columns + beside] += agreed / steps as f32;
                    }
                }
            }
        }
        for (odds, support) in odds.iter_mut().zip(support) {
            *odds = odds.map(|odds| odds * (0.2 + support));
        }
        let links = shares(&odds, words).into_iter().enumerate();
        let links = links.filter(|(_, shares)| shares[0].max(shares[1]) > FAINT);
        let place = |cell| [(cell / columns) as u8, (cell % columns) as u8];
        links.map(|(cell, shares)| Link { words: place(cell), shares }).collect()
    }
}

/// Odds as probabilities, given that a word may also have no counterpart.
fn shares(odds: &[[f32; 2]], words: [&[Word]; 2]) -> Vec<[f32; 2]> {
    let alone = |word: &Word| if word.role == Role::Content { 0.001 } else { 0.03 };
    let [mut rows, mut columns] = words.map(|words| Vec::from_iter(words.iter().map(alone)));
    let width = columns.len().max(1);
    for (odds, row) in odds.chunks(width).zip(&mut rows) {
        for (odds, column) in odds.iter().zip(&mut columns) {
            *row += odds[0];
            *column += odds[1];
        }
    }
    let mut shares = Vec::with_capacity(odds.len());
    for (odds, row) in odds.chunks(width).zip(rows) {
        shares.extend(odds.iter().zip(&columns).map(|(it, column)| [it[0] / row, it[1] / column]));
    }
    shares
}

/// What two words' meanings and spellings say, as a number of links seen.
fn likeness(src: &Form, trg: &Form) -> f32 {
    if src.text == trg.text {
        return 1.0;
    }
    let distances = src.codes.iter().flat_map(|a| trg.codes.iter().map(|b| a.distance(*b)));
    let meaning = ((50.0 - f32::from(distances.min().unwrap_or(u8::MAX))) / 26.0).clamp(0.0, 1.0);
    let is_cognate =
        src.text.as_bytes().get(..5).is_some_and(|it| trg.text.as_bytes().starts_with(it));
    let likeness = meaning.powi(3).max(if is_cognate { 0.5 } else { 0.0 });
    let is_mixed = (src.role == Role::Content) != (trg.role == Role::Content);
    let unrelated = UNRELATED * if src.is_compound == trg.is_compound { 1.0 } else { 5.0 };
    (unrelated + likeness) * if is_mixed { 0.2 } else { 1.0 }
}
