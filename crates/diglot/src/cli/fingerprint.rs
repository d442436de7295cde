//! `diglot fingerprint`.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::inputs::Inputs;
use super::output::Output;
use super::skipped;
use super::{say, written};
use crate::fingerprint::{FingerprintSettings, Fingerprinted, fingerprint};

/// Print `hash team url` for each record of some crawls; near-duplicates share a hash
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot fingerprint wget.warc.gz heritrix.warc.gz > hashes")]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    comparing: Comparing,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Fail on a faulty record instead of skipping it
    #[arg(long)]
    strict: bool,
}

/// The flags that `coverage` shares.
#[derive(clap::Args)]
pub struct Comparing {
    /// The least Jaccard similarity of two texts that count as one
    #[arg(short, long, value_name = "J", default_value_t = FingerprintSettings::default().threshold)]
    threshold: f64,
    /// The team of records that name none, for all inputs or for each [default: the input's name]
    #[arg(long = "team", value_delimiter = ',', value_name = "A,B")]
    teams: Vec<String>,
    /// Tell binaries apart by their bytes, and not by their address
    #[arg(long)]
    binaries_by_content: bool,
    /// Chooses the hash functions
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many threads work [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

impl Comparing {
    pub fn settings(self) -> FingerprintSettings {
        let mut settings = FingerprintSettings::default();
        (settings.threshold, settings.seed) = (self.threshold, self.seed);
        (settings.teams, settings.binaries_by_content) = (self.teams, self.binaries_by_content);
        settings.threads = self.threads.unwrap_or(0);
        settings
    }
}

pub fn run(Args { inputs, comparing, output, strict }: Args) -> anyhow::Result<()> {
    let settings = comparing.settings();
    let (inputs, sources) = inputs.with_sources()?;
    let (mut out, mut records) = (Output::text(output.as_deref(), &sources, &[])?, 0);
    let mut skipped = skipped::start(strict);
    let mut handle = |found| -> anyhow::Result<()> {
        records += u64::from(matches!(found, Fingerprinted::Record(_)));
        match found {
            Fingerprinted::Record(record) => writeln!(out, "{record}")?,
            Fingerprinted::Loss(loss) => skipped.add(loss)?,
            Fingerprinted::Warning(warning) => skipped.warn(warning),
        }
        Ok(())
    };
    let sink = |found| handle(found).map_or_else(ControlFlow::Break, ControlFlow::Continue);
    if let ControlFlow::Break(error) = fingerprint(&inputs, &settings, sink)? {
        return Err(error);
    }
    out.finish_unless(records == 0)?;
    output.inspect(|path| say(written(records, "fingerprint", Some(path))));
    skipped::report(&skipped);
    Ok(())
}
