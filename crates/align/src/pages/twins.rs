//! Two pages that may translate each other.

use super::Pair;
use super::proposals::Proposal;
use crate::beads::WeighedBead;
use crate::odds::probability;

/// A pair of pages with its alignment.
pub struct Twins {
    pub pages: Pair,
    pub proposal: Proposal,
    pub log_odds: f32,
    pub beads: Vec<WeighedBead>,
}

impl Twins {
    pub fn score(&self) -> f32 {
        probability(self.log_odds)
    }
}
