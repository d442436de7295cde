//! A site's record, indexed for questions.

use diglot_align::Lexicon;
use diglot_core::PagePair;
use diglot_job::Result;
use diglot_measure::recall::{Findings, JudgedBead};
use diglot_store::record::{BeadRecord, Outcomes, PagePairRecord, RunRecord, SiteRecord};

/// All that a run made of one site in the corpus at this position, and what the site taught.
pub fn findings(run: &RunRecord, site: &str, corpus: usize) -> Result<(Findings, Lexicon)> {
    let SiteRecord { pages, dropped, outcomes, contenders, lexicon } = run.site(site, corpus)?;
    let mut findings = Findings::new(run.corpora[corpus]);
    findings.add_records(pages, dropped);
    findings.add_contenders(contenders);
    for Outcomes { page_pairs, beads, losses } in outcomes {
        let kept = page_pairs.into_iter().filter(|pair| pair.dropped.is_none()).map(
            |PagePairRecord { src_url, trg_url, score, evidence, beads, .. }| {
                let pair =
                    PagePair { src_url: src_url.into(), trg_url: trg_url.into(), score, evidence };
                (pair, beads.into_iter().map(|bead| bead as usize).collect())
            },
        );
        let judged = beads.into_iter().map(|BeadRecord { texts, score, dropped, .. }| {
            JudgedBead::new(texts.map(String::from), score, dropped)
        });
        findings.add_pairs(kept, judged.collect());
        findings.add_losses(losses);
    }
    Ok((findings, lexicon))
}
