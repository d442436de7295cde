//! The merge step: the sites' results stream into the output files, and are counted on the way.
//!
//! Every threshold, filter, decision and format applies here, so that changing one costs only this
//! step. It runs every time, since the user may have changed or removed those files.

mod changes;
mod corpus;
mod lists;
mod outdated;
mod parts;
mod record;
mod repeats;
mod report;
mod sites;
mod undecided;

use std::io::{self, Write};

use diglot_core::{Draft, Lang, SentencePair};
use diglot_export::report::Losses;
use diglot_export::{LOSS_COLUMNS, PairWriter, write_loss, write_row};
use diglot_job::{At, Event, Result};
use diglot_store::record::RecordWriter;
use diglot_store::{OutputFolder, SUMMARY};
use foldhash::HashMap;

use self::corpus::CorpusFiles;
use self::sites::Merge;
use self::undecided::Undecided;
use super::mine::Piece;
use super::settle::Settled;
use super::{Run, given};
use crate::summary::Summary;

const LOSSES: &str = "losses.tsv";

/// Writes every file but the summary. None is published yet, so a failure leaves the last run's.
pub(super) fn all(
    run: &Run,
    pieces: &[Piece],
    output: &mut OutputFolder,
    summary: &mut Summary,
) -> Result<Vec<Draft>> {
    let (settings, folder) = (run.settings, &run.settings.output);
    let merge = &Merge { run, pieces, corpora: settings.lang_pairs().collect() };
    let mut page = output.draft("report.html")?;
    let corpora = (0..merge.corpora.len()).map(|it| CorpusFiles::create(merge, it, output));
    let mut corpora = corpora.collect::<Result<Vec<_>>>()?;
    let multilingual =
        settings.formats.iter().filter(|it| it.is_multilingual() && corpora.len() > 1);
    let memories =
        multilingual.map(|&it| corpus::writer(output, "multilingual", it, merge.langs(0)));
    let mut memories = memories.collect::<Result<Vec<_>>>()?;
    let (mut losses, mut records) = (output.draft(LOSSES)?, Losses::default());
    write_row(&mut losses, &LOSS_COLUMNS).at(folder)?;

    let mut record = RecordWriter::create(folder, &merge.corpora, &settings.keep)?;

    let mut unpaired = given::Unpaired::new(&run.given);
    let mut unused = run.filter.decisions.clone();
    for (position, site) in pieces.iter().enumerate() {
        settings.hooks.check()?;
        let mut dropped = site.dropped_records()?;
        dropped.sort_unstable();
        for loss in &dropped {
            summary.dropped.add(loss);
            records.add(loss);
            write_loss(&mut losses, "", loss).at(folder)?;
        }
        if site.number.0 == 0 {
            record.add_site(&site.site.domains, site.site.page_chunks(&run.work), dropped)?;
        }
        let mut parts = Vec::new();
        for (number, corpus) in corpora.iter_mut().enumerate() {
            let part = corpus.add_site(merge, position, &mut losses)?;
            let [contenders, lexicon] = site.chunks(number)?;
            let undecided = Undecided::of(&part, &run.filter, corpus.langs);
            let ((), outcomes) = rayon::join(
                || report::add_site(&mut corpus.report, site, &part, &undecided),
                || record::outcomes(&part, &undecided),
            );
            record.add_outcomes(number, &outcomes, &contenders, &lexicon)?;
            corpus.comparison.iter_mut().for_each(|comparison| comparison.add(&outcomes));
            unpaired.strike(part.kept().map(|it| &it.pair));
            unused.strike(&part.ids, &part.harvest);
            parts.extend((corpus.langs[0] == settings.langs[0]).then_some((corpus.langs[1], part)));
        }
        memories.iter_mut().try_for_each(|memory| write_together(memory, &parts)).at(folder)?;
        (run.notify)(Event::Advanced(if site.number.0 == 0 { site.site.pages() } else { 0 }));
    }

    let mut drafts = vec![losses];
    drafts.extend(parts::write(run, &mut corpora, output, summary)?);
    let reports = corpora.into_iter().map(|corpus| corpus.finish(merge, summary, &mut drafts));
    let reports = reports.collect::<Result<_>>()?;
    for memory in memories {
        drafts.extend(memory.finish().at(folder)?);
    }
    let unpaired = unpaired.finish();
    if let Some(first) = unpaired.first() {
        let (count, src, trg) = (unpaired.len(), &first.src_url, &first.trg_url);
        let why = format!("a page is not in the input, or is in {LOSSES}");
        run.warn(
            summary,
            format!("{count} of the given pairs were not made, such as {src} {trg}: {why}"),
        );
    }
    if let counts @ [sentences, pages] = unused.counts()
        && counts != [0; 2]
    {
        let hint = if pages > 0 { "; to pair pages that the run did not, use --pairs" } else { "" };
        run.warn(summary, format!("decisions on pairs that this run does not have: {sentences} on sentences, {pages} on pages{hint}"));
    }
    let mut recorded = output.draft("settings.toml")?;
    recorded.write_all(summary.settings.to_toml().as_bytes()).at(folder)?;
    summary.files = output.names().iter().cloned().chain([SUMMARY.to_owned()]).collect();
    if let stale @ [_, ..] = &output.stale(&summary.files)[..] {
        run.warn(
            summary,
            format!(
                "this run does not write these files, so they are as an earlier run wrote them: {}",
                stale.join(", ")
            ),
        );
    }
    page.write_all(report::html(summary, &run.filter.decisions, records, reports).as_bytes())
        .at(folder)?;
    drafts.extend([recorded, page, record.finish()?]);
    Ok(drafts)
}

/// Joins one site's corpora on their source texts. A source that has two translations into one
/// language gets a second unit.
fn write_together(memory: &mut PairWriter<Draft>, parts: &[(Lang, Settled)]) -> io::Result<()> {
    let mut units: Vec<Vec<(Lang, u64, &SentencePair)>> = Vec::new();
    let mut by_source: HashMap<&str, Vec<usize>> = HashMap::default();
    for (lang, part) in parts {
        for found in part.written() {
            let own = by_source.entry(&found.pair.src).or_default();
            let free = own.iter().copied().find(|&unit| units[unit].iter().all(|it| it.0 != *lang));
            let unit = free.unwrap_or_else(|| {
                own.push(units.len());
                units.push(Vec::new());
                units.len() - 1
            });
            units[unit].push((*lang, found.id, &found.pair));
        }
    }
    units.iter().try_for_each(|unit| memory.write_together(unit))
}
