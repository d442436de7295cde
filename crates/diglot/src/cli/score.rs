//! `diglot score`.

use std::path::PathBuf;

use diglot_export::{TmxWriter, TsvWriter};

use super::output::{Output, is_tmx};
use super::pairing::Pairing;
use super::progress::Progress;
use super::say;
use crate::summary::counted;
use crate::{Event, Lang, Reason, Scored, Settings, pair_id};

/// Score the pairs of a TSV or TMX file, merge its repeats and leave out the bad ones
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot score memory.tmx --langs en,fr -o clean.tmx")]
pub struct Args {
    /// A TSV or TMX file, compressed or not; - is standard input
    pairs: PathBuf,
    /// The two language tags, in the order of a table's columns
    #[arg(long, required = true, value_delimiter = ',', value_name = "A,B")]
    langs: Vec<Lang>,
    /// What to write [default: tmx to a file so named, or else tsv]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pairing: Pairing,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Tsv,
    Tmx,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let settings = Settings { langs: args.langs, ..args.pairing.settings() };
    let langs = settings.check_one_pair()?;
    let progress = Progress::default();
    let notify = |event: Event| progress.show(event);
    let mut scores = crate::score(&args.pairs, &settings, &notify)?;
    let path = args.output.as_deref();
    let (mut out, mut written) = (Output::open(path)?, 0);
    if args.format.map_or(path.is_some_and(is_tmx), |format| format == Format::Tmx) {
        let mut tmx = TmxWriter::new(&mut out, langs)?;
        for scored in &mut scores {
            let Scored { pair, .. } = scored?;
            tmx.write(pair_id(&pair), &pair)?;
            written += 1;
        }
        tmx.finish()?;
    } else {
        let mut tsv = TsvWriter::with_columns(&mut out, scores.extra_columns())?;
        for scored in &mut scores {
            let Scored { pair, extra } = scored?;
            tsv.write_with(pair_id(&pair), &pair, &extra)?;
            written += 1;
        }
    }
    out.finish()?;

    let dropped = scores.dropped();
    say(format!("{} kept\n{dropped}", counted(written, "sentence pair")).trim_end());
    if dropped.count(Reason::WrongLanguage) > written {
        say("  Check --langs, which for a table must be in the order of its columns.");
    } else if let (0, Some(best)) = (written, scores.best_score()) {
        say(format_args!(
            "  The best score was {best:.3}, and --min-score is {}.",
            settings.min_score
        ));
    }
    Ok(())
}
