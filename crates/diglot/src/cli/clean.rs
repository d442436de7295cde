//! `diglot clean`.

use std::path::{Path, PathBuf};

use diglot_job::accounts::counted;

use super::earlier;
use super::flags::usually;
use super::output::Output;
use super::pairing::Pairing;
use super::progress::Progress;
use super::say;
use super::sources::Sources;
use crate::{CLEAN_MIN_SCORE, Cleaned, Error, Event, Reason, Settings, Stage};

/// Take the bad units out of a TMX, XLIFF or PO file or a table, and change nothing else
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot clean memory.tmx --langs en,fr -o clean.tmx")]
#[command(mut_arg("min_score", |arg| arg.help(usually("Reject units that score lower", CLEAN_MIN_SCORE))))]
#[command(mut_arg("keep", |arg| arg.help("Turn these rules off, such as garbled")))]
#[command(mut_arg("drop", |arg| arg.help("Also reject units with any of these flags: numbers-differ, code-differs, personal-data")))]
pub struct Args {
    /// The memory, compressed or not
    memory: PathBuf,
    /// Write the units that are kept to this file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Write the others to this file, each with its reason [default: rejects.FILE beside the output]
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,
    #[command(flatten)]
    pairing: Pairing,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let config = args.pairing.config.clone();
    let mut defaults = Settings::default();
    defaults.min_score = CLEAN_MIN_SCORE;
    let settings = args.pairing.settings_or(defaults)?;
    Sources::of(config).spare(&args.output)?;
    let rejects = args.rejects.unwrap_or_else(|| beside(&args.output));
    let progress = Progress::default();
    let Cleaned { kept, unjudged, short, rejected } =
        clean_files([&args.memory, &args.output, &rejects], &settings, &|event| {
            progress.show(event)
        })?;
    let count = rejected.total(Stage::Pair);
    say(format_args!("{} kept in {}", counted(kept, "unit"), args.output.display()));
    if unjudged > 0 {
        say(format_args!(
            "  {unjudged} of them had no finished pair in these languages, and were not judged"
        ));
    }
    if short > 0 {
        say(format_args!("  {short} of them had too few words to be judged by their meaning"));
    }
    let reasons =
        if count > 0 { format!(": {}", rejected.describe(Stage::Pair)) } else { String::new() };
    say(format_args!("{} rejected to {}{reasons}", counted(count, "unit"), rejects.display()));
    if rejected.count(Reason::LowScore) + rejected.count(Reason::LengthRatio) > 0 {
        say("Look through the rejects, since a free translation may be among them.");
    }
    Ok(())
}

/// Runs [`clean`](crate::clean) from a memory to an output and a file of rejects, with the command's
/// care for the files that are there.
pub fn clean_files(
    [memory, output, rejects]: [&Path; 3],
    settings: &Settings,
    notify: &(dyn Fn(Event) + Sync),
) -> anyhow::Result<Cleaned> {
    if [memory, output, rejects].contains(&Path::new("-")) || rejects == output {
        Err(Error::Settings("clean needs three files: the memory, -o and --rejects".to_owned()))?;
    }
    for file in [output, rejects] {
        if let Some((own, other)) = kind(memory).zip(kind(file)).filter(|(own, other)| own != other)
        {
            let file = file.display();
            Err(Error::Settings(format!(
                "{file}: clean writes the format that it reads, so end the name in .{own} and not .{other}"
            )))?;
        }
    }
    let sources = Sources::named_by(settings).and([memory]);
    let mut files = [Output::compressed(output, &sources)?, Output::compressed(rejects, &sources)?];
    let cleaned = crate::clean(memory, settings, files.each_mut().map(|file| file as _), notify)?;
    let [kept, rejected] = files;
    // The rejects come first, so that no unit is ever in neither file.
    rejected.finish_by(|it| earlier::replace(it, true))?;
    kept.finish_by(|it| earlier::replace(it, cleaned.kept > 0))?;
    Ok(cleaned)
}

/// The format of memories that a file's name promises, if any.
fn kind(path: &Path) -> Option<&'static str> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    match name.trim_end_matches(".gz").trim_end_matches(".zst").rsplit_once('.')?.1 {
        "xliff" => Some("xlf"),
        ending => ["tmx", "xlf", "po", "csv", "tsv", "xlsx"].into_iter().find(|&it| it == ending),
    }
}

fn beside(output: &Path) -> PathBuf {
    output.with_file_name(format!("rejects.{}", output.file_name().unwrap_or_default().display()))
}
