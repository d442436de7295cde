//! A logistic regression with one layer of rectified units beside it.

use std::fmt;

use fearless_simd::{Level, dispatch};

/// The first unit passes its sum on as it is, and the others are rectified.
const UNITS: usize = 32;

/// Weights for some features. One with no weights gives even odds to everything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Network {
    /// What each unit adds to the log odds, then each unit's bias, then a row for each feature.
    pub rows: Vec<[f32; UNITS]>,
}

impl Network {
    /// The numbers in a row.
    pub const UNITS: usize = UNITS;

    /// Reads what `Display` writes: a row a line.
    pub fn parse(text: &str) -> Self {
        let numbers: Vec<f32> = text.split_ascii_whitespace().flat_map(str::parse).collect();
        Self { rows: numbers.as_chunks().0.to_vec() }
    }

    /// The output of each unit. The sums run in a fixed order, so every processor agrees on them.
    #[inline]
    pub fn units(&self, features: &[f32]) -> [f32; UNITS] {
        let [_, biases, weights @ ..] = &self.rows[..] else { return [0.0; UNITS] };
        assert_eq!(weights.len(), features.len(), "the features have changed since training");
        let mut sums = dispatch!(Level::new(), _ => add_rows(*biases, weights, features));
        sums[1..].iter_mut().for_each(|sum| *sum = sum.max(0.0));
        sums
    }

    /// The bias and the weights of the logistic regression alone.
    pub fn linear<const N: usize>(&self) -> [f32; N] {
        std::array::from_fn(|k| self.rows.get(k + 1).map_or(0.0, |row| self.rows[0][0] * row[0]))
    }

    /// The log odds of what it was trained to tell.
    pub fn log_odds(&self, features: &[f32]) -> f32 {
        let (outputs, units) = (self.rows.first().unwrap_or(&[0.0; UNITS]), self.units(features));
        (0..UNITS).map(|unit| outputs[unit] * units[unit]).sum()
    }
}

#[inline(always)]
fn add_rows(mut sums: [f32; UNITS], rows: &[[f32; UNITS]], features: &[f32]) -> [f32; UNITS] {
    for (row, feature) in rows.iter().zip(features) {
        for unit in 0..UNITS {
            sums[unit] += row[unit] * feature;
        }
    }
    sums
}

impl fmt::Display for Network {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let line = |row: &[f32; UNITS]| row.map(|weight| format!("{weight:.4}")).join(" ");
        self.rows.iter().try_for_each(|row| writeln!(out, "{}", line(row)))
    }
}
