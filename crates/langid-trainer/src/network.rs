//! The model in floating point, while it learns.

use fastrand::Rng;

use crate::features::BUCKETS;
use crate::model::{GAIN, MAGIC, WIDTH};

type Vector = [f32; WIDTH];

/// Every example moves the output weights, so they learn more slowly than the rows.
const OUTPUT_RATE: f32 = 0.01;
/// Stored rows are clipped at this many times their root mean square.
const CLIP: f32 = 12.0;
/// Keeps the dot product of any embedding and any stored weights within an `i32`.
const MAX_WEIGHT: f32 = 2047.0;
/// Most labels are this improbable for an example, and are not worth an update.
const NEGLIGIBLE: f32 = 1e-4;

/// Feature rows, summed and fed to a softmax.
pub struct Network {
    rows: Vec<Vector>,
    weights: Vec<Vector>,
    odds: Vec<f32>,
}

impl Network {
    /// An untrained network.
    pub fn new(labels: usize, random: &mut Rng) -> Self {
        let weights = (0..labels).map(|_| std::array::from_fn(|_| random.f32() - 0.5)).collect();
        Self { rows: vec![[0.0; WIDTH]; BUCKETS], weights, odds: vec![0.0; labels] }
    }

    /// One step of gradient descent on the cross-entropy of one example.
    pub fn learn(&mut self, buckets: &[u32], label: usize, rate: f32) {
        let norm = (buckets.len().max(1) as f32).sqrt().recip();
        let mut embedding = [0.0; WIDTH];
        for &bucket in buckets {
            add_scaled(&mut embedding, &self.rows[bucket as usize], norm);
        }
        for (score, weights) in self.odds.iter_mut().zip(&self.weights) {
            *score = dot(weights, &embedding);
        }
        let top = self.odds.iter().copied().fold(f32::MIN, f32::max);
        for score in &mut self.odds {
            *score = if *score - top < NEGLIGIBLE.ln() { 0.0 } else { (*score - top).exp() };
        }
        let total: f32 = self.odds.iter().sum();

        let mut gradient = [0.0; WIDTH];
        for (other, (weights, odds)) in self.weights.iter_mut().zip(&self.odds).enumerate() {
            let error = f32::from(other == label) - odds / total;
            if error != 0.0 {
                add_scaled(&mut gradient, weights, error);
                add_scaled(weights, &embedding, error * rate * OUTPUT_RATE);
            }
        }
        for &bucket in buckets {
            add_scaled(&mut self.rows[bucket as usize], &gradient, rate * norm);
        }
    }

    /// The model file, with every number rounded to an integer.
    pub fn to_file(&self, tags: &[&str]) -> Vec<u8> {
        let (rows, weights) = (self.rows.as_flattened(), self.weights.as_flattened());
        let squares: f64 = rows.iter().map(|&value| f64::from(value * value)).sum();
        let row_scale = 127.0 / (CLIP * (squares / rows.len() as f64).sqrt() as f32);
        let largest = weights.iter().map(|weight| weight.abs()).fold(0.0, f32::max);
        let weight_scale = MAX_WEIGHT / largest;
        let nat = (row_scale * weight_scale * GAIN as f32).round() as u32;

        let mut file: Vec<u8> =
            rows.iter().map(|value| ((value * row_scale).round() as i8).cast_unsigned()).collect();
        file.extend(MAGIC);
        file.extend((tags.len() as u32).to_le_bytes());
        file.extend(nat.to_le_bytes());
        file.extend(weights.iter().flat_map(|w| ((w * weight_scale).round() as i16).to_le_bytes()));
        file.extend(tags.join(" ").bytes());
        file
    }
}

fn add_scaled(sum: &mut Vector, row: &Vector, scale: f32) {
    for (sum, value) in sum.iter_mut().zip(row) {
        *sum += value * scale;
    }
}

/// Sums in separate lanes, since the compiler may not reorder floating-point additions itself.
fn dot(a: &Vector, b: &Vector) -> f32 {
    let mut lanes = [0.0; 4];
    for (a, b) in a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0) {
        lanes = std::array::from_fn(|i| lanes[i] + a[i] * b[i]);
    }
    lanes.iter().sum()
}
