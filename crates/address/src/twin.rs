//! What known markers and learned patterns both yield.

/// A source and a target whose addresses suggest that they translate each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Twin {
    /// A position among the sources.
    pub source: usize,
    /// A position among the targets.
    pub target: usize,
    /// Log odds beside those of a pair that differs only in known markers, so zero at best.
    pub strength: f32,
}
