//! `diglot review`.

use std::io::Write;
use std::path::PathBuf;

use clap::Arg;
use clap::builder::Resettable;
use diglot_job::accounts::counted;
use diglot_job::filter::REVIEWED;
use diglot_job::pairing::two_langs;
use diglot_mine::FinishedRun;

use super::flags::overrule;
use super::output::Output;
use super::pairing::Pairing;
use super::progress::Progress;
use super::publishing::Publishing;
use super::{printable, say};
use crate::{Error, Format};

/// Judge and correct a finished run, or two documents, in the browser
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  diglot review out\n  diglot review guide.en.pdf guide.fr.docx --langs en,fr -o out"
)]
#[command(mut_args = only_for_documents)]
pub struct Args {
    /// The output folder of a run, or else the document in the first language
    #[arg(value_name = "DIR|SRC")]
    first: PathBuf,
    /// The document in the second language
    #[arg(requires = "output")]
    trg: Option<PathBuf>,
    /// Listen on this port of 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// The folder for the outputs and the decisions of two documents
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// The formats of their outputs, as for `mine` [default: tmx,tsv]
    #[arg(long = "format", value_delimiter = ',', value_name = "FORMATS")]
    formats: Vec<Format>,
    /// Read the scanned pages of PDFs with an installed Tesseract
    #[arg(long)]
    ocr: bool,
    /// Carry bold, links and the like into TMX and XLIFF
    #[arg(long)]
    inline_tags: bool,
    #[command(flatten)]
    pairing: Pairing,
    #[command(flatten)]
    publishing: Publishing,
}

/// A finished run has its own settings.
fn only_for_documents(arg: Arg) -> Arg {
    match arg.get_id().as_str() {
        "first" | "trg" | "port" | "no_open" => arg,
        _ => arg.required_unless_present(Resettable::Reset).requires("trg"),
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let folder = match args.trg {
        Some(trg) => {
            let mut settings = args.pairing.settings()?;
            overrule!(settings, args; output, formats, ocr, inline_tags);
            args.publishing.overrule(&mut settings);
            two_langs(&settings.langs)?;
            (settings.inputs, settings.twins) = (vec![args.first, trg], true);
            diglot_review::check_not_open(&settings.output)?;
            let progress = Progress::default();
            let summary = crate::mine(&settings, &|event| progress.show(event))?;
            drop(progress);
            say(summary.to_string().trim_end());
            settings.output
        }
        None if args.first.is_file() => {
            let hint = "give the folder of a run, or two documents with --langs and -o";
            Err(Error::Settings(format!("{} is a file; {hint}", args.first.display())))?
        }
        None => args.first,
    };
    let run = FinishedRun::enter(&folder)?;
    let (settings, decisions) = (run.settings.clone(), folder.join(REVIEWED));
    let write = move || {
        let progress = Progress::default();
        let summary = run.write(&|event| progress.show(event))?;
        let corpora = summary
            .corpora
            .iter()
            .map(|it| format!("{}: {}", it.name, counted(it.sentence_pairs, "sentence pair")));
        let done = format!(
            "Wrote the outputs to {}. {}.",
            folder.display(),
            Vec::from_iter(corpora).join("; ")
        );
        say(&done);
        let warnings = summary.warnings.iter().map(|warning| format!("\nWarning: {warning}"));
        Ok(printable(done + &String::from_iter(warnings)))
    };
    let progress = Progress::default();
    let server =
        diglot_review::serve(&settings, args.port.unwrap_or(0), Box::new(write), &|event| {
            progress.show(event)
        })?;
    let mut out = Output::stdout();
    writeln!(out, "{}", server.url)?;
    out.finish()?;
    say(format_args!(
        "Each decision is saved at once in {}. Ctrl-C ends the review.",
        decisions.display()
    ));
    if !args.no_open && webbrowser::open(&server.door.to_string_lossy()).is_err() {
        say("No browser could be opened, so open the address above.");
    }
    Ok(server.wait()?)
}
