//! Aligning documents that are known to translate each other.

mod sides;

use std::io;
use std::path::PathBuf;

use diglot_align::{Alignment, Doubt, Segments};
use diglot_core::personal::{Mask, mask_address};
use diglot_core::{Bead, Document, SentencePair, pair_id, text_id};
use diglot_export::Context;
use diglot_job::accounts::Dropped;
use diglot_job::pairing::Pairing;
use diglot_job::reader::{Reader, boilerplate_model, ocr};
use diglot_job::{At, Error, Event, Result, Settings};
use foldhash::{HashMap, HashSet};

pub use self::sides::FilePair;
use self::sides::Translations;

/// What [`align`] made of a [`FilePair`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Aligned {
    /// Every sentence of both files in one bead, whatever the rules and the threshold.
    pub beads: Vec<Bead>,
    /// The distinct sentence pairs that are kept.
    pub sentence_pairs: Vec<SentencePair>,
    /// The sentences and pairs that are not.
    pub dropped: Dropped,
    /// The share of each file's prose that has a counterpart in the other, if they have any prose.
    pub coverage: Option<[f32; 2]>,
    /// Why the pairs should be taken with care, if they should.
    pub doubt: Option<Doubt>,
    pub(crate) documents: [Document; 2],
    /// None if `--drop` leaves out the files as a whole.
    pub(crate) context: Option<Context>,
    /// Whether either file was empty.
    pub(crate) lacks_text: bool,
}

/// Aligns the sentences of each pair of files, learning from all of them together.
///
/// A file without text is an error, but among several pairs only a warning unless the settings are
/// strict.
pub fn align(
    files: &[FilePair],
    settings: &Settings,
    notify: &(dyn Fn(Event) + Sync),
) -> Result<Vec<Aligned>> {
    let pairing = &Pairing::load(settings, notify)?;
    let paths: Vec<PathBuf> = files.iter().flat_map(|f| [f.src.clone(), f.trg.clone()]).collect();
    let mut reader = Reader::new(
        &pairing.threads,
        &pairing.options.langs,
        &paths,
        Some(boilerplate_model(None)?),
    )
    .with_ocr(ocr(settings, &diglot_job::cache_folder())?, notify);
    reader.inline_tags = settings.inline_tags;
    let mut documents = Vec::new();
    for path in &paths {
        let document = match settings.lines {
            true => sides::lines(path)?,
            false => sides::document(&reader, path, settings.strict, notify)?,
        };
        if document.blocks.iter().all(|block| block.text.is_empty()) {
            if files.len() == 1 || settings.strict {
                return Err(io::Error::other("the file has no text")).at(path);
            }
            notify(Event::Warning(&format!("{}: the file has no text", path.display())));
        }
        documents.push(document);
    }

    mask(&mut documents, settings);
    let segments = if settings.lines { Segments::Lines } else { Segments::Blocks };
    let alignments =
        align_documents(&documents, segments, Translations::read(files)?, pairing, notify)?;
    let warnings = files.iter().zip(&alignments).filter_map(|(files, it)| warning(files, it));
    warnings.for_each(|warning| notify(Event::Warning(&warning)));
    Ok(alignments)
}

fn warning(FilePair { src, trg, .. }: &FilePair, aligned: &Aligned) -> Option<String> {
    let verdict = match aligned.doubt? {
        Doubt::Unrelated => "look unrelated",
        Doubt::Partial => "look like different versions, or the translation is loose or unfinished",
        Doubt::WeakEvidence => {
            "give weak evidence: diglot knows few words of one language, and the text is too short \
             to teach them. Align more documents in one --batch, or give a --lexicon"
        }
    };
    Some(format!("{} and {} {verdict}", src.display(), trg.display()))
}

/// Aligns two lists of sentences.
pub fn align_sentences(
    src: &[impl AsRef<str>],
    trg: &[impl AsRef<str>],
    settings: &Settings,
    notify: &(dyn Fn(Event) + Sync),
) -> Result<Aligned> {
    let mut documents = [
        sides::of_lines(src.iter().map(AsRef::as_ref)),
        sides::of_lines(trg.iter().map(AsRef::as_ref)),
    ];
    mask(&mut documents, settings);
    let pairing = &Pairing::load(settings, notify)?;
    Ok(align_documents(&documents, Segments::Lines, None, pairing, notify)?.remove(0))
}

fn mask(documents: &mut [Document], settings: &Settings) {
    if settings.masks() {
        Mask::over(documents);
        documents.iter_mut().for_each(|document| mask_address(&mut document.url));
    }
}

/// Aligns the first document with the second, the third with the fourth, and so on.
fn align_documents(
    documents: &[Document],
    segments: Segments,
    translations: Option<Translations>,
    pairing: &Pairing,
    notify: &dyn Fn(Event),
) -> Result<Vec<Aligned>> {
    let Pairing { options, filter, outside, threads } = pairing;
    let mut knowledge = outside.knowledge();
    if let Some(given) = &translations
        && knowledge.translator.replace(given).is_some()
    {
        return Err(Error::Settings("give translated files or --translate, not both".to_owned()));
    }
    let pairs: Vec<[&Document; 2]> = documents.chunks(2).map(|two| [&two[0], &two[1]]).collect();
    let alignments = threads.install(|| diglot_align::align(&pairs, segments, options, knowledge));

    let sift = |(alignment, pages): (_, &[&Document; 2])| {
        let Alignment { beads, mut sentence_pairs, losses, coverage, harvest } = alignment;
        let mut dropped = Dropped::default();
        losses.iter().for_each(|loss| dropped.add(loss));
        let lacks_text = pages.iter().any(|page| page.blocks.iter().all(|it| it.text.is_empty()));
        let mut documents = pages.map(Document::clone);
        filter.strike_excluded(&mut documents, sentence_pairs.iter(), options.langs);
        let mut judged = Vec::from_iter(sentence_pairs.iter_mut().map(|pair| (pair, None)));
        filter.sift(&mut judged, &mut HashSet::default(), options.langs);
        let fates: HashMap<u64, _> =
            judged.iter().map(|it| (pair_id(it.0), (it.0.flags, it.1))).collect();
        let mut reasons = Vec::from_iter(judged.iter().map(|it| it.1)).into_iter();
        sentence_pairs
            .retain(|_| reasons.next().flatten().inspect(|&it| dropped.add_one(it)).is_none());
        let fate = |unit: usize| {
            let [src, trg] = &harvest.units[unit].texts;
            fates.get(&text_id([src, trg])).copied()
        };
        let whole = harvest.pages.iter().find(|pages| !filter.drops_pages(pages));
        let context = whole.map(|it| filter.context(it, &harvest.units, fate, options.langs));
        let (coverage, doubt) = (coverage.shares(), coverage.doubt(options.langs));
        Aligned { beads, sentence_pairs, dropped, coverage, doubt, documents, context, lacks_text }
    };
    let all: Vec<_> =
        alignments.map_err(Error::Outside)?.into_iter().zip(&pairs).map(sift).collect();
    pairing.conclude(all.iter().map(|aligned| &aligned.dropped), notify);
    Ok(all)
}
