//! The shell script that submits a run: an array for each step, each waiting for the one before.

use std::collections::BTreeSet;
use std::env;
use std::fmt::Write;
use std::path::Path;

use diglot_job::settings::SlurmSettings;
use diglot_job::{At, Result, Settings};
use diglot_store::FOLDER;

use super::names::{LOGS, log, ranges};
use crate::queue::{self, Cluster, Job};
use crate::steps::{DEFAULT_MEMORY, Started, Task};

pub(super) struct Script<'a> {
    started: &'a Started,
    text: String,
    /// The command of a task, up to its step.
    command: String,
    /// The flags of `sbatch` that every job has.
    flags: String,
    /// What the next step must wait for, as Slurm's dependencies.
    waits: Vec<String>,
    /// Arrays of the first step that an earlier submission still has in the queue.
    carried: Vec<String>,
}

/// All text goes into the script through here. A line of a name could end a here-document.
fn quote(word: impl AsRef<Path>) -> String {
    let word = word.as_ref().to_string_lossy();
    match word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=./:,%+@".contains(c)) {
        true if !word.is_empty() => word.into_owned(),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

/// What in a user's profile would make `scancel` pass over a job, or look on another cluster.
const SCANCEL_FILTERS: &str = "SLURM_CLUSTERS SCANCEL_ACCOUNT SCANCEL_INTERACTIVE SCANCEL_NAME \
    SCANCEL_PARTITION SCANCEL_QOS SCANCEL_STATE SCANCEL_USER SCANCEL_WCKEY";

fn ids<'a>(jobs: &[&'a Job]) -> BTreeSet<(&'a Cluster, &'a str)> {
    jobs.iter().map(|job| (&job.cluster, job.id.as_str())).collect()
}

/// The megabytes that each task asks for: its budget, unless the user asks in Slurm's own words,
/// beside which `sbatch` takes no other.
fn memory(settings: &Settings, cluster: &queue::Config) -> Option<u64> {
    let is_memory = |flag: &String| {
        matches!(flag.split('=').next(), Some("--mem" | "--mem-per-cpu" | "--mem-per-gpu"))
    };
    let is_set = |unit| env::var_os(format!("SBATCH_MEM_PER_{unit}")).is_some();
    let asks_anyway = cluster.allots_memory() && !["NODE", "CPU", "GPU"].into_iter().any(is_set);
    let budget = settings.memory.or(asks_anyway.then_some(DEFAULT_MEMORY));
    budget.filter(|_| !settings.slurm.sbatch.iter().any(is_memory))
}

impl<'a> Script<'a> {
    /// A script that lets the `running` jobs of its first step carry on, and cancels the `stale`.
    pub fn new(
        started: &'a Started,
        settings: &Settings,
        cluster: &queue::Config,
        program: &Path,
        running: &[&Job],
        stale: &[&Job],
    ) -> Result<Self> {
        let config = &settings.output.join(FOLDER).join("slurm.toml");

        let command = [
            quote(program),
            "mine --config".into(),
            quote(config),
            "-o".into(),
            quote(&settings.output),
        ];
        let SlurmSettings { partition, account, time, sbatch, .. } = &settings.slurm;
        let passed_on = [
            ("partition", partition.clone()),
            ("account", account.clone()),
            ("time", time.clone()),
            ("mem", memory(settings, cluster).map(|megabytes| format!("{megabytes}M"))),
            ("cpus-per-task", (settings.threads > 0).then(|| settings.threads.to_string())),
        ];
        let passed_on =
            passed_on.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?)));
        // Without this, a job whose predecessor has failed would wait for ever.
        let flags = ["--parsable", "--kill-on-invalid-dep=yes"].map(String::from).into_iter();
        let flags: Vec<String> =
            flags.chain(passed_on).chain(sbatch.iter().cloned()).map(quote).collect();

        let mut text = format!("#!/bin/sh\nset -e\ncd {}\n", quote(&started.folder));
        _ = writeln!(text, "mkdir -p -- {}", quote(settings.output.join(LOGS)));
        // The tasks need the secrets of the settings, and no one else may read them.
        let private = if started.settings == *settings { "" } else { "umask 077; " };
        for (path, content, mask) in [
            (config, settings.to_toml(), private),
            (&started.path(), started.to_json().at(config)?, ""),
        ] {
            // Tasks that are running may be reading the old one.
            let (draft, path) = (quote(path.with_added_extension("new")), quote(path));
            let content = quote(content);
            _ = writeln!(text, "({mask}printf %s {content} >{draft})\nmv -- {draft} {path}");
        }
        for job @ (cluster, id) in ids(stale) {
            let which = if ids(running).contains(&job) { " --state=PENDING" } else { "" };
            let place =
                cluster.as_ref().map_or(String::new(), |it| format!(" --clusters={}", quote(it)));
            _ = writeln!(text, "(unset {SCANCEL_FILTERS}; scancel --quiet{place}{which} {id})");
        }
        let carried = ids(running).into_iter().map(|(_, id)| format!("afterany:{id}")).collect();
        Ok(Self {
            started,
            text,
            command: command.join(" "),
            flags: flags.join(" "),
            waits: Vec::new(),
            carried,
        })
    }

    /// Submits these shards of a step, in as many arrays as the cluster's limit calls for.
    pub fn add_step(&mut self, task: Task, shards: &[usize]) -> Result<()> {
        let Self { started, text, command, flags, waits, carried } = self;
        let (size, output) = (started.array_size.unwrap_or(1), &started.settings.output);
        let mut own = std::mem::take(carried);
        for shards in shards.chunk_by(|a, b| a / size == b / size) {
            let first = shards[0] / size * size;
            let name = queue::job_name(output, &task.to_string(), first)?;
            // Slurm expands a percent sign in the name of a log.
            let log = log(output.to_string_lossy().replace('%', "%%").as_ref(), task, first, "%a");
            let variable = format!("{task}{first}");
            let mut own_flags = format!("--job-name={name} --output={}", quote(log));
            let mut run = format!("{command} --step {task}");
            if task.is_sharded() {
                _ = write!(
                    own_flags,
                    " --array={}",
                    ranges(&Vec::from_iter(shards.iter().map(|it| it - first)))
                );
                _ = write!(run, " --shard $(({first} + SLURM_ARRAY_TASK_ID))");
            }
            if !waits.is_empty() {
                _ = write!(own_flags, " --dependency={}", waits.join(","));
            }
            let job = quote(format!("#!/bin/sh\nexec {run}\n"));
            _ = writeln!(
                text,
                "\n{variable}=$(printf %s {job} | sbatch {flags} \\\n  {own_flags})"
            );
            let which = if task.is_sharded() {
                format!(", shards {}", ranges(shards))
            } else {
                String::new()
            };
            _ = writeln!(text, "echo \"{task}{which}: job ${variable}\"");
            // On a federated cluster, sbatch adds the cluster's name after a semicolon.
            own.push(format!("afterok:${{{variable}%%;*}}"));
        }
        if !own.is_empty() {
            *waits = own;
        }
        Ok(())
    }

    pub fn finish(self) -> String {
        self.text
    }
}
