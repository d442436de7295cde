//! Log odds on the input's own scale, learned without labels.
//!
//! The best pairs are mostly right, and decoys, which are pairs made wrong on purpose, never are. A
//! logistic regression tells the two apart, as Percolator does for peptides (Käll et al., 2007).
//! Where there are few of either, it leans on the weights that training gave.

use crate::odds::{log_odds, probability};

/// Rounds of deciding which of the best pairs are right, and learning from those.
const ROUNDS: usize = 20;

/// How firmly a weight is believed before any input is seen: the inverse of its variance. Features
/// are scaled to run over about one unit.
const STIFFNESS: f32 = 0.03;

/// Weights for `N` features, the first of which is always one.
pub struct Calibration<const N: usize> {
    weights: [f32; N],
    /// The log odds of a best pair being right before it is looked at.
    prior: f32,
}

impl<const N: usize> Calibration<N> {
    pub fn fit(beliefs: [f32; N], best: &[[f32; N]], decoys: &[[f32; N]]) -> Self {
        let mut fitted = Self { weights: beliefs, prior: 0.0 };
        for _ in 0..ROUNDS {
            let chances: Vec<f32> = best.iter().map(|&x| probability(fitted.log_odds(x))).collect();
            let right = chances.iter().map(|&chance| f64::from(chance)).sum::<f64>() as f32;
            fitted.prior = log_odds((right + 2.0) / (best.len() as f32 + 4.0));
            // Equal weight for both classes makes the regression's output a likelihood ratio.
            let balance = (decoys.len() as f32 / right.max(1.0)).min(1.0);
            let positives = best.iter().zip(chances).map(|(&x, chance)| (x, 1.0, chance * balance));
            let negatives = decoys.iter().map(|&x| (x, 0.0, 1.0));
            fitted.improve(beliefs, positives.chain(negatives));
        }
        fitted
    }

    pub fn log_odds(&self, features: [f32; N]) -> f32 {
        self.ratio(features) + self.prior
    }

    fn ratio(&self, features: [f32; N]) -> f32 {
        self.weights.iter().zip(features).map(|(weight, x)| weight * x).sum()
    }

    /// One damped Newton step on features, labels and example weights.
    fn improve(&mut self, beliefs: [f32; N], examples: impl Iterator<Item = ([f32; N], f32, f32)>) {
        let mut system: [([f32; N], f32); N] = std::array::from_fn(|k| {
            let row = std::array::from_fn(|column| if column == k { STIFFNESS } else { 0.0 });
            (row, STIFFNESS * (beliefs[k] - self.weights[k]))
        });
        for (features, label, weight) in examples {
            let chance = probability(self.ratio(features));
            // The floor keeps a far-off start from overshooting.
            let curvature = (chance * (1.0 - chance)).max(0.1 * (label - chance).abs());
            for ((row, gradient), x) in system.iter_mut().zip(features) {
                row.iter_mut()
                    .zip(features)
                    .for_each(|(cell, y)| *cell += weight * curvature * x * y);
                *gradient += weight * (label - chance) * x;
            }
        }
        // The matrix is positive definite, so elimination needs no pivoting.
        for k in 0..N {
            let (row, gradient) = system[k];
            let pivot = (row.map(|cell| cell / row[k]), gradient / row[k]);
            for (row, gradient) in &mut system {
                let factor = row[k];
                row.iter_mut().zip(pivot.0).for_each(|(cell, above)| *cell -= factor * above);
                *gradient -= factor * pivot.1;
            }
            system[k] = pivot;
        }
        self.weights.iter_mut().zip(system).for_each(|(weight, (_, step))| *weight += step);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_boundary_moves_to_where_the_decoys_end() {
        let beliefs = [-10.0, 20.0];
        let around =
            |centre: f32, count| (0..count).map(move |i| [1.0, centre + (i % 10) as f32 / 100.0]);
        let best: Vec<_> = around(0.9, 300).chain(around(0.6, 100)).collect();
        let fitted = Calibration::fit(beliefs, &best, &around(0.6, 300).collect::<Vec<_>>());
        assert!(fitted.log_odds([1.0, 0.92]) > 3.0 && fitted.log_odds([1.0, 0.65]) < -1.0);
        assert!(Calibration::fit(beliefs, &[], &[]).log_odds([1.0, 0.65]) > 1.0);
    }
}
