//! What a run made of one site, indexed by address.

use std::cell::OnceCell;
use std::path::Path;

use diglot_address::canonical;
use diglot_core::{Cause, Contender, Document, Lang, Loss, PagePair, Reason, Stage};
use foldhash::HashMap;

use super::Bare;

/// As many as a crawler follows.
const MAX_REDIRECTS: usize = 10;

/// A bead of a page pair.
pub struct JudgedBead {
    /// Its source and target text, of which one is empty if it is unmatched.
    pub texts: [String; 2],
    /// Its score, unless a rule dropped it before it had one.
    pub score: Option<f32>,
    /// Why it was not written, if it was not.
    pub dropped: Option<Reason>,
    bare: OnceCell<[Bare; 2]>,
}

impl JudgedBead {
    /// A bead with these texts, this score and this fate.
    pub fn new(texts: [String; 2], score: Option<f32>, dropped: Option<Reason>) -> Self {
        Self { texts, score, dropped, bare: OnceCell::new() }
    }
    pub(super) fn bare(&self) -> &[Bare; 2] {
        self.bare.get_or_init(|| self.texts.each_ref().map(|text| Bare::new(text)))
    }
}

/// The records, pages and sentence pairs of one site and one pair of languages.
///
/// Lookups take an address as the run spelled it, which [`Self::locate`] finds.
#[derive(Default)]
pub struct Findings {
    /// The source language and the target language.
    pub langs: [Lang; 2],
    /// The run's spelling of each canonical address.
    spellings: HashMap<String, String>,
    /// One address may have been captured several times.
    documents: HashMap<String, Vec<Document>>,
    losses: HashMap<String, Vec<Loss>>,
    /// Under both of their addresses.
    twins: HashMap<String, PagePair>,
    contenders: Vec<Contender>,
    /// The beads of the page pairs, under their two addresses.
    beads: HashMap<[String; 2], Vec<JudgedBead>>,
}

impl Findings {
    /// The findings of a site that has nothing yet.
    pub fn new(langs: [Lang; 2]) -> Self {
        Self { langs, ..Self::default() }
    }

    /// Adds pages, and the records that did not become pages.
    pub fn add_records(&mut self, documents: Vec<Document>, dropped: Vec<Loss>) {
        for loss in &dropped {
            self.spellings.entry(canonical(&loss.place)).or_insert_with(|| loss.place.clone());
        }
        self.add_losses(dropped);
        for document in documents {
            self.spellings.insert(canonical(&document.url), document.url.clone());
            self.documents.entry(document.url.clone()).or_default().push(document);
        }
    }

    /// Adds a page pair with its beads.
    pub fn add_pair(&mut self, pair: PagePair, beads: Vec<JudgedBead>) {
        if !beads.is_empty() {
            self.beads.insert([pair.src_url.clone(), pair.trg_url.clone()], beads);
        }
        self.twins.insert(pair.src_url.clone(), pair.clone());
        self.twins.insert(pair.trg_url.clone(), pair);
    }

    /// Adds pairs of pages that were considered.
    pub fn add_contenders(&mut self, contenders: Vec<Contender>) {
        self.contenders.extend(contenders);
    }

    /// Adds the records and pages that were dropped.
    pub fn add_losses(&mut self, losses: Vec<Loss>) {
        for loss in losses.into_iter().filter(|loss| loss.reason.stage() <= Stage::Page) {
            self.losses.entry(loss.place.clone()).or_default().push(loss);
        }
    }

    /// Whether the run has no record of the site.
    pub fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    /// The address under which the run has the record of `url`, at the end of any redirects.
    pub fn locate(&self, url: &str) -> Option<&str> {
        let spelled = |url: &str| match self.documents.get_key_value(url) {
            Some((known, _)) => Some(known.as_str()),
            None => self.spellings.get(&canonical(url)).map(String::as_str),
        };
        let mut place = spelled(url)?;
        for _ in 0..MAX_REDIRECTS {
            let moved = self.losses(place).iter().find_map(Loss::redirect);
            match moved.filter(|_| self.captures(place).is_empty()).and_then(spelled) {
                Some(target) => place = target,
                None => break,
            }
        }
        Some(place)
    }

    /// The address that ends most like the path of a file, if any has its name.
    pub fn address_of_file(&self, path: &Path) -> Option<&str> {
        let shared =
            |url: &str| url.rsplit('/').zip(path.iter().rev()).take_while(|(a, b)| a == b).count();
        self.spellings
            .values()
            .map(|url| (shared(url), url.as_str()))
            .max()
            .filter(|it| it.0 > 0)
            .map(|it| it.1)
    }

    /// The pages that were captured at an address.
    pub fn captures(&self, url: &str) -> &[Document] {
        self.documents.get(url).map_or(&[], Vec::as_slice)
    }

    /// The records and pages that were dropped at an address.
    pub fn losses(&self, url: &str) -> &[Loss] {
        self.losses.get(url).map_or(&[], Vec::as_slice)
    }

    /// Why the page at an address is in no pair under that address.
    pub fn page_loss(&self, url: &str) -> Option<&Loss> {
        let is_of_page = |loss: &&Loss| loss.reason.stage() == Stage::Page;
        let is_own_copy = |loss: &&Loss| matches!(&loss.cause, Cause::SameAs(kept) if kept == url);
        let lost = self.losses(url).iter().filter(is_of_page).min_by_key(is_own_copy);
        lost.filter(|_| !self.twins.contains_key(url))
    }

    /// The address of the copy that stands for a page and its duplicates.
    pub fn standing<'a>(&'a self, url: &'a str) -> &'a str {
        match self.page_loss(url).map(|loss| &loss.cause) {
            Some(Cause::SameAs(kept)) => kept,
            _ => url,
        }
    }

    /// The addresses for which a page stands, in order.
    pub fn duplicates(&self, url: &str) -> Vec<&str> {
        let copies =
            self.losses.keys().filter(|&other| other != url && self.standing(other) == url);
        let mut copies: Vec<&str> = copies.map(String::as_str).collect();
        copies.sort_unstable();
        copies
    }

    /// The page pair that an address is in.
    pub fn twins(&self, url: &str) -> Option<&PagePair> {
        self.twins.get(url)
    }

    /// The pairs in which a page was considered.
    pub fn contenders<'a>(&'a self, url: &'a str) -> impl Iterator<Item = &'a Contender> {
        self.contenders.iter().filter(move |pair| pair.src_url == url || pair.trg_url == url)
    }

    /// The beads of a pair of pages, in the order of the source.
    pub fn beads(&self, pages: &PagePair) -> impl Iterator<Item = &JudgedBead> {
        let beads = self.beads.get(&[pages.src_url.clone(), pages.trg_url.clone()]);
        beads.into_iter().flatten()
    }

    /// The addresses of the pages in each language.
    pub fn addresses(&self) -> [Vec<&str>; 2] {
        self.langs.map(|lang| {
            let pages = self.documents.values().flatten().filter(|page| lang.accepts(page.lang));
            let mut urls: Vec<&str> = pages.map(|page| page.url.as_str()).collect();
            urls.sort_unstable();
            urls.dedup();
            urls
        })
    }
}
