//! The read step: each input becomes a spill, a file of its documents in parts by domain.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::Hash;
use std::ops::ControlFlow;
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

use diglot_address::{resolve, site};
use diglot_core::{Document, Lang, Link, LinkKind, Loss};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::Run;
use crate::error::{At, Error, Result};
use crate::event::Event;
use crate::reader::{Listing, Outcome, Reader, boilerplate_model};
use crate::settings::Settings;
use crate::work::{Chunk, Span, StepFile, Writer};

pub(super) const STEP: &str = "read";

/// How many warnings are kept of one input, and of all. A bad archive can have one for each record.
const MAX_WARNINGS: usize = 10;
const MAX_RUN_WARNINGS: usize = 200;
/// So many inputs have a spill each. As many again come in twos, then in fours, and so on.
const SINGLE_INPUTS: usize = 1024;
/// What a page and a block cost beside their text, in bytes of text.
pub(super) const PAGE_WEIGHT: u64 = 300;
const BLOCK_WEIGHT: u64 = 20;

/// The index of a spill.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Index {
    /// Each under its domain.
    pub parts: Vec<(String, Part<Span>)>,
    /// Pairs of domains of which the first declares an alternate on the second.
    pub alternates: BTreeSet<(String, String)>,
    pub tally: Tally,
}

/// What the summary says of some records.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Tally {
    pub records: u64,
    pub languages: BTreeMap<Lang, u64>,
    pub warnings: Vec<String>,
    first_fault: Option<Loss>,
}

/// What one batch of records held for one site.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Part<C> {
    pub pages: u64,
    pub weight: u64,
    /// A `Vec<Document>`, unless it would be empty.
    pub documents: Option<C>,
    /// A `Vec<Loss>`, unless it would be empty.
    pub losses: Option<C>,
    /// A `Vec<Listing>`, unless it would be empty.
    pub listings: Option<C>,
}

/// A measure of a page, to which the memory that mining it takes is in proportion.
pub(super) fn weight(page: &Document) -> u64 {
    PAGE_WEIGHT
        + page.blocks.iter().map(|block| BLOCK_WEIGHT + block.text.len() as u64).sum::<u64>()
}

/// Whether an input can be read only once.
fn is_stream(input: &Path) -> bool {
    input == "-" || fs::metadata(input).is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Finds a mistyped name, and an output folder that would be read as input.
pub(super) fn check(input: &Path, output: &Path) -> Result<()> {
    if is_stream(input) {
        return Ok(());
    }
    let root = fs::canonicalize(input).at(input)?;
    // The output folder may not exist yet, so its nearest ancestor that does stands for it.
    let nearest =
        path::absolute(output).at(output)?.ancestors().find_map(|p| p.canonicalize().ok());
    if nearest.is_some_and(|folder| folder.starts_with(&root)) {
        let (output, input) = (output.display(), input.display());
        return Err(Error::Settings(format!(
            "the output folder {output} lies inside the input {input}, and would be read as input"
        )));
    }
    Ok(())
}

/// Hashes names, sizes and times, since hashing the content would cost a second reading.
fn stamp(input: &Path) -> Result<u128> {
    let mut hasher = Xxh3::new();
    input.hash(&mut hasher);
    if is_stream(input) {
        (SystemTime::now(), std::process::id()).hash(&mut hasher);
        return Ok(hasher.digest128());
    }
    // Names within the input, since the nodes of a cluster may mount it in different places.
    let root = fs::canonicalize(input).at(input)?;
    // What cannot be listed here cannot be read later either, and is reported then.
    for entry in WalkDir::new(&root).sort_by_file_name().into_iter().flatten() {
        let state = entry.metadata().ok().map(|file| (file.len(), file.modified().ok()));
        (entry.path().strip_prefix(&root).ok(), state).hash(&mut hasher);
    }
    Ok(hasher.digest128())
}

/// The inputs of each spill. A bundle ends where a name's hash says so, so that a new input changes
/// only its own bundle.
fn bundles(inputs: &[PathBuf]) -> Vec<&[PathBuf]> {
    let mut position = 0;
    let ends_bundle = |input: &PathBuf| {
        position += 1;
        let size = usize::div_ceil(position, SINGLE_INPUTS).next_power_of_two() as u64;
        xxh3_64(input.as_os_str().as_encoded_bytes()).is_multiple_of(size)
    };
    inputs.split_inclusive(ends_bundle).collect()
}

/// What reads the inputs of a run, and names their spills.
struct Spiller<'a> {
    run: &'a Run<'a>,
    reader: Reader<'a>,
    /// A hash of what every spill depends on besides its inputs.
    choices: u128,
}

