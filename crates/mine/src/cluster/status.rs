//! How far a run is, from its step files, Slurm's queue and the logs.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs, io};

use diglot_job::{At, Result};
use diglot_store::Access;

use super::names::{log, ranges};
use crate::steps::{Run, Started, Task, progress};

/// Failed shards that are shown with the last line of their logs.
const NAMED: usize = 20;

/// A table of the steps, and what to do next.
pub struct Status {
    /// For people to read.
    pub text: String,
    /// Whether it has stopped short, or will.
    pub has_failed: bool,
}

/// Changes to the folder that the run was started in, to which its paths are relative.
pub fn status(output: &Path) -> Result<Status> {
    fs::metadata(output).at(output)?;
    let none = || io::Error::other("holds no run of `diglot mine` with its work folder");
    let started = Started::read(output)?.ok_or_else(none).at(output)?;
    let (array_size, mut settings) = (started.array_size, started.settings.clone());
    // Its inputs may be gone by now, and need not be looked at.
    if started.is_finished {
        return Ok(Status { text: "Finished.".to_owned(), has_failed: false });
    }
    let output = &output.canonicalize().at(output)?;
    env::set_current_dir(&started.folder).at(started.folder.as_ref())?;
    if settings.output.canonicalize().ok().as_ref() != Some(output) {
        settings.output.clone_from(output);
    }
    let jobs = started.jobs(output)?;
    let outside = started.outside.as_ref().and_then(|key| key.parse().ok());
    settings.translate.take_if(|_| outside.is_some());
    let mut run = Run::open(&settings, Access::Look, None, &|_| {})?;
    run.outside.key = outside.unwrap_or(run.outside.key);
    let steps = progress(&run);
    let current = steps.iter().find(|(_, done)| done.contains(&false)).map(|(task, _)| *task);

    let (mut text, mut failures) =
        ("step       done  running  waiting  failed\n".to_owned(), String::new());
    for (task, done) in &steps {
        let own: Vec<_> = jobs.iter().filter(|job| job.step == task.to_string()).collect();
        let running = own.iter().filter(|job| job.is_running).count();
        // The steps after one that failed never started, and are not to blame.
        let has_failed = |&shard: &usize| !done[shard] && own.iter().all(|job| job.shard != shard);
        let failed = (0..done.len()).filter(|_| Some(*task) == current && array_size.is_some());
        let failed: Vec<usize> = failed.filter(has_failed).collect();
        let share = format!("{}/{}", done.iter().filter(|&&done| done).count(), done.len());
        _ = writeln!(
            text,
            "{task:<7} {share:>7} {running:>8} {:>8} {:>7}",
            own.len() - running,
            failed.len()
        );
        for &shard in failed.iter().take(NAMED) {
            let size = array_size.unwrap_or(1);
            let path = log(output, *task, shard / size * size, shard % size);
            let name =
                if task.is_sharded() { format!("{task} shard {shard}") } else { task.to_string() };
            _ = match fs::read(&path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()) {
                Ok(log) => writeln!(
                    failures,
                    "{name} failed: {}\n  {}",
                    path.display(),
                    log.lines().last().unwrap_or("(empty)")
                ),
                Err(_) => writeln!(failures, "{name} did not run, and is not in the queue"),
            };
        }
        if failed.len() > NAMED {
            _ = writeln!(failures, "and so did shards {}", ranges(&failed[NAMED..]));
        }
    }
    let (advice, has_failed) = match current {
        None => ("Finished.", false),
        Some(_) if !failures.is_empty() => {
            ("The same `diglot mine --slurm` command resubmits what is not done.", true)
        }
        Some(_)
            if !jobs.is_empty() && jobs.iter().all(|job| job.step != Task::Merge.to_string()) =>
        {
            (
                "The later steps are not in the queue. The same `diglot mine --slurm` command submits them.",
                true,
            )
        }
        Some(_) if !jobs.is_empty() || run.work.is_in_use() => ("Under way.", false),
        Some(_) => (
            "Stopped, or an input has changed since. The same `diglot mine` command carries on.",
            true,
        ),
    };
    Ok(Status { text: format!("{text}\n{failures}{advice}"), has_failed })
}
