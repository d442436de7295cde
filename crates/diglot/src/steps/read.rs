//! The read step: each input becomes a spill, a file of its documents in parts by site.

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
use xxhash_rust::xxh3::Xxh3;

use super::Run;
use crate::error::{At, Error, Result};
use crate::event::Event;
use crate::reader::{Listing, Outcome, Reader, boilerplate_model};
use crate::settings::Settings;
use crate::summary::Summary;
use crate::work::{Chunk, Span, StepFile, Writer};

/// How many of an input's warnings are kept. A bad archive can have one for each record.
const MAX_WARNINGS: usize = 10;

/// An input, and a hash that changes when its content does.
pub(super) struct Input {
    path: PathBuf,
    stamp: u128,
}

/// The documents and dropped records of one input.
pub(super) struct Spill {
    pub file: StepFile,
    pub index: Index,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Index {
    pub parts: Vec<Part<Span>>,
    /// Pairs of sites of which the first declares an alternate on the second.
    pub alternates: BTreeSet<(String, String)>,
    records: u64,
    languages: BTreeMap<Lang, u64>,
    warnings: Vec<String>,
    first_fault: Option<Loss>,
}

/// What one batch of records held for one site.
#[derive(Serialize, Deserialize)]
pub(super) struct Part<C> {
    pub site: String,
    pub pages: u64,
    /// A `Vec<Document>`, unless it would be empty.
    pub documents: Option<C>,
    /// A `Vec<Loss>`, unless it would be empty.
    pub losses: Option<C>,
    /// A `Vec<Listing>`, unless it would be empty.
    pub listings: Option<C>,
}

/// Stamps each distinct input, and so finds a mistyped name before any work is done.
pub(super) fn survey(inputs: &[PathBuf], output: &Path) -> Result<Vec<Input>> {
    let mut seen = BTreeSet::new();
    let distinct = inputs.iter().filter(|&path| seen.insert(path));
    distinct.map(|path| Ok(Input { path: path.clone(), stamp: stamp(path, output)? })).collect()
}

/// Hashes names, sizes and times, since hashing the content would cost a second reading.
fn stamp(input: &Path, output: &Path) -> Result<u128> {
    let mut hasher = Xxh3::new();
    input.hash(&mut hasher);
    let is_stream =
        input == "-" || fs::metadata(input).map(|m| !m.is_file() && !m.is_dir()).at(input)?;
    if is_stream {
        (SystemTime::now(), std::process::id()).hash(&mut hasher);
        return Ok(hasher.digest128());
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
    // What cannot be listed here cannot be read later either, and is reported then.
    for entry in WalkDir::new(root).sort_by_file_name().into_iter().flatten() {
        let state = entry.metadata().ok().map(|file| (file.len(), file.modified().ok()));
        (entry.path(), state).hash(&mut hasher);
    }
    Ok(hasher.digest128())
}

/// Reads the inputs that no earlier run has read, and enters all of them in the summary.
pub(super) fn all(run: &Run, inputs: &[Input], summary: &mut Summary) -> Result<Vec<Spill>> {
    let Settings { langs, boilerplate_model: chosen, .. } = run.settings;
    let model = boilerplate_model(chosen.as_deref())?;
    let checksum = chosen.as_ref().map(|_| model.checksum());
    let paths: Vec<PathBuf> = inputs.iter().map(|input| input.path.clone()).collect();
    let reader = Reader::new(&run.threads, langs, &paths, Some(model));
    let mut spills = Vec::new();
    for input in inputs {
        let file =
            run.work.file("read", &(input.stamp, langs, checksum, format!("{:?}", reader.naming)));
        let index = match file.index::<Index>() {
            Some(index) => {
                index.check(run.settings)?;
                (run.notify)(Event::Reused);
                index
            }
            None => file.write(|writer| spill(run, &reader, &input.path, writer))?,
        };
        summary.records += index.records;
        for (lang, pages) in &index.languages {
            summary.pages += pages;
            *summary.languages.entry(lang.to_string()).or_default() += pages;
        }
        let is_news =
            |fault: &&Loss| !index.warnings.iter().any(|known| known.starts_with(&fault.place));
        let fault =
            index.first_fault.iter().filter(is_news).map(|Loss { place, detail, .. }| {
                format!("skipped {place}: {detail}; losses.tsv lists every faulty record")
            });
        index.warnings.iter().cloned().chain(fault).for_each(|text| run.warn(summary, text));
        spills.push(Spill { file, index });
    }
    Ok(spills)
}

fn spill(run: &Run, reader: &Reader, input: &Path, writer: &mut Writer) -> Result<Index> {
    let mut index = Index::default();
    let mut store = |(parts, tally): (Vec<Part<Chunk>>, Index)| {
        for Part { site, pages, documents, losses, listings } in parts {
            let mut put = |chunk: Option<Chunk>| chunk.map(|chunk| writer.put(&chunk)).transpose();
            index.parts.push(Part {
                site,
                pages,
                documents: put(documents)?,
                losses: put(losses)?,
                listings: put(listings)?,
            });
        }
        (run.notify)(Event::Advanced(tally.languages.values().sum()));
        index.add(tally);
        index.check(run.settings)
    };
    let consume = |batch| store(batch).map_or_else(ControlFlow::Break, ControlFlow::Continue);
    match reader.read(input, sort_by_site, consume)? {
        ControlFlow::Break(error) => Err(error),
        ControlFlow::Continue(()) => Ok(index),
    }
}

/// Packs a batch into parts, and tallies it in an index that has no parts yet.
fn sort_by_site(batch: Vec<Outcome>) -> (Vec<Part<Chunk>>, Index) {
    let mut tally = Index::default();
    let mut sites = BTreeMap::<String, (Vec<Document>, Vec<Loss>, Vec<Listing>)>::new();
    for outcome in batch {
        match outcome {
            Outcome::Page(mut document, _) => {
                let home = site(&document.url);
                // Only links that name a language can pair pages, and the rest are most of them.
                document.links.retain(|link| link.kind != LinkKind::Anchor || link.lang.is_some());
                let base = document.base.as_ref().and_then(|base| resolve(&document.url, base));
                tally.note_alternates(
                    &home,
                    base.as_ref().unwrap_or(&document.url),
                    &document.links,
                );
                tally.records += 1;
                *tally.languages.entry(document.lang).or_default() += 1;
                sites.entry(home).or_default().0.push(document);
            }
            Outcome::Sitemap(loss, listings) => {
                for (url, links) in listings {
                    let home = site(&url);
                    tally.note_alternates(&home, &url, &links);
                    sites.entry(home).or_default().2.push((url, links));
                }
                tally.note_loss(&loss);
                sites.entry(site(&loss.place)).or_default().1.push(loss);
            }
            Outcome::Loss(loss) => {
                tally.note_loss(&loss);
                sites.entry(site(&loss.place)).or_default().1.push(loss);
            }
            Outcome::Warning(warning) => tally.warnings.push(warning),
        }
    }
    let parts = sites.into_iter().map(|(site, (documents, losses, listings))| Part {
        site,
        pages: documents.len() as u64,
        documents: (!documents.is_empty()).then(|| Chunk::new(&documents)),
        losses: (!losses.is_empty()).then(|| Chunk::new(&losses)),
        listings: (!listings.is_empty()).then(|| Chunk::new(&listings)),
    });
    (parts.collect(), tally)
}

impl Index {
    fn note_alternates(&mut self, home: &str, base: &str, links: &[Link]) {
        let alternates = links.iter().filter(|link| link.kind == LinkKind::Alternate);
        let sites = alternates.filter_map(|link| resolve(base, &link.href)).map(|url| site(&url));
        self.alternates
            .extend(sites.filter(|other| other != home).map(|other| (home.to_owned(), other)));
    }

    fn note_loss(&mut self, loss: &Loss) {
        self.records += u64::from(loss.count);
        if loss.reason.is_fault() {
            self.first_fault.get_or_insert_with(|| loss.clone());
        }
    }

    fn add(&mut self, tally: Self) {
        self.records += tally.records;
        self.alternates.extend(tally.alternates);
        for (lang, pages) in tally.languages {
            *self.languages.entry(lang).or_default() += pages;
        }
        self.warnings.extend(tally.warnings);
        self.warnings.truncate(MAX_WARNINGS);
        self.first_fault = self.first_fault.take().or(tally.first_fault);
    }

    fn check(&self, settings: &Settings) -> Result<()> {
        match &self.first_fault {
            Some(fault) if settings.strict => Err(Error::Strict(fault.clone())),
            _ => Ok(()),
        }
    }
}
