//! The working folder of a training run: its log, its checkpoints, and the state it resumes from.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use diglot_extract::content::Model;
use diglot_nn::Adam;
use serde::{Deserialize, Serialize};

use crate::files::{self, Result, fault};
use crate::metrics::{ClassMetrics, Metrics};

const FORMAT: &str = "diglot boilernet state 1\n";

/// What one pass over the training pages gave.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Epoch {
    /// Its number, from 1.
    pub number: usize,
    /// The mean loss of its batches.
    pub loss: f32,
    /// Whether a checkpoint was saved after it.
    pub saved: bool,
    /// That checkpoint's metrics, if there is a dev split.
    pub dev: Option<Metrics>,
}

/// All that the next epoch depends on.
#[derive(Serialize, Deserialize)]
pub struct State {
    /// A hash of the pages and of the settings.
    pub run: u64,
    pub weights: Vec<f32>,
    pub adam: Adam,
    pub epochs: Vec<Epoch>,
}

pub struct RunFolder<'a>(pub &'a Path);

impl RunFolder<'_> {
    fn state_file(&self) -> PathBuf {
        self.0.join("state.data")
    }

    pub fn checkpoint(&self, epoch: usize) -> PathBuf {
        self.0.join(format!("ckpt/model.{epoch:03}.safetensors"))
    }

    /// The state that an earlier start of this `run` left.
    pub fn resume(&self, run: u64) -> Result<Option<State>> {
        if !self.state_file().exists() {
            return Ok(None);
        }
        let (state, _): (State, _) =
            files::load(&self.state_file(), FORMAT, "remove it to train from the start")?;
        if state.run != run {
            return Err(fault(
                self.0,
                "this folder holds a run with other pages or settings; choose another --working_dir",
            ));
        }
        Ok(Some(state))
    }

    pub fn write_settings(&self, settings: &impl Serialize) -> Result<()> {
        let path = self.0.join("params.csv");
        let settings = serde_json::to_value(settings).map_err(|cause| fault(&path, cause))?;
        let rows = settings
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, value)| format!("{name},{value}\n"));
        files::write(&path, rows.collect::<String>())
    }

    /// Records an epoch. The state goes last, so that a kill repeats the epoch and loses nothing.
    pub fn record(&self, state: &State, model: &Model) -> Result<()> {
        if let Some(epoch) = state.epochs.last().filter(|epoch| epoch.saved) {
            files::write(&self.checkpoint(epoch.number), model.to_bytes())?;
        }
        files::write(&self.0.join("train.csv"), log(&state.epochs))?;
        files::store(&self.state_file(), FORMAT, state)
    }
}

fn log(epochs: &[Epoch]) -> String {
    let mut log = String::from("epoch,loss");
    for class in ["boilerplate", "content"] {
        log.extend(
            ["precision", "recall", "f1", "support"]
                .map(|measure| format!(",dev_{class}_{measure}")),
        );
    }
    for Epoch { number, loss, dev, .. } in epochs {
        let _ = write!(log, "\n{number},{loss:.5}");
        for ClassMetrics { precision, recall, f1, support } in
            dev.iter().flat_map(|m| [m.boilerplate, m.content])
        {
            let _ = write!(log, ",{precision:.4},{recall:.4},{f1:.4},{support}");
        }
        log += if dev.is_none() { ",,,,,,,," } else { "" };
    }
    log + "\n"
}
