//! `diglot align`.

use std::io;
use std::path::{Path, PathBuf};

use diglot_export::write_beads;
use diglot_ingest::table;
use diglot_job::accounts::counted;
use diglot_job::{At, Result};

use super::corpus::{Corpus, Place};
use super::inputs::locate;
use super::output::{Output, has_content};
use super::pairing::Pairing;
use super::progress::Progress;
use super::publishing::Publishing;
use super::sources::Sources;
use super::{corpus, say};
use crate::{Aligned, Dropped, Error, FilePair, Format, ParseFormatError, Reason, Settings};

/// Align the sentences of two documents that translate each other
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  diglot align guide.en.pdf guide.fr.docx --langs en,fr -o guide.tmx"
)]
pub struct Args {
    /// The document in the first language
    #[arg(required_unless_present = "batch")]
    src: Option<PathBuf>,
    /// The document in the second language
    #[arg(required_unless_present = "batch")]
    trg: Option<PathBuf>,
    /// Align many, learning from all: rows of source, target, output and optionally the source's
    /// translation, tab-separated
    #[arg(long, value_name = "FILE", conflicts_with_all = ["src", "output"])]
    batch: Option<PathBuf>,
    /// The files are plain text, and each line is a sentence
    #[arg(long)]
    lines: bool,
    /// Read the scanned pages of PDFs with an installed Tesseract
    #[arg(long, conflicts_with = "lines")]
    ocr: bool,
    /// Carry bold, links and the like into TMX and XLIFF
    #[arg(long, conflicts_with = "lines")]
    inline_tags: bool,
    /// beads, which are sentence numbers such as `[0, 1]:[0]`; tsv, tmx, xliff, moses, jsonl, sent, documents or context, each
    /// perhaps with .gz or .zst; parquet; xlsx; dataset [default: by the file's name, or tsv]
    #[arg(long, value_parser = parse_format)]
    format: Option<Choice>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pairing: Pairing,
    #[command(flatten)]
    publishing: Publishing,
}

#[derive(Clone, Copy)]
enum Choice {
    Beads,
    Pairs(Format),
}

fn parse_format(name: &str) -> Result<Choice, ParseFormatError> {
    if name == "beads" { Ok(Choice::Beads) } else { name.parse().map(Choice::Pairs) }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let config = args.pairing.config.clone();
    let mut settings = args.pairing.settings()?;
    args.publishing.overrule(&mut settings);
    let sources = Sources::named_by(&settings).and(config).and(&args.batch);
    settings.lines |= args.lines;
    settings.ocr |= args.ocr;
    settings.inline_tags |= args.inline_tags;
    let (files, outputs) = match args.batch {
        Some(batch) => read_batch(&batch)?,
        None => {
            let (src, trg) = args.src.zip(args.trg).expect("they are required without a batch");
            (vec![FilePair::new(src, trg)], vec![args.output.unwrap_or("-".into())])
        }
    };
    let sources =
        files.iter().fold(sources, |all, it| all.and([&it.src, &it.trg]).and(&it.translation));
    let choice = args.format.or(corpus::only_format(&settings).map(Choice::Pairs));
    for path in &outputs {
        sources.spare(path)?;
        match choice {
            Some(Choice::Beads) if settings.split.is_some() => {
                Err(Error::Settings("--split deals sentence pairs, and not beads".to_owned()))?
            }
            Some(Choice::Beads) => {}
            Some(Choice::Pairs(format)) => corpus::check(path, format, &settings)?,
            None => corpus::check(path, corpus::format(path, None)?, &settings)?,
        }
    }
    let progress = Progress::default();
    let alignments = crate::align(&files, &settings, &|event| progress.show(event))?;
    let (mut written, mut dropped) = (0, Dropped::default());
    for (aligned, path) in alignments.iter().zip(&outputs) {
        if aligned.lacks_text && has_content(path) {
            say(format_args!("warning: {} is left as it is", path.display()));
        } else {
            write(path, aligned, choice, &settings, &sources)?;
        }
        written += aligned.sentence_pairs.len() as u64;
        dropped.extend(&aligned.dropped);
    }
    for (FilePair { src, trg, .. }, aligned) in files.iter().zip(&alignments) {
        if let Some([of_src, of_trg]) = aligned.coverage.map(|it| it.map(percent)) {
            let (src, trg) = (src.display(), trg.display());
            say(format_args!("{of_src} of {src} and {of_trg} of {trg} have a counterpart."));
        }
    }
    if let Some(Choice::Beads) = args.format {
        let beads = || alignments.iter().flat_map(|aligned| &aligned.beads);
        let alone = beads().filter(|bead| bead.src.is_empty() || bead.trg.is_empty()).count();
        say(format_args!("{}, {alone} of them unmatched", counted(beads().count() as u64, "bead")));
    } else {
        let path = Some(&*outputs[0]).filter(|_| outputs.len() == 1);
        say(format!("{}\n{dropped}", super::written(written, "sentence pair", path)).trim_end());
        let doubtful = dropped.count(Reason::Unmatched) + dropped.count(Reason::LowScore);
        if corpus::has_wrong_languages(written, &dropped) {
            say("  Check --langs, which must be in the order of the two files.");
        } else if doubtful > 0 && written > 0 && path.is_some() && !settings.lines {
            say("To see and correct what was dropped, give the two files to `diglot review`.");
        }
    }
    Ok(())
}

