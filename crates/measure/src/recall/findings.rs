//! What a run made of one site, indexed by address.

use std::cell::OnceCell;

use diglot_address::canonical;
use diglot_core::{Contender, Document, Lang, Loss, PagePair, Reason, SentencePair, Stage};
use foldhash::HashMap;

use super::Bare;

/// As many as a crawler follows.
const MAX_REDIRECTS: usize = 10;

/// A sentence pair that alignment proposed.
pub struct Proposed {
    /// Its source and target text.
    pub texts: [String; 2],
    /// Its score, unless a rule dropped it before it had one.
    pub score: Option<f32>,
    /// Why it was not written, if it was not.
    pub dropped: Option<Reason>,
    bare: OnceCell<[Bare; 2]>,
}

impl Proposed {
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
    proposed: Vec<Proposed>,
    /// Positions in `proposed`, under each address that they are known to stand on.
    on_page: HashMap<String, Vec<usize>>,
    /// Those that stand on more pages than they list.
    widespread: Vec<usize>,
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

    /// Adds the page pairs, and all that were considered.
    pub fn add_pages(&mut self, pairs: Vec<PagePair>, contenders: Vec<Contender>) {
        for pair in pairs {
            self.twins.insert(pair.src_url.clone(), pair.clone());
            self.twins.insert(pair.trg_url.clone(), pair);
        }
        self.contenders.extend(contenders);
    }

    /// Adds what was dropped. The pairs that broke a rule count as proposed.
    pub fn add_losses(&mut self, losses: Vec<Loss>) {
        for loss in losses.into_iter().filter(|loss| loss.reason != Reason::Repeat) {
            if loss.reason.stage() == Stage::Pair {
                let texts = loss.sides().map(str::to_owned);
                self.propose(texts, None, Some(loss.reason), [loss.place], loss.count > 1);
            } else {
                self.losses.entry(loss.place.clone()).or_default().push(loss);
            }
        }
    }

    /// Adds a scored pair, and why it was not written if it was not.
    pub fn add_sentence_pair(&mut self, pair: SentencePair, dropped: Option<Reason>) {
        let is_widespread = pair.count as usize > pair.origins.len();
        let urls = pair.origins.into_iter().map(|origin| origin.trg_url);
        self.propose([pair.src, pair.trg], Some(pair.score), dropped, urls, is_widespread);
    }

    fn propose(
        &mut self,
        texts: [String; 2],
        score: Option<f32>,
        dropped: Option<Reason>,
        trg_urls: impl IntoIterator<Item = String>,
        is_widespread: bool,
    ) {
        let position = self.proposed.len();
        self.proposed.push(Proposed { texts, score, dropped, bare: OnceCell::new() });
        if is_widespread {
            self.widespread.push(position);
        }
        trg_urls.into_iter().for_each(|url| self.on_page.entry(url).or_default().push(position));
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

    /// The pages that were captured at an address.
    pub fn captures(&self, url: &str) -> &[Document] {
        self.documents.get(url).map_or(&[], Vec::as_slice)
    }

    /// The records, pages and sentences that were dropped at an address.
    pub fn losses(&self, url: &str) -> &[Loss] {
        self.losses.get(url).map_or(&[], Vec::as_slice)
    }

    /// Why the page at an address is in no pair under that address.
    pub fn page_loss(&self, url: &str) -> Option<&Loss> {
        let is_of_page = |loss: &&Loss| loss.reason.stage() == Stage::Page;
        let is_own_copy = |loss: &&Loss| loss.reason == Reason::Duplicate && loss.detail == url;
        let lost = self.losses(url).iter().filter(is_of_page).min_by_key(is_own_copy);
        lost.filter(|_| !self.twins.contains_key(url))
    }

    /// The address of the copy that stands for a page and its duplicates.
    pub fn standing<'a>(&'a self, url: &'a str) -> &'a str {
        let duplicate = self.page_loss(url).filter(|loss| loss.reason == Reason::Duplicate);
        duplicate.map_or(url, |loss| &loss.detail)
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

    /// The sentence pairs that alignment proposed for a pair of pages.
    pub fn proposed(&self, pages: &PagePair) -> impl Iterator<Item = &Proposed> {
        let texts = [&pages.src_url, &pages.trg_url].map(|url| self.text(url));
        let own = self.on_page.get(&pages.trg_url).map_or(&[][..], Vec::as_slice);
        let is_here = move |&&position: &&usize| {
            let holds = |side: usize| texts[side].contains(&self.proposed[position].texts[side]);
            own.binary_search(&position).is_err() && holds(0) && holds(1)
        };
        own.iter().chain(self.widespread.iter().filter(is_here)).map(|&it| &self.proposed[it])
    }

    /// All the text at an address.
    fn text(&self, url: &str) -> String {
        let blocks = self.captures(url).iter().flat_map(|page| &page.blocks);
        blocks.map(|block| block.text.as_str()).collect::<Vec<_>>().join(" ")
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
