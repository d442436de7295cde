//! `diglot discover`.

use std::io::Write;
use std::path::PathBuf;

use super::inputs::Inputs;
use super::output::Output;
use super::progress::Progress;
use super::{say, written};
use crate::{Lang, Prospect};

/// Rank the sites in a crawl or its index by how much parallel text they promise
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  diglot discover cdx-00000.gz --langs en,fr -o sites.tsv\n  diglot mine --inputs sites.tsv --langs en,fr -o out"
)]
#[command(mut_arg("inputs", |arg| arg.help("CDX or CDXJ shards, Common Crawl's Parquet index or archives, as files or folders")))]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// The two languages
    #[arg(long, required = true, value_delimiter = ',', value_name = "A,B")]
    #[arg(value_parser = diglot_job::settings::parse_lang)]
    langs: Vec<Lang>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many threads work [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (inputs, sources) = args.inputs.with_sources()?;
    let langs = diglot_job::pairing::two_langs(&args.langs)?;
    let mut out = Output::text(args.output.as_deref(), &sources, &["tsv"])?;
    let prospects = {
        let progress = Progress::default();
        diglot_audit::discover::discover(&inputs, langs, args.threads.unwrap_or(0), &|event| {
            progress.show(event)
        })?
    };
    out.spare_if(prospects.is_empty())?;
    let sites = prospects.len() as u64;
    // A comment to `--inputs`, which takes the first column.
    writeln!(out, "# url\ttwins\t{}_pages\t{}_pages", langs[0], langs[1])?;
    for Prospect { url, twins, pages: [src, trg], .. } in prospects {
        writeln!(
            out,
            "{}\t{twins}\t{src}\t{trg}",
            diglot_address::redact(&url).replace(char::is_control, "")
        )?;
    }
    out.finish()?;
    match sites {
        0 => say(format_args!("No site has pages in both {} and {}.", langs[0], langs[1])),
        _ => say(format_args!(
            "{}, the most promising first. `diglot mine --inputs` reads this table.",
            written(sites, "site", args.output.as_deref())
        )),
    }
    Ok(())
}
