//! The steps as separate tasks, which may run on different machines that share the folder.

use std::fmt;

use diglot_job::{Error, Event, Result, Settings, Step};
use diglot_store::{Access, StepFile, Work};

use super::plan::Plan;
use super::whole::{finish, start_summary};
use super::{Run, finished, learn, mine, read, retry};
use crate::summary::Summary;

/// A step that can be run alone, once those before it are done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
#[expect(missing_docs, reason = "they would become the help of `--step`")]
pub enum Task {
    Read,
    Plan,
    Learn,
    Pool,
    Mine,
    Merge,
}

impl Task {
    /// Whether it runs once for each shard, and not once for all.
    pub fn is_sharded(self) -> bool {
        matches!(self, Self::Read | Self::Learn | Self::Mine)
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
            mine::shards(run, &Plan::open(run)?, own)?;
        }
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
    let exist = |files: Vec<Option<StepFile>>| {
        files.iter().map(|it| it.as_ref().is_none_or(|file| file.exists())).collect()
    };
    let [learn, pool, mine, merge]: [Vec<bool>; 4] = match &plan {
        None => [count, 1, count, 1].map(|tasks| vec![false; tasks]),
        Some(plan) => {
            let if_pooled = |file: Option<StepFile>| file.filter(|_| plan.is_pooled(run));
            [
                exist(
                    plan.shards().map(|shard| if_pooled(learn::file(run, plan, shard))).collect(),
                ),
                exist(vec![if_pooled(Some(learn::pool_file(run, plan)))]),
                exist(mine::shard_files(run, plan)),
                vec![finished::is_current(run, &mine::files(run, plan))],
            ]
        }
    };
    let steps = [
        (Task::Read, read),
        (Task::Plan, vec![plan.is_some()]),
        (Task::Learn, learn),
        (Task::Pool, pool),
        (Task::Mine, mine),
        (Task::Merge, merge),
    ];
    let applies =
        |(task, _): &(Task, _)| run.settings.pool || !matches!(task, Task::Learn | Task::Pool);
    steps.into_iter().filter(applies).collect()
}
