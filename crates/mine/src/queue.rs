//! What Slurm's queue holds for one output folder. Jobs are known by their names, so nothing about
//! them is stored, and `sacct` is not needed.

use std::path::Path;
use std::process::Command;

use diglot_job::{At, Error, Result};
use xxhash_rust::xxh3::xxh3_64;

/// A task that is waiting or running.
pub(crate) struct Job {
    /// That of its array.
    pub id: String,
    pub step: String,
    pub shard: usize,
    pub is_running: bool,
}

/// What the names of a folder's jobs end in.
fn suffix(output: &Path) -> Result<String> {
    let folder = output.canonicalize().at(output)?;
    Ok(format!("-{:08x}", xxh3_64(folder.as_os_str().as_encoded_bytes()) as u32))
}

/// The name of the array whose task 0 is the shard `first`.
pub(crate) fn job_name(output: &Path, step: &str, first: usize) -> Result<String> {
    Ok(format!("diglot-{step}-{first}{}", suffix(output)?))
}

/// Whether this machine can see a queue.
pub(crate) fn exists() -> bool {
    Command::new("squeue").arg("--version").output().is_ok()
}

pub(crate) fn jobs(output: &Path) -> Result<Vec<Job>> {
    let suffix = suffix(output)?;
    let listed = ask(Command::new("squeue").args([
        "--noheader",
        "--array",
        "--me",
        "--format=%F|%K|%T|%j",
    ]))?;
    let parse = |line: &str| {
        let [id, task, state, name] = line.trim().splitn(4, '|').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (step, first) = name.strip_prefix("diglot-")?.strip_suffix(&suffix)?.split_once('-')?;
        let shard = first.parse::<usize>().ok()? + task.parse().unwrap_or(0);
        // A job that is being cleared away has no more work to do.
        let job =
            Job { id: id.to_owned(), step: step.to_owned(), shard, is_running: state != "PENDING" };
        (state != "COMPLETING").then_some(job)
    };
    Ok(listed.lines().filter_map(parse).collect())
}

/// The most tasks that one array may have.
pub(crate) fn array_size() -> usize {
    const SLURMS_DEFAULT: usize = 1001;
    let config = ask(Command::new("scontrol").args(["show", "config"])).unwrap_or_default();
    let limit = |name: &str| {
        let value = config.split_once(name)?.1.trim_start_matches([' ', '=']);
        value.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    let limits = ["MaxArraySize", "max_array_tasks"].into_iter().filter_map(limit);
    limits.min().unwrap_or(SLURMS_DEFAULT).max(1)
}

/// What a command prints. If it fails, the error has what it said.
pub(crate) fn ask(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let fail = |cause: String| Error::Outside(format!("{program}: {cause}").into());
    let done = command.output().map_err(|cause| fail(cause.to_string()))?;
    match done.status.success() {
        true => Ok(String::from_utf8_lossy(&done.stdout).into_owned()),
        false => Err(fail(String::from_utf8_lossy(&done.stderr).trim().to_owned())),
    }
}
