//! A site as it would have fared without the user's decisions.
//!
//! Reviewers see this with their decisions over it. So any of those can be taken back, and none moves
//! the sample on which precision is measured.

use diglot_core::{Flags, Lang, PagePair, PlacedBead, Reason, SentencePair};
use diglot_job::filter::Filter;

use crate::steps::settle::Settled;

pub(super) struct Undecided<'a> {
    pub pages: Vec<UndecidedPages<'a>>,
    /// For each unit. None if a reviewer made it.
    pub units: Vec<Option<Standing>>,
}

pub(super) struct UndecidedPages<'a> {
    pub pair: &'a PagePair,
    pub dropped: Option<Reason>,
    pub beads: &'a [PlacedBead],
    /// Whether a decision has made it another.
    pub is_changed: bool,
}

/// How a unit fares by itself, whatever becomes of its pages.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    /// The position of the page pair that it is best seen in.
    pub page: usize,
    pub score: f32,
    pub flags: Flags,
    pub dropped: Option<Reason>,
}

impl<'a> Undecided<'a> {
    pub fn of(site: &'a Settled, filter: &Filter, langs: [Lang; 2]) -> Self {
        let pages = Vec::from_iter(site.harvest.pages.iter().enumerate().map(|(position, now)| {
            let (pair, beads) = (site.unjudged.get(&position), site.uncorrected.get(&position));
            let is_changed = pair.is_some() || beads.is_some();
            let (pair, beads) =
                (pair.unwrap_or(&now.pair), beads.map_or(&now.beads, |it| &it.aligned));
            let dropped = (pair.score < filter.min_page_score).then_some(Reason::WeakTwin);
            UndecidedPages { pair, dropped, beads, is_changed }
        }));

        let mut units: Vec<Option<Standing>> = vec![None; site.ids.len()];
        let rank = |it: &Standing| (pages[it.page].dropped.is_none(), it.score);
        for (page, UndecidedPages { beads, .. }) in pages.iter().enumerate() {
            for &PlacedBead { unit, score, flags, .. } in *beads {
                let (best, here) =
                    (&mut units[unit as usize], Standing { page, score, flags, dropped: None });
                if best.is_none_or(|best| rank(&here) > rank(&best)) {
                    *best = Some(here);
                }
            }
        }

        // What a rejected page pair shares with another is still written, and is shown in that.
        let stays = |page: usize| pages[page].dropped.is_none() && site.verdicts[page].is_none();
        for page in (0..pages.len()).filter(|&page| !site.unjudged.is_empty() && stays(page)) {
            for bead in pages[page].beads {
                let best = units[bead.unit as usize].as_mut().filter(|best| !stays(best.page));
                best.into_iter().for_each(|best| best.page = page);
            }
        }

        let mut judged = site.pairs.iter().peekable();
        for (unit, standing) in units.iter_mut().enumerate() {
            let found = judged.next_if(|found| found.unit == unit);
            let Some(standing) = standing else { continue };
            let [src, trg] = &site.harvest.units[unit].texts;
            // The run's own verdict knows of other sites, and holds unless its best place is gone.
            match found.filter(|found| found.verdict().score >= standing.score) {
                Some(found) => {
                    let verdict = found.verdict();
                    let is_decided =
                        filter.decisions.on_sentences(found.id, [src, trg], langs).is_some();
                    (standing.score, standing.flags) = (verdict.score, verdict.flags);
                    standing.dropped =
                        if is_decided { found.fate.undecided } else { verdict.dropped };
                }
                None => {
                    let Standing { score, flags, .. } = *standing;
                    standing.dropped = site.rules[unit].or_else(|| {
                        let (src, trg) = (src.clone(), trg.clone());
                        filter.rejects(
                            &SentencePair { src, trg, score, flags, ..SentencePair::default() },
                            langs,
                        )
                    });
                }
            }
        }
        Self { pages, units }
    }
}
