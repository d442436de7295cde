//! What the cosine of two embeddings proves.

use crate::odds::quantile;

/// Turns an encoder's cosines into evidence. Encoders and language pairs differ, so it is fitted.
#[derive(Clone, Copy)]
pub struct Scale {
    /// The cosine that proves nothing either way.
    neutral: f32,
    /// Nats for each unit of cosine.
    slope: f32,
}

impl Default for Scale {
    fn default() -> Self {
        Self { neutral: 0.3, slope: 8.0 }
    }
}

impl Scale {
    /// Fits the cosines of translations and of their neighbours. The neighbours' evidence is put
    /// as far below zero as the translations' is above.
    pub fn fit(right: &[f32], wrong: &[f32], nats: f32) -> Self {
        const ENOUGH: usize = 20;
        let [high, low] = [right, wrong].map(|c| quantile(c.iter().copied(), 0.5).unwrap_or(0.0));
        if right.len().min(wrong.len()) < ENOUGH {
            return Self::default();
        }
        // An encoder that cannot tell them apart does not know the languages, and is ignored.
        let gap = (high - low).max(0.0);
        Self { neutral: 0.5 * (high + low), slope: 2.0 * nats * gap / (gap * gap + 0.02) }
    }

    /// The evidence for a bead of this shape. Each sentence in it counts, or one-to-one beads would
    /// win by their number.
    pub fn evidence(self, cosine: f32, shape: [usize; 2]) -> f32 {
        self.slope * (cosine - self.neutral) * 0.5 * (shape[0] + shape[1]) as f32
    }
}
