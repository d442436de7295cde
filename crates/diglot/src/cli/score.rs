//! `diglot score`.

use std::path::PathBuf;

use super::corpus::{Corpus, Place};
use super::pairing::Pairing;
use super::progress::Progress;
use super::publishing::Publishing;
use super::sources::Sources;
use super::{corpus, say};
use crate::{Error, Event, Format, Scored, Stage};

/// Score the pairs of a table or a memory, merge its repeats and leave out the bad ones
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot score memory.tmx --langs en,fr -o corpus.tsv")]
#[command(mut_arg("langs", |arg| arg.help("The two language tags, in the order of a table's columns")))]
pub struct Args {
    /// A TSV, CSV, XLSX or TMX file, compressed or not; - is standard input
    pairs: PathBuf,
    /// tsv, tmx, xliff, moses, jsonl or sent, each perhaps with .gz or .zst; parquet; xlsx; dataset [default: by the file's name, or tsv]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pairing: Pairing,
    #[command(flatten)]
    publishing: Publishing,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let config = args.pairing.config.clone();
    let mut settings = args.pairing.settings()?;
    args.publishing.overrule(&mut settings);
    let sources = Sources::named_by(&settings).and(config).and([&args.pairs]);
    let path = args.output.as_deref().unwrap_or("-".as_ref());
    let format = corpus::format(path, args.format.or(corpus::only_format(&settings)))?;
    corpus::check(path, format, &settings)?;
    if format.holds_pages() {
        Err(Error::Settings(format!(
            "--format {format} needs whole pages, which only mine and align have"
        )))?;
    }
    let progress = Progress::default();
    let notify = |event: Event| progress.show(event);
    let mut scores = crate::score(&args.pairs, &settings, &notify)?;
    let place = Place { path, sources: &sources };
    let mut out = Corpus::create(place, format, scores.extra_columns(), &settings)?;
    for scored in &mut scores {
        let Scored { pair, extra } = scored?;
        out.write(&pair, &extra)?;
    }
    let (written, dropped) = (out.written, scores.dropped());
    out.finish(written + dropped.total(Stage::Pair) == 0)?;

    say(format!("{}\n{dropped}", super::written(written, "sentence pair", Some(path))).trim_end());
    if corpus::has_wrong_languages(written, dropped) {
        say(
            "  Check --langs, which must name the file's languages, and for a table in the order of its columns.",
        );
    } else if let (0, Some(best)) =
        (written, scores.best_score().filter(|&it| it < settings.min_score))
    {
        say(format_args!(
            "  The best score was {best:.3}, and --min-score is {}.",
            settings.min_score
        ));
    }
    Ok(())
}
