//! Pairing the pages of a site.
//!
//! Addresses and links propose pairs, and so does content, through the lexicon. Aligning a pair's
//! sentences confirms it. The surest pairs teach the lexicon, which then proposes more.

mod confirm;
mod editions;
mod fallbacks;
mod hashed;
mod judge;
mod neighbours;
mod ngrams;
mod outline;
mod page;
mod pairing;
mod proposals;
mod sides;
mod site;
mod trial;
mod twins;
mod vectors;

pub use page::Part;
pub use pairing::{Paired, learn_from_pages, pair_pages, survey_pages};
pub use site::Site;
pub use twins::Twins;

/// A source page and a target page, by number.
type Pair = [u32; 2];

/// For each side and page, whether it is still to be paired.
type Open = [Vec<bool>; 2];

/// An order of pairs in which any first part is a fair sample.
fn lot(pair: Pair) -> (u64, Pair) {
    (xxhash_rust::xxh3::xxh3_64(pair.map(u32::to_le_bytes).as_flattened()), pair)
}
