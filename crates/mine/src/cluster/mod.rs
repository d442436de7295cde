//! Running the steps of `mine` on Slurm, and saying how far they are.

mod names;
mod script;
mod status;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use diglot_job::{At, Error, Event, Result, Settings};
use diglot_store::{Access, FOLDER};

use self::script::Script;
pub use self::status::{Status, status};
use crate::queue::{self, Job};
use crate::steps::{Run, Started, Task, check_for_cluster, progress, reopen};

/// What a submission would do.
pub enum Submission {
    /// Nothing, since the run is finished.
    Finished,
    /// Nothing, since all that is left is in the queue.
    UnderWay,
    /// Run this shell script, which prints a line for each job.
    Script(String),
}

/// Works out what is left to do.
pub fn prepare(
    settings: &Settings,
    program: &Path,
    notify: &(dyn Fn(Event) + Sync),
) -> Result<Submission> {
    check_for_cluster(settings)?;
    let (run, output) = (Run::open(settings, Access::Shared, None, notify)?, &settings.output);
    // Before the step files are looked at, so that a task which ends in between counts as done.
    let earlier = Started::read(output)?;
    let jobs = earlier.as_ref().map_or(Ok(Vec::new()), |earlier| earlier.jobs(output))?;
    let clusters = queue::clusters(&settings.slurm.sbatch);
    let config = queue::Config::of(&clusters);
    let mut started = Started::new(&run, Some(config.array_size()))?;
    started.clusters = clusters;
    let work_of = |it: &Settings| {
        let mut work = it.clone();
        (work.slurm, work.threads) = Default::default();
        work
    };
    let earlier = earlier.filter(|_| !jobs.is_empty());
    // No job can wait for one on another cluster.
    let runs_elsewhere = |job: &Job| job.is_running && !started.clusters.contains(&job.cluster);
    if earlier.as_ref().is_some_and(|it| work_of(&it.settings) != work_of(&started.settings))
        || jobs.iter().any(runs_elsewhere)
    {
        return Err(Error::Busy(output.clone()));
    }
    // With another partition or time, only the tasks that are running are left as they are.
    let is_redirected = earlier
        .is_some_and(|it| it.settings != started.settings || it.clusters != started.clusters);

    let mut steps = progress(&run);
    if jobs.is_empty() && steps.iter().all(|(_, done)| !done.contains(&false)) {
        reopen(&run)?;
        steps = progress(&run);
    }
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
    let mut script = Script::new(&started, settings, &config, program, &own, &others)?;
    script.add_step(*task, &failed)?;
    for (task, done) in &steps[current + 1..] {
        script.add_step(*task, &undone(done))?;
    }
    Ok(Submission::Script(script.finish()))
}

/// Runs the script of a submission, and returns what it printed.
pub fn submit(script: &str, output: &Path) -> Result<String> {
    if !queue::exists() {
        return Err(Error::Outside(
            "this machine has no Slurm; --print-script shows what would be submitted".into(),
        ));
    }
    let path = output.join(FOLDER).join("submit.sh");
    // It has the translator's command whole, secrets and all.
    let mut file = fs::File::create(&path).at(&path)?;
    #[cfg(unix)]
    let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600));
    file.write_all(script.as_bytes()).at(&path)?;
    queue::ask(Command::new("sh").arg(path))
}
