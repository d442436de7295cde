//! MinHash signatures, cut into bands.

use fearless_simd::{Level, dispatch};

use super::{Shingles, mix};

pub(super) const BANDS: usize = 16;
const MAX_ROWS: usize = 16;
/// The least chance that two sets at the threshold agree on a band. With 16 bands, 99 in 100 such
/// pairs agree on some band.
const BAND_CHANCE: f64 = 0.25;

/// One hash function for each band: an odd factor, and a mask that is applied first.
type BandHashers = [[u32; BANDS]; 2];

/// The hash functions that suit a threshold.
pub struct MinHash(Vec<BandHashers>);

/// What is kept in memory of a set. Similar sets are likely to agree on a band.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sketch {
    pub(super) bands: [u32; BANDS],
    /// Tells different sets apart even where all their bands agree.
    pub(super) digest: u64,
}

impl MinHash {
    /// Functions that propose nearly every pair with a similarity of `threshold` or more.
    pub fn new(threshold: f64, seed: u64) -> Self {
        let fits = |rows: &usize| libm::pow(threshold, *rows as f64) >= BAND_CHANCE;
        let rows = (1..=MAX_ROWS).take_while(fits).last().unwrap_or(1);
        let mut state = mix(seed);
        let mut draw = || {
            state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
            mix(state) as u32
        };
        let row = |_| [1, 0].map(|odd| std::array::from_fn(|_| draw() | odd));
        Self((0..rows).map(row).collect())
    }

    /// The sketch of a set.
    pub fn sketch(&self, shingles: &Shingles) -> Sketch {
        let mut bands = [0; BANDS];
        for row in &self.0 {
            let minima = dispatch!(Level::new(), _ => minima(row, &shingles.0));
            for (band, least) in bands.iter_mut().zip(minima) {
                *band = mix(*band ^ u64::from(least));
            }
        }
        let digest = xxhash_rust::xxh3::xxh3_64(&shingles.to_bytes());
        Sketch { bands: bands.map(|band| band as u32), digest }
    }
}

#[inline(always)]
fn minima(row: &BandHashers, hashes: &[u32]) -> [u32; BANDS] {
    let mut minima = [0; BANDS];
    for (least, (&factor, &mask)) in minima.iter_mut().zip(row[0].iter().zip(&row[1])) {
        *least = u32::MAX;
        for &hash in hashes {
            *least = (*least).min((hash ^ mask).wrapping_mul(factor));
        }
    }
    minima
}
