//! Near-duplicate texts.
//!
//! A text becomes a set of [`Shingles`], and the set a small [`Sketch`]. Sketches propose pairs, by
//! MinHash and locality-sensitive hashing, and [`clusters`] joins those that pass its caller's check.
//! A sketch is too coarse to be that check: 256 hashes misjudge a similarity of .9 by .02.

mod clusters;
mod shingles;
mod sketch;

pub use clusters::clusters;
pub use shingles::Shingles;
pub use sketch::{MinHash, Sketch};

/// The finaliser of SplitMix64.
fn mix(mut x: u64) -> u64 {
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}
