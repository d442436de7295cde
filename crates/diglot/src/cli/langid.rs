//! `diglot langid`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;

use anyhow::Context;

use super::output::Output;
use super::sources::Sources;

/// How much of a line is looked at.
const MAX_LINE: u64 = 1 << 20;

/// Print the language of each line: a BCP 47 tag (und if none), a tab and the confidence
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 'Le musée est ouvert.' | diglot langid")]
pub struct Args {
    /// Text in UTF-8; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let name = || args.file.display().to_string();
    let source: Box<dyn Read> = match args.file.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(&args.file).with_context(name)?),
    };
    let mut input = BufReader::with_capacity(1 << 16, source);
    let mut out = Output::text(args.output.as_deref(), &Sources::of([&args.file]), &["tsv"])?;
    out.spare_if(input.fill_buf().with_context(name)?.is_empty())?;
    let mut line = Vec::new();
    while (&mut input).take(MAX_LINE).read_until(b'\n', &mut line).with_context(name)? > 0 {
        if line.len() as u64 == MAX_LINE && !line.ends_with(b"\n") {
            input.skip_until(b'\n').with_context(name)?;
        }
        let (lang, confidence) = crate::identify(String::from_utf8_lossy(&line).trim());
        writeln!(out, "{lang}\t{confidence:.3}")?;
        line.clear();
        // Whoever sends a line at a time is waiting for its answer.
        if input.buffer().is_empty() {
            out.flush()?;
        }
    }
    out.finish()
}
