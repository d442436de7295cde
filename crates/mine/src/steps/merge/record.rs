//! What the run's record is told of each site.

use std::borrow::Cow;

use diglot_core::{AlignedPages, BeadText, Reason, Stage};
use diglot_store::record::{BeadRecord, Outcomes, PagePairRecord};

use crate::steps::settle::Settled;

pub(super) fn outcomes(site: &Settled) -> Outcomes<'_> {
    let mut beads: Vec<BeadRecord> = site.harvest.units.iter().map(bead).collect();
    for judged in &site.pairs {
        let (bead, verdict) = (&mut beads[judged.unit], judged.verdict());
        (bead.score, bead.flags, bead.dropped) =
            (Some(verdict.score), verdict.flags, verdict.dropped);
    }
    let losses = site.losses.iter().filter(|loss| loss.reason.stage() == Stage::Page);
    Outcomes {
        page_pairs: site.harvest.pages.iter().zip(&site.verdicts).map(page_pair).collect(),
        beads,
        losses: losses.cloned().collect(),
    }
}

fn bead(BeadText { texts, bead, broken, .. }: &BeadText) -> BeadRecord<'_> {
    let texts = texts.each_ref().map(Cow::from);
    BeadRecord { texts, sizes: *bead, dropped: *broken, ..BeadRecord::default() }
}

fn page_pair<'a>(
    (AlignedPages { pair, beads, .. }, verdict): (&'a AlignedPages, &Option<Reason>),
) -> PagePairRecord<'a> {
    PagePairRecord {
        src_url: Cow::from(&pair.src_url),
        trg_url: Cow::from(&pair.trg_url),
        score: pair.score,
        evidence: pair.evidence,
        dropped: *verdict,
        beads: beads.iter().map(|bead| bead.unit).collect(),
        scores: beads.iter().map(|bead| bead.score).collect(),
    }
}
