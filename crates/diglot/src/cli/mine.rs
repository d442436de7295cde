//! `diglot mine`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::{Lang, Match, Settings};

use super::crawl::{Crawling, catch_interrupts};
use super::inputs::Inputs;
use super::pairing::Pairing;
use super::progress::Progress;
use super::say;

/// Find the pages and sentences that translate each other, and write them as TMX and TSV
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot mine https://example.org --langs en,fr -o out")]
#[command(mut_arg("inputs", |arg| arg.help("Addresses, archives, mirrors, records or documents; - is standard input")))]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Language tags; the first is paired with each of the others
    #[arg(long, required = true, value_delimiter = ',', value_name = "A,B")]
    langs: Vec<Lang>,
    /// The folder to write to; a second run there reuses the work of the first
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The evidence that may pair pages; without content, only languages confirm a pair
    #[arg(long = "match", value_delimiter = ',', value_name = "KINDS")]
    #[arg(default_value = "url,links,content")]
    evidence: Vec<Match>,
    /// Compare content by word n-grams of this length, and write their cosines; best with --translate
    #[arg(long, value_name = "N")]
    ngram: Option<NonZeroUsize>,
    /// Drop page pairs that score lower
    #[arg(long, value_name = "P", default_value_t = Settings::default().min_page_score)]
    min_page_score: f32,
    /// Page pairs that are already known: source address, tab, target address
    #[arg(long, value_name = "FILE")]
    pairs: Option<PathBuf>,
    /// Tell boilerplate with this model from `diglot boilernet train`, and not the built-in one
    #[arg(long, value_name = "FILE")]
    boilerplate_model: Option<PathBuf>,
    /// Hosts that are one site; repeat the flag for each such site
    #[arg(long = "site", value_name = "A,B")]
    sites: Vec<String>,
    /// Into how many separately saved parts the sites are divided [default: by size]
    #[arg(long, value_name = "N")]
    shards: Option<usize>,
    /// Mine each site without the words that the other sites taught
    #[arg(long)]
    no_pool: bool,
    #[command(flatten)]
    pairing: Pairing,
    #[command(flatten)]
    crawling: Crawling,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let hosts = |site: &String| site.split(',').map(|host| host.trim().to_owned()).collect();
    let settings = Settings {
        inputs: args.inputs.paths()?,
        langs: args.langs,
        output: args.output,
        evidence: args.evidence,
        ngram: args.ngram,
        min_page_score: args.min_page_score,
        pairs: args.pairs,
        boilerplate_model: args.boilerplate_model,
        sites: args.sites.iter().map(hosts).collect(),
        shards: args.shards.unwrap_or(0),
        pool: !args.no_pool,
        crawl: args.crawling.settings(),
        ..args.pairing.settings()
    };
    if settings.inputs.iter().any(|input| crate::crawl::address(input).is_some()) {
        catch_interrupts();
    }
    let summary = {
        let progress = Progress::default();
        crate::mine(&settings, &|event| progress.show(event))?
    };
    say(format_args!(
        "{summary}Wrote to {}: {}",
        settings.output.display(),
        summary.files.join(", ")
    ));
    Ok(())
}
