//! Turning the evidence for a pair of pages into log odds, on each site's own scale.
//!
//! A cosine of .5 is a sure twin in loosely translated news and a mere sibling in a manual. So each
//! site is asked what a wrong pair looks like there: a decoy is the pair that a page would have
//! made had its twin been missing. A logistic regression tells the best pairs from the decoys, as
//! Percolator does for peptides (Käll et al., 2007), leaning on fixed weights where pages are few.

use diglot_core::Evidence;

use super::confirm::Fit;
use crate::odds::{log_odds, probability, quantile};

const FEATURES: usize = 5;
type Features = [f32; FEATURES];

/// The weights before a site is seen, for the features of [`Likeness::features`].
const USUAL_WEIGHTS: Features = [-8.5, 5.0, 14.0, 7.0, 2.0];
/// How firmly each weight is held to its usual value.
const STIFFNESS: Features = [0.15, 0.04, 0.02, 0.04, 0.1];

/// How alike two pages are.
#[derive(Clone, Copy, Debug)]
pub struct Likeness {
    pub cosine: f32,
    /// The cosine of the two pages with their other neighbours.
    pub background: f32,
    pub fit: Fit,
}

impl Likeness {
    fn features(&self) -> Features {
        let lead = (self.cosine - self.background) / (self.cosine + 0.2);
        [1.0, self.cosine, lead, self.fit.mean_covered(), self.fit.density.clamp(-1.0, 1.5)]
    }
}

/// Judges pairs that only content proposed.
pub struct ContentJudge {
    weights: Features,
    /// The log odds of a best pair being right before it is looked at.
    prior: f32,
}

impl ContentJudge {
    /// Learns from the `best` pairs, most of which are right, and from `decoys`, which are not.
    pub fn fit(best: &[Likeness], decoys: &[Likeness]) -> Self {
        let mut judge = Self { weights: USUAL_WEIGHTS, prior: 0.0 };
        for _ in 0..ROUNDS {
            let beliefs: Vec<f32> =
                best.iter().map(|pair| probability(judge.log_odds(pair))).collect();
            let right: f32 = beliefs.iter().sum();
            judge.prior = log_odds((right + 2.0) / (best.len() as f32 + 4.0));
            // Equal weight for both classes makes the regression's output a likelihood ratio.
            let balance = (decoys.len() as f32 / right.max(1.0)).min(1.0);
            let positives =
                best.iter().zip(beliefs).map(|(pair, p)| (pair.features(), 1.0, p * balance));
            judge.improve(positives.chain(decoys.iter().map(|pair| (pair.features(), 0.0, 1.0))));
        }
        judge
    }

    pub fn log_odds(&self, pair: &Likeness) -> f32 {
        dot(self.weights, pair.features()) + self.prior
    }

    /// One damped Newton step on features, labels and example weights.
    fn improve(&mut self, examples: impl Iterator<Item = (Features, f32, f32)>) {
        let mut system = [[0.0; FEATURES + 1]; FEATURES];
        for (k, row) in system.iter_mut().enumerate() {
            row[k] = STIFFNESS[k];
            row[FEATURES] = STIFFNESS[k] * (USUAL_WEIGHTS[k] - self.weights[k]);
        }
        for (features, label, weight) in examples {
            let belief = probability(dot(self.weights, features));
            // The floor keeps a far-off start from overshooting.
            let curvature = (belief * (1.0 - belief)).max(0.1 * (label - belief).abs());
            for (row, x) in system.iter_mut().zip(features) {
                (0..FEATURES).for_each(|k| row[k] += weight * curvature * x * features[k]);
                row[FEATURES] += weight * (label - belief) * x;
            }
        }
        // The matrix is positive definite, so elimination needs no pivoting.
        for k in 0..FEATURES {
            let pivot = system[k].map(|value| value / system[k][k]);
            system = system
                .map(|row| std::array::from_fn(|column| row[column] - row[k] * pivot[column]));
            system[k] = pivot;
        }
        self.weights.iter_mut().zip(system).for_each(|(weight, row)| *weight += row[FEATURES]);
    }
}

const ROUNDS: usize = 20;

fn dot(a: Features, b: Features) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The log odds that this evidence alone gives a pair of pages in the right languages.
pub fn trust(evidence: Evidence) -> f32 {
    let worth = [(Evidence::GIVEN, 12.0), (Evidence::URL, 2.5), (Evidence::LINKS, 2.5)];
    worth.iter().filter(|(kind, _)| evidence.contains(*kind)).map(|(_, worth)| worth).sum()
}

/// Judges pairs that addresses or links proposed, by whether they line up as the site's others do.
pub struct ProposalJudge {
    typical: f32,
}

impl ProposalJudge {
    pub fn fit(fits: &[Fit]) -> Self {
        // The floor is for a site where every proposal is wrong.
        let typical = quantile(fits.iter().map(Self::covered), 0.6).unwrap_or(0.0).max(0.6);
        Self { typical }
    }

    /// A shortened translation covers little of its source, but is itself covered.
    fn covered(fit: &Fit) -> f32 {
        0.3 * fit.covered[0] + 0.7 * fit.covered[1]
    }

    /// What the alignment adds to the log odds. A few sentences cannot say much either way.
    pub fn evidence(&self, fit: &Fit) -> f32 {
        let firmness = (6.0 * fit.sentences.sqrt()).min(20.0);
        firmness * (Self::covered(fit) / self.typical - 0.6).min(0.4)
    }
}
