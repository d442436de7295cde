//! Text as the comparisons see it: each distinct block split once, into sentences of numbered words.

mod corpus;
mod terms;
mod tokens;

pub use corpus::{Corpus, Line, Passage};
pub use terms::{NO_TERM, TermId, TermKind, WordId};
pub use tokens::numbers;

/// The index of the source language in every array of two.
pub const SRC: usize = 0;
/// The index of the target language.
pub const TRG: usize = 1;
