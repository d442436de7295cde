//! `diglot mine`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::cluster::Cluster;
use super::crawl::{Crawling, prepare_to_crawl};
use super::flags::{Flag, overrule, usually};
use super::inputs::Inputs;
use super::pairing::Pairing;
use super::publishing::Publishing;
use super::say;
use crate::{Error, Format, Match, Settings};

/// Find the pages and sentences that translate each other, and write them as TMX and TSV
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot mine https://example.org --langs en,fr -o out")]
#[command(mut_arg("inputs", |arg| arg.help("Addresses, archives, mirrors, records or documents; - is standard input")))]
#[command(mut_arg("inputs", |arg| arg.required_unless_present("config")))]
#[command(mut_arg("langs", |arg| arg.help("Language tags; the first is paired with each of the others")))]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// The folder to write to; a second run there reuses the work of the first
    #[arg(short, long, required_unless_present = "config", value_name = "DIR")]
    output: Option<PathBuf>,
    /// Any of tmx, xliff, tsv, moses, jsonl, sent, documents and context, each perhaps with .gz or .zst; parquet; xlsx; dataset [default: tmx,tsv]
    #[arg(long = "format", value_delimiter = ',', value_name = "FORMATS")]
    formats: Vec<Format>,
    /// Pair every two of the languages, and not only the first with each other one
    #[arg(long)]
    all_pairs: bool,
    /// Obey the decisions that were saved from report.html; may be repeated
    #[arg(long, value_name = "FILE")]
    decisions: Vec<PathBuf>,
    /// The evidence that may pair pages; without content, only languages confirm a pair [default: url,links,content]
    #[arg(long = "match", value_delimiter = ',', value_name = "KINDS")]
    evidence: Vec<Match>,
    /// Compare content by word n-grams of this length, and write their cosines; best with --translate
    #[arg(long, value_name = "N")]
    ngram: Option<NonZeroUsize>,
    #[arg(long, value_name = "P", help = usually("Drop page pairs that score lower", Settings::default().min_page_score))]
    min_page_score: Option<f32>,
    /// Page pairs that are already known: source address, tab, target address
    #[arg(long, value_name = "FILE")]
    pairs: Option<PathBuf>,
    /// Tell boilerplate with this model from `diglot boilernet train`, and not the built-in one
    #[arg(long, value_name = "FILE")]
    boilerplate_model: Option<PathBuf>,
    /// Read the scanned pages of PDFs with an installed Tesseract
    #[arg(long)]
    ocr: bool,
    /// Carry bold, links and the like into TMX and XLIFF
    #[arg(long)]
    inline_tags: bool,
    /// Hosts that are one site; repeat the flag for each such site
    #[arg(long = "site", value_name = "A,B")]
    sites: Vec<String>,
    /// Into how many separately saved parts the sites are divided [default: by size]
    #[arg(long, value_name = "N")]
    shards: Option<usize>,
    /// The memory that a run or a task may use, such as 8G; a larger site is mined in pieces [default: 4G]
    #[arg(long, value_name = "SIZE", value_parser = megabytes)]
    memory: Option<u64>,
    /// Mine each site without the words that the other sites taught
    #[arg(long)]
    no_pool: bool,
    #[command(flatten)]
    pairing: Pairing,
    #[command(flatten)]
    publishing: Publishing,
    #[command(flatten)]
    crawling: Crawling,
    #[command(flatten)]
    cluster: Cluster,
}

/// A size as Slurm takes it.
fn megabytes(text: &str) -> Result<u64, &'static str> {
    let text = text.to_ascii_uppercase();
    let text = text.trim_end_matches('B');
    let units = [('M', 1.0), ('G', 1024.0), ('T', 1024.0 * 1024.0)];
    let (number, unit) = units
        .iter()
        .find_map(|&(letter, unit)| Some((text.strip_suffix(letter)?, unit)))
        .unwrap_or((text, 1.0));
    super::crawl::amount(number)
        .map(|number| (number * unit) as u64)
        .map_err(|_| "expected a size such as 500M or 8G")
}

pub fn run(args: Args, program: &Path) -> anyhow::Result<()> {
    let hosts = |site: &String| site.split(',').map(|host| host.trim().to_owned()).collect();
    let mut settings = args.pairing.settings()?;
    settings.inline_tags |= args.inline_tags;
    args.inputs.paths()?.overrule(&mut settings.inputs);
    Vec::from_iter(args.sites.iter().map(hosts)).overrule(&mut settings.sites);
    overrule!(settings, args; output, formats, decisions, evidence, ngram, min_page_score, pairs);
    overrule!(settings, args; boilerplate_model, ocr, shards, memory, all_pairs);
    args.publishing.overrule(&mut settings);
    settings.pool &= !args.no_pool;
    args.crawling.overrule(&mut settings.crawl);
    if settings.output.extension().is_some_and(|it| {
        it.to_string_lossy().parse().is_ok_and(|it: Format| it != Format::DATASET)
    }) && !settings.output.is_dir()
    {
        let output = settings.output.display();
        Err(Error::Settings(format!(
            "-o {output}: mine writes several files, so give it a folder"
        )))?;
    }
    if settings.inputs.iter().any(|input| diglot_job::input::address(input).is_some()) {
        prepare_to_crawl(&settings.hooks);
    }
    let Some(summary) = args.cluster.run(&mut settings, program)? else { return Ok(()) };
    let own = summary.files.iter().map(|name| name.split_inclusive('/').next().unwrap_or(name));
    let mut names: Vec<&str> = own.collect();
    names.sort_by_key(|name| name.ends_with('/'));
    names.dedup();
    let folder = settings.output.display();
    say(format_args!("{summary}Wrote to {folder}: {}", names.join(", ")));
    say(format_args!(
        "Open {} to see what was dropped and why.",
        settings.output.join("report.html").display()
    ));
    if summary.corpora.iter().any(|corpus| corpus.aligned > 0) {
        say(format_args!("To correct the pairs, run `diglot review {folder}`."));
    }
    Ok(())
}
