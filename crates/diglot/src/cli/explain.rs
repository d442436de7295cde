//! `diglot explain`.

use std::io::Write;
use std::path::PathBuf;

use super::output::Output;
use super::printable;

/// Say what became of one page in a finished run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot explain out https://example.org/en/about")]
pub struct Args {
    /// The output folder of the run
    dir: PathBuf,
    /// The address of the page, or the path of a file that was mined
    url: String,
}

pub fn run(Args { dir, url }: Args) -> anyhow::Result<()> {
    let lines = diglot_audit::explain::explain(&dir, &url)?.map_err(anyhow::Error::msg)?;
    let mut out = Output::stdout();
    lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    out.finish()
}
