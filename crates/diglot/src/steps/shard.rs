//! Runs a step on every site, a shard at a time, with a file for each shard.

use diglot_align::Options;
use diglot_core::{Document, Lang};
use diglot_extract::content::Repetition;
use rayon::prelude::*;
use serde::Serialize;

use super::Run;
use super::plan::{Plan, Site};
use super::results::Results;
use crate::error::Result;
use crate::event::Event;
use crate::fingerprint::unify_versions;
use crate::work::{Chunk, Span, Writer};

/// Small sites cannot keep the threads busy alone, so they run together up to these sizes. That
/// costs no more memory than one site of middling size.
const WAVE_PAGES: u64 = 4096;
const WAVE_SITES: usize = 64;

/// One site and one pair of languages.
pub(super) struct Task<'a> {
    /// The site's position in the plan.
    pub site: usize,
    /// The position of the pair of languages.
    pub corpus: usize,
    pub documents: &'a [Document],
    pub options: &'a Options,
}

/// Runs `job` on each task of each shard that no earlier run has finished. `depends_on` is what the
/// job uses besides its task.
pub(super) fn run_all<const N: usize>(
    run: &Run,
    plan: &Plan,
    step: &str,
    depends_on: impl Serialize,
    job: impl Fn(Task) -> Result<[Chunk; N]> + Sync,
) -> Result<Results<N>> {
    let settings = run.settings;
    let choices = (&settings.langs, &settings.evidence, settings.ngram);
    let choices = (choices, &settings.keep, run.outside.key, depends_on);
    let mut results = Results::default();
    for shard in &plan.shards {
        let sites = || shard.iter().map(|&site| &plan.sites[site]);
        let file =
            run.work.file(step, &(&choices, sites().map(Site::identity).collect::<Vec<_>>()));
        let index = match file.index() {
            Some(index) => {
                (run.notify)(Event::Reused);
                (run.notify)(Event::Advanced(sites().map(Site::pages).sum()));
                index
            }
            None => file.write(|writer| run_shard(run, plan, shard, &job, writer))?,
        };
        results.add(file, shard, index);
    }
    Ok(results)
}

fn run_shard<const N: usize>(
    run: &Run,
    plan: &Plan,
    mut shard: &[usize],
    job: &(impl Fn(Task) -> Result<[Chunk; N]> + Sync),
    writer: &mut Writer,
) -> Result<Vec<Vec<Span>>> {
    let mut index = Vec::new();
    while !shard.is_empty() {
        let mut pages = 0;
        let fitting = shard.iter().take(WAVE_SITES).take_while(|&&site| {
            pages += plan.sites[site].pages();
            pages <= WAVE_PAGES
        });
        let wave;
        (wave, shard) = shard.split_at(fitting.count().max(1));
        let chunks: Result<Vec<_>> = run
            .threads
            .install(|| wave.par_iter().map(|&site| run_site(run, plan, site, job)).collect());
        for site in chunks? {
            index.push(site.iter().map(|chunk| writer.put(chunk)).collect::<Result<_>>()?);
        }
    }
    Ok(index)
}

fn run_site<const N: usize>(
    run: &Run,
    plan: &Plan,
    site: usize,
    job: impl Fn(Task) -> Result<[Chunk; N]>,
) -> Result<Vec<Chunk>> {
    let mut documents = plan.sites[site].documents()?;
    mark_repeated_blocks(&mut documents);
    unify_versions(&mut documents);
    let mut chunks = Vec::new();
    for (corpus, langs) in run.settings.lang_pairs().enumerate() {
        // A page in another of the run's languages is that corpus's business, and no loss to this.
        let is_in = |langs: &[Lang], page: &Document| langs.iter().any(|l| l.accepts(page.lang));
        let elsewhere = |page: &Document| !is_in(&langs, page) && is_in(&run.settings.langs, page);
        documents.sort_by_key(elsewhere);
        let documents = &documents[..documents.partition_point(|page| !elsewhere(page))];
        let options = &run.settings.align_options(langs, &plan.sites[site].given)?;
        chunks.extend(job(Task { site, corpus, documents, options })?);
    }
    (run.notify)(Event::Advanced(documents.len() as u64));
    Ok(chunks)
}

fn mark_repeated_blocks(documents: &mut [Document]) {
    // Of several versions of a page the first counts, so their order must not be that of the input.
    documents.sort_by(|a, b| (&a.url, &a.date).cmp(&(&b.url, &b.date)));
    let mut repetition = Repetition::default();
    documents.iter().for_each(|page| repetition.count(page));
    documents.par_iter_mut().for_each(|page| repetition.apply(page));
}
