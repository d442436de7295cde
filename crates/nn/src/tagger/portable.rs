//! Inference that gives the same bits on every processor, and is quick for small taggers.
//!
//! It uses only addition, multiplication and division, in a fixed order and never fused, so wider
//! vector instructions change the speed and nothing else.

use multiversion::multiversion;

use super::{Shape, Tagger};

/// Sums that stay in registers while a matrix goes by.
const LANES: usize = 32;

impl Tagger {
    /// The log odds of each item, given its features as one dense row after another.
    pub fn log_odds(&self, features: &[f32]) -> Vec<f32> {
        log_odds(self, features)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn log_odds(tagger: &Tagger, features: &[f32]) -> Vec<f32> {
    let Shape { inputs, dense, layers, units: n, .. } = tagger.shape;
    let items = features.len() / inputs;
    let mut embedded = tagger.weights[inputs * dense..][..dense].repeat(items);
    for (out, row) in embedded.chunks_exact_mut(dense).zip(features.chunks_exact(inputs)) {
        add_product(out, row, &tagger.weights);
        out.iter_mut().for_each(|value| *value = value.max(0.0));
    }
    let mut levels = vec![embedded];
    let mut gates = vec![0.0; 4 * n];
    for layer in 0..layers {
        let mut outputs = vec![0.0; items * 2 * n];
        for backward in [false, true] {
            let lstm = tagger.lstm(layer, backward);
            let [input, recurrent, bias] = lstm.parts();
            let (mut cell, mut output) = (vec![0.0; n], vec![0.0; n]);
            for turn in 0..items {
                let item = if backward { items - 1 - turn } else { turn };
                gates.copy_from_slice(bias);
                add_product(&mut gates, &levels[layer][item * lstm.width..][..lstm.width], input);
                add_product(&mut gates, &output, recurrent);
                let (gates, candidate) = gates.split_at_mut(3 * n);
                gates.iter_mut().for_each(|gate| *gate = 0.5 + 0.5 * tanh(0.5 * *gate));
                let (admit, forget, emit) = (&gates[..n], &gates[n..][..n], &gates[2 * n..][..n]);
                let (cell, output, candidate) = (&mut cell[..n], &mut output[..n], &candidate[..n]);
                for u in 0..n {
                    cell[u] = forget[u] * cell[u] + admit[u] * tanh(candidate[u]);
                    output[u] = emit[u] * tanh(cell[u]);
                }
                outputs[(2 * item + usize::from(backward)) * n..][..n].copy_from_slice(output);
            }
        }
        levels.push(outputs);
    }
    (0..items).map(|item| tagger.logit(tagger.top(&levels, item))).collect()
}

/// `sums += vector × matrix`, where the matrix has a row of `sums.len()` for each value.
#[inline(always)]
fn add_product(sums: &mut [f32], vector: &[f32], matrix: &[f32]) {
    let width = sums.len();
    let (groups, rest) = sums.as_chunks_mut::<LANES>();
    for (group, sums) in groups.iter_mut().enumerate() {
        let mut held = *sums;
        for (value, row) in vector.iter().zip(matrix.chunks_exact(width)) {
            super::add_scaled(&mut held, &row[group * LANES..][..LANES], *value);
        }
        *sums = held;
    }
    if !rest.is_empty() {
        for (value, row) in vector.iter().zip(matrix.chunks_exact(width)) {
            super::add_scaled(rest, &row[width - rest.len()..], *value);
        }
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
