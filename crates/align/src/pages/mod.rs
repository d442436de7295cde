//! Pairing the pages of a site.
//!
//! Addresses and links propose pairs, and so does content, through the lexicon. Aligning a pair's
//! sentences confirms it. The surest pairs teach the lexicon, which then proposes more.

mod confirm;
mod judge;
mod neighbours;
mod ngrams;
mod outline;
mod pairing;
mod proposals;
mod sides;
mod site;
mod vectors;

pub use pairing::{Paired, Twins, pair_pages};
pub use site::{Part, Site};

/// A source page and a target page, by number.
type Pair = [u32; 2];
