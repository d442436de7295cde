//! Brings counts and lengths into the range that the block model takes.

/// Close to the base-two logarithm of `1 + x`, over ten, and the same on every processor.
pub fn scale(x: f32) -> f32 {
    ((x + 1.0).to_bits() - 1f32.to_bits()) as f32 / (10 << 23) as f32
}

pub fn share(part: f32, whole: f32) -> f32 {
    part / whole.max(1.0)
}
