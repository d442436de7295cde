//! `diglot completions` and `diglot man`, both made from the flags.

use std::io::Write;
use std::path::PathBuf;

use clap::CommandFactory;
use diglot_job::At;

use super::Command;
use super::output::Output;

/// Print the script that completes diglot's commands and flags in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  diglot completions bash > ~/.local/share/bash-completion/completions/diglot"
)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

/// Write a man page for diglot, and one for each of its commands
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot man ~/.local/share/man/man1")]
pub struct Man {
    /// The folder to write them to
    dir: PathBuf,
}

pub fn completions(Completions { shell }: Completions) -> anyhow::Result<()> {
    // The generator panics if it cannot write, as it cannot to a closed pipe.
    let (mut script, mut out) = (Vec::new(), Output::stdout());
    clap_complete::generate(shell, &mut Command::command(), "diglot", &mut script);
    out.write_all(&script)?;
    out.finish()
}

pub fn man(Man { dir }: Man) -> anyhow::Result<()> {
    std::fs::create_dir_all(&dir).at(&dir)?;
    Ok(clap_mangen::generate_to(Command::command(), &dir).at(&dir)?)
}
