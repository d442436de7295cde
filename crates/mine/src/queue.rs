//! What Slurm's queue holds for one output folder. Jobs are known by their names, so nothing about
//! them is stored, and `sacct` is not needed.

use std::env;
use std::path::Path;
use std::process::Command;

use diglot_job::{At, Error, Result};
use xxhash_rust::xxh3::xxh3_64;

/// The name of a cluster, or none for this machine's own.
pub(crate) type Cluster = Option<String>;

/// A task that is waiting or running.
pub(crate) struct Job {
    /// That of its array.
    pub id: String,
    pub cluster: Cluster,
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

/// The clusters that `sbatch` sends to with these flags, in this environment.
pub(crate) fn clusters(sbatch: &[String]) -> Vec<Cluster> {
    let named = |(at, flag): (usize, &String)| {
        let rest = ["--clusters", "--cluster", "-M"].iter().find_map(|it| flag.strip_prefix(it))?;
        match rest.strip_prefix('=') {
            _ if rest.is_empty() => sbatch.get(at + 1).cloned(),
            None if flag.starts_with("--") => None,
            name => Some(name.unwrap_or(rest).trim().to_owned()),
        }
    };
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let list = (sbatch.iter().enumerate().rev().find_map(named))
        .or_else(|| variable("SLURM_CLUSTERS"))
        .or_else(|| variable("SBATCH_CLUSTERS"));
    list.map_or(vec![None], |list| list.split(',').map(|name| Some(name.to_owned())).collect())
}

/// One of Slurm's commands, aimed at a cluster, and free of the filters that a user's profile sets.
fn command(program: &str, cluster: &Cluster) -> Command {
    let mut command = Command::new(program);
    let names = env::vars_os().map(|(name, _)| name);
    for name in names.filter(|name| name.as_encoded_bytes().starts_with(b"SQUEUE_")) {
        command.env_remove(name);
    }
    command.env_remove("SLURM_CLUSTERS").args(cluster.iter().map(|it| format!("--clusters={it}")));
    command
}

pub(crate) fn jobs(output: &Path, cluster: &Cluster) -> Result<Vec<Job>> {
    let suffix = suffix(output)?;
    // Without `--all`, the jobs of hidden partitions are left out.
    let flags = ["--noheader", "--array", "--all", "--me", "--format=%F|%K|%T|%j"];
    let listed = ask(command("squeue", cluster).args(flags))?;
    let parse = |line: &str| {
        let [id, task, state, name] = line.trim().splitn(4, '|').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (step, first) = name.strip_prefix("diglot-")?.strip_suffix(&suffix)?.split_once('-')?;
        let shard = first.parse::<usize>().ok()? + task.parse().unwrap_or(0);
        let (id, step, is_running) = (id.to_owned(), step.to_owned(), state != "PENDING");
        let job = Job { id, cluster: cluster.clone(), step, shard, is_running };
        // One that is being cleared away, or that a sibling cluster took, has no more work to do.
        (!matches!(state, "COMPLETING" | "REVOKED")).then_some(job)
    };
    Ok(listed.lines().filter_map(parse).collect())
}

/// How some clusters are set up, as far as they tell.
pub(crate) struct Config(String);

impl Config {
    pub fn of(clusters: &[Cluster]) -> Self {
        let shown = |cluster| ask(command("scontrol", cluster).args(["show", "config"])).ok();
        Self(clusters.iter().filter_map(shown).collect())
    }

    /// What follows `name` on its line, for each cluster.
    fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        let rests = self.0.lines().filter_map(move |line| line.split_once(name));
        rests.map(|(_, rest)| rest.trim_start_matches([' ', '=']))
    }

    /// The most tasks that one array may have.
    pub fn array_size(&self) -> usize {
        const SLURMS_DEFAULT: usize = 1001;
        let number = |value: &str| value.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
        let limits = self.values("MaxArraySize").chain(self.values("max_array_tasks"));
        limits.filter_map(number).min().unwrap_or(SLURMS_DEFAULT).max(1)
    }

    /// Where memory is not handed out, nodes often claim 1 MB, and a job that asks for more is refused.
    pub fn allots_memory(&self) -> bool {
        self.values("SelectTypeParameters").all(|value| value.contains("MEMORY"))
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clusters_are_read_from_each_spelling_of_the_flag() {
        for flags in
            ["--clusters=a,b", "--cluster a,b", "-Mc -Ma,b", "-M a,b --cluster-constraint=c"]
        {
            let flags = Vec::from_iter(flags.split(' ').map(String::from));
            assert_eq!(clusters(&flags), [Some("a".into()), Some("b".into())], "{flags:?}");
        }
    }
}
