//! All the steps in turn, on one machine.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::time::Instant;

use diglot_extract::langid;
use diglot_job::input::is_stream;
use diglot_job::{At, Error, Event, Result, Settings, Step, suggest};
use diglot_store::{Access, OutputFolder, SUMMARY, Work};

use super::merge::Merge;
use super::plan::Plan;
use super::{Run, Started, fetch, finished, learn, merge, read, retry};
use crate::summary::Summary;

/// Mines the inputs, and writes the corpora and their accounts to the output folder.
///
/// Work that an earlier run left in that folder is reused where its inputs and settings are the
/// same. `notify` hears of progress and warnings.
pub fn mine(settings: &Settings, notify: &(dyn Fn(Event) + Sync)) -> Result<Summary> {
    let run = &Run::open(settings, Access::Alone, None, notify)?;
    Started::refuse_if_queued(&settings.output, notify)?;
    Started::new(run, None)?.record(&settings.output)?;
    // A stream cannot be read again. A disk that damages one file twice will not be mended here.
    let (can_repeat, mut redone) = (!run.files.iter().any(|it| is_stream(it)), BTreeSet::new());
    loop {
        let error = match all_steps(run) {
            Ok(summary) => return Ok(summary),
            // A translator fails when it is stopped.
            Err(error @ Error::Outside(_)) => return settings.hooks.check().and(Err(error)),
            Err(error) => error,
        };
        match Work::discard_damaged(&error) {
            Some(path) if can_repeat && redone.insert(path.to_owned()) => {
                notify(Event::Warning(&format!("{error}, so its step is done again")));
            }
            _ => return Err(error),
        }
    }
}

fn all_steps(run: &Run) -> Result<Summary> {
    let summary = &mut start_summary(run);
    if !run.addresses.is_empty() {
        summary.crawl = fetch::all(run)?;
    }
    let spills = timed(run, Step::Read, summary, |_| read::some(run, |_| true))?;
    let plan = Plan::make(run, &spills)?;
    plan.enter(run, summary);
    retry::blanks(run)?;
    if plan.is_pooled(run) {
        timed(run, Step::Learn, summary, |_| {
            learn::shards(run, &plan, plan.shards())?;
            learn::pool(run, &plan)
        })?;
    }
    timed(run, Step::Mine, summary, |_| super::mine::shards(run, &plan, plan.shards()))?;
    finish(run, &plan, summary)
}

pub(super) fn start_summary(run: &Run) -> Summary {
    let mut summary = Summary {
        format: Summary::FORMAT,
        version: env!("CARGO_PKG_VERSION"),
        settings: run.settings.without_secrets(),
        ..Summary::default()
    };
    let warnings = run.outside.warnings.iter().chain(&run.filter.decisions.warnings);
    warnings.for_each(|warning| run.warn(&mut summary, warning.clone()));
    for lang in run.settings.langs.iter().filter(|&&lang| !langid::knows(lang)) {
        let warning = "so the site's own labels are trusted for it";
        run.warn(
            &mut summary,
            format!(
                "the language identifier does not know {lang}, {warning}{}",
                suggest::offer(suggest::nearer_language(*lang))
            ),
        );
    }
    summary
}

/// Announces and times a step.
fn timed<T>(
    run: &Run,
    step: Step,
    summary: &mut Summary,
    body: impl FnOnce(&mut Summary) -> Result<T>,
) -> Result<T> {
    (run.notify)(Event::Started { step, pages: (step != Step::Read).then_some(summary.pages) });
    let start = Instant::now();
    let result = body(summary)?;
    summary.seconds.insert(step, start.elapsed().as_millis() as f64 / 1000.0);
    Ok(result)
}

/// Merges the mined shards, puts the output in place and clears away what is no longer needed.
pub(super) fn finish(run: &Run, plan: &Plan, summary: &mut Summary) -> Result<Summary> {
    write(run, plan, summary)?;
    plan.keep_spills(run);
    run.work.sweep()?;
    Started::record_finished(run)?;
    Ok(std::mem::take(summary))
}

/// Merges the mined shards, and puts the output in place.
pub(super) fn write(run: &Run, plan: &Plan, summary: &mut Summary) -> Result<()> {
    let (folder, merge) = (&run.settings.output, Merge::new(run, plan));
    let mut output = OutputFolder::open(run.settings);
    retry::warning(run)?.into_iter().for_each(|warning| run.warn(summary, warning));
    let mut drafts = timed(run, Step::Merge, summary, |summary| {
        run.threads.install(|| merge::all(&merge, &mut output, summary))
    })?;
    spare_earlier_pairs(run, plan, &mut output, summary)?;
    run.filter.report(summary.corpora.iter().map(|corpus| &corpus.dropped), run.notify);
    let checksums = output.checksums(&mut drafts)?.into_iter();
    summary.checksums = checksums.map(|(name, sum)| (name, format!("{sum:016x}"))).collect();
    let mut draft = output.draft(SUMMARY)?;
    serde_json::to_writer_pretty(&mut draft, summary).at(folder)?;
    draft.write_all(b"\n").at(folder)?;
    drafts.push(draft);
    output.publish(drafts, run.notify)?;
    finished::mark(run, &merge.mined, &summary.files)?;
    merge.clear()
}

/// An input that has lost its pages, as on a drive that is not mounted, must not cost the corpus.
fn spare_earlier_pairs(
    run: &Run,
    plan: &Plan,
    output: &mut OutputFolder,
    summary: &mut Summary,
) -> Result<()> {
    let unpaired = summary.corpora.iter().filter(|corpus| corpus.page_pairs == 0);
    let Some(name) = unpaired.map(|it| &it.name).find(|name| output.had_pairs(name)) else {
        return Ok(());
    };
    if !plan.has_text() {
        let cause = "the input has no text, so the earlier corpus is left as it is";
        return Err(io::Error::other(cause)).at(output.path());
    }
    output.keep_all();
    run.warn(summary, format!("{name} had sentence pairs, and now has not even a page pair"));
    Ok(())
}
