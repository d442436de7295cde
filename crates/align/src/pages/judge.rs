//! Turning the evidence for a pair of pages into log odds, on each site's own scale.
//!
//! A cosine of .5 is a sure twin in loosely translated news and a mere sibling in a manual. So each
//! site is asked what a wrong pair looks like there: a decoy is the pair that a page would have made
//! had its twin been missing.

use diglot_core::Evidence;

use super::confirm::Fit;
use super::proposals::Proposal;
use crate::calibration::{Belief, Calibration};
use crate::odds::quantile;

/// What is believed of the weights of [`Likeness::features`] before a site is seen.
pub const BELIEFS: [Belief; 5] = [
    Belief { weight: -8.5, stiffness: 0.15 },
    Belief { weight: 5.0, stiffness: 0.04 },
    Belief { weight: 14.0, stiffness: 0.02 },
    Belief { weight: 7.0, stiffness: 0.04 },
    Belief { weight: 2.0, stiffness: 0.1 },
];

/// Where addresses or links pair nearly all pages, the log odds against a pair that they do not.
const LEFT_OVER: f32 = 3.0;
/// A wrong pair that comes out best is a luckier one than the average decoy, by these log odds.
const SELECTION: f32 = 1.3;

/// How alike two pages are.
#[derive(Clone, Copy, Debug)]
pub struct Likeness {
    pub cosine: f32,
    /// The cosine of the two pages with their other neighbours.
    pub background: f32,
    pub fit: Fit,
}

impl Likeness {
    pub fn features(&self) -> [f32; 5] {
        let lead = (self.cosine - self.background) / (self.cosine + 0.2);
        [1.0, self.cosine, lead, self.fit.mean_covered(), self.fit.density.clamp(-1.0, 1.5)]
    }
}

/// The log odds that a proposal alone gives a pair of pages in the right languages.
pub fn trust(&Proposal { evidence, strength, .. }: &Proposal) -> f32 {
    let worth = [(Evidence::GIVEN, 12.0), (Evidence::URL, 2.5), (Evidence::LINKS, 2.5)];
    worth.iter().filter(|(kind, _)| evidence.contains(*kind)).map(|(_, worth)| worth).sum::<f32>()
        + strength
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

    /// What the alignment adds to the log odds.
    pub fn evidence(&self, fit: &Fit) -> f32 {
        firmness(fit) * (Self::covered(fit) / self.typical - 0.6).min(0.4)
    }
}

/// Judges the pairs among the pages that no proposal has settled.
pub struct ContentJudge {
    pub calibration: Calibration<5>,
    pub by_proposal: ProposalJudge,
    /// A few pages that are left over are too few to calibrate on, so they must also line up as
    /// proposals do.
    pub left_over: bool,
}

impl ContentJudge {
    /// The log odds of a pair, which may have no evidence in its `proposal`.
    pub fn log_odds(&self, proposal: &Proposal, likeness: &Likeness) -> f32 {
        let by_content = self.calibration.log_odds(likeness.features()) - SELECTION;
        let by_lines = self.by_proposal.evidence(&likeness.fit);
        if !proposal.evidence.is_empty() {
            trust(proposal) + by_content.max(by_lines)
        } else if self.left_over {
            by_content.min(by_lines - LEFT_OVER)
        } else {
            by_content
        }
    }
}

/// The log odds that the two halves of a page translate each other. On a half-translated page they
/// share a subject, but do not line up.
pub fn judge_halves(fit: &Fit) -> f32 {
    firmness(fit) * (fit.covered[0] - 0.55)
}

/// How much it means that pages line up or do not. A few sentences cannot say much either way.
fn firmness(fit: &Fit) -> f32 {
    (6.0 * fit.sentences.sqrt()).min(20.0)
}
