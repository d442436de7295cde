//! Inference that gives the same bits on every processor, and is quick for small taggers.
//!
//! It uses only addition, multiplication and division, in a fixed order and never fused, so wider
//! vector instructions change the speed and nothing else. The loops are plain ones, since a closure that
//! is not inlined would go without those instructions.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::{Shape, Tagger};

impl Tagger {
    /// The log odds of each item, given its features as one dense row after another.
    pub fn log_odds(&self, features: &[f32]) -> Vec<f32> {
        dispatch!(Level::new(), simd => match self.shape {
            // With the usual sizes as constants, the short loops unroll and the state stays in registers.
            Shape { dense: 32, units: 16, .. } => run(simd, self, features, 32, 16),
            Shape { dense, units, .. } => run(simd, self, features, dense, units),
        })
    }
}

#[inline(always)]
fn run(simd: impl Simd, tagger: &Tagger, features: &[f32], dense: usize, n: usize) -> Vec<f32> {
    let Shape { inputs, layers, .. } = tagger.shape;
    let items = features.len() / inputs;
    let mut embedded = tagger.weights[inputs * dense..][..dense].repeat(items);
    for (out, row) in embedded.chunks_exact_mut(dense).zip(features.chunks_exact(inputs)) {
        add_product::<true>(simd, out, row, &tagger.weights);
        for value in out {
            *value = value.max(0.0);
        }
    }
    let mut levels = vec![embedded];
    let mut gates = vec![0.0; 4 * n];
    let gates = &mut gates[..4 * n];
    for layer in 0..layers {
        let mut outputs = vec![0.0; items * 2 * n];
        let lstms = [false, true].map(|backward| tagger.lstm(layer, backward));
        let parts = lstms.each_ref().map(|lstm| (lstm.parts(), lstm.width));
        let mut states = vec![0.0; 4 * n];
        // The directions take turns, so that one can work while the other waits for its last step.
        for turn in 0..2 * items {
            let direction = turn % 2;
            let ([input, recurrent, bias], width) = parts[direction];
            let item = [turn / 2, items - 1 - turn / 2][direction];
            let (cell, output) = states[2 * direction * n..][..2 * n].split_at_mut(n);
            gates.copy_from_slice(&bias[..4 * n]);
            add_product::<true>(simd, gates, &levels[layer][item * width..][..width], input);
            add_product::<false>(simd, gates, output, recurrent);
            let (gates, candidate) = gates.split_at_mut(3 * n);
            for gate in &mut *gates {
                *gate = 0.5 + 0.5 * tanh(0.5 * *gate);
            }
            let (admit, forget, emit) = (&gates[..n], &gates[n..][..n], &gates[2 * n..][..n]);
            for u in 0..n {
                cell[u] = forget[u] * cell[u] + admit[u] * tanh(candidate[u]);
            }
            for u in 0..n {
                output[u] = emit[u] * tanh(cell[u]);
            }
            outputs[(2 * item + direction) * n..][..n].copy_from_slice(output);
        }
        levels.push(outputs);
    }
    let output = &tagger.weights[tagger.shape.output()];
    let (weights, bias) = (&output[..output.len() - 1], output[output.len() - 1]);
    let (of_outputs, of_skipped) = weights.split_at(2 * n);
    let mut log_odds = Vec::with_capacity(items);
    for (outputs, skipped) in levels[layers].chunks(2 * n).zip(levels[0].chunks(dense)) {
        log_odds
            .push(dot(outputs, of_outputs) + dot(&skipped[..of_skipped.len()], of_skipped) + bias);
    }
    log_odds
}

/// Eight sums grow side by side, since each step of a single one would wait for the last.
#[inline(always)]
fn dot(values: &[f32], weights: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (values, weights) in values.chunks(8).zip(weights.chunks(8)) {
        for lane in 0..values.len() {
            sums[lane] += values[lane] * weights[lane];
        }
    }
    sums.iter().sum()
}

/// `sums += vector × matrix`, where the matrix has a row of `sums.len()` for each value. The
/// zeros of a `SPARSE` vector are skipped.
#[inline(always)]
fn add_product<const SPARSE: bool>(
    simd: impl Simd,
    sums: &mut [f32],
    vector: &[f32],
    matrix: &[f32],
) {
    let width = sums.len();
    let mut done = add_columns::<64, SPARSE>(simd, sums, 0, vector, matrix);
    done = add_columns::<32, SPARSE>(simd, sums, done, vector, matrix);
    if done < width {
        for (value, row) in vector.iter().zip(matrix.chunks_exact(width)) {
            super::add_scaled(&mut sums[done..], &row[done..], *value);
        }
    }
}

/// Adds the columns from `first` on, for as long as there are `LANES` of them, whose sums stay in
/// registers while the matrix goes by. Returns the first column that is left.
#[inline(always)]
fn add_columns<const LANES: usize, const SPARSE: bool>(
    simd: impl Simd,
    sums: &mut [f32],
    mut first: usize,
    vector: &[f32],
    matrix: &[f32],
) -> usize {
    let width = sums.len();
    while let Some(sums) = sums[first..].first_chunk_mut::<LANES>() {
        let mut held = *sums;
        let matrix = &matrix[first..];
        if SPARSE {
            for (part, values) in vector.chunks(64).enumerate() {
                let mut nonzero = nonzero(simd, values);
                while nonzero != 0 {
                    let at = nonzero.trailing_zeros() as usize;
                    add_row(&mut held, &matrix[(64 * part + at) * width..], values[at]);
                    nonzero &= nonzero - 1;
                }
            }
        } else {
            for (at, &value) in vector.iter().enumerate() {
                add_row(&mut held, &matrix[at * width..], value);
            }
        }
        *sums = held;
        first += LANES;
    }
    first
}

/// A bit for each of up to 64 values that is not zero.
#[inline(always)]
fn nonzero(simd: impl Simd, values: &[f32]) -> u64 {
    let (eights, rest) = values.as_chunks();
    let mut bits = rest.iter().rfold(0, |later, &value| later << 1 | u64::from(value != 0.0));
    for &eight in eights.iter().rev() {
        bits = bits << 8 | f32x8::load_array(simd, eight).simd_ne(0.0).to_bitmask();
    }
    bits
}

#[inline(always)]
fn add_row<const LANES: usize>(sums: &mut [f32; LANES], row: &[f32], scale: f32) {
    let row = &row[..LANES];
    for lane in 0..LANES {
        sums[lane] += scale * row[lane];
    }
}

/// Lambert's continued fraction, cut off where it is good to a ten-thousandth.
#[inline(always)]
fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.97, 4.97);
    let square = x * x;
    x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)))
        / (135_135.0 + square * (62_370.0 + square * (3_150.0 + square * 28.0)))
}
