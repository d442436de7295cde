//! The run that was last started in a folder, for `status` and for the next run to see.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use crate::draft::Draft;
use crate::error::{At, Error, Result};
use crate::settings::Settings;
use crate::{queue, work};

const FILE: &str = "started.json";

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Started {
    format: u32,
    /// The folder that the paths of the settings are relative to.
    pub folder: String,
    /// The output folder as it was spelled, since the archive of a crawl is named through it.
    pub output: String,
    pub settings: Settings,
    /// If it was submitted to Slurm, the most tasks of an array.
    pub array_size: Option<usize>,
    pub is_finished: bool,
}

fn path(output: &Path) -> PathBuf {
    output.join(work::FOLDER).join(FILE)
}

impl Started {
    pub fn new(settings: &Settings, array_size: Option<usize>) -> Result<Self> {
        let folder = env::current_dir().at(".".as_ref())?.to_string_lossy().into_owned();
        let output = settings.output.to_string_lossy().into_owned();
        Ok(Self {
            format: 1,
            folder,
            output,
            settings: settings.clone(),
            array_size,
            is_finished: false,
        })
    }

    pub fn path(&self) -> PathBuf {
        path(&self.settings.output)
    }

    pub fn read(output: &Path) -> Result<Self> {
        fs::metadata(output).at(output)?;
        let none = |_| io::Error::other("holds no run of `diglot mine` with its work folder");
        let text = fs::read(path(output)).map_err(none).at(output)?;
        let mut started: Self = serde_json::from_slice(&text).at(&path(output))?;
        started.settings.output = started.output.clone().into();
        Ok(started)
    }

    pub fn record(&self, output: &Path) -> Result<()> {
        let mut draft = Draft::create(path(output))?;
        draft.write_all(self.to_json().at(output)?.as_bytes()).at(output)?;
        draft.publish()
    }

    pub fn to_json(&self) -> serde_json::Result<String> {
        serde_json::to_string_pretty(self).map(|json| json + "\n")
    }

    /// For a step that some other scheduler runs. One that Slurm runs is recorded already.
    pub(super) fn record_unless_known(settings: &Settings) -> Result<()> {
        match Self::read(&settings.output) {
            Ok(known) if known.settings == *settings && !known.is_finished => Ok(()),
            _ => Self::new(settings, None)?.record(&settings.output),
        }
    }

    pub(super) fn record_finished(settings: &Settings) -> Result<()> {
        let started = Self::read(&settings.output).or_else(|_| Self::new(settings, None))?;
        Self { is_finished: true, ..started }.record(&settings.output)
    }

    /// What it has in Slurm's queue. A run that was never submitted has nothing, and Slurm is not asked.
    pub fn jobs(&self, output: &Path) -> Result<Vec<queue::Job>> {
        if self.array_size.is_some() && queue::exists() {
            queue::jobs(output)
        } else {
            Ok(Vec::new())
        }
    }

    /// Jobs that wait in the queue hold no lock, and still have the folder.
    pub(super) fn refuse_if_queued(output: &Path) -> Result<()> {
        match Self::read(output).and_then(|started| started.jobs(output)) {
            Ok(jobs) if !jobs.is_empty() => Err(Error::Busy(output.to_owned())),
            _ => Ok(()),
        }
    }
}
