//! Corpus formats.
//!
//! Every writer streams, in many small writes, so give it a buffered output. No text can break a
//! row or the XML: line breaks and tabs become spaces, and other control characters are left out.

mod beads;
pub mod coverage;
mod escape;
mod html;
mod markdown;
pub mod recall;
mod tmx;
mod tsv;

pub use beads::write_beads;
pub use markdown::markdown;
pub use tmx::TmxWriter;
pub use tsv::{LossWriter, TsvWriter, write_page_pairs, write_row};
