//! A site's record, indexed for questions.
//!
//! A site may be too big for memory, so only the pages that are asked about have their texts.

use diglot_align::Lexicon;
use diglot_core::PagePair;
use diglot_job::Result;
use diglot_measure::recall::{Findings, JudgedBead};
use diglot_store::record::{BeadRecord, Outcomes, PagePairRecord, RunRecord, SiteRecord};
use foldhash::HashSet;

/// What a run made of one site in the corpus at this position, and what the site taught. `asked` finds
/// the addresses in question, given findings that have no texts yet.
pub fn findings(
    run: &RunRecord,
    site: &str,
    corpus: usize,
    asked: impl FnOnce(&Findings) -> Vec<String>,
) -> Result<(Findings, Lexicon)> {
    let (outline, _) = read(run, site, corpus, &HashSet::default())?;
    let places = asked(&outline).into_iter().filter_map(|url| outline.locate(&url));
    let places = places.flat_map(|it| [it, outline.standing(it)]).map(str::to_owned).collect();
    drop(outline);
    read(run, site, corpus, &places)
}

fn read(
    run: &RunRecord,
    site: &str,
    corpus: usize,
    wanted: &HashSet<String>,
) -> Result<(Findings, Lexicon)> {
    let (mut findings, mut taught) = (Findings::new(run.corpora[corpus]), Lexicon::default());
    run.read_site(site, corpus, |part| {
        let SiteRecord { mut pages, dropped, outcomes, mut contenders, lexicon } = part;
        for page in pages.iter_mut().filter(|page| !wanted.contains(&page.url)) {
            (page.blocks, page.links, page.markup) = Default::default();
        }
        findings.add_records(pages, dropped);
        contenders.retain(|it| wanted.contains(&it.src_url) || wanted.contains(&it.trg_url));
        findings.add_contenders(contenders);
        outcomes.into_iter().for_each(|outcomes| add_outcomes(&mut findings, outcomes, wanted));
        taught.add(&lexicon);
    })?;
    Ok((findings, taught))
}

fn add_outcomes(findings: &mut Findings, outcomes: Outcomes, wanted: &HashSet<String>) {
    let judged = |&position: &u32| {
        let BeadRecord { texts, score, dropped, .. } = &outcomes.beads[position as usize];
        JudgedBead::new(texts.clone().map(String::from), *score, *dropped)
    };
    for record in outcomes.page_pairs.into_iter().filter(|pair| pair.dropped.is_none()) {
        let PagePairRecord { src_url, trg_url, score, evidence, beads, .. } = record;
        let is_wanted = wanted.contains(&*src_url) || wanted.contains(&*trg_url);
        let pair = PagePair { src_url: src_url.into(), trg_url: trg_url.into(), score, evidence };
        findings.add_pair(pair, beads.iter().filter(|_| is_wanted).map(judged).collect());
    }
    findings.add_losses(outcomes.losses);
}
