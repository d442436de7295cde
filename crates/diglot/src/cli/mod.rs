//! The command line, for a program that is to be the `diglot` command. Each command is a module.

mod align;
mod boilernet;
mod clean;
mod cluster;
mod corpus;
mod coverage;
mod crawl;
mod discover;
mod earlier;
mod explain;
mod extract;
mod fingerprint;
mod flags;
mod help;
mod huge_pages;
mod inputs;
mod inspect;
mod langid;
mod manual;
mod mine;
mod output;
mod pairing;
mod progress;
mod publishing;
mod recall;
mod review;
mod score;
mod skipped;
mod sources;
mod status;
mod terms;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{CommandFactory, FromArgMatches, Parser};
use diglot_job::accounts::counted;

pub use self::clean::clean_files;

/// Turns multilingual websites into parallel corpora and translation memories.
#[derive(Parser)]
#[command(name = "diglot", version)]
#[command(
    after_help = "Example:\n  diglot mine https://example.org --langs en,fr -o out\n\n`diglot COMMAND --help` lists the flags of a command."
)]
enum Command {
    Mine(Box<mine::Args>),
    Review(Box<review::Args>),
    Crawl(crawl::Args),
    Discover(discover::Args),
    Align(align::Args),
    Score(score::Args),
    Clean(clean::Args),
    Terms(terms::Args),
    Extract(extract::Args),
    Langid(langid::Args),
    Boilernet(boilernet::Args),
    Fingerprint(fingerprint::Args),
    Coverage(coverage::Args),
    Inspect(inspect::Args),
    Recall(recall::Args),
    Explain(explain::Args),
    Status(status::Args),
    Completions(manual::Completions),
    Man(manual::Man),
    /// Parses PDFs in a process of its own, so that a bad one cannot end the run
    #[command(name = diglot_pdf::WORKER_COMMAND, hide = true)]
    PdfWorker,
}

/// The exit code that shells give for Ctrl-C.
const INTERRUPTED: u8 = 130;

/// Runs the command that is installed as `program`. Gives 0 when done, 1 on failure and 2 on wrong usage.
pub fn main(program: PathBuf, args: Vec<OsString>) -> u8 {
    huge_pages::choose();
    crate::set_pdf_worker(&program);
    let matches = help::by_job(Command::command()).get_matches_from(args);
    let result = match Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()) {
        Command::Mine(args) => mine::run(*args, &program),
        Command::Review(args) => review::run(*args),
        Command::Crawl(args) => crawl::run(args),
        Command::Discover(args) => discover::run(args),
        Command::Align(args) => align::run(args),
        Command::Score(args) => score::run(args),
        Command::Clean(args) => clean::run(args),
        Command::Terms(args) => terms::run(args),
        Command::Extract(args) => extract::run(args),
        Command::Langid(args) => langid::run(args),
        Command::Boilernet(args) => boilernet::run(args),
        Command::Fingerprint(args) => fingerprint::run(args),
        Command::Coverage(args) => coverage::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Recall(args) => recall::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Status(args) => status::run(args),
        Command::Completions(args) => manual::completions(args),
        Command::Man(args) => manual::man(args),
        Command::PdfWorker => diglot_pdf::serve().map_err(Into::into),
    };
    let Err(error) = result else { return 0 };
    // The reader has seen all that it wants, as `head` does.
    if error.downcast_ref().is_some_and(|e: &io::Error| e.kind() == io::ErrorKind::BrokenPipe) {
        return 0;
    }
    say(format_args!("error: {error:#}"));
    match error.downcast_ref() {
        Some(crate::Error::Settings(_)) => 2,
        Some(crate::Error::Interrupted(_)) => INTERRUPTED,
        _ => 1,
    }
}

/// Prints to standard error. Unlike `eprintln!` it survives a closed pipe.
fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

/// A count of what a command wrote, with the file if `-o` named one.
fn written(count: u64, noun: &str, path: Option<&Path>) -> String {
    let place = path.filter(|&it| it != "-").map(|it| format!(" to {}", it.display()));
    format!("{} written{}", counted(count, noun), place.unwrap_or_default())
}

/// A message in which crawled text cannot steer the terminal, and no address has a secret.
fn printable(message: impl Display) -> String {
    diglot_address::redact(&message.to_string()).replace(|c: char| c.is_control() && c != '\n', " ")
}
