//! The steps as separate tasks, which may run on different machines that share the folder.

use std::fmt;

use clap::ValueEnum;
use diglot_job::{Error, Event, Result, Settings, Step};
use diglot_store::{Access, StepFile, Work};

use super::merge::{Merge, Pass};
use super::plan::Plan;
use super::whole::{finish, start_summary};
use super::{Run, finished, learn, mine, read, retry};
use crate::summary::Summary;

/// A step that can be run alone, once those before it are done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
#[expect(missing_docs, reason = "they would become the help of `--step`")]
pub enum Task {
    Read,
    Plan,
    Learn,
    Pool,
    Mine,
    Compare,
    Gather,
    Dedup,
    Render,
    Merge,
}

impl Task {
    /// Whether it runs once for each shard, and not once for all.
    pub fn is_sharded(self) -> bool {
        !matches!(self, Self::Plan | Self::Pool | Self::Merge)
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// Checks that the settings can be shared between tasks.
pub(crate) fn check_for_cluster(settings: &Settings) -> Result<()> {
    let is_fleeting =
        |input: &&std::path::PathBuf| diglot_job::input::address(input).is_some() || *input == "-";
    Err(Error::Settings(if settings.shards == 0 {
        "--slurm and --step need --shards N".to_owned()
    } else if let Some(input) = settings.inputs.iter().find(is_fleeting) {
        let input = diglot_job::input::shown(input);
        format!(
            "--slurm and --step read only files, and not {}; `diglot crawl` makes an archive of a site",
            input.display()
        )
    } else {
        return Ok(());
    }))
}

/// Runs one step, or one shard of it. The merge gives the summary.
pub fn run_task(
    settings: &Settings,
    task: Task,
    shard: Option<usize>,
    notify: &(dyn Fn(Event) + Sync),
) -> Result<Option<Summary>> {
    check_for_cluster(settings)?;
    if task.is_sharded() != shard.is_some() || shard >= Some(settings.shards) {
        let last = settings.shards - 1;
        let wanted = if task.is_sharded() {
            format!("a --shard from 0 to {last}")
        } else {
            "no --shard".to_owned()
        };
        return Err(Error::Settings(format!("--step {task} takes {wanted}")));
    }
    let access = if task == Task::Merge { Access::Alone } else { Access::Shared };
    let run = &Run::open(settings, access, shard, notify)?;
    // A damaged file is another task's to make again, which the next submission sees to.
    run_step(run, task, shard).inspect_err(|error| _ = Work::discard_damaged(error))
}

fn run_step(run: &Run, task: Task, shard: Option<usize>) -> Result<Option<Summary>> {
    let Run { settings, notify, .. } = *run;
    let (own, start) = (shard.into_iter(), |step| notify(Event::Started { step, pages: None }));
    let pass = |plan: &Plan, pass| {
        shard.into_iter().try_for_each(|shard| Merge::new(run, plan).run_one(pass, shard))
    };
    match task {
        Task::Read => {
            start(Step::Read);
            read::some(run, |bundle| Some(bundle % settings.shards) == shard)?;
        }
        Task::Plan => {
            super::Started::record_unless_known(run)?;
            retry::blanks(run)?;
            Plan::make(run, &read::files(run)?)?;
        }
        Task::Learn | Task::Pool => {
            let plan = Plan::open(run)?;
            if plan.is_pooled(run) {
                start(Step::Learn);
                learn::shards(run, &plan, own)?;
                (task == Task::Pool).then(|| learn::pool(run, &plan)).transpose()?;
            }
        }
        Task::Mine => {
            start(Step::Mine);
            let plan = Plan::open(run)?;
            mine::shards(run, &plan, own)?;
            pass(&plan, Pass::Deal)?;
        }
        Task::Compare => pass(&Plan::open(run)?, Pass::Compare)?,
        Task::Gather => pass(&Plan::open(run)?, Pass::Gather)?,
        Task::Dedup => pass(&Plan::open(run)?, Pass::Dedup)?,
        Task::Render => pass(&Plan::open(run)?, Pass::Render)?,
        Task::Merge => {
            let (plan, summary) = (Plan::open(run)?, &mut start_summary(run));
            plan.enter(run, summary);
            return finish(run, &plan, summary).map(Some);
        }
    }
    Ok(None)
}

/// The steps of a run in order, with whether each shard of each is done. The step files tell, so a
/// changed input or setting makes a step undone again.
pub(crate) fn progress(run: &Run) -> Vec<(Task, Vec<bool>)> {
    // A crawl that has not begun has no archive to read yet.
    let spills = read::files(run).ok();
    let plan =
        Plan::open(run).ok().filter(|plan| spills.as_deref().is_some_and(|it| plan.is_of(it)));
    let count = plan.as_ref().map_or(run.settings.shards.max(1), |plan| plan.shards().len());
    let mut read = vec![spills.is_some(); count];
    for (bundle, file) in spills.iter().flatten().enumerate() {
        read[bundle % count] &= file.exists();
    }
    let merge = plan.as_ref().map(|plan| Merge::new(run, plan));
    let is_written = merge.as_ref().is_some_and(|it| finished::is_current(run, &it.mined));
    let mined = plan.as_ref().map_or(Vec::new(), |plan| mine::shard_files(run, plan));
    let is_done = |task: Task, shard: usize| {
        let Some((plan, merge)) = plan.as_ref().zip(merge.as_ref()) else {
            return task == Task::Read && read[shard];
        };
        let exists = |file: Option<&StepFile>| file.is_none_or(|file| file.exists());
        // Their files are of no more use once the output is written.
        let has_passed = |pass| is_written || merge.is_done(pass, shard);
        match task {
            Task::Read => read[shard],
            Task::Plan => true,
            Task::Learn => !plan.is_pooled(run) || exists(learn::file(run, plan, shard).as_ref()),
            Task::Pool => !plan.is_pooled(run) || learn::pool_file(run, plan).exists(),
            Task::Mine => exists(mined[shard].as_ref()) && has_passed(Pass::Deal),
            Task::Compare => has_passed(Pass::Compare),
            Task::Gather => has_passed(Pass::Gather),
            Task::Dedup => has_passed(Pass::Dedup),
            Task::Render => has_passed(Pass::Render),
            Task::Merge => is_written,
        }
    };
    let applies = |task: &&Task| run.settings.pool || !matches!(task, Task::Learn | Task::Pool);
    let steps = Task::value_variants().iter().filter(applies).map(|&task| {
        let shards = 0..if task.is_sharded() { count } else { 1 };
        (task, shards.map(|shard| is_done(task, shard)).collect())
    });
    steps.collect()
}
