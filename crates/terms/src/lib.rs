//! A bilingual glossary from sentence pairs. It does no I/O.
//!
//! The words of each pair are linked, the source's phrases are ranked by how much they behave like
//! terms, and each is given the target phrases that its words link to.

mod candidates;
mod completion;
mod grammar;
mod links;
mod side;
mod translations;

use diglot_core::Lang;
use rayon::prelude::*;

use crate::links::Link;
use crate::side::Side;
use crate::translations::translate;

/// A pair with more words on a side is left out, since linking takes the square of that.
pub const MAX_WORDS: usize = 250;
/// A translation with a lower score is given only when its term was asked for.
const MIN_SCORE: f32 = 0.15;
/// What is left of the rank of a term that is the same in both languages, as names and code are.
const UNTRANSLATED: f32 = 0.6;

/// A term with one of its translations.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Term {
    /// The term, in its usual form or as it was asked for.
    pub src: String,
    /// The translation. It is empty if the term was asked for and none was found.
    pub trg: String,
    /// From 0 to 1: how firmly and how regularly the two go together.
    pub score: f32,
    /// The distinct sentence pairs that translate it so, in any inflected form.
    pub count: u32,
    /// One of those.
    pub example: [String; 2],
}

/// Sentence pairs whose words are linked.
pub struct Bitext<'a> {
    sides: [Side<'a>; 2],
    links: Vec<Vec<Link>>,
    too_long: usize,
}

impl<'a> Bitext<'a> {
    /// Neither the order of the pairs nor their repeats matter.
    pub fn new(pairs: &'a [[String; 2]], langs: [Lang; 2]) -> Self {
        let mut pairs: Vec<_> = pairs.iter().filter(|[src, trg]| src != trg).collect();
        pairs.par_sort_unstable();
        pairs.dedup();
        let all = pairs.len();
        pairs.retain(|pair| pair.iter().all(|text| side::spans(text).len() <= MAX_WORDS));
        let side = |at: usize| Side::new(pairs.iter().map(|pair| &*pair[at]), langs[at]);
        let sides = rayon::join(|| side(0), || side(1)).into();
        Self { links: links::link(&sides), sides, too_long: all - pairs.len() }
    }

    /// How many pairs were left out for having more than [`MAX_WORDS`].
    pub fn too_long(&self) -> usize {
        self.too_long
    }

    /// The terms, best first. The translations of one follow each other, also best first.
    pub fn glossary(&self) -> Vec<Term> {
        let (termhoods, uses): (Vec<f32>, Vec<_>) = candidates::best(&self.sides[0]).unzip();
        let ranked =
            translate(self, &uses, &[]).into_iter().zip(termhoods).filter_map(|(rows, hood)| {
                let first = rows.first().filter(|first| first.score >= MIN_SCORE)?;
                let is_same = first.src.to_lowercase() == first.trg.to_lowercase();
                let sureness = rows.iter().map(|row| row.score).sum::<f32>().sqrt();
                Some((hood * sureness * if is_same { UNTRANSLATED } else { 1.0 }, rows))
            });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().flat_map(|(_, rows)| rows).collect()
    }

    /// The translations of each of the `terms`, in their order. Every term has at least one row.
    pub fn look_up(&self, terms: &[String]) -> Vec<Term> {
        let found = translate(self, &self.sides[0].find(terms), terms).into_iter().zip(terms);
        let rows = found.flat_map(|(mut rows, term)| {
            rows.resize(rows.len().max(1), Term::default());
            rows.into_iter().map(|row| Term { src: term.clone(), ..row })
        });
        rows.collect()
    }
}
