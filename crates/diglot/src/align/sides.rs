//! Reading the files that are to be aligned.

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use diglot_align::{OutsideError, Translator};
use diglot_core::{Block, Document};
use diglot_ingest::Text;
use diglot_ingest::pairs::tidy;
use diglot_job::reader::{Outcome, Reader};
use diglot_job::{At, Error, Event, Result};
use foldhash::HashMap;

/// Two files that translate each other.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FilePair {
    /// The file in the first language.
    pub src: PathBuf,
    /// The file in the second.
    pub trg: PathBuf,
    /// A machine translation of the source, line by line.
    pub translation: Option<PathBuf>,
}

impl FilePair {
    /// A file and its translation.
    pub fn new(src: impl Into<PathBuf>, trg: impl Into<PathBuf>) -> Self {
        Self { src: src.into(), trg: trg.into(), translation: None }
    }
}

/// A text file with a block for each line. Empty lines stay, so that beads count as the file does.
pub(super) fn lines(path: &Path) -> Result<Document> {
    let text = Text::read_all(path).at(path)?;
    Ok(Document { url: path.display().to_string(), ..of_lines(text.lines()) })
}

pub(super) fn of_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Document {
    let blocks = lines.map(|line| Block { text: tidy(line), ..Block::default() }).collect();
    Document { blocks, ..Document::default() }
}

/// A file of any readable type. If it holds several pages, they follow each other.
pub(super) fn document(
    reader: &Reader,
    path: &Path,
    strict: bool,
    notify: &dyn Fn(Event),
) -> Result<Document> {
    let mut whole = Document { url: path.display().to_string(), ..Document::default() };
    let (mut losses, mut markup) = (Vec::new(), Vec::new());
    let take = |batch: Vec<Outcome>| {
        for outcome in batch {
            match outcome {
                Outcome::Page(page, _) => {
                    whole.machine_translated =
                        page.machine_translated.or(whole.machine_translated.take());
                    whole.opted_out |= page.opted_out;
                    let agrees = whole.blocks.is_empty() || whole.licence == page.licence;
                    whole.licence = page.licence.clone().filter(|_| agrees);
                    whole.blocks.extend(page.blocks);
                    markup.extend(page.markup);
                }
                Outcome::Loss(loss) | Outcome::Sitemap(loss, _) => losses.push(loss),
                Outcome::Warning(warning) => notify(Event::Warning(&warning)),
            }
        }
        ControlFlow::<()>::Continue(())
    };
    let _ = reader.read(path, |batch| batch, take)?;
    whole.markup.extend(markup);
    if let (Some(loss), true) = (losses.first(), whole.blocks.is_empty()) {
        let cause = format!("{} ({})", loss.reason.meaning(), loss.detail);
        return Err(io::Error::other(cause)).at(path);
    }
    for loss in losses.into_iter().filter(|loss| loss.reason.is_fault()) {
        if strict {
            return Err(Error::Strict(loss));
        }
        notify(Event::Warning(&format!("skipped {}: {}", loss.place, loss.detail)));
    }
    Ok(whole)
}

/// Translations that were made beforehand, by the line that each translates.
pub(super) struct Translations(HashMap<String, String>);

impl Translations {
    /// Those of all the `files`, if any has one.
    pub fn read(files: &[FilePair]) -> Result<Option<Self>> {
        let mut known = HashMap::default();
        for FilePair { src, translation, .. } in files {
            let Some(path) = translation else { continue };
            let (sources, translations) = (lines(src)?.blocks, lines(path)?.blocks);
            let (found, expected) = (translations.len(), sources.len());
            if found != expected {
                let cause = format!("has {found} lines, but {} has {expected}", src.display());
                return Err(io::Error::other(cause)).at(path);
            }
            known.extend(sources.into_iter().zip(translations).map(|(a, b)| (a.text, b.text)));
        }
        Ok((!known.is_empty()).then_some(Self(known)))
    }
}

impl Translator for Translations {
    fn translate(&self, sentences: &[&str]) -> Result<Vec<String>, OutsideError> {
        Ok(sentences.iter().map(|&text| self.0.get(text).cloned().unwrap_or_default()).collect())
    }
}
