//! `diglot status`.

use std::io::Write;
use std::path::PathBuf;

use super::output::Output;
use super::printable;

/// Say how far a run of `mine` is, and name its failed shards with their logs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot status out")]
pub struct Args {
    /// The output folder of the run
    dir: PathBuf,
}

pub fn run(Args { dir }: Args) -> anyhow::Result<()> {
    let (status, mut out) = (diglot_mine::cluster::status(&dir)?, Output::stdout());
    writeln!(out, "{}", printable(status.text))?;
    out.finish()?;
    anyhow::ensure!(!status.has_failed, "{}: the run will not finish by itself", dir.display());
    Ok(())
}
