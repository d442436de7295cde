//! Running the steps of `mine` on Slurm, and saying how far they are.

mod script;
mod status;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use self::script::Script;
pub(crate) use self::status::status;
use crate::error::{At, Error, Result};
use crate::event::Event;
use crate::queue::{self, Job};
use crate::settings::Settings;
use crate::steps::{Run, Started, Task, check_for_cluster, progress};
use crate::work::{self, Access};

const LOGS: &str = "logs";

/// What a submission would do.
pub(crate) enum Submission {
    /// Nothing, since the run is finished.
    Finished,
    /// Nothing, since all that is left is in the queue.
    UnderWay,
    /// Run this shell script, which prints a line for each job.
    Script(String),
}

/// Works out what is left to do.
pub(crate) fn prepare(
    settings: &Settings,
    program: &Path,
    notify: &(dyn Fn(Event) + Sync),
) -> Result<Submission> {
    check_for_cluster(settings)?;
    let (run, output) = (Run::open(settings, Access::Shared, None, notify)?, &settings.output);
    // Before the step files are looked at, so that a task which ends in between counts as done.
    let jobs = Started::read(output).map_or(Ok(Vec::new()), |earlier| earlier.jobs(output))?;
    let started = Started::new(settings, Some(queue::array_size()))?;
    let work_of = |it: &Settings| Settings { slurm: Default::default(), threads: 0, ..it.clone() };
    let earlier = Started::read(output).ok().map(|it| it.settings).filter(|_| !jobs.is_empty());
    if earlier.as_ref().is_some_and(|it| work_of(it) != work_of(settings)) {
        return Err(Error::Busy(output.clone()));
    }
    // With another partition or time, only the tasks that are running are left as they are.
    let is_redirected = earlier.is_some_and(|it| it != *settings);

    let steps = progress(&run);
    let Some(current) = steps.iter().position(|(_, done)| done.contains(&false)) else {
        return Ok(Submission::Finished);
    };
    let (task, done) = &steps[current];
    let (own, others): (Vec<&Job>, Vec<&Job>) = jobs
        .iter()
        .partition(|job| job.step == task.to_string() && (job.is_running || !is_redirected));
    let undone = |done: &[bool]| Vec::from_iter((0..done.len()).filter(|&shard| !done[shard]));
    let mut failed = undone(done);
    failed.retain(|&shard| !own.iter().any(|job| job.shard == shard));
    if failed.is_empty()
        && !is_redirected
        && jobs.iter().any(|job| job.step == Task::Merge.to_string())
    {
        return Ok(Submission::UnderWay);
    }

    // The later steps wait for jobs that have failed, so they are replaced.
    let mut script = Script::new(&started, program, &own, &others)?;
    script.add_step(*task, &failed)?;
    for (task, done) in &steps[current + 1..] {
        script.add_step(*task, &undone(done))?;
    }
    Ok(Submission::Script(script.finish()))
}

/// Runs the script of a submission, and returns what it printed.
pub(crate) fn submit(script: &str, output: &Path) -> Result<String> {
    if !queue::exists() {
        return Err(Error::Outside(
            "this machine has no Slurm; --print-script shows what would be submitted".into(),
        ));
    }
    let path = output.join(work::FOLDER).join("submit.sh");
    fs::write(&path, script).at(&path)?;
    queue::ask(Command::new("sh").arg(path))
}

/// The log of a task of the array that starts at the shard `first`.
fn log(output: &Path, task: Task, first: usize, number: impl std::fmt::Display) -> PathBuf {
    output.join(LOGS).join(match (task.is_sharded(), first) {
        (false, _) => format!("{task}.log"),
        (true, 0) => format!("{task}-{number}.log"),
        (true, _) => format!("{task}-{first}+{number}.log"),
    })
}

/// Numbers in order, as Slurm and people write them: `0-3,7`.
fn ranges(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}
