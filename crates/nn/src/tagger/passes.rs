//! The whole tagger over a batch, forwards and backwards. The two directions run side by side.

use fastrand::Rng;

use super::batch::{Batch, Sequence};
use super::lstm::{Lstm, Trace};
use super::{Shape, Tagger, add_scaled};
use crate::kernels::map_jobs;

const DIRECTIONS: [bool; 2] = [false, true];

/// The input of each LSTM layer and the output of the last, with each layer's traces.
struct Activations {
    levels: Vec<Vec<f32>>,
    traces: Vec<Vec<Trace>>,
}

impl Tagger {
    pub(super) fn lstm(&self, layer: usize, backward: bool) -> Lstm<'_> {
        let weights = &self.weights[self.shape.direction(layer, backward)];
        Lstm { weights, width: self.shape.width_into(layer), units: self.shape.units, backward }
    }

    /// The probability of each item of each sequence. The last bits depend on the processor.
    pub fn predict(&self, sequences: &[&Sequence]) -> Vec<Vec<f32>> {
        let batch = Batch::new(sequences);
        let mut probabilities: Vec<Vec<f32>> =
            sequences.iter().map(|s| vec![0.0; s.len()]).collect();
        if !batch.rows.is_empty() {
            let Activations { levels, .. } = self.run(&batch, sequences);
            for (row, &(number, item)) in batch.rows.iter().enumerate() {
                probabilities[number][item] = sigmoid(self.logit(self.top(&levels, row)));
            }
        }
        probabilities
    }

    /// The mean weighted cross-entropy of the items, and its gradient. `seed` fixes the `dropout`.
    pub fn gradient(&self, sequences: &[&Sequence], dropout: f32, seed: u64) -> (f32, Vec<f32>) {
        let Shape { inputs, dense, layers, units, .. } = self.shape;
        let (batch, mut gradient) = (Batch::new(sequences), vec![0.0; self.weights.len()]);
        if batch.rows.is_empty() {
            return (0.0, gradient);
        }
        let Activations { levels, traces } = self.run(&batch, sequences);
        let (mut rng, mut loss) = (Rng::with_seed(seed), 0.0);
        let (output, top_width) = (self.shape.output(), self.shape.top_width());
        let mut d_top = vec![0.0; batch.rows.len() * top_width];
        for ((row, &(number, item)), d_top) in
            batch.rows.iter().enumerate().zip(d_top.chunks_exact_mut(top_width))
        {
            d_top.fill_with(|| if rng.f32() < dropout { 0.0 } else { 1.0 / (1.0 - dropout) });
            let kept: Vec<f32> =
                self.top(&levels, row).zip(&*d_top).map(|(value, mask)| value * mask).collect();
            let logit = self.logit(kept.iter().copied());
            let label = sequences[number].labels[item];
            let weight = sequences[number].weights[item] / batch.rows.len() as f32;
            loss +=
                f64::from(weight * (logit.max(0.0) - label * logit + (-logit.abs()).exp().ln_1p()));
            let d_logit = weight * (sigmoid(logit) - label);
            add_scaled(&mut gradient[output.clone()], &kept, d_logit);
            gradient[output.end - 1] += d_logit;
            d_top
                .iter_mut()
                .zip(&self.weights[output.clone()])
                .for_each(|(d, w)| *d *= d_logit * w);
        }

        let mut d_level = columns(&d_top, top_width, 0, 2 * units);
        for layer in (0..layers).rev() {
            let both = map_jobs(&DIRECTIONS, |&backward| {
                let way = usize::from(backward);
                let d_outputs = columns(&d_level, 2 * units, way * units, units);
                self.lstm(layer, backward).differentiate(
                    &batch,
                    &levels[layer],
                    &traces[layer][way],
                    d_outputs,
                )
            });
            d_level = vec![0.0; levels[layer].len()];
            for ([d_weights, d_inputs], backward) in both.into_iter().zip(DIRECTIONS) {
                gradient[self.shape.direction(layer, backward)].copy_from_slice(&d_weights);
                add_scaled(&mut d_level, &d_inputs, 1.0);
            }
        }
        for ((row, &(number, item)), d) in
            batch.rows.iter().enumerate().zip(d_level.chunks_exact_mut(dense))
        {
            add_scaled(d, &d_top[row * top_width..][2 * units..top_width], 1.0);
            d.iter_mut()
                .zip(&levels[0][row * dense..])
                .for_each(|(d, &value)| *d *= f32::from(value > 0.0));
            // The bias is the weight of one more feature, which is always one.
            for (feature, value) in sequences[number].features(item).chain([(inputs as u32, 1.0)]) {
                add_scaled(&mut gradient[feature as usize * dense..][..dense], d, value);
            }
        }
        (loss as f32, gradient)
    }

    fn run(&self, batch: &Batch, sequences: &[&Sequence]) -> Activations {
        let Shape { dense, layers, units, .. } = self.shape;
        let mut embedded = vec![0.0; batch.rows.len() * dense];
        for (&(number, item), out) in batch.rows.iter().zip(embedded.chunks_exact_mut(dense)) {
            self.embed(sequences[number].features(item), out);
        }
        let (mut levels, mut traces) = (vec![embedded], Vec::new());
        for layer in 0..layers {
            let both = map_jobs(&DIRECTIONS, |&backward| {
                self.lstm(layer, backward).run(batch, &levels[layer])
            });
            let mut joined = Vec::with_capacity(2 * both[0].outputs.len());
            for start in (0..both[0].outputs.len()).step_by(units) {
                both.iter().for_each(|trace| joined.extend(&trace.outputs[start..start + units]));
            }
            levels.push(joined);
            traces.push(both);
        }
        Activations { levels, traces }
    }

    /// What the output layer sees of a row.
    pub(super) fn top<'l>(
        &self,
        levels: &'l [Vec<f32>],
        row: usize,
    ) -> impl Iterator<Item = f32> + use<'l> {
        let Shape { dense, layers, units, skip, .. } = self.shape;
        let skipped = &levels[0][row * dense..][..if skip { dense } else { 0 }];
        levels[layers][row * 2 * units..][..2 * units].iter().chain(skipped).copied()
    }

    pub(super) fn logit(&self, top: impl Iterator<Item = f32>) -> f32 {
        let weights = &self.weights[self.weights.len() - 1 - self.shape.top_width()..];
        top.enumerate().map(|(at, value)| value * weights[at]).sum::<f32>()
            + weights[weights.len() - 1]
    }
}

fn columns(matrix: &[f32], width: usize, first: usize, count: usize) -> Vec<f32> {
    matrix.chunks_exact(width).flat_map(|row| &row[first..first + count]).copied().collect()
}

fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
