//! A site: the unit of work, since pages are paired only within one.

use std::collections::BTreeMap;

use diglot_address::canonical;
use diglot_core::{Document, Link, Loss, Origin};
use diglot_extract::content::Repetition;
use diglot_job::Result;
use diglot_job::reader::Listing;
use diglot_store::record::read_pages;
use diglot_store::{Chunk, ChunkFile, Span, Work};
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

    /// What `keep` makes of its documents, with the alternates that sitemaps declare for them among their links.
    pub fn documents(
        &self,
        work: &Work,
        keep: impl Fn(Document) -> Option<Document> + Sync,
    ) -> Result<Vec<Document>> {
        let mut documents = self.load(work, |part| part.documents, read_pages, keep)?;
        let mut listed = BTreeMap::<String, Vec<Link>>::new();
        for (url, links) in
            self.load::<Listing>(work, |part| part.listings, ChunkFile::get, Some)?
        {
            listed.entry(canonical(&url)).or_default().extend(links);
        }
        if !listed.is_empty() {
            for document in &mut documents {
                document
                    .links
                    .extend(listed.get(&canonical(&document.url)).into_iter().flatten().cloned());
            }
        }
        Ok(documents)
    }

    pub fn dropped_records(&self, work: &Work) -> Result<Vec<Loss>> {
        self.load(work, |part| part.losses, ChunkFile::get, Some)
    }

    /// Its pages as they are stored.
    pub fn page_chunks(&self, work: &Work) -> impl Iterator<Item = Result<Chunk>> {
        let chunk = |(spill, part): &(u128, Part<Span>)| {
            Some(work.keep(spill::STEP, None, *spill).chunk(part.documents?))
        };
        self.parts.iter().filter_map(chunk)
    }

    fn load<T: Send>(
        &self,
        work: &Work,
        span: fn(&Part<Span>) -> Option<Span>,
        read: fn(&ChunkFile, Span) -> Result<Vec<T>>,
        keep: impl Fn(T) -> Option<T> + Sync,
    ) -> Result<Vec<T>> {
        let chunks = self.parts.par_iter().filter_map(|(spill, part)| {
            let chunk = read(&work.keep(spill::STEP, None, *spill), span(part)?);
            Some(chunk.map(|items| items.into_iter().filter_map(&keep).collect()))
        });
        Ok(chunks.collect::<Result<Vec<Vec<T>>>>()?.into_iter().flatten().collect())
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
