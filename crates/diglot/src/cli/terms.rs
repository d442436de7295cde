//! `diglot terms`.

use std::path::PathBuf;

use diglot_export::glossary::{Row, write_tbx, write_tsv, write_xlsx};
use diglot_export::promised_format;
use diglot_ingest::pairs::listed_terms;
use diglot_job::At;

use super::output::Output;
use super::progress::Progress;
use super::say;
use super::sources::Sources;
use crate::{Glossary, Lang, Settings};

/// Draw a bilingual glossary from a file of pairs or a finished run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot terms memory.tmx --langs en,fr -o glossary.tbx")]
pub struct Args {
    /// A file of pairs as for `score`, or the output folder of a run; - is standard input
    pairs: PathBuf,
    /// The language of the terms, then that of their translations [default for a run: its first corpus]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    #[arg(value_parser = diglot_job::settings::parse_lang)]
    langs: Vec<Lang>,
    /// Look up the terms of this list or table instead of finding terms
    #[arg(long = "for", value_name = "FILE")]
    wanted: Option<PathBuf>,
    /// Write to this .tsv, .xlsx or .tbx file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Stop at the first faulty record instead of skipping it
    #[arg(long)]
    strict: bool,
    /// How many threads work [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (path, sources) = (args.output.as_deref(), Sources::of([&args.pairs]).and(&args.wanted));
    let mut out = Output::text(path, &sources, &["tsv", "xlsx", "tbx"])?;
    let wanted = args
        .wanted
        .as_deref()
        .map(|path| listed_terms(path, args.langs.first().copied()).at(path))
        .transpose()?;
    let mut settings = Settings::default();
    (settings.langs, settings.strict) = (args.langs, args.strict);
    settings.threads = args.threads.unwrap_or_default();
    let progress = Progress::default();
    let Glossary { langs, terms } =
        crate::terms(&args.pairs, wanted.as_deref(), &settings, &|event| progress.show(event))?;
    let rows = Vec::from_iter(terms.iter().map(|term| Row {
        terms: [&term.src, &term.trg],
        score: term.score,
        count: term.count,
        example: [&term.example[0], &term.example[1]],
    }));
    match path.and_then(promised_format) {
        Some("tbx") => write_tbx(&mut out, langs, &rows)?,
        Some("xlsx") => write_xlsx(&mut out, &rows)?,
        _ => write_tsv(&mut out, &rows)?,
    }
    out.finish_unless(rows.is_empty())?;

    let entries: Vec<_> = terms.chunk_by(|a, b| a.src == b.src).collect();
    let varied = entries.iter().filter(|rows| rows.len() > 1).count();
    say(super::written(entries.len() as u64, "term", path));
    if entries.is_empty() {
        say(
            "  The input has no sentence pairs in these languages, or too few for a term to recur.",
        );
    } else if varied > 0 {
        say(format_args!("  {varied} of them had several translations, each in a row of its own."));
    }
    if let missing @ 1.. = terms.iter().filter(|term| term.trg.is_empty()).count() {
        say(format_args!("  No translation was found for {missing} of them."));
    }
    Ok(())
}
