//! Meanings as bits, and the search for like ones.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

/// The bits of a [`Code`]. Unrelated words differ in about half of them.
pub const BITS: u32 = 128;
const BYTES: usize = BITS as usize / 8;
/// The codes that are compared at once.
const LANES: usize = 32;

/// The meaning of a piece of a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Code(pub [u64; 2]);

impl Code {
    /// The bits in which two codes differ.
    #[inline(always)]
    pub fn distance(self, other: Self) -> u8 {
        ((self.0[0] ^ other.0[0]).count_ones() + (self.0[1] ^ other.0[1]).count_ones()) as u8
    }

    fn bytes(self) -> [u8; BYTES] {
        (u128::from(self.0[1]) << 64 | u128::from(self.0[0])).to_le_bytes()
    }
}

/// For each code of two lists, the distance to the nearest one of the other list.
pub fn nearest(codes: [&[Code]; 2], distances: &mut [Vec<u8>; 2]) {
    dispatch!(Level::new(), _ => compare_all(codes, distances));
}

#[inline(always)]
fn compare_all(codes: [&[Code]; 2], distances: &mut [Vec<u8>; 2]) {
    let [left, right] = distances;
    left.clear();
    right.clear();
    right.resize(codes[1].len(), BITS as u8);
    for &code in codes[0] {
        let mut least = BITS as u8;
        for (&other, theirs) in codes[1].iter().zip(right.iter_mut()) {
            let distance = code.distance(other);
            (least, *theirs) = (least.min(distance), distance.min(*theirs));
        }
        left.push(least);
    }
}

/// Many codes, laid out so that one is compared with [`LANES`] of them at once.
pub struct Codes {
    /// Of so many codes: all their first bytes, then all their second bytes, and so on.
    groups: Vec<[[u8; LANES]; BYTES]>,
    count: usize,
}

impl Codes {
    /// Each is known by its position.
    pub fn new(codes: &[Code]) -> Self {
        let transpose = |group: &[Code]| {
            from_fn(|byte| from_fn(|lane| group.get(lane).map_or(0, |code| code.bytes()[byte])))
        };
        Self { groups: codes.chunks(LANES).map(transpose).collect(), count: codes.len() }
    }

    /// The position and distance of each that is within `reach` of `code`.
    pub fn near(&self, code: Code, reach: u8) -> Vec<(usize, u8)> {
        let mut near = dispatch!(Level::new(), simd => self.search(simd, code.bytes(), reach));
        near.retain(|&(position, _)| position < self.count);
        near
    }

    #[inline(always)]
    fn search(&self, simd: impl Simd, code: [u8; BYTES], reach: u8) -> Vec<(usize, u8)> {
        let mut near = Vec::new();
        for (number, group) in self.groups.iter().enumerate() {
            let mut distances = u8x32::splat(simd, 0);
            for byte in 0..BYTES {
                distances += (u8x32::load_array(simd, group[byte]) ^ code[byte]).count_ones();
            }
            let mut lanes = distances.simd_le(reach).to_bitmask();
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                near.push((number * LANES + lane, distances[lane]));
                lanes &= lanes - 1;
            }
        }
        near
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_code_finds_its_nearest() {
        let [left, right] = [[0b1, 0b1111], [0b0, 0b1110]].map(|it| it.map(|bits| Code([bits, 0])));
        let mut distances = Default::default();
        nearest([&left, &right[..1]], &mut distances);
        assert_eq!(distances, [vec![1, 4], vec![1]]);
    }

    #[test]
    fn the_search_finds_what_comparing_each_code_does() {
        let code = |n: u64| Code([n.wrapping_mul(0x9e37_79b9_7f4a_7c15), n << 57]);
        let all = Vec::from_iter((1..75).map(code));
        for wanted in [0, 40, 74].map(code) {
            let each = all.iter().map(|other| wanted.distance(*other)).enumerate();
            let near = Vec::from_iter(each.filter(|&(_, bits)| bits <= 34));
            assert!(!near.is_empty() && near.len() < all.len());
            assert_eq!(Codes::new(&all).near(wanted, 34), near);
        }
    }
}
