//! Text as the comparisons see it: each distinct block split once, into sentences of numbered words.

mod blocks;
mod corpus;
mod embeddings;
mod lines;
mod senses;
mod terms;
mod tokens;
mod translation;

pub use corpus::Corpus;
pub use embeddings::{Embeddings, Vector, cosine, dot};
pub use lines::{Cuts, Line, Passage};
pub use terms::{NO_TERM, TermId, TermKind, Vocabulary, WordId};
pub use tokens::{for_each_token, normalise};
pub use translation::add_translations;

/// The index of the source language in every array of two.
pub const SRC: usize = 0;
/// The index of the target language.
pub const TRG: usize = 1;

/// Does the work of each side, both at once if a thread is free.
pub fn on_both_sides<T: Send>(work: impl Fn(usize) -> T + Sync) -> [T; 2] {
    rayon::join(|| work(SRC), || work(TRG)).into()
}