impl<'a> Spiller<'a> {
    fn new(run: &'a Run) -> Result<Self> {
        let Settings { langs, boilerplate_model: chosen, .. } = run.settings;
        let model = boilerplate_model(chosen.as_deref())?;
        let checksum = chosen.as_ref().map(|_| model.checksum());
        let reader = Reader::new(&run.threads, langs, &run.files, Some(model));
        Ok(Self {
            run,
            choices: run.work.key(&(langs, checksum, format!("{:?}", reader.naming))),
            reader,
        })
    }

    fn file(&self, bundle: &[PathBuf]) -> Result<StepFile> {
        let stamps = bundle.iter().map(|input| stamp(input)).collect::<Result<Vec<_>>>()?;
        Ok(self.run.work.file(STEP, &(self.choices, stamps)))
    }

    fn spill(&self, input: &Path, writer: &mut Writer, index: &mut Index) -> Result<()> {
        let mut store = |(parts, batch): (Vec<(String, Part<Chunk>)>, Index)| {
            for (domain, Part { pages, weight, documents, losses, listings }) in parts {
                let mut put =
                    |chunk: Option<Chunk>| chunk.map(|chunk| writer.put(&chunk)).transpose();
                let (documents, losses, listings) = (put(documents)?, put(losses)?, put(listings)?);
                index.parts.push((domain, Part { pages, weight, documents, losses, listings }));
            }
            (self.run.notify)(Event::Advanced(batch.tally.languages.values().sum()));
            index.alternates.extend(batch.alternates);
            index.tally.add(batch.tally, MAX_WARNINGS);
            self.run.settings.hooks.check().and(index.tally.check(self.run.settings))
        };
        let consume = |batch| store(batch).map_or_else(ControlFlow::Break, ControlFlow::Continue);
        self.reader.read(input, sort_by_site, consume)?.break_value().map_or(Ok(()), Err)
    }
}

/// The spills that the inputs have, or will have once they are read.
pub(super) fn files(run: &Run) -> Result<Vec<StepFile>> {
    let spiller = Spiller::new(run)?;
    bundles(&run.files).into_iter().map(|bundle| spiller.file(bundle)).collect()
}

/// Reads the bundles at the wanted positions that no earlier run has read, and returns their spills.
pub(super) fn some(run: &Run, is_wanted: impl Fn(usize) -> bool) -> Result<Vec<StepFile>> {
    let spiller = Spiller::new(run)?;
    let read = |bundle: &[PathBuf]| {
        let file = spiller.file(bundle)?;
        if file.exists() {
            (run.notify)(Event::Reused);
        } else {
            file.write(|writer| {
                let mut index = Index::default();
                bundle.iter().try_for_each(|input| spiller.spill(input, writer, &mut index))?;
                Ok(index)
            })?;
        }
        Ok(file)
    };
    let bundles = bundles(&run.files).into_iter().enumerate();
    bundles.filter(|&(position, _)| is_wanted(position)).map(|(_, bundle)| read(bundle)).collect()
}

