//! Log odds and probabilities.
//!
//! Logarithms come from `libm` because the platform's own differ in the last bit, and a last bit
//! can decide a tie.

pub use libm::{expf as exp, logf as ln};

/// The probability that has these log odds.
pub fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + exp(-log_odds))
}

/// The log odds of a probability.
pub fn log_odds(probability: f32) -> f32 {
    ln(probability / (1.0 - probability))
}

/// Evidence as a feature: as it is near zero, and growing ever more slowly, so that order is kept.
pub fn squash(nats: f32) -> f32 {
    (4.0 * ln(1.0 + nats.abs() / 4.0)).copysign(nats)
}

/// The value below which `share` of the values lie.
pub fn quantile(values: impl Iterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    let rank = (values.len().checked_sub(1)? as f32 * share).round() as usize;
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}
