//! A site: the unit of work, since pages are paired only within one.

use std::collections::BTreeMap;

use diglot_address::canonical;
use diglot_core::{Document, Link, Loss, Origin};
use diglot_extract::content::Repetition;
use diglot_job::Result;
use diglot_job::reader::Listing;
use diglot_store::record::read_pages;
use diglot_store::{Chunk, Span, StepFile, Work};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::spill::{self, Part};
use super::versions::unify_versions;

/// Where a site's records lie in the work folder.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Site {
    /// Never empty, and in alphabetical order.
    pub domains: Vec<String>,
    /// Each with the key of its spill.
    pub parts: Vec<(u128, Part<Span>)>,
    /// The page pairs that the user gave for it.
    pub given: Vec<Origin>,
    /// If it is too big to be mined whole, the weight that one piece may have.
    pub limit: Option<u64>,
    /// Whether it teaches the other sites, and learns from them, if the run has a pool.
    pub is_in_pool: bool,
}

impl Site {
    pub fn name(&self) -> &str {
        &self.domains[0]
    }

    pub fn pages(&self) -> u64 {
        self.parts.iter().map(|(_, part)| part.pages).sum()
    }

    /// See [`spill::weight`].
    pub fn weight(&self) -> u64 {
        self.parts.iter().map(|(_, part)| part.weight).sum()
    }

    /// Those of its documents that are wanted.
    pub fn documents(
        &self,
        work: &Work,
        is_wanted: impl Fn(&Document) -> bool + Sync,
    ) -> Result<Vec<Document>> {
        let parts = self.map_parts(work, |mut documents| {
            documents.retain(&is_wanted);
            Ok(documents)
        });
        Ok(parts?.into_iter().flatten().collect())
    }

    /// What `map` makes of the documents of each part. The alternates that sitemaps declare for them are
    /// among their links.
    pub fn map_parts<T: Send>(
        &self,
        work: &Work,
        map: impl Fn(Vec<Document>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut listed = BTreeMap::<String, Vec<Link>>::new();
        for (file, span) in self.chunks(work, |part| part.listings) {
            for (url, links) in file.get::<Vec<Listing>>(span)? {
                listed.entry(canonical(&url)).or_default().extend(links);
            }
        }
        let load = |(file, span): (StepFile, Span)| {
            let mut documents = read_pages(&file, span)?;
            for Document { url, links, .. } in documents.iter_mut().filter(|_| !listed.is_empty()) {
                links.extend(listed.get(&canonical(url)).into_iter().flatten().cloned());
            }
            map(documents)
        };
        Vec::from_iter(self.chunks(work, |part| part.documents)).into_par_iter().map(load).collect()
    }

    pub fn dropped_records(&self, work: &Work) -> Result<Vec<Loss>> {
        let mut losses = Vec::new();
        for (file, span) in self.chunks(work, |part| part.losses) {
            losses.extend(file.get::<Vec<Loss>>(span)?);
        }
        Ok(losses)
    }

    /// Its pages as they are stored.
    pub fn page_chunks(&self, work: &Work) -> impl Iterator<Item = Result<Chunk>> {
        self.chunks(work, |part| part.documents).map(|(file, span)| file.chunk(span))
    }

    /// Where one kind of chunk lies, for each part that has it.
    fn chunks(
        &self,
        work: &Work,
        span: fn(&Part<Span>) -> Option<Span>,
    ) -> impl Iterator<Item = (StepFile, Span)> {
        let spans = self.parts.iter().filter_map(move |(spill, part)| Some((*spill, span(part)?)));
        spans.map(|(spill, span)| (work.keep(spill::STEP, None, spill), span))
    }
}

/// Marks what the pages repeat as boilerplate, and makes the versions of one page duplicates.
pub(super) fn compare_pages(documents: &mut [Document]) {
    // Of several versions of a page the first counts, so their order must not be that of the input.
    documents.sort_by(|a, b| (&a.url, &a.date).cmp(&(&b.url, &b.date)));
    let mut repetition = Repetition::default();
    documents.iter().for_each(|page| repetition.count(page));
    documents.par_iter_mut().for_each(|page| repetition.apply(page));
    unify_versions(documents);
}
