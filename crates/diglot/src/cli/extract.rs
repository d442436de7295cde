//! `diglot extract`.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use diglot_core::find_byte;

use super::inputs::Inputs;
use super::output::Output;
use super::progress::Progress;
use super::skipped;
use super::{say, written};
use crate::extract::extract_with_progress;
use crate::{Extracted, Lang, Page, Scope, Settings};

/// Print the main content of each page, in input order
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diglot extract site.warc.gz > pages.jsonl")]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// All visible text, menus included
    #[arg(long, conflicts_with = "boilerplate_model")]
    all: bool,
    /// How to print each page
    #[arg(long, value_enum, default_value_t = Format::Jsonl)]
    format: Format,
    /// Tell boilerplate with this model from `diglot boilernet train`, and not the built-in one
    #[arg(long, value_name = "FILE")]
    boilerplate_model: Option<PathBuf>,
    /// The languages expected, which settle close calls
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    #[arg(value_parser = diglot_job::settings::parse_lang)]
    langs: Vec<Lang>,
    /// Read the scanned pages of PDFs with an installed Tesseract
    #[arg(long, requires = "langs")]
    ocr: bool,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many threads work [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Fail on a faulty record instead of skipping it
    #[arg(long)]
    strict: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A line of JSON: id (if given), url, lang and text
    Jsonl,
    /// A block a line, and an empty line after each page
    Text,
    /// Markdown, with a rule between pages
    Markdown,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut settings = Settings::default();
    let (inputs, sources) = args.inputs.with_sources()?;
    let sources = sources.and(&args.boilerplate_model);
    (settings.inputs, settings.langs, settings.ocr) = (inputs, args.langs, args.ocr);
    (settings.threads, settings.boilerplate_model) =
        (args.threads.unwrap_or(0), args.boilerplate_model);
    let (mut pages, mut is_empty) = (0, true);
    let mut out = Output::text(args.output.as_deref(), &sources, &["jsonl", "json", "md"])?;
    let mut skipped = skipped::start(args.strict);
    let mut handle = |extracted| -> anyhow::Result<()> {
        is_empty &= !matches!(&extracted, Extracted::Page(page) if page.lines().next().is_some());
        pages += u64::from(matches!(extracted, Extracted::Page(_)));
        match extracted {
            Extracted::Page(page) => match args.format {
                Format::Jsonl => write_page(&mut out, &page)?,
                Format::Text => writeln!(out, "{}\n", page.text())?,
                Format::Markdown => {
                    let rule = if pages == 1 { "" } else { "\n---\n\n" };
                    writeln!(out, "{rule}{}", page.markdown())?;
                }
            },
            Extracted::Warning(warning) => skipped.warn(warning),
            Extracted::Loss(loss) => skipped.add(loss)?,
        }
        Ok(())
    };
    let sink = |extracted| handle(extracted).map_or_else(ControlFlow::Break, ControlFlow::Continue);
    let (scope, progress) =
        (if args.all { Scope::All } else { Scope::Content }, Progress::default());
    let flow = extract_with_progress(&settings, scope, sink, &|event| progress.show(event))?;
    drop(progress);
    if let ControlFlow::Break(error) = flow {
        return Err(error);
    }
    out.finish_unless(is_empty)?;
    args.output.inspect(|path| say(written(pages, "page", Some(path))));
    skipped::report(&skipped);
    Ok(())
}

fn write_page(out: &mut impl Write, page: &Page) -> io::Result<()> {
    match &page.id {
        Some(id) => write!(out, r#"{{"id":{id},"url":"#)?,
        None => write!(out, r#"{{"url":"#)?,
    }
    serde_json::to_writer(&mut *out, &page.url)?;
    write!(out, r#","lang":"{}","text":""#, page.lang)?;
    for (number, line) in page.lines().enumerate() {
        if number > 0 {
            out.write_all(br"\n")?;
        }
        // Few lines need escaping, and serde_json looks at one byte at a time.
        if find_byte(line.as_bytes(), &[0..=0x1f, b'"'..=b'"', b'\\'..=b'\\']).is_none() {
            out.write_all(line.as_bytes())?;
        } else {
            let quoted = serde_json::to_vec(line)?;
            out.write_all(&quoted[1..quoted.len() - 1])?;
        }
    }
    out.write_all(b"\"}\n")
}
