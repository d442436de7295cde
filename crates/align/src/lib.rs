//! Lexicons, page pairs and sentence pairs, learned from the text itself.
//!
//! From the bottom up: `text` numbers the words, `lexicon` learns their translations, `outside` adds
//! what a translator or an encoder knows, `beads` aligns two documents, `training` improves the
//! aligner from its own output, `pages` pairs a site's pages, and `pairs` turns alignments into a
//! corpus. [`mine`], [`align`] and [`score`] put those together. Nothing here opens a file.

mod beads;
mod calibration;
mod documents;
mod knowledge;
mod lexicon;
mod mine;
mod odds;
mod options;
mod outside;
mod pages;
mod pairs;
mod rows;
mod score;
mod sums;
mod text;
mod training;

pub use documents::{Alignment, Segments, align};
pub use knowledge::Knowledge;
pub use lexicon::{Lexicon, Linked};
pub use mine::{Mined, learn, mine};
pub use options::{DEFAULT_MIN_PAGE_SCORE, DEFAULT_MIN_SCORE, Options};
pub use outside::{Encoder, OutsideError, Translator};
pub use pairs::{RULES, gather, pair_score};
pub use score::{Scored, score};
