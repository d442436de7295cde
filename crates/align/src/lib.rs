//! Lexicons, page pairs and sentence pairs, learned from the site itself.
//!
//! From the bottom up: `text` numbers the words, `lexicon` learns their translations, `beads` aligns
//! two documents, `training` improves the aligner from its own output, `pages` pairs a site's pages,
//! and `pairs` turns alignments into a corpus. Nothing here reads or writes a file.

mod beads;
mod lexicon;
mod mine;
mod odds;
mod pages;
mod pairs;
mod rows;
mod sums;
mod text;
mod training;

pub use lexicon::Lexicon;
pub use mine::{DEFAULT_MIN_PAGE_SCORE, DEFAULT_MIN_SCORE, Mined, Options, learn, mine};
