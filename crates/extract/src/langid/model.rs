//! The model file and its integer arithmetic. The trainer compiles this file too.
//!
//! | Part | Content, little-endian |
//! |---|---|
//! | Rows | [`BUCKETS`] times [`WIDTH`] `i8` |
//! | Header | [`MAGIC`], then `u32`s: the label count, and the score that equals one nat |
//! | Weights | For each label, [`WIDTH`] `i16` within ±2047, so that any score fits an `i32` |
//! | Labels | Their tags, separated by spaces |
//!
//! The rows come first so that aligning the file keeps each within one cache line.

use std::hint::black_box;

use diglot_core::Lang;
use wide::bytemuck::cast;
use wide::{i16x8, i32x4};

use super::features::BUCKETS;

/// Names the format and its version.
pub const MAGIC: &[u8; 16] = b"diglot-langid 1\n";
/// The numbers in a row.
pub const WIDTH: usize = 32;
/// Embeddings are scaled up by this much before they are rounded.
pub const GAIN: i32 = 8;

/// A text, summed up.
pub type Embedding = [i16; WIDTH];

/// A linear classifier over the sum of hashed feature rows.
pub struct Model<'a> {
    rows: &'a [[u8; WIDTH]],
    weights: Vec<[i16; WIDTH]>,
    /// The same for four labels at a time: for each two columns, the two weights of each label.
    interleaved: Vec<[i16x8; WIDTH / 2]>,
    /// The languages it tells apart. A label is a position in this list.
    pub langs: Vec<Lang>,
    /// The difference in score that makes one language e times as likely as another.
    pub nat: i32,
}

impl<'a> Model<'a> {
    /// Borrows the rows of a model file, unless it is damaged or of another version.
    pub fn parse(file: &'a [u8]) -> Option<Self> {
        let (rows, rest) = file.split_at_checked(BUCKETS * WIDTH)?;
        let (count, rest) = rest.strip_prefix(MAGIC)?.split_first_chunk()?;
        let (nat, rest) = rest.split_first_chunk()?;
        let count = u32::from_le_bytes(*count) as usize;
        let (weights, tags) = rest.split_at_checked(count * WIDTH * 2)?;
        let weights: Vec<[i16; WIDTH]> = weights
            .chunks_exact(WIDTH * 2)
            .map(|row| std::array::from_fn(|i| i16::from_le_bytes([row[2 * i], row[2 * i + 1]])))
            .collect();
        let tags = str::from_utf8(tags).ok()?.split(' ');
        let langs: Vec<Lang> = tags.map(|tag| tag.parse().ok()).collect::<Option<_>>()?;
        let nat = i32::from_le_bytes(*nat);
        let interleave = |four: &[[i16; WIDTH]]| {
            let weight =
                |two, lane: usize| four.get(lane / 2).map_or(0, |it| it[2 * two + lane % 2]);
            std::array::from_fn(|two: usize| {
                i16x8::from_array(std::array::from_fn(|lane| weight(two, lane)))
            })
        };
        let (rows, interleaved) = (rows.as_chunks().0, weights.chunks(4).map(interleave).collect());
        (langs.len() == count).then_some(Self { rows, weights, interleaved, langs, nat })
    }

    /// The sum of the buckets' rows over the root of their number.
    pub fn embed(&self, buckets: &[u32]) -> Embedding {
        // The rows are far apart in memory. Touching them all in a tight loop first lets the
        // processor fetch many at once.
        black_box(
            buckets.iter().fold(0, |touched, &bucket| touched ^ self.rows[bucket as usize][0]),
        );
        let mut total = [0i32; WIDTH];
        for chunk in buckets.chunks(256) {
            let (even, odd) = self.sum_rows(chunk);
            for (i, pair) in total.chunks_exact_mut(2).enumerate() {
                pair[0] += i32::from(even[i]);
                pair[1] += i32::from(odd[i]);
            }
        }
        let scale = (i64::from(GAIN) << 24) / ((buckets.len().max(1) as i64) << 16).isqrt();
        total.map(|total| ((i64::from(total) * scale) >> 16).clamp(-32_000, 32_000) as i16)
    }

    /// The sums of the even and the odd columns of at most 256 rows. Reading two bytes as one
    /// 16-bit lane vectorises on any processor, which widening each byte does not.
    #[inline(never)]
    fn sum_rows(&self, buckets: &[u32]) -> ([i16; WIDTH / 2], [i16; WIDTH / 2]) {
        let (mut even, mut odd) = ([0; WIDTH / 2], [0; WIDTH / 2]);
        for &bucket in buckets {
            let (pairs, _) = self.rows[bucket as usize].as_chunks();
            for i in 0..WIDTH / 2 {
                let pair = i16::from_le_bytes(pairs[i]);
                even[i] += (pair << 8) >> 8;
                odd[i] += pair >> 8;
            }
        }
        (even, odd)
    }

    /// The log-probability of `label`, up to a constant, in units of which [`Self::nat`] make one.
    #[inline]
    #[allow(dead_code, reason = "the trainer needs only the best label")]
    pub fn score(&self, embedding: &Embedding, label: usize) -> i32 {
        let [weights, values]: [[i16x8; WIDTH / 8]; 2] =
            [self.weights[label], *embedding].map(cast);
        (0..WIDTH / 8)
            .fold(i32x4::splat(0), |sums, i| sums + weights[i].dot(values[i]))
            .reduce_add()
    }

    /// The label that scores highest, and of equals the last.
    pub fn best(&self, embedding: &Embedding) -> usize {
        let twos: [i32; WIDTH / 2] = cast(*embedding);
        let twos: [i16x8; WIDTH / 2] = twos.map(|two| cast(i32x4::splat(two)));
        // Each lane keeps the best of every fourth label.
        let count = i32x4::splat(self.weights.len() as i32);
        let mut labels = i32x4::from_array([0, 1, 2, 3]);
        let (mut highest, mut best) = (i32x4::splat(i32::MIN), labels);
        for weights in &self.interleaved {
            let scores =
                (0..WIDTH / 2).fold(i32x4::splat(0), |sums, i| sums + weights[i].dot(twos[i]));
            let wins = !highest.simd_gt(scores) & count.simd_gt(labels);
            (highest, best) = (wins.select(scores, highest), wins.select(labels, best));
            labels += i32x4::splat(4);
        }
        let lanes = highest.to_array().into_iter().zip(best.to_array());
        lanes.max().map_or(0, |(_, label)| label as usize)
    }
}
