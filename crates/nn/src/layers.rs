//! Layers with fixed weights, under the names that PyTorch saves them by.

use crate::kernels::{Matrix, Packed, sum, sum_of_squares};
use crate::weights::{Weights, WeightsError};

/// An affine map of each row.
pub struct Linear {
    inputs: usize,
    weight: Packed,
    bias: Vec<f32>,
}

impl Linear {
    /// Reads `NAME.weight` and, if there is one, `NAME.bias`.
    pub fn load(
        weights: &Weights,
        name: &str,
        inputs: usize,
        outputs: usize,
    ) -> Result<Self, WeightsError> {
        let weight = weights.read(&format!("{name}.weight"), &[outputs, inputs])?;
        let bias = format!("{name}.bias");
        let bias = match weights.shape(&bias) {
            Some(_) => weights.read(&bias, &[outputs])?,
            None => vec![0.0; outputs],
        };
        Ok(Self { inputs, weight: Packed::new(Matrix::new(&weight, inputs).transposed()), bias })
    }

    /// The images of the rows, one after another.
    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let mut out = self.bias.repeat(rows.len() / self.inputs);
        self.weight.add_product(&mut out, Matrix::new(rows, self.inputs));
        out
    }
}

/// Gives each row a mean of 0 and a variance of 1, then scales and shifts each column.
pub struct LayerNorm {
    scale: Vec<f32>,
    shift: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    /// Reads `NAME.weight` and `NAME.bias`, which older files call `gamma` and `beta`.
    pub fn load(
        weights: &Weights,
        name: &str,
        width: usize,
        epsilon: f32,
    ) -> Result<Self, WeightsError> {
        let old = weights.shape(&format!("{name}.gamma")).is_some();
        let parts = if old { ["gamma", "beta"] } else { ["weight", "bias"] };
        let [scale, shift] = parts.map(|part| weights.read(&format!("{name}.{part}"), &[width]));
        Ok(Self { scale: scale?, shift: shift?, epsilon })
    }

    /// Normalises the rows in place.
    pub fn apply(&self, rows: &mut [f32]) {
        let width = self.scale.len();
        for row in rows.chunks_exact_mut(width) {
            let mean = sum(row) / width as f32;
            row.iter_mut().for_each(|value| *value -= mean);
            let gain = (sum_of_squares(row) / width as f32 + self.epsilon).sqrt().recip();
            for ((value, scale), shift) in row.iter_mut().zip(&self.scale).zip(&self.shift) {
                *value = *value * gain * scale + shift;
            }
        }
    }
}

/// Scales a vector to a length of 1, unless it is zero.
pub fn normalise(vector: &mut [f32]) {
    let gain = sum_of_squares(vector).sqrt().max(1e-12).recip();
    vector.iter_mut().for_each(|value| *value *= gain);
}
