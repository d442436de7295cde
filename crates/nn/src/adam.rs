//! The Adam optimiser (Kingma and Ba, 2015), with Keras's constants.

use serde::{Deserialize, Serialize};

const DECAYS: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-7;

/// The running moments of each weight's gradient.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Adam {
    moments: Vec<[f32; 2]>,
    steps: i32,
}

impl Adam {
    /// An optimiser for this many weights.
    pub fn new(weights: usize) -> Self {
        Self { moments: vec![[0.0; 2]; weights], steps: 0 }
    }

    /// Moves the weights one step down their gradient.
    pub fn step(&mut self, weights: &mut [f32], gradient: &[f32], rate: f32) {
        self.steps += 1;
        let [first, second] = DECAYS;
        let rate = rate * (1.0 - second.powi(self.steps)).sqrt() / (1.0 - first.powi(self.steps));
        // Moments that decay unused would become subnormal, and slow every step tenfold.
        let flush = |moment: f32| if moment.abs() < 1e-30 { 0.0 } else { moment };
        for ((weight, [mean, square]), slope) in
            weights.iter_mut().zip(&mut self.moments).zip(gradient)
        {
            *mean = flush(first * *mean + (1.0 - first) * slope);
            *square = flush(second * *square + (1.0 - second) * slope * slope);
            *weight -= rate * *mean / (square.sqrt() + EPSILON);
        }
    }
}
