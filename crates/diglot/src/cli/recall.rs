//! `diglot recall`.

use std::io::Write;
use std::path::PathBuf;

use diglot_audit::recall::{self, Question};
use diglot_job::accounts::counted;
use diglot_job::pairing::two_langs;

use super::crawl::prepare_to_crawl;
use super::flags::Flag;
use super::output::Output;
use super::progress::Progress;
use super::say;
use super::sources::Sources;
use crate::{CrawlSettings, Hooks, Lang};

/// Follow known pairs through a finished run, and say where they were lost
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot recall out --key known.tsv --html recall.html")]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Args {
    #[command(subcommand)]
    making: Option<Making>,
    /// The output folder of the run
    #[arg(required = true)]
    dir: Option<PathBuf>,
    /// Rows of two addresses, optionally with a probe word and two fragments; or a TMX with addresses
    #[arg(long, required = true, value_name = "FILE")]
    key: Option<PathBuf>,
    /// The corpus that the key is for [default: the run's first]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    #[arg(value_parser = diglot_job::settings::parse_lang)]
    langs: Vec<Lang>,
    /// Files of Common Crawl's index, to see how much of the key it has
    #[arg(long = "index", num_args = 1.., value_name = "FILE")]
    indexes: Vec<PathBuf>,
    /// Fetch the key's own addresses, to tell dead and changed pages from those that the crawl missed
    #[arg(long)]
    fetch: bool,
    /// The pause between requests to a site, unless robots.txt asks for more
    #[arg(long, requires = "fetch", value_name = "SECONDS", value_parser = super::crawl::amount)]
    delay: Option<f64>,
    /// Print JSON, with every lost pair
    #[arg(long)]
    json: bool,
    /// Also write a page with a chart
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write to this file instead of standard output
    #[arg(short, long, global = true, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Making {
    /// Print the words that occur a given number of times in a corpus
    #[command(
        after_help = "Example:\n  diglot recall probes news.txt.gz --frequency 10 -o probes.txt"
    )]
    Probes {
        /// Text, TSV or TMX, compressed or not
        #[arg(required = true)]
        corpus: Vec<PathBuf>,
        /// How often a word must occur
        #[arg(long, value_name = "N", default_value_t = 10)]
        frequency: u64,
        /// Print a fair sample of this many
        #[arg(long, value_name = "N")]
        count: Option<usize>,
    },
    /// Print a key of the pairs of a concordance or memory that hold a probe word
    #[command(
        after_help = "Example:\n  diglot recall key memory.tmx --langs en,fr --probes probes.txt -o known.tsv"
    )]
    Key {
        /// A TSV or TMX file whose pairs have addresses
        memory: PathBuf,
        /// The two language tags, in the order of a table's columns
        #[arg(long, required = true, value_delimiter = ',', value_name = "A,B")]
        #[arg(value_parser = diglot_job::settings::parse_lang)]
        langs: Vec<Lang>,
        /// The probe words, one a line
        #[arg(long, value_name = "FILE")]
        probes: PathBuf,
    },
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let sources = match &args.making {
        Some(Making::Probes { corpus, .. }) => Sources::of(corpus),
        Some(Making::Key { memory, probes, .. }) => Sources::of([memory, probes]),
        None => Sources::of(&args.key).and(&args.indexes),
    };
    let own: &[&str] = if args.json { &["json"] } else { &[] };
    let mut out = Output::text(args.output.as_deref(), &sources, own)?;
    let page = |path| Output::text(Some(path), &sources, &["html", "htm"]);
    let page = args.html.as_deref().map(page).transpose()?;
    match args.making {
        Some(Making::Probes { corpus, frequency, count }) => {
            let probes = recall::pick_probes(&corpus, frequency)?;
            out.spare_if(probes.is_empty())?;
            probes
                .iter()
                .take(count.unwrap_or(usize::MAX))
                .try_for_each(|it| writeln!(out, "{it}"))?;
            say(format_args!("Words that occur {}: {}", counted(frequency, "time"), probes.len()));
        }
        Some(Making::Key { memory, langs, probes }) => {
            let langs = two_langs(&langs)?;
            let drawn = recall::draw_key(&memory, langs, &probes, &mut out)?;
            out.spare_if(drawn.written == 0)?;
            say(format_args!(
                "{} drawn; left out: {} without addresses, {} unreadable",
                counted(drawn.written, "pair"),
                drawn.unplaced,
                drawn.damaged
            ));
        }
        None => {
            let (mut fetching, hooks) = (CrawlSettings::default(), Hooks::default());
            args.delay.overrule(&mut fetching.delay);
            args.fetch.then(|| prepare_to_crawl(&hooks));
            let question = Question {
                key: args.key.unwrap_or_default(),
                langs: args.langs,
                indexes: args.indexes,
                fetch: args.fetch.then_some((fetching, hooks)),
            };
            let study = {
                let progress = Progress::default();
                recall::recall(&args.dir.unwrap_or_default(), &question, &|it| progress.show(it))?
            };
            if let Some(mut page) = page {
                page.write_all(study.html().as_bytes())?;
                page.finish()?;
            }
            if args.json {
                writeln!(out, "{}", serde_json::to_string_pretty(&study)?)?;
            } else {
                write!(out, "{study}")?;
            }
        }
    }
    out.finish()
}
