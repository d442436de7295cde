//! What the user may choose about pairing.

use std::num::NonZeroUsize;

use diglot_core::{Evidence, Lang, Origin, Reason};

/// Page pairs that are more likely right than wrong are kept.
pub const DEFAULT_MIN_PAGE_SCORE: f32 = 0.5;
/// Sentence pairs that are more likely right than wrong are kept.
pub const DEFAULT_MIN_SCORE: f32 = 0.5;

/// How to pair pages and sentences.
#[derive(Clone, Debug)]
pub struct Options {
    /// The source language and the target language.
    pub langs: [Lang; 2],
    /// The evidence that may pair pages. Without content, only their languages confirm a pair.
    pub evidence: Evidence,

    /// Page pairs that the user already knows.
    pub given: Vec<Origin>,
    /// Compare the content of pages by word n-grams of this length, and not through the lexicon.
    pub ngram: Option<NonZeroUsize>,
    /// The [`RULES`](crate::RULES) that are turned off.
    pub keep: Vec<Reason>,
}

impl Options {
    /// The defaults for a language pair.
    pub fn new(langs: [Lang; 2]) -> Self {
        Self { langs, evidence: Evidence::all(), given: Vec::new(), ngram: None, keep: Vec::new() }
    }
}
