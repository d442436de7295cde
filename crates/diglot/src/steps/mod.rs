//! A run of `mine`, a module a step: fetch, read, plan, learn, mine and merge.
//!
//! [`mine`] takes them in turn. `task` runs any one of them on one shard, for a cluster.

mod fetch;
mod finished;
mod given;
mod learn;
mod merge;
mod mine;
mod plan;
mod read;
mod run;
mod settle;
mod shard;
mod site;
mod spill;
mod split;
mod started;
mod task;

use std::io::Write;
use std::time::Instant;

use diglot_extract::langid;

pub(crate) use self::finished::Finished;
use self::plan::Plan;
pub(crate) use self::run::Run;
pub(crate) use self::started::Started;
pub(crate) use self::task::{Task, check_for_cluster, progress, run_task};
use crate::error::{At, Result};
use crate::event::{Event, Step};
use crate::output::{OutputFolder, SUMMARY};
use crate::settings::Settings;
use crate::suggest;
use crate::summary::Summary;
use crate::work::{Access, StepFile};

/// Mines the inputs, and writes the corpora and their accounts to the output folder.
///
/// Work that an earlier run left in that folder is reused where its inputs and settings are the
/// same. `notify` hears of progress and warnings.
pub fn mine(settings: &Settings, notify: &(dyn Fn(Event) + Sync)) -> Result<Summary> {
    let run = &Run::open(settings, Access::Alone, None, notify)?;
    Started::refuse_if_queued(&settings.output)?;
    Started::new(settings, None)?.record(&settings.output)?;
    let summary = &mut start_summary(run);
    if !run.addresses.is_empty() {
        summary.crawl = fetch::all(run)?;
    }
    let spills = timed(run, Step::Read, summary, |_| read::some(run, |_| true))?;
    let plan = Plan::make(run, &spills)?;
    plan.enter(run, summary);
    if plan.is_pooled(run) {
        timed(run, Step::Learn, summary, |_| {
            learn::shards(run, &plan, plan.shards())?;
            learn::pool(run, &plan)
        })?;
    }
    timed(run, Step::Mine, summary, |_| mine::shards(run, &plan, plan.shards()))?;
    finish(run, &plan, summary)
}

fn start_summary(run: &Run) -> Summary {
    let mut summary = Summary {
        format: Summary::FORMAT,
        version: env!("CARGO_PKG_VERSION"),
        settings: run.settings.clone(),
        ..Summary::default()
    };
    run.outside.warnings.iter().for_each(|warning| run.warn(&mut summary, warning.clone()));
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
fn finish(run: &Run, plan: &Plan, summary: &mut Summary) -> Result<Summary> {
    let (folder, files): (_, Vec<StepFile>) = (&run.settings.output, mine::files(run, plan));
    let (pieces, mut output) =
        (mine::pieces(run.work.folder(), &files)?, OutputFolder::open(folder));
    let mut drafts = timed(run, Step::Merge, summary, |summary| {
        run.threads.install(|| merge::all(run, &pieces, &mut output, summary))
    })?;
    let mut draft = output.draft(SUMMARY)?;
    serde_json::to_writer_pretty(&mut draft, summary).at(folder)?;
    draft.write_all(b"\n").at(folder)?;
    drafts.push(draft);
    output.publish(drafts)?;
    finished::record(run, &files, &summary.files)?;
    plan.keep_spills(run);
    run.work.sweep()?;
    Started::record_finished(run.settings)?;
    Ok(std::mem::take(summary))
}
