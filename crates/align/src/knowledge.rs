//! Knowledge from outside the site. It is all optional, and it all feeds the same comparisons.
//!
//! A lexicon adds to the counts that the site teaches. A translator adds its words to each sentence
//! of one side. An encoder adds the cosine of a bead's two sides to the evidence of its words.

use crate::lexicon::Lexicon;
use crate::models::Models;
use crate::outside::{Encoder, Translator};

/// Whatever is known of a language pair before the site is read.
#[derive(Clone, Copy, Default)]
pub struct Knowledge<'a> {
    /// Word translations from a dictionary or an earlier run.
    pub lexicon: Option<&'a Lexicon>,
    /// What all the sites of a run taught, and this site's own share of that. The share is left
    /// out, so that a site is not taught its own mistakes.
    pub pool: Option<(&'a Lexicon, &'a Lexicon)>,
    /// A translator. Which way it goes is found by trying it.
    pub translator: Option<&'a dyn Translator>,
    /// An encoder that is cheap enough to run on every sentence.
    pub encoder: Option<&'a dyn Encoder>,
    /// A dearer one, which is asked only where the alignment is in doubt.
    pub deep_encoder: Option<&'a dyn Encoder>,
    /// Models in place of the built-in ones, for the trainer.
    pub models: Option<&'a Models>,
}

impl Knowledge<'_> {
    /// Without what is dear to ask, for a first look at the text.
    pub(crate) fn at_hand(self) -> Self {
        Self { translator: None, encoder: None, deep_encoder: None, ..self }
    }
}
