//! An encoder's vectors for some texts.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::outside::{Encoder, OutsideError, one_each};

/// Texts sent to an encoder at a time.
const BATCH: usize = 4096;

/// A direction, in bytes: a site's worth of floats would not fit in memory.
pub type Vector = [i8];

/// The vectors of some texts of one language.
#[derive(Default)]
pub struct Embeddings {
    /// The number of each text, by its hash.
    numbers: HashMap<u64, usize>,
    width: usize,
    values: Vec<i8>,
}

impl Embeddings {
    /// Encodes each distinct text, and takes away their mean, which says only what language they are in.
    pub fn new<'t>(
        encoder: &dyn Encoder,
        texts: impl Iterator<Item = &'t str>,
    ) -> Result<Self, OutsideError> {
        let mut texts: Vec<(u64, &str)> =
            texts.map(|text| (xxh3_64(text.as_bytes()), text)).collect();
        // In the order of their hashes, the first batch is a fair sample to take the mean of.
        texts.sort_unstable();
        texts.dedup();
        let (hashes, texts): (Vec<u64>, Vec<&str>) = texts.into_iter().unzip();
        let mut embeddings =
            Self { numbers: hashes.into_iter().zip(0..).collect(), ..Self::default() };
        let mut mean = Vec::new();
        for batch in texts.chunks(BATCH) {
            let mut vectors = one_each(encoder.encode(batch)?, batch.len(), "encoder")?;
            for vector in &mut vectors {
                let norm = vector.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-9);
                vector.iter_mut().for_each(|value| *value /= norm);
            }
            if mean.is_empty() {
                embeddings.width = vectors[0].len();
                // The mean of a few texts is mostly their subject, so it is shrunk.
                let total =
                    |k: usize| vectors.iter().filter_map(|vector| vector.get(k)).sum::<f32>();
                mean =
                    (0..embeddings.width).map(|k| total(k) / (batch.len() + 10) as f32).collect();
            }
            for vector in &mut vectors {
                if vector.len() != mean.len() {
                    return Err("the encoder returned vectors of different lengths".into());
                }
                vector.iter_mut().zip(&mean).for_each(|(value, mean)| *value -= mean);
                let largest = vector.iter().fold(1e-9, |most, value| value.abs().max(most));
                embeddings
                    .values
                    .extend(vector.iter().map(|value| (127.0 * value / largest).round() as i8));
            }
        }
        Ok(embeddings)
    }

    /// The vector of one of the texts that were encoded.
    pub fn get(&self, text: &str) -> &Vector {
        &self.values[self.numbers[&xxh3_64(text.as_bytes())] * self.width..][..self.width]
    }
}

pub fn dot(a: &Vector, b: &Vector) -> f32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>() as f32
}

pub fn cosine(a: &Vector, b: &Vector) -> f32 {
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(1.0)
}
