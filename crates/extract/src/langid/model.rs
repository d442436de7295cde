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

use std::array::from_fn;

use diglot_core::Lang;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x16, i32x8, u8x32};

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
    /// The same for eight labels at a time: for each two columns, the two weights of each label.
    interleaved: Vec<[[i16; 16]; WIDTH / 2]>,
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
            .map(|row| from_fn(|i| i16::from_le_bytes([row[2 * i], row[2 * i + 1]])))
            .collect();
        let tags = str::from_utf8(tags).ok()?.split(' ');
        let langs: Vec<Lang> = tags.map(|tag| tag.parse().ok()).collect::<Option<_>>()?;
        let nat = i32::from_le_bytes(*nat);
        let interleave = |eight: &[[i16; WIDTH]]| {
            from_fn(|two| from_fn(|at| eight.get(at / 2).map_or(0, |it| it[2 * two + at % 2])))
        };
        let (rows, interleaved) = (rows.as_chunks().0, weights.chunks(8).map(interleave).collect());
        (langs.len() == count).then_some(Self { rows, weights, interleaved, langs, nat })
    }

    /// The sum of the buckets' rows over the root of their number.
    pub fn embed(&self, buckets: &[u32]) -> Embedding {
        let total = dispatch!(Level::new(), simd => self.sum_rows(simd, buckets));
        let scale = (i64::from(GAIN) << 24) / ((buckets.len().max(1) as i64) << 16).isqrt();
        total.map(|total| ((i64::from(total) * scale) >> 16).clamp(-32_000, 32_000) as i16)
    }

    /// Two columns are read as one 16-bit lane, whose halves have room for the sums of 256 rows.
    #[inline(always)]
    fn sum_rows<S: Simd>(&self, simd: S, buckets: &[u32]) -> [i32; WIDTH] {
        let mut total = [0; WIDTH];
        for buckets in buckets.chunks(256) {
            let [mut even, mut odd] = [i16x16::splat(simd, 0); 2];
            for &bucket in buckets {
                let twos: i16x16<S> = u8x32::load_array(simd, self.rows[bucket as usize]).bitcast();
                even += (twos << 8) >> 8;
                odd += twos >> 8;
            }
            for (column, total) in total.iter_mut().enumerate() {
                *total += i32::from([even, odd][column % 2][column / 2]);
            }
        }
        total
    }

    /// The log-probability of `label`, up to a constant, in units of which [`Self::nat`] make one.
    #[inline]
    #[allow(dead_code, reason = "the trainer needs only the best label")]
    pub fn score(&self, embedding: &Embedding, label: usize) -> i32 {
        let products = self.weights[label].iter().zip(embedding);
        products.map(|(&weight, &value)| i32::from(weight) * i32::from(value)).sum()
    }

    /// The label that scores highest, and of equals the last.
    pub fn best(&self, embedding: &Embedding) -> usize {
        dispatch!(Level::new(), simd => self.search(simd, embedding))
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, embedding: &Embedding) -> usize {
        let mut twos = [i16x16::splat(simd, 0); WIDTH / 2];
        for (two, &[even, odd]) in twos.iter_mut().zip(embedding.as_chunks().0) {
            *two = i32x8::splat(simd, i32::from(odd) << 16 | i32::from(even as u16)).bitcast();
        }
        // Each lane keeps the best of every eighth label.
        let mut labels = i32x8::load_array(simd, from_fn(|lane| lane as i32));
        let (mut highest, mut best) = (i32x8::splat(simd, i32::MIN), labels);
        for weights in &self.interleaved {
            let mut scores = i32x8::splat(simd, 0);
            for two in 0..WIDTH / 2 {
                scores += twos[two].pairwise_dot_product(i16x16::load_array(simd, weights[two]));
            }
            let wins = scores.simd_ge(highest) & labels.simd_lt(self.weights.len() as i32);
            (highest, best) = (wins.select(scores, highest), wins.select(labels, best));
            labels += 8;
        }
        let is_highest = highest.simd_eq(highest.reduce_max());
        is_highest.select(best, i32x8::splat(simd, 0)).reduce_max() as usize
    }
}
