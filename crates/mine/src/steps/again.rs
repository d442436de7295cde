//! Writing the output of a finished run again, after its decisions have changed.

use std::path::Path;
use std::{env, io};

use diglot_job::input::is_stream;
use diglot_job::{At, Event, Result, Settings};

use super::plan::Plan;
use super::whole::{start_summary, write};
use super::{Run, Started, fetch, finished, mine};
use crate::summary::Summary;

/// A run that was made in a folder, with the settings that it had.
pub struct FinishedRun {
    /// Their paths hold from the working folder that [`Self::enter`] leaves.
    pub settings: Settings,
}

impl FinishedRun {
    /// Changes to the folder that the run was started in, if that is still there.
    pub fn enter(output: &Path) -> Result<Self> {
        let full = output.canonicalize().at(output)?;
        let none =
            || io::Error::other("holds no finished run of `diglot mine` with its work folder");
        let Started { folder, mut settings, .. } =
            Started::read(output)?.ok_or_else(none).at(output)?;
        let is_here =
            |settings: &Settings| settings.output.canonicalize().is_ok_and(|it| it == full);
        if !is_here(&settings) && Path::new(&folder).is_dir() {
            env::set_current_dir(&folder).at(folder.as_ref())?;
        }
        if !is_here(&settings) {
            settings.output.clone_from(&full);
        }
        settings.crawl.refresh = false;
        Ok(Self { settings })
    }

    /// Merges what was mined, whatever has become of the inputs. Only what another build mined is
    /// mined again.
    pub fn write(&self, notify: &(dyn Fn(Event) + Sync)) -> Result<Summary> {
        let settings = &self.settings;
        Started::refuse_if_queued(&settings.output, notify)?;
        if let Some(summary) = merge(Run::open_to_merge(settings, notify)?)? {
            return Ok(summary);
        }
        // A folder may have come from someone else, so no command of its own is run.
        if settings.translate.is_some() || settings.inputs.iter().any(|it| is_stream(it)) {
            let cause = "this diglot cannot merge what was mined here; run the same `diglot mine` again, which obeys the decisions";
            return Err(io::Error::other(cause)).at(&settings.output);
        }
        let mut summary = super::mine(settings, notify)?;
        summary
            .warnings
            .push("the inputs were mined again, so some scores and pairs may be new".to_owned());
        Ok(summary)
    }
}

fn merge(mut run: Run) -> Result<Option<Summary>> {
    let Some((key, plan)) = finished::outside_key(&run).zip(Plan::open(&run).ok()) else {
        return Ok(None);
    };
    run.outside.key = key;
    if !mine::files(&run, &plan).iter().all(|file| file.exists()) {
        return Ok(None);
    }
    let mut summary = start_summary(&run);
    summary.crawl = fetch::last_reports(&run)?;
    plan.enter(&run, &mut summary);
    write(&run, &plan, &mut summary).map(|()| Some(summary))
}
