//! Fitting a network by gradient descent.

use diglot_align::models::Network;
use diglot_nn::Adam;
use fastrand::Rng;

const UNITS: usize = Network::UNITS;
const STEPS: usize = 40_000;
const BATCH: usize = 128;
const RATE: f32 = 0.004;

/// Features, and whether the answer is yes.
pub type Example = (Vec<f32>, bool);

/// The network that best tells the `examples` apart. If `is_linear`, its rectified units stay off.
/// `decay` keeps it from learning the quirks of made-up input.
pub fn fit(examples: &[Example], decay: f32, is_linear: bool) -> Network {
    let (mut dice, width) = (Rng::with_seed(1), examples[0].0.len());
    let scales: Vec<[f32; 2]> = (0..width).map(|k| mean_and_spread(examples, k)).collect();
    let mut network = Network { rows: vec![[0.0; UNITS]; width + 2] };
    if !is_linear {
        network.rows.as_flattened_mut().fill_with(|| 0.4 * (dice.f32() - 0.5));
    }
    network.rows[0][0] = 1.0;
    let (mut adam, mut features) = (Adam::new((width + 2) * UNITS), vec![0.0; width]);
    for step in 0..STEPS {
        let mut gradient: Vec<_> =
            network.rows.iter().map(|row| row.map(|it| decay * it)).collect();
        for _ in 0..BATCH {
            let (raw, label) = &examples[dice.usize(..examples.len())];
            for ((feature, raw), [mean, spread]) in features.iter_mut().zip(raw).zip(&scales) {
                *feature = (raw - mean) / spread;
            }
            add_gradient(&network, &features, *label, &mut gradient);
        }
        let rate = RATE * (1.0 - step as f32 / STEPS as f32);
        adam.step(network.rows.as_flattened_mut(), gradient.as_flattened(), rate);
        // A unit that has died would otherwise fade through the slow subnormal numbers.
        let faded = network.rows.as_flattened_mut().iter_mut().filter(|it| it.abs() < 1e-10);
        faded.for_each(|weight| *weight = 0.0);
    }
    // The scales go into the weights, so that the network takes features as they are.
    for (k, [mean, spread]) in scales.into_iter().enumerate() {
        let row = network.rows[k + 2].map(|weight| weight / spread);
        network.rows[1].iter_mut().zip(row).for_each(|(bias, weight)| *bias -= weight * mean);
        network.rows[k + 2] = row;
    }
    // Rounded as its file will be.
    Network::parse(&network.to_string())
}

/// The mean loss in nats, and the share of the examples that are answered wrongly.
pub fn errors(network: &Network, examples: &[Example]) -> [f32; 2] {
    let mut sums = [0.0f64; 2];
    for (features, label) in examples {
        let for_truth = network.log_odds(features) * if *label { 1.0 } else { -1.0 };
        sums[0] += f64::from(-for_truth).exp().ln_1p();
        sums[1] += f64::from(for_truth < 0.0);
    }
    sums.map(|sum| sum as f32 / examples.len() as f32)
}

fn mean_and_spread(examples: &[Example], k: usize) -> [f32; 2] {
    let mean = |of: &dyn Fn(f64) -> f64| {
        examples.iter().map(|it| of(it.0[k].into())).sum::<f64>() / examples.len() as f64
    };
    let centre = mean(&|x| x);
    [centre as f32, mean(&|x| (x - centre).powi(2)).sqrt().max(0.1) as f32]
}

fn add_gradient(network: &Network, features: &[f32], label: bool, gradient: &mut [[f32; UNITS]]) {
    let (units, outputs) = (network.units(features), network.rows[0]);
    let log_odds: f32 = units.iter().zip(outputs).map(|(unit, weight)| unit * weight).sum();
    let error = (1.0 / (1.0 + (-log_odds).exp()) - f32::from(label)) / BATCH as f32;
    let slopes: [f32; UNITS] =
        std::array::from_fn(|k| if k == 0 || units[k] > 0.0 { error * outputs[k] } else { 0.0 });
    gradient[0].iter_mut().zip(units).for_each(|(sum, unit)| *sum += error * unit);
    for (row, feature) in gradient[1..].iter_mut().zip([1.0].iter().chain(features)) {
        row.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += slope * feature);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_rectified_units_can_learn_an_either_or() {
        let corners = [[10.0, 0.0], [10.0, 1.0], [30.0, 0.0], [30.0, 1.0]];
        let examples = corners.map(|[x, y]| (vec![x, y], (x > 20.0) != (y > 0.5)));
        assert!(errors(&fit(&examples, 0.0, false), &examples)[0] < 0.05);
        assert!(errors(&fit(&examples, 0.0, true), &examples)[0] > 0.6);
    }
}
