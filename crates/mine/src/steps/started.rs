//! The run that was last started in a folder, for `status` and for the next run to see.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use diglot_core::Draft;
use diglot_job::{At, Error, Event, Result, Settings};
use diglot_store::FOLDER;
use serde::{Deserialize, Serialize};

use super::Run;
use crate::queue;

const FILE: &str = "started.json";

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Started {
    format: u32,
    /// The folder that the paths of the settings are relative to.
    pub folder: String,
    /// The output folder as it was spelled, since the archive of a crawl is named through it.
    pub output: String,
    #[serde(deserialize_with = "diglot_job::settings::stored")]
    pub settings: Settings,
    /// Stands for the outside knowledge, if the translator's command has lost a secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outside: Option<String>,
    /// If it was submitted to Slurm, the most tasks of an array.
    pub array_size: Option<usize>,
    /// If it was submitted to Slurm, where to. The variables that chose may since have changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clusters: Vec<queue::Cluster>,
    pub is_finished: bool,
}

fn path(output: &Path) -> PathBuf {
    output.join(FOLDER).join(FILE)
}

impl Started {
    pub fn new(run: &Run, array_size: Option<usize>) -> Result<Self> {
        let settings = run.settings.without_secrets();
        let is_changed = settings.translate != run.settings.translate;
        let folder = env::current_dir().at(".".as_ref())?.to_string_lossy().into_owned();
        let output = settings.output.to_string_lossy().into_owned();
        Ok(Self {
            format: 1,
            folder,
            output,
            settings,
            outside: is_changed.then(|| run.outside.key.to_string()),
            array_size,
            clusters: Vec::new(),
            is_finished: false,
        })
    }

    pub fn path(&self) -> PathBuf {
        path(&self.settings.output)
    }

    /// None if no run was started there.
    pub fn read(output: &Path) -> Result<Option<Self>> {
        let path = &path(output);
        if !path.exists() {
            return Ok(None);
        }
        let damaged = |cause| io::Error::other(format!("the file is damaged: {cause}"));
        let mut started: Self =
            serde_json::from_slice(&fs::read(path).at(path)?).map_err(damaged).at(path)?;
        started.settings.output = started.output.clone().into();
        // 0.1 did not record them.
        if started.array_size.is_some() && started.clusters.is_empty() {
            started.clusters = queue::clusters(&started.settings.slurm.sbatch);
        }
        Ok(Some(started))
    }

    pub fn record(&self, output: &Path) -> Result<()> {
        Ok(Draft::write_file(path(output), self.to_json().at(output)?.as_bytes())?)
    }

    pub fn to_json(&self) -> serde_json::Result<String> {
        serde_json::to_string_pretty(self).map(|json| json + "\n")
    }

    /// For a step that some other scheduler runs. One that Slurm runs is recorded already.
    pub(super) fn record_unless_known(run: &Run) -> Result<()> {
        let (started, output) = (Self::new(run, None)?, &run.settings.output);
        match Self::read(output) {
            Ok(Some(known)) if known.settings == started.settings && !known.is_finished => Ok(()),
            _ => started.record(output),
        }
    }

    pub(super) fn record_finished(run: &Run) -> Result<()> {
        let settings = run.settings;
        let started = match Self::read(&settings.output) {
            Ok(Some(known)) => known,
            _ => Self::new(run, None)?,
        };
        Self { is_finished: true, ..started }.record(&settings.output)
    }

    /// What it has in Slurm's queue. A run that was never submitted has nothing, and Slurm is not asked.
    pub fn jobs(&self, output: &Path) -> Result<Vec<queue::Job>> {
        let mut jobs = Vec::new();
        for cluster in self.clusters.iter().filter(|_| queue::exists()) {
            jobs.extend(queue::jobs(output, cluster)?);
        }
        Ok(jobs)
    }

    /// Jobs that wait in the queue hold no lock, and still have the folder.
    pub(super) fn refuse_if_queued(output: &Path, notify: &dyn Fn(Event)) -> Result<()> {
        let warn = |error: &Error| notify(Event::Warning(&format!("{error}; it is written anew")));
        match Self::read(output)
            .inspect_err(warn)
            .ok()
            .flatten()
            .map(|started| started.jobs(output))
        {
            Some(Ok(jobs)) if !jobs.is_empty() => Err(Error::Busy(output.to_owned())),
            _ => Ok(()),
        }
    }
}
