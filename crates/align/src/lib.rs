//! Lexicons, page pairs and sentence pairs.
//!
//! From the bottom up: `text` numbers the words, `literals` compares numbers and code, `lexicon`
//! holds word translations, `wording` reads a pair of texts, `beads` aligns two documents, `training`
//! improves the aligner from its own output, `pages` pairs a site's pages, and `pairs` turns
//! alignments into a corpus. `models` has the fitted weights, and `outside` what a translator or an
//! encoder knows. [`mine`], [`align`] and [`score`] put those together. Nothing here opens a file.

mod beads;
mod calibration;
mod coverage;
mod documents;
mod knowledge;
mod lexicon;
mod literals;
mod mine;
pub mod models;
mod odds;
mod options;
mod outside;
mod pages;
mod pairs;
mod phrases;
mod rows;
mod score;
mod sums;
mod text;
mod training;
mod wording;

pub use coverage::{Coverage, Doubt};
pub use documents::{Alignment, Segments, align};
pub use knowledge::Knowledge;
pub use lexicon::{Lexicon, Linked};
pub use mine::{Mined, learn, mine, survey};
pub use options::{DEFAULT_MIN_PAGE_SCORE, DEFAULT_MIN_SCORE, Options};
pub use outside::{Encoder, OutsideError, Translator};
pub use pairs::{RULES, gather};
pub use score::{Scored, score};
