//! Two pages that may translate each other.

use diglot_core::Evidence;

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
    /// Twins whose text was compared. Content is among their evidence unless it counted against
    /// a proposal.
    pub fn new(
        pages: Pair,
        mut proposal: Proposal,
        log_odds: f32,
        beads: Vec<WeighedBead>,
    ) -> Self {
        let counts = proposal.evidence.is_empty() || log_odds > 0.0;
        proposal.evidence.set(Evidence::CONTENT, counts);
        Self { pages, proposal, log_odds, beads }
    }

    pub fn score(&self) -> f32 {
        probability(self.log_odds)
    }
}
