//! `diglot discover`.

use std::io::Write;
use std::path::PathBuf;

use super::inputs::Inputs;
use super::output::Output;
use super::progress::Progress;
use crate::{Lang, Prospect, Settings};

/// Rank the sites in a crawl or its index by how much parallel text they promise
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  diglot discover cdx-00000.gz --langs en,fr -o sites.tsv\n  diglot mine --inputs sites.tsv --langs en,fr -o out"
)]
#[command(mut_arg("inputs", |arg| arg.help("CDX or CDXJ shards, Common Crawl's Parquet index, or archives")))]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// The two languages
    #[arg(long, required = true, value_delimiter = ',', value_name = "A,B")]
    #[arg(value_parser = crate::settings::parse_lang)]
    langs: Vec<Lang>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many threads work [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let settings = Settings {
        inputs: args.inputs.paths()?,
        langs: args.langs,
        threads: args.threads.unwrap_or(0),
        ..Settings::default()
    };
    let prospects = {
        let progress = Progress::default();
        crate::discover(&settings, &|event| progress.show(event))?
    };
    let mut out = Output::open(args.output.as_deref())?;
    // A comment to `--inputs`, which takes the first column.
    writeln!(out, "# url\ttwins\t{}_pages\t{}_pages", settings.langs[0], settings.langs[1])?;
    for Prospect { url, twins, pages: [src, trg] } in prospects {
        writeln!(
            out,
            "{}\t{twins}\t{src}\t{trg}",
            diglot_crawl::redact(&url).replace(char::is_control, "")
        )?;
    }
    out.finish()
}
