//! Runs a step on the sites of a shard, with a file for each shard.

use std::sync::{Mutex, PoisonError};

use diglot_align::Options;
use diglot_core::personal::Mask;
use diglot_core::{Document, Lang};
use diglot_job::{Event, Result, Settings, hash, pairing};
use diglot_store::{Chunk, ChunkFile, Series, Sorted, Span, StepFile, Work, Writer};
use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Run;
use super::plan::Plan;
use super::site::{Site, compare_pages};

/// Small sites cannot keep the threads busy alone, so they run together up to these sizes. That
/// costs no more memory than one site of middling size.
pub(super) const WAVE_WEIGHT: u64 = 24 << 20;
pub(super) const WAVE_SITES: usize = 256;

/// What a step made of one site. A shard's index is a series of these, in order of name.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    /// A hash of all that it depends on, by which a later run can take it over.
    key: u128,
    pub site: Site,
    /// For each piece of the site, the step's chunks.
    pub pieces: Vec<Vec<Span>>,
}

/// Stores a chunk in the shard's file.
pub(super) type Store<'a> = &'a (dyn Fn(Chunk) -> Result<Span> + Sync);

/// A step that works on sites.
#[derive(Clone, Copy)]
pub(super) struct SiteStep<'a> {
    pub run: &'a Run<'a>,
    pub plan: &'a Plan,
    pub name: &'static str,
    /// Stands for the pool, if it uses that.
    pub depends_on: Option<u128>,
}

impl SiteStep<'_> {
    fn key(&self, subject: &impl Serialize) -> u128 {
        let Run { settings, outside, .. } = self.run;
        let Settings { langs, all_pairs, evidence, ngram, keep, .. } = settings;
        let choices = (langs, all_pairs, evidence, ngram, keep, settings.masks());
        let twins = settings.twins.then(|| self.plan.spills());
        hash(&(self.name, choices, twins, outside.key, self.depends_on, subject))
    }

    /// The file of a shard, unless it has no site.
    pub fn file(&self, shard: usize) -> Option<StepFile> {
        let key = self.key(&self.plan.identity(shard)?);
        Some(self.run.work.keep(self.name, Some(shard), key))
    }

    /// Runs `job` on each site of these shards that no earlier run has finished.
    pub fn run(
        &self,
        shards: impl Iterator<Item = usize>,
        job: impl Fn(&Site, Store) -> Result<Vec<Vec<Span>>> + Sync,
    ) -> Result<()> {
        let files = shards.filter_map(|shard| Some((shard, self.file(shard)?)));
        let (finished, due): (Vec<_>, Vec<_>) = files.partition(|(_, file)| file.exists());
        if !finished.is_empty() {
            (self.run.notify)(Event::Reused);
            (self.run.notify)(Event::Advanced(
                finished.iter().map(|(it, _)| self.plan.pages(*it)).sum(),
            ));
        }
        // A task of a cluster looks only at its own shard's past, or each would read all.
        let earlier = match due[..] {
            [] => Vec::new(),
            [(shard, _)] => self.run.work.find(&format!("{}.{shard}-", self.name))?,
            _ => self.run.work.find(&format!("{}.", self.name))?,
        };
        let mut known: HashMap<u128, (&ChunkFile, Vec<Vec<Span>>)> = HashMap::default();
        for file in &earlier {
            for entry in file.series(file.index()?) {
                let Entry { key, pieces, .. } = entry?;
                known.insert(key, (file, pieces));
            }
        }

        let run_site = |site: Site, store: Store| {
            self.run.settings.hooks.check()?;
            // A site that is not in the pool need not be mined again when that changes.
            let key = Self { depends_on: self.depends_on.filter(|_| site.is_in_pool), ..*self }
                .key(&site);
            let pieces = match known.get(&key) {
                Some((file, pieces)) => {
                    (self.run.notify)(Event::Reused);
                    let copy = |spans: &Vec<Span>| {
                        spans.iter().map(|&span| store(file.chunk(span)?)).collect()
                    };
                    pieces.iter().map(copy).collect()
                }
                None => job(&site, store),
            };
            (self.run.notify)(Event::Advanced(site.pages()));
            Ok(Entry { key, site, pieces: pieces? })
        };
        for (shard, file) in due {
            file.write(|writer| self.in_waves(self.plan.sites(shard)?, writer, &run_site))?;
        }
        Ok(())
    }

    fn in_waves(
        &self,
        mut sites: Vec<Site>,
        writer: &mut Writer,
        run_site: &(impl Fn(Site, Store) -> Result<Entry> + Sync),
    ) -> Result<Series> {
        let (writer, mut entries) = (Mutex::new(writer), Vec::new());
        let store =
            |chunk: Chunk| writer.lock().unwrap_or_else(PoisonError::into_inner).put(&chunk);
        // Sites of like size end at like times, and leave no thread waiting.
        sites.sort_by_cached_key(Site::weight);
        while !sites.is_empty() {
            let mut weight = 0;
            let fitting = sites.iter().rev().take(WAVE_SITES).take_while(|site| {
                weight += site.weight();
                weight <= WAVE_WEIGHT.min(self.run.weight_limit())
            });
            let wave = sites.split_off(sites.len() - fitting.count().max(1)).into_par_iter();
            entries.extend(
                self.run
                    .threads
                    .install(|| wave.map(|it| run_site(it, &store)).collect::<Result<Vec<_>>>())?,
            );
        }
        entries.sort_by(|a, b| a.site.name().cmp(b.site.name()));
        writer.into_inner().unwrap_or_else(PoisonError::into_inner).put_all(&entries)
    }
}

/// The entries of some shards, each with the position of its file. They are in order of name, so
/// that the number of shards changes nothing.
pub(super) fn entries(
    work: &Work,
    files: &[StepFile],
) -> Result<impl Iterator<Item = Result<(usize, Entry)>> + use<>> {
    let of_shard = |(position, file): (usize, &StepFile)| {
        let named = move |entry: Entry| (entry.site.name().to_owned(), (position, entry));
        Ok(file.series(file.finished()?).map(move |entry| entry.map(named)))
    };
    let shards = files.iter().enumerate().map(of_shard).collect::<Result<Vec<_>>>()?;
    Ok(Sorted::merge(work.folder(), shards)?.entries().map(|entry| Ok(entry?.1)))
}

/// Runs `job` on the position, the documents and the options of each pair of languages. Personal data
/// is masked first, so that no lexicon or translator comes by it, and the mask is returned.
pub(super) fn for_each_corpus(
    run: &Run,
    site: &Site,
    mut documents: Vec<Document>,
    mut job: impl FnMut(usize, &[Document], &Options) -> Result<()>,
) -> Result<Option<Mask>> {
    compare_pages(&mut documents);
    let mask = run.settings.masks().then(|| Mask::over(&mut documents));
    for (corpus, langs) in run.settings.lang_pairs().enumerate() {
        // A page in another of the run's languages is that corpus's business, and no loss to this.
        let is_in = |langs: &[Lang], page: &Document| langs.iter().any(|l| l.accepts(page.lang));
        let holds_both = |page: &Document| langs.iter().all(|&lang| page.share_of(lang) > 0.1);
        let elsewhere = |page: &Document| {
            !is_in(&langs, page) && is_in(&run.settings.langs, page) && !holds_both(page)
        };
        documents.sort_by_cached_key(elsewhere);
        let own = &documents[..documents.partition_point(|page| !elsewhere(page))];
        let options =
            Options { given: site.given.clone(), ..pairing::options(run.settings, langs)? };
        job(corpus, own, &options)?;
    }
    Ok(mask)
}
