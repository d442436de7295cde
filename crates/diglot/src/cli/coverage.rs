//! `diglot coverage`.

use std::io::Write;
use std::path::PathBuf;

use super::fingerprint::Comparing;
use super::inputs::Inputs;
use super::output::Output;
use super::progress::Progress;
use crate::Event;
use crate::coverage::{CaptureTable, CoverageSettings, coverage};

/// Estimate how many pages there are, and each crawl's share, from how far the crawls overlap
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  diglot coverage wget.warc.gz heritrix.warc.gz httrack/ --html coverage.html\n  diglot fingerprint crawls.jsonl | diglot coverage - --json"
)]
#[command(mut_arg("inputs", |arg| arg.help("Crawls, lines of `hash team url`, or a capture table; - is standard input")))]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Print JSON, with every site and overlap
    #[arg(long)]
    json: bool,
    /// Also write the report as a page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print only the capture table: each hash, with a 0 or 1 for each team
    #[arg(long, conflicts_with_all = ["json", "html"])]
    table: bool,
    /// How many of the largest sites the text and the page list
    #[arg(long, value_name = "N", default_value_t = 50)]
    sites: usize,
    #[command(flatten)]
    comparing: Comparing,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Fail on a faulty record or line instead of skipping it
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut settings = CoverageSettings::default();
    (settings.fingerprint, settings.strict) = (args.comparing.settings(), args.strict);
    let ((inputs, sources), progress) = (args.inputs.with_sources()?, Progress::default());
    let notify = &|event: Event| progress.show(event);
    let own: &[&str] = if args.json { &["json"] } else { &[] };
    // Opened first, so that a wrong path does not waste a long run.
    let mut out = Output::text(args.output.as_deref(), &sources, own)?;
    let page = args
        .html
        .as_deref()
        .map(|path| Output::text(Some(path), &sources, &["html", "htm"]))
        .transpose()?;
    if args.table {
        CaptureTable::read(&inputs, &settings, notify)?.write(&mut out)?;
        return out.finish();
    }
    let coverage = coverage(&inputs, &settings, notify)?;
    page.iter().chain([&out]).try_for_each(|it| it.spare_if(coverage.overall.seen == 0))?;
    let names = inputs.iter().map(|path| path.file_name().unwrap_or(path.as_os_str()));
    let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
    let report = diglot_audit::coverage::report(&coverage, names.join(", "), args.sites);
    if let Some(mut page) = page {
        page.write_all(report.page().as_bytes())?;
        page.finish()?;
    }
    if args.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&coverage)?)?;
    } else {
        out.write_all(report.text().as_bytes())?;
    }
    out.finish()
}
