//! A trial of content alone, on pairs that addresses or links have already found.
//!
//! The share that it finds again tells how many of the other pairs it is likely to have missed.

use diglot_core::Recapture;

use super::confirm::Fit;
use super::judge::Judge;
use super::neighbours::{contenders, likeness};
use super::proposals::Proposal;
use super::vectors::Neighbours;
use super::{Open, Site, Twins, lot};

const MAX_RELEASED: usize = 200;

pub struct Trial {
    /// How many of the confirmed pairs, from the first, are put back among the open pages.
    pub released: usize,
    /// The open pages and those.
    pub open: Open,
}

impl Trial {
    /// Shuffles the `confirmed` pairs and releases up to a third, so that most are left to teach.
    /// With no `room` for another pair, there is nothing to find out.
    pub fn new(confirmed: &mut [Twins], open: &Open, room: usize) -> Self {
        confirmed.sort_by_cached_key(|twins| lot(twins.pages));
        let released = if room == 0 { 0 } else { MAX_RELEASED.min(confirmed.len() / 3) };
        let mut open = open.clone();
        for Twins { pages, .. } in &confirmed[..released] {
            (0..2).for_each(|side| open[side][pages[side] as usize] = true);
        }
        Self { released, open }
    }

    /// Counts the proposed pairs that would be kept if only what was `found` spoke for them.
    ///
    /// `twins` are the confirmed pairs and then the others. A fair share of those others joins the
    /// released, since the proposals that were hard to confirm are also the hard ones to find.
    pub fn outcome(
        &self,
        site: &Site,
        twins: &[Twins],
        found: &Neighbours,
        judge: &Judge,
    ) -> Recapture {
        let Some(last) = twins[..self.released].last() else { return Recapture::default() };
        let sample = twins.iter().filter(|twins| {
            twins.proposal.is_made() && twins.log_odds >= 0.0 && lot(twins.pages) <= lot(last.pages)
        });
        let near = contenders(found);
        let is_found = |Twins { pages, beads, .. }: &&Twins| {
            let likeness =
                likeness(found, *pages, 0, Fit::of(&site.corpus, site.lines(*pages), beads));
            near.contains(pages)
                && judge.log_odds(*pages, &Proposal::default(), &likeness.fit, Some(&likeness))
                    >= 0.0
        };
        Recapture {
            released: sample.clone().count() as u32,
            recaptured: sample.filter(is_found).count() as u32,
        }
    }
}
