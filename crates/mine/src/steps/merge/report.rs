//! What the report is told of each site, and of the whole run.

use diglot_core::personal::Mask;
use diglot_core::{PlacedBead, Reason};
use diglot_crawl::Ending;
use diglot_export::report::{CorpusReport, Losses, PageHead, Report, Row, SiteYield, State};
use diglot_job::accounts::corpus_name;
use diglot_job::filter::Decisions;
use diglot_job::input::subject;

use super::shards::Merge;
use super::undecided::{Standing, Undecided};
use crate::steps::mine::Piece;
use crate::steps::settle::Settled;
use crate::summary::Summary;

/// The earlier decisions that a report carries, so that the file that it saves can replace theirs.
const MAX_DECISION_BYTES: usize = 1 << 20;

/// One for each corpus.
pub(super) fn empty(merge: &Merge) -> Vec<CorpusReport> {
    let (min_score, count) = (merge.run.settings.min_score, merge.corpora.len());
    merge
        .corpora
        .iter()
        .map(|&it| CorpusReport::new(corpus_name(it), it, min_score, count))
        .collect()
}

pub(super) fn add_site(
    report: &mut CorpusReport,
    piece: &Piece,
    site: &Settled,
    undecided: &Undecided,
) {
    site.losses.iter().for_each(|loss| report.losses.add(loss));
    if site.pages == 0 {
        return;
    }
    let counts = [site.pages, site.kept().count() as u64, site.written().count() as u64];
    report
        .add_site(SiteYield { name: piece.name(), counts }, site.kept().map(|it| it.pair.evidence));
    for found in site.pairs.iter().filter(|it| it.fate.dropped != Some(Reason::Repeat)) {
        report.count_pair(&found.pair.src, found.pair.score, found.fate);
    }

    let beads = |page: usize| match site.uncorrected.get(&page) {
        Some(before) => &before.realigned[..],
        None => undecided.pages[page].beads,
    };
    let mut is_placed = vec![false; site.ids.len()];
    (0..undecided.pages.len()).flat_map(beads).for_each(|it| is_placed[it.unit as usize] = true);
    let texts = |unit: usize| site.harvest.units[unit].texts.each_ref().map(String::as_str);
    let aligned = |unit: usize, Standing { score, flags, dropped, .. }: Standing| {
        let state = if is_placed[unit] { State::Aligned } else { State::Replaced };
        Row { id: site.ids[unit], texts: texts(unit).map(Into::into), score, flags, dropped, state }
    };
    let row = |&PlacedBead { unit, flags, .. }: &PlacedBead| match undecided.units[unit as usize] {
        Some(standing) => aligned(unit as usize, standing),
        None => Row::made(site.ids[unit as usize], texts(unit as usize).map(Into::into), flags),
    };
    let head = |page: usize| {
        let (pages, rows) = (&undecided.pages[page], beads(page).iter());
        let rows = rows.map(|bead| texts(bead.unit as usize));
        PageHead::new(piece.site.name(), pages.pair, pages.dropped, rows)
    };
    let heads = Vec::from_iter((0..undecided.pages.len()).map(head));

    let mut is_repeat = vec![false; site.ids.len()];
    site.pairs.iter().for_each(|found| is_repeat[found.unit] = found.first.is_some());
    let units = undecided.units.iter().enumerate().filter_map(|(unit, it)| Some((unit, (*it)?)));
    let pairs = units.filter(|&(unit, _)| !is_repeat[unit]);
    report.add_pairs(pairs.map(|(unit, it)| (aligned(unit, it), &heads[it.page])));
    report.add_pages(&heads, |page| beads(page).iter().map(row));
}

pub(super) fn html(
    summary: &Summary,
    decisions: &Decisions,
    records: Losses,
    corpora: Vec<CorpusReport>,
) -> String {
    let cut_short = summary.crawl.iter().filter(|site| site.ending != Ending::Complete);
    let decision_bytes: usize = decisions.rows.iter().flat_map(|it| it.cells()).map(str::len).sum();
    // Those that were made before `--mask` was given must not undo it.
    let mut texts = decisions.rows.iter().flat_map(|it| [&it.source, &it.target]);
    let is_personal =
        summary.settings.masks() && texts.any(|it| Mask::default().masked(it) != **it);
    let report = Report {
        subject: subject(&summary.settings.inputs),
        notices: cut_short
            .map(ToString::to_string)
            .chain(summary.warnings.iter().cloned())
            .collect(),
        pages: summary.pages,
        sites: summary.sites,
        records,
        languages: summary.languages.clone().into_iter().collect(),
        corpora,
        decisions: (decision_bytes <= MAX_DECISION_BYTES && !is_personal)
            .then(|| decisions.rows.clone()),
        files: summary.files.clone(),
        settings: summary.settings.to_show(),
    };
    report.html()
}
