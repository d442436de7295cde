//! `diglot crawl`, and the flags that `mine` shares with it.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use super::flags::{overrule, usually};
use super::inputs::Inputs;
use super::progress::Progress;
use super::say;
use crate::{CrawlSettings, Hooks, Lang};

/// Fetch sites politely into a WARC file, going for the pages that have twins
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  diglot crawl https://example.org --langs en,fr -o site.warc.gz"
)]
#[command(mut_arg("inputs", |arg| arg.value_name("URL").help("Addresses to start from")))]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// The languages to spend the budget on [default: all]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    #[arg(value_parser = diglot_job::settings::parse_lang)]
    langs: Vec<Lang>,
    /// The archive; the same command carries on from what it holds
    #[arg(short, long, value_name = "FILE.warc.gz")]
    output: PathBuf,
    #[command(flatten)]
    crawling: Crawling,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Crawling; the limits hold for each site")]
pub struct Crawling {
    #[arg(long, value_name = "N")]
    #[arg(help = usually("The most pages to ask for", CrawlSettings::default().max_pages))]
    max_pages: Option<u64>,
    #[arg(long, value_name = "MB", value_parser = amount)]
    #[arg(help = usually("The most megabytes to fetch", CrawlSettings::default().max_mb))]
    max_mb: Option<f64>,
    #[arg(long, value_name = "N")]
    #[arg(help = usually("The most links between an address given and a page", CrawlSettings::default().max_depth))]
    max_depth: Option<u32>,
    /// The most seconds to spend
    #[arg(long, value_name = "SECONDS", value_parser = amount)]
    max_seconds: Option<f64>,
    #[arg(long, value_name = "SECONDS", value_parser = amount)]
    #[arg(help = usually("The pause between requests, unless robots.txt asks for more", CrawlSettings::default().delay))]
    delay: Option<f64>,
    #[arg(long, value_name = "TEXT")]
    #[arg(help = usually("What the crawler calls itself; add a way to reach you", CrawlSettings::default().user_agent))]
    user_agent: Option<String>,
    /// Neither fetch nor mine the addresses that match as a whole, such as '*/print/*'; may be repeated
    #[arg(long, value_name = "GLOB")]
    skip: Vec<String>,
    /// Ask again for the pages that the archive holds, fetch those that changed, and drop those that have gone
    #[arg(long)]
    refresh: bool,
    /// Run pages in an installed Chromium, for sites that show their text only with JavaScript
    #[arg(long)]
    render: bool,
    /// Take the pages from a snapshot of Common Crawl, such as CC-MAIN-2025-33, and not the live site
    #[arg(long, value_name = "SNAPSHOT")]
    common_crawl: Option<String>,
    #[arg(long, value_name = "URL")]
    #[arg(help = usually("Common Crawl's index server", CrawlSettings::default().cc_index))]
    cc_index: Option<String>,
    #[arg(long, value_name = "URL")]
    #[arg(help = usually("Common Crawl's data host", CrawlSettings::default().cc_data))]
    cc_data: Option<String>,
}

pub fn amount(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&amount: &f64| amount.is_finite() && amount >= 0.0)
        .ok_or("expected a number, 0 or more")
}

impl Crawling {
    pub fn overrule(self, settings: &mut CrawlSettings) {
        overrule!(settings, self; max_pages, max_mb, max_depth, max_seconds, delay, user_agent);
        overrule!(settings, self; skip, refresh, render, common_crawl, cc_index, cc_data);
    }
}

/// Readies the process for a crawl's many threads, and has Ctrl-C end the crawl in good order. At
/// any other time, or a second time, Ctrl-C ends the program.
pub fn prepare_to_crawl(hooks: &Hooks) {
    super::huge_pages::keep_small();
    let stop = hooks.stop.clone();
    let _ = ctrlc::set_handler(move || {
        if !diglot_job::crawl::is_crawling() || stop.swap(true, Ordering::SeqCst) {
            std::process::exit(super::INTERRUPTED.into());
        }
    });
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (addresses, mut settings, hooks) =
        (args.inputs.paths()?, CrawlSettings::default(), Hooks::default());
    args.crawling.overrule(&mut settings);
    prepare_to_crawl(&hooks);
    let crawled = {
        let progress = Progress::default();
        diglot_job::crawl::crawl(
            &addresses,
            &args.langs,
            (&settings, &hooks),
            &args.output,
            &|event| progress.show(event),
        )?
    };
    crawled.reports.iter().for_each(say);
    say(format_args!(
        "Wrote to {}. Give it to `diglot mine` to find its pairs.",
        args.output.display()
    ));
    Ok(())
}
