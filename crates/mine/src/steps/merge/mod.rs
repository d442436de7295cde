//! The merge: the sites' results stream into the output files, and are counted on the way.
//!
//! Every threshold, filter, decision and format applies here, so that changing one costs no mining. It
//! runs every time, since the user may have changed or removed those files.
//!
//! `likenesses` and `repeats` settle what sites share. Then each site is rendered by itself, and `join`
//! adds them up. All but that are passes over the `shards`, which a cluster runs as steps of their own.

mod changes;
mod corpus;
mod fates;
mod join;
mod likenesses;
mod lists;
mod outdated;
mod parts;
mod portion;
mod record;
mod render;
mod repeats;
mod report;
mod shards;
mod stretches;
mod texts;
mod undecided;

use std::io::Write;

use diglot_core::{Draft, Lang, Origin};
use diglot_export::{Format, LOSS_COLUMNS, PairWriter, write_row};
use diglot_job::accounts::corpus_name;
use diglot_job::filter::Decisions;
use diglot_job::{At, Result};
use diglot_store::{OutputFolder, SUMMARY};

use self::corpus::CorpusFiles;
use self::join::Join;
pub(super) use self::shards::{Merge, Pass};
use self::texts::Texts;
use super::{Run, learn};
use crate::summary::Summary;

const LOSSES: &str = "losses.tsv";

/// Writes every file but the summary. None is published yet, so a failure leaves the last run's.
pub(super) fn all(
    merge: &Merge,
    output: &mut OutputFolder,
    summary: &mut Summary,
) -> Result<Vec<Draft>> {
    let (run, folder) = (merge.run, &merge.run.settings.output);
    let mut page = output.draft("report.html")?;
    let (mut join, mut drafts) = create(merge, output)?;
    let (reports, summed) = rayon::join(|| join.add_all(), || write_lexicons(merge, &mut drafts));
    let mut reports = reports?;
    summed?;

    let Join { texts, mut corpora, records, record, unpaired, unused, .. } = join;
    summary.dropped = records.totals().collect();
    for writer in texts.groups.into_iter().flatten() {
        drafts.extend(writer.finish().at(folder)?);
    }
    drafts.extend(parts::write(run, &mut corpora, output, summary)?);
    for (corpus, report) in corpora.into_iter().zip(&mut reports) {
        drafts.extend(corpus.finish(report, summary)?);
    }
    warn_of_unused(run, &unpaired.finish(), &unused, summary);
    let mut recorded = output.draft("settings.toml")?;
    recorded.write_all(summary.settings.to_toml().as_bytes()).at(folder)?;
    summary.files = output.names().iter().cloned().chain([SUMMARY.to_owned()]).collect();
    if let stale @ [_, ..] = &output.stale(&summary.files)[..] {
        let why = "this run does not write these files, so they are as an earlier run wrote them";
        run.warn(summary, format!("{why}: {}", stale.join(", ")));
    }
    page.write_all(report::html(summary, &run.filter.decisions, records, reports).as_bytes())
        .at(folder)?;
    drafts.extend([texts.losses, recorded, page, record.finish()?]);
    Ok(drafts)
}

/// Starts the files that the sites add to, and those of the lexicons.
fn create<'a>(merge: &'a Merge, output: &mut OutputFolder) -> Result<(Join<'a>, Vec<Draft>)> {
    let writer = |output: &mut OutputFolder, stem: &str, format, langs| {
        PairWriter::new(format, langs, &[], drafts(output, stem, format, langs)?).at(output.path())
    };
    let (mut groups, mut others) = (Vec::new(), Vec::new());
    for &langs in &merge.corpora {
        let own = merge.formats.iter().map(|&it| writer(output, &corpus_name(langs), it, langs));
        groups.push(own.collect::<Result<_>>()?);
        others.push(CorpusFiles::create(merge.run, langs, output)?);
    }
    let memories =
        merge.multilingual().map(|it| writer(output, "multilingual", it, merge.corpora[0]));
    groups.push(memories.collect::<Result<_>>()?);
    let mut losses = output.draft(LOSSES)?;
    write_row(&mut losses, &LOSS_COLUMNS).at(output.path())?;
    let (corpora, lexicons) = others.into_iter().unzip();
    Ok((Join::new(merge, Texts { losses, groups }, corpora)?, lexicons))
}

/// Starts the files of one format, whose names begin with `stem`.
fn drafts(
    output: &mut OutputFolder,
    stem: &str,
    format: Format,
    langs: [Lang; 2],
) -> Result<Vec<Draft>> {
    format.extensions(langs).iter().map(|it| output.draft(&format!("{stem}.{it}"))).collect()
}

fn write_lexicons(merge: &Merge, files: &mut [Draft]) -> Result<()> {
    files.iter_mut().enumerate().try_for_each(|(corpus, file)| {
        let lexicons = merge.pieces(merge.tasks())?.map(|piece| {
            merge.run.settings.hooks.check()?;
            piece?.lexicon(corpus)
        });
        learn::sum(lexicons)?.write_tsv(file).at(&merge.run.settings.output)
    })
}

/// Warns of the given pairs and the decisions that came to nothing.
fn warn_of_unused(run: &Run, unpaired: &[&Origin], unused: &Decisions, summary: &mut Summary) {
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
}