/// Packs a batch into parts, and tallies it in an index that has no parts yet.
fn sort_by_site(batch: Vec<Outcome>) -> (Vec<(String, Part<Chunk>)>, Index) {
    let mut index = Index::default();
    let mut sites = BTreeMap::<String, (Vec<Document>, Vec<Loss>, Vec<Listing>)>::new();
    for outcome in batch {
        match outcome {
            Outcome::Page(mut document, _) => {
                let home = site(&document.url);
                // Only links that name a language can pair pages, and the rest are most of them.
                document.links.retain(|link| link.kind != LinkKind::Anchor || link.lang.is_some());
                let base = document.base.as_ref().and_then(|base| resolve(&document.url, base));
                index.note_alternates(
                    &home,
                    base.as_ref().unwrap_or(&document.url),
                    &document.links,
                );
                index.tally.records += 1;
                *index.tally.languages.entry(document.lang).or_default() += 1;
                sites.entry(home).or_default().0.push(document);
            }
            Outcome::Sitemap(loss, listings) => {
                for (url, links) in listings {
                    let home = site(&url);
                    index.note_alternates(&home, &url, &links);
                    sites.entry(home).or_default().2.push((url, links));
                }
                index.tally.note_loss(&loss);
                sites.entry(site(&loss.place)).or_default().1.push(loss);
            }
            Outcome::Loss(loss) => {
                index.tally.note_loss(&loss);
                sites.entry(site(&loss.place)).or_default().1.push(loss);
            }
            Outcome::Warning(warning) => index.tally.warnings.push(warning),
        }
    }
    let parts = sites.into_iter().map(|(site, (documents, losses, listings))| {
        (
            site,
            Part {
                pages: documents.len() as u64,
                weight: documents.iter().map(weight).sum(),
                documents: (!documents.is_empty()).then(|| Chunk::new(&documents)),
                losses: (!losses.is_empty()).then(|| Chunk::new(&losses)),
                listings: (!listings.is_empty()).then(|| Chunk::new(&listings)),
            },
        )
    });
    (parts.collect(), index)
}

impl Index {
    fn note_alternates(&mut self, home: &str, base: &str, links: &[Link]) {
        let alternates = links.iter().filter(|link| link.kind == LinkKind::Alternate);
        let sites = alternates.filter_map(|link| resolve(base, &link.href)).map(|url| site(&url));
        self.alternates
            .extend(sites.filter(|other| other != home).map(|other| (home.to_owned(), other)));
    }
}

impl Tally {
    fn note_loss(&mut self, loss: &Loss) {
        self.records += u64::from(loss.count);
        if loss.reason.is_fault() {
            self.first_fault.get_or_insert_with(|| loss.clone());
        }
    }

    fn add(&mut self, other: Self, max_warnings: usize) {
        self.records += other.records;
        for (lang, pages) in other.languages {
            *self.languages.entry(lang).or_default() += pages;
        }
        self.warnings.extend(other.warnings);
        self.warnings.truncate(max_warnings);
        self.first_fault = self.first_fault.take().or(other.first_fault);
    }

    /// Adds the tally of a spill to that of the run, with a warning of its first faulty record.
    pub fn add_input(&mut self, mut input: Self) {
        if let Some(Loss { place, detail, .. }) = &input.first_fault
            && !input.warnings.iter().any(|known| known.starts_with(place))
        {
            input
                .warnings
                .push(format!("skipped {place}: {detail}; losses.tsv lists every faulty record"));
        }
        self.add(input, MAX_RUN_WARNINGS);
    }

    pub fn check(&self, settings: &Settings) -> Result<()> {
        match &self.first_fault {
            Some(fault) if settings.strict => Err(Error::Strict(fault.clone())),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_inputs_make_few_spills_and_a_new_one_changes_few() {
        let mut inputs: Vec<PathBuf> =
            (0..100_000).map(|n| format!("{n:06}.warc.gz").into()).collect();
        let before: BTreeSet<Vec<PathBuf>> =
            bundles(&inputs).into_iter().map(<[_]>::to_vec).collect();
        assert!(before.len() < 5000 && before.iter().map(Vec::len).sum::<usize>() == inputs.len());
        inputs.insert(500, "new.warc.gz".into());
        assert!(
            bundles(&inputs).into_iter().filter(|bundle| !before.contains(*bundle)).count() < 12
        );
    }
}
