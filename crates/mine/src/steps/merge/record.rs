//! What the run's record is told of each site.

use std::borrow::Cow;

use diglot_core::{BeadText, PagePair, PlacedBead, Reason, Stage};
use diglot_store::record::{BeadRecord, FateRecord, Outcomes, PagePairRecord};

use super::undecided::Undecided;
use crate::steps::settle::Settled;

pub(super) fn outcomes<'a>(site: &'a Settled, undecided: &Undecided<'a>) -> Outcomes<'a> {
    let mut beads: Vec<BeadRecord> = site.harvest.units.iter().map(bead).collect();
    for judged in &site.pairs {
        let (bead, verdict) = (&mut beads[judged.unit], judged.verdict());
        (bead.score, bead.flags, bead.dropped) =
            (Some(verdict.score), verdict.flags, verdict.dropped);
    }
    for (bead, standing) in beads.iter_mut().zip(&undecided.units) {
        let Some(standing) = standing else { continue };
        let dropped = standing.dropped;
        bead.undecided = (dropped != bead.dropped).then_some(FateRecord { dropped });
        bead.flags = bead.score.map_or(standing.flags, |_| bead.flags);
    }
    let all = site.harvest.pages.iter().zip(&site.verdicts).zip(&undecided.pages);
    let page_pairs = all.map(|((now, &verdict), before)| PagePairRecord {
        undecided: (before.is_changed)
            .then(|| page_pair(before.pair, before.dropped, before.beads).into()),
        ..page_pair(&now.pair, verdict, &now.beads)
    });
    let losses = site.losses.iter().filter(|loss| loss.reason.stage() == Stage::Page);
    Outcomes { page_pairs: page_pairs.collect(), beads, losses: losses.cloned().collect() }
}

fn bead(BeadText { texts, bead, broken, .. }: &BeadText) -> BeadRecord<'_> {
    let texts = texts.each_ref().map(Cow::from);
    BeadRecord { texts, sizes: *bead, dropped: *broken, ..BeadRecord::default() }
}

fn page_pair<'a>(
    pair: &'a PagePair,
    dropped: Option<Reason>,
    beads: &[PlacedBead],
) -> PagePairRecord<'a> {
    PagePairRecord {
        src_url: Cow::from(&pair.src_url),
        trg_url: Cow::from(&pair.trg_url),
        score: pair.score,
        evidence: pair.evidence,
        dropped,
        beads: beads.iter().map(|bead| bead.unit).collect(),
        scores: beads.iter().map(|bead| bead.score).collect(),
        undecided: None,
    }
}
