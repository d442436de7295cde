//! Log odds on the input's own scale, learned without labels.
//!
//! The best pairs are mostly right, and decoys, which are pairs made wrong on purpose, never are. A
//! logistic regression tells the two apart, as Percolator does for peptides (Käll et al., 2007).
//! Where there are few of either, it leans on fixed weights.

use crate::odds::{log_odds, probability, quantile};

/// Rounds of deciding which of the best pairs are right, and learning from those.
const ROUNDS: usize = 20;

/// What is believed of a feature's weight before any input is seen.
#[derive(Clone, Copy)]
pub struct Belief {
    pub weight: f32,
    /// How firmly it is held: the inverse of its variance.
    pub stiffness: f32,
}

/// Weights for `N` features, the first of which is always one.
pub struct Calibration<const N: usize> {
    weights: [f32; N],
    /// The log odds of a best pair being right before it is looked at.
    prior: f32,
}

impl<const N: usize> Calibration<N> {
    pub fn fit(beliefs: [Belief; N], best: &[[f32; N]], decoys: &[[f32; N]]) -> Self {
        let mut fitted = Self { weights: beliefs.map(|belief| belief.weight), prior: 0.0 };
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

    /// For decoys that are just like the wrong pairs among `all`. Half of those then score under the
    /// median decoy, where no right pair does, which tells how many there are (Storey, 2002).
    pub fn fit_to_count(beliefs: [Belief; N], all: &[[f32; N]], decoys: &[[f32; N]]) -> Self {
        /// With fewer pairs than this, the beliefs count for more than the count.
        const FEW: f32 = 20.0;
        let mut fitted = Self { weights: beliefs.map(|belief| belief.weight), prior: 0.0 };
        let count = all.len() as f32;
        for _ in 0..ROUNDS {
            let Some(median) = quantile(decoys.iter().map(|&x| fitted.ratio(x)), 0.5) else {
                break;
            };
            let ratios: Vec<f32> = all.iter().map(|&x| fitted.ratio(x)).collect();
            let wrong = 2.0 * ratios.iter().filter(|&&ratio| ratio <= median).count() as f32;
            let right = (count - wrong).max(0.0);
            fitted.prior = log_odds((right + 0.75 * FEW) / (count + FEW));
            let chances = ratios.iter().map(|ratio| probability(ratio + fitted.prior));
            let weight = count.min(decoys.len() as f32);
            let total = chances.clone().map(f64::from).sum::<f64>().max(1.0) as f32;
            let positives =
                all.iter().zip(chances).map(|(&x, chance)| (x, 1.0, chance * weight / total));
            let positives: Vec<_> = positives.collect();
            let negatives = decoys.iter().map(|&x| (x, 0.0, weight / decoys.len() as f32));
            fitted.improve(beliefs, positives.into_iter().chain(negatives));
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
    fn improve(
        &mut self,
        beliefs: [Belief; N],
        examples: impl Iterator<Item = ([f32; N], f32, f32)>,
    ) {
        let mut system: [([f32; N], f32); N] = std::array::from_fn(|k| {
            let Belief { weight, stiffness } = beliefs[k];
            let row = std::array::from_fn(|column| if column == k { stiffness } else { 0.0 });
            (row, stiffness * (weight - self.weights[k]))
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
        let beliefs = [-5.0, 10.0].map(|weight| Belief { weight, stiffness: 0.01 });
        let around =
            |centre: f32, count| (0..count).map(move |i| [1.0, centre + (i % 10) as f32 / 100.0]);
        let best: Vec<_> = around(0.9, 300).chain(around(0.6, 100)).collect();
        let fitted = Calibration::fit(beliefs, &best, &around(0.6, 300).collect::<Vec<_>>());
        assert!(fitted.log_odds([1.0, 0.92]) > 3.0 && fitted.log_odds([1.0, 0.65]) < -1.0);
        assert!(Calibration::fit(beliefs, &[], &[]).log_odds([1.0, 0.65]) > 1.0);
    }
}
