//! A spill: the documents and dropped records of some inputs, in parts by domain.

use std::collections::{BTreeMap, BTreeSet};

use diglot_address::{resolve, site};
use diglot_core::{Cause, Document, Lang, Link, LinkKind, Loss};
use diglot_job::reader::{Listing, Outcome};
use diglot_job::{Error, Result, Settings};
use diglot_store::record::pages_chunk;
use diglot_store::{Chunk, Span};
use serde::{Deserialize, Serialize};

pub(super) const STEP: &str = "read";

/// How many warnings are kept of one input, and of all. A bad archive can have one for each record.
const MAX_WARNINGS: usize = 10;
const MAX_RUN_WARNINGS: usize = 200;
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
    /// Pages that have text.
    pub texts: u64,
    pub warnings: Vec<String>,
    /// Whether reading again may give more, since some trouble was not the input's own.
    pub is_provisional: bool,
    first_fault: Option<Loss>,
}

/// What one batch of records held for one site.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Part<C> {
    pub pages: u64,
    pub weight: u64,
    /// Its pages as the record holds them, unless it has none.
    pub documents: Option<C>,
    /// A `Vec<Loss>`, unless it would be empty.
    pub losses: Option<C>,
    /// A `Vec<Listing>`, unless it would be empty.
    pub listings: Option<C>,
}

/// A measure of a page, to which the memory that mining it takes is in proportion.
pub(super) fn weight(page: &Document) -> u64 {
    PAGE_WEIGHT
        + page.markup.size() as u64
        + page.blocks.iter().map(|block| BLOCK_WEIGHT + block.text.len() as u64).sum::<u64>()
}

/// Packs a batch into parts, and tallies it in an index that has no parts yet.
pub(super) fn sort_by_site(batch: Vec<Outcome>) -> (Vec<(String, Part<Chunk>)>, Index) {
    let mut index = Index::default();
    let mut sites = BTreeMap::<String, (Vec<Document>, Vec<Loss>, Vec<Listing>)>::new();
    for outcome in batch {
        match outcome {
            Outcome::Page(mut document, _) => {
                let home = site(&document.url);
                // Only links that name a language can pair pages, and the rest are most of them.
                document.links.retain(|link| !link.kind.leads_on() || link.lang.is_some());
                let base = document.base.as_ref().and_then(|base| resolve(&document.url, base));
                index.note_alternates(
                    &home,
                    base.as_ref().unwrap_or(&document.url),
                    &document.links,
                );
                index.tally.records += 1;
                index.tally.texts += u64::from(!document.blocks.is_empty());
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
                documents: (!documents.is_empty()).then(|| pages_chunk(&documents)),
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
        self.is_provisional |= loss.cause == Cause::Passing;
        // Unlike an image, a document that only needs converting is worth a word.
        if loss.cause == Cause::NeedsConverting {
            self.warnings.push(format!("skipped {}: {}", loss.place, loss.detail));
        }
        if loss.reason.is_fault() {
            self.first_fault.get_or_insert_with(|| loss.clone());
        }
    }

    fn add(&mut self, other: Self, max_warnings: usize) {
        self.records += other.records;
        self.texts += other.texts;
        self.is_provisional |= other.is_provisional;
        for (lang, pages) in other.languages {
            *self.languages.entry(lang).or_default() += pages;
        }
        self.warnings.extend(other.warnings);
        self.warnings.truncate(max_warnings);
        self.first_fault = self.first_fault.take().or(other.first_fault);
    }

    pub fn warn(&mut self, warning: String) {
        self.add_batch(Self { warnings: vec![warning], ..Self::default() });
    }

    pub fn add_batch(&mut self, batch: Self) {
        self.add(batch, MAX_WARNINGS);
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
