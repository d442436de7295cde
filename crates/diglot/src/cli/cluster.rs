//! The flags of `mine` for running on a cluster.

use std::io::Write;
use std::path::Path;

use diglot_mine::cluster::{self, Submission};
use diglot_mine::{Task, run_task};

use super::flags::overrule;
use super::output::Output;
use super::progress::Progress;
use super::say;
use crate::{Event, Settings, Summary};

#[derive(clap::Args)]
#[command(next_help_heading = "On a cluster; --shards is needed")]
pub struct Cluster {
    /// Submit the steps to Slurm; the same command resubmits what failed
    #[arg(long, conflicts_with = "step")]
    slurm: bool,
    /// Print the script that would submit them instead
    #[arg(long, requires = "slurm")]
    print_script: bool,
    /// Slurm's partition
    #[arg(long, value_name = "NAME")]
    partition: Option<String>,
    /// Slurm's account
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    /// Slurm's time limit for each task, such as 4:00:00
    #[arg(long, value_name = "TIME")]
    time: Option<String>,
    /// Any other flag for sbatch, such as --sbatch=--qos=long; may be repeated
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// Run only this step, once those before it are done
    #[arg(long)]
    step: Option<Task>,
    /// The shard to run it on, from 0; all steps but plan, pool and merge need one
    #[arg(long, requires = "step", value_name = "K")]
    shard: Option<usize>,
}

impl Cluster {
    /// Runs the whole of `mine` or the part that the flags ask for. There is a summary once it has merged.
    pub fn run(self, settings: &mut Settings, program: &Path) -> anyhow::Result<Option<Summary>> {
        overrule!(settings.slurm, self; partition, account, time, sbatch);
        let progress = Progress::default();
        let notify = |event: Event| progress.show(event);
        if let Some(task) = self.step {
            return Ok(run_task(settings, task, self.shard, &notify)?);
        } else if !self.slurm {
            return Ok(Some(crate::mine(settings, &notify)?));
        }
        let watch = format!("`diglot status {}` shows how far it is.", settings.output.display());
        match cluster::prepare(settings, program, &notify)? {
            Submission::Finished => say("The run is finished, and there is nothing to submit."),
            Submission::UnderWay => say(format_args!("All that is left is in the queue. {watch}")),
            Submission::Script(script) if self.print_script => {
                let mut out = Output::stdout();
                out.write_all(script.as_bytes())?;
                out.finish()?;
            }
            Submission::Script(script) => say(cluster::submit(&script, &settings.output)? + &watch),
        }
        Ok(None)
    }
}
