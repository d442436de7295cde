//! What every part of the search consults.

use super::model::Model;
use super::scale::Scale;
use crate::lexicon::Table;
use crate::models::Models;
use crate::text::Corpus;

/// What is known of a language pair, which is all that aligning needs.
pub struct Aligner<'a> {
    pub corpus: &'a Corpus<'a>,
    pub table: Table,
    pub model: Model,
    /// What the cosine of the corpus's embeddings proves, if it has any.
    pub scale: Scale,
    pub models: &'a Models,
}
