//! `diglot extract`.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use crate::{Dropped, Error, Extracted, Lang, Page, Stage};

use super::inputs::Inputs;
use super::output::Output;
use super::say;

/// Print each page as a line of JSON, in input order: id (if given), url, lang and text
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot extract --all site.warc.gz > pages.jsonl")]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// All visible text, menus included. There is no boilerplate model yet, so this is also what
    /// you get without the flag
    #[arg(long)]
    all: bool,
    /// The languages expected, which settle close calls
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    langs: Vec<Lang>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many threads work [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Fail on a faulty record instead of skipping it
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let inputs = args.inputs.paths()?;
    let mut out = Output::open(args.output.as_deref())?;
    let (mut dropped, mut warned_of) = (Dropped::default(), String::new());
    let mut handle = |extracted| -> anyhow::Result<()> {
        match extracted {
            Extracted::Page(page) => write_page(&mut out, &page)?,
            Extracted::Warning(warning) => {
                say(format_args!("warning: {warning}"));
                warned_of = warning;
            }
            Extracted::Loss(loss) => {
                if loss.reason.is_fault() && args.strict {
                    return Err(Error::Strict(loss).into());
                } else if loss.reason.is_fault() && !warned_of.starts_with(&loss.place) {
                    say(format_args!("warning: skipped {}: {}", loss.place, loss.detail));
                }
                dropped.add(&loss);
            }
        }
        Ok(())
    };
    let sink = |extracted| handle(extracted).map_or_else(ControlFlow::Break, ControlFlow::Continue);
    let flow = crate::extract(&inputs, &args.langs, args.threads.unwrap_or(0), sink)?;
    if let ControlFlow::Break(error) = flow {
        return Err(error);
    }
    out.finish()?;
    if dropped.total(Stage::Record) > 0 {
        say(format_args!("Records dropped: {}", dropped.describe(Stage::Record)));
    }
    Ok(())
}

fn write_page(out: &mut impl Write, page: &Page) -> io::Result<()> {
    match &page.id {
        Some(id) => write!(out, r#"{{"id":{id},"url":"#)?,
        None => write!(out, r#"{{"url":"#)?,
    }
    serde_json::to_writer(&mut *out, &page.url)?;
    write!(out, r#","lang":"{}","text":"#, page.lang)?;
    serde_json::to_writer(&mut *out, &page.text)?;
    out.write_all(b"}\n")
}
