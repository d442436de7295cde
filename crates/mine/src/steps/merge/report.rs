//! What the report is told of each site, and of the whole run.

use diglot_core::{AlignedPages, BeadText, Origin, PlacedBead, Reason, SentencePair};
use diglot_crawl::Ending;
use diglot_export::report::{BeadView, CorpusReport, Fate, Losses, PageView, Report, SiteYield};
use diglot_job::filter::Decisions;
use diglot_job::input::shown;

use crate::steps::settle::{JudgedPair, Settled};
use crate::summary::Summary;

/// The earlier decisions that a report carries, so that the file that it saves can replace theirs.
const MAX_DECISION_BYTES: usize = 1 << 20;
const NAMED_INPUTS: usize = 3;

pub(super) fn add_site(report: &mut CorpusReport, name: &str, site: &Settled) {
    if site.pages == 0 {
        return;
    }
    let counts = [site.pages, site.kept().count() as u64, site.written().count() as u64];
    report.add_site(SiteYield { name: name.to_owned(), counts }, site.kept().map(|it| &it.pair));
    let distinct = site.pairs.iter().filter(|it| it.fate.dropped != Some(Reason::Repeat));
    let broken = broken_pairs(site);
    report.add_pairs(distinct.chain(&broken).map(|it| (it.id, &it.pair, it.fate)));

    // Where all scores are high, the pairs that line up least are the ones to look at.
    let sureness = |AlignedPages { pair, beads, .. }: &AlignedPages| {
        let is_matched = |bead: &&PlacedBead| {
            site.harvest.units[bead.unit as usize].broken != Some(Reason::Unmatched)
        };
        let matched = beads.iter().filter(is_matched).count() as f32 / beads.len().max(1) as f32;
        (2.0 * pair.score - 1.0).abs() * if pair.score < 0.5 { 1.0 } else { 0.5 + 0.5 * matched }
    };
    report.add_pages(site.harvest.pages.iter().map(sureness), |position| {
        let AlignedPages { pair, beads, .. } = &site.harvest.pages[position];
        let verdict = site.verdicts[position];
        let bead = |&PlacedBead { unit, score, flags, .. }: &PlacedBead| {
            let unit = unit as usize;
            BeadView {
                id: site.ids[unit],
                texts: site.harvest.units[unit].texts.clone(),
                score,
                flags,
                dropped: site.dropped(unit).filter(|&it| it != Reason::Repeat).or(verdict),
            }
        };
        PageView { pair: pair.clone(), dropped: verdict, beads: beads.iter().map(bead).collect() }
    });
}

/// The pairs that a rule dropped and a reviewer may want back, each as it was first seen.
fn broken_pairs(site: &Settled) -> Vec<JudgedPair> {
    let mut is_seen = vec![false; site.harvest.units.len()];
    let sightings =
        site.kept().flat_map(|pages| pages.beads.iter().map(move |bead| (&pages.pair, bead)));
    let broken = sightings.filter_map(|(pages, &PlacedBead { unit, score, flags, .. })| {
        let unit = unit as usize;
        let BeadText { texts, broken, .. } = &site.harvest.units[unit];
        broken
            .filter(|rule| !matches!(rule, Reason::Unmatched | Reason::Copy | Reason::NoWords))?;
        (!std::mem::replace(&mut is_seen[unit], true)).then(|| {
            let [src, trg] = texts.clone();
            let origins =
                vec![Origin { src_url: pages.src_url.clone(), trg_url: pages.trg_url.clone() }];
            let pair = SentencePair { src, trg, score, flags, origins, ..SentencePair::default() };
            JudgedPair {
                unit,
                id: site.ids[unit],
                pair,
                fate: Fate { dropped: *broken, undecided: *broken },
                first: None,
            }
        })
    });
    broken.collect()
}

pub(super) fn html(
    summary: &Summary,
    decisions: &Decisions,
    records: Losses,
    corpora: Vec<CorpusReport>,
) -> String {
    let inputs = &summary.settings.inputs;
    let named = inputs.iter().take(NAMED_INPUTS).map(|input| shown(input).display().to_string());
    let more =
        (inputs.len() > NAMED_INPUTS).then(|| format!("and {} more", inputs.len() - NAMED_INPUTS));
    let cut_short = summary.crawl.iter().filter(|site| site.ending != Ending::Complete);
    let decision_bytes: usize = decisions.rows.iter().flatten().map(String::len).sum();
    // The report is sent on, and no rule finds every secret in a command.
    let mut settings = summary.settings.clone();
    settings.translate = settings.translate.map(|_| "(a command)".to_owned());
    let report = Report {
        subject: named.chain(more).collect::<Vec<_>>().join(", "),
        notices: cut_short
            .map(ToString::to_string)
            .chain(summary.warnings.iter().cloned())
            .collect(),
        pages: summary.pages,
        sites: summary.sites,
        records,
        languages: summary.languages.clone().into_iter().collect(),
        corpora,
        decisions: (decision_bytes <= MAX_DECISION_BYTES).then(|| decisions.rows.clone()),
        files: summary.files.clone(),
        settings: settings.to_toml(),
    };
    report.html()
}