fn write(
    path: &Path,
    aligned: &Aligned,
    choice: Option<Choice>,
    settings: &Settings,
    sources: &Sources,
) -> anyhow::Result<()> {
    let format = match choice {
        Some(Choice::Beads) => {
            let mut out = Output::open(Some(path), sources)?;
            write_beads(&mut out, &aligned.beads)?;
            return out.finish();
        }
        Some(Choice::Pairs(format)) => Some(format),
        None => None,
    };
    let mut out =
        Corpus::create(Place { path, sources }, Format::for_file(path, format), &[], settings)?;
    aligned.sentence_pairs.iter().try_for_each(|pair| out.write(pair, &[]))?;
    if let Some((whole, context)) = out.whole.as_mut().zip(aligned.context.as_ref()) {
        whole.write_pages(aligned.documents.each_ref())?;
        whole.write_context(context)?;
    }
    out.finish(aligned.lacks_text)
}

/// The pairs of files that a batch lists, and the output of each.
fn read_batch(path: &Path) -> Result<(Vec<FilePair>, Vec<PathBuf>)> {
    let (mut files, mut outputs) = (Vec::new(), Vec::new());
    let mut taken = foldhash::HashSet::default();
    for row in table::read(path, 3).at(path)? {
        let table::Row { line, cells } = row.at(path)?;
        let fault = |cause: &str| io::Error::other(format!("line {line}: {cause}"));
        let find = |name: &String| {
            locate(name, path).ok_or_else(|| fault(&format!("there is no {name}"))).at(path)
        };
        let ([src, trg, output] | [src, trg, output, _]) = &cells[..] else {
            let expected = "expected source, target, output and perhaps a translation, with tabs";
            return Err(fault(expected)).at(path);
        };
        let translation = cells.get(3).map(find).transpose()?;
        let pair = FilePair { src: find(src)?, trg: find(trg)?, translation };
        if cells.iter().filter(|&cell| cell == output).count() > 1 || !taken.insert(output.clone())
        {
            return Err(fault(&format!("the output {output} is named twice"))).at(path);
        }
        files.push(pair);
        outputs.push(output.into());
    }
    if files.is_empty() {
        return Err(io::Error::other("the batch lists no files")).at(path);
    }
    Ok((files, outputs))
}

/// A little is not shown as nothing.
fn percent(share: f32) -> String {
    format!("{:.1$}%", 100.0 * share, usize::from(share > 0.0 && share < 0.01))
}
