//! Meanings as bits, and the search for like ones.

use multiversion::multiversion;

/// The bits of a [`Code`]. Unrelated words differ in about half of them.
pub const BITS: u32 = 128;

/// The meaning of a piece of a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Code(pub [u64; 2]);

impl Code {
    /// The bits in which two codes differ.
    #[inline(always)]
    pub fn distance(self, other: Self) -> u8 {
        ((self.0[0] ^ other.0[0]).count_ones() + (self.0[1] ^ other.0[1]).count_ones()) as u8
    }
}

/// For each code of two lists, the distance to the nearest one of the other list.
#[multiversion(targets("x86_64+avx2+popcnt"))]
pub fn nearest(codes: [&[Code]; 2], distances: &mut [Vec<u8>; 2]) {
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

/// Calls `each` with the position and distance of each of the `others` within `reach` of `code`.
#[multiversion(targets("x86_64+avx2+popcnt"))]
pub fn for_each_near(code: Code, others: &[Code], reach: u8, each: &mut dyn FnMut(usize, u8)) {
    for (position, &other) in others.iter().enumerate() {
        let distance = code.distance(other);
        if distance <= reach {
            each(position, distance);
        }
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
        let mut near = Vec::new();
        for_each_near(left[1], &right, 3, &mut |position, bits| near.push((position, bits)));
        assert_eq!(near, [(1, 1)]);
    }
}
