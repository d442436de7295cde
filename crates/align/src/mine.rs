//! One site and one language pair, from documents to sentence pairs.

use diglot_core::{Document, Evidence, Flags, Lang, Loss, Origin, PagePair, Reason, SentencePair};

use crate::lexicon::Lexicon;
use crate::pages::{Site, Twins, pair_pages};
use crate::pairs::{Aligned, harvest};
use crate::text::{SRC, TRG};
use crate::training::Learner;

/// Page pairs that are more likely right than wrong are kept.
pub const DEFAULT_MIN_PAGE_SCORE: f32 = 0.5;
/// Sentence pairs that are more likely right than wrong are kept.
pub const DEFAULT_MIN_SCORE: f32 = 0.5;

/// How to mine a site.
#[derive(Clone, Debug)]
pub struct Options {
    /// The source language and the target language.
    pub langs: [Lang; 2],
    /// The evidence that may pair pages. Without content, only their languages confirm a pair.
    pub evidence: Evidence,
    /// The least score of a page pair.
    pub min_page_score: f32,
    /// Page pairs that the user already knows.
    pub given: Vec<Origin>,
}

impl Options {
    /// The defaults for a language pair.
    pub fn new(langs: [Lang; 2]) -> Self {
        let min_page_score = DEFAULT_MIN_PAGE_SCORE;
        Self { langs, evidence: Evidence::all(), min_page_score, given: Vec::new() }
    }
}

/// What a site gave.
#[derive(Debug, Default)]
pub struct Mined {
    /// The page pairs, best first.
    pub page_pairs: Vec<PagePair>,
    /// The distinct sentence pairs, by page and in reading order, however low their scores.
    pub sentence_pairs: Vec<SentencePair>,
    /// Every document that is in no page pair, and every sentence of the others that is in no pair.
    pub losses: Vec<Loss>,
    /// What the site itself taught.
    pub lexicon: Lexicon,
}

/// The lexicon that a site teaches on its own. The order of `documents` does not matter.
pub fn learn(documents: &[Document], options: &Options) -> Lexicon {
    let site = Site::new(documents, options.langs);
    let mut learner = Learner::new(&site.corpus, &Lexicon::default());
    pair_pages(&site, options, &mut learner);
    learner.lexicon()
}

/// Pairs a site's pages and sentences, with what it teaches on top of `prior`.
///
/// The order of `documents` does not matter, nor does the number of threads.
pub fn mine(documents: &[Document], options: &Options, prior: &Lexicon) -> Mined {
    let site = Site::new(documents, options.langs);
    let mut learner = Learner::new(&site.corpus, prior);
    let (mut twins, weak): (Vec<Twins>, Vec<Twins>) = pair_pages(&site, options, &mut learner)
        .into_iter()
        .partition(|twins| twins.score() >= options.min_page_score);
    twins.sort_by(|a, b| b.log_odds.total_cmp(&a.log_odds));
    let page_pairs = twins.iter().map(|twins| {
        let Origin { src_url, trg_url } = origin(&site, twins);
        PagePair { src_url, trg_url, score: twins.score(), evidence: twins.proposal.evidence }
    });
    let page_pairs = page_pairs.collect();

    twins.sort_by_key(|twins| twins.pages);
    let aligned: Vec<Aligned> = twins.iter().map(|twins| aligned(&site, twins)).collect();
    let ((sentence_pairs, sentence_losses), lexicon) =
        rayon::join(|| harvest(&site.corpus, &aligned), || learner.lexicon());
    let mut losses = site.losses.clone();
    losses.extend(page_losses(&site, &twins, &weak));
    losses.sort();
    losses.extend(sentence_losses);
    Mined { page_pairs, sentence_pairs, losses, lexicon }
}

/// The documents that stand for a pair of pages.
fn documents<'a>(site: &Site<'a>, twins: &Twins) -> [&'a Document; 2] {
    [SRC, TRG].map(|side| site.page(side, twins.pages[side]).copies[twins.proposal.copies[side]])
}

fn origin(site: &Site, twins: &Twins) -> Origin {
    let [src_url, trg_url] = documents(site, twins).map(|document| document.url.clone());
    Origin { src_url, trg_url }
}

fn aligned<'a>(site: &'a Site, twins: &'a Twins) -> Aligned<'a> {
    let by_machine = documents(site, twins).iter().any(|document| document.machine_translated);
    Aligned {
        lines: site.lines(twins.pages),
        matches: &twins.matches,
        origin: origin(site, twins),
        score: twins.score(),
        flags: if by_machine { Flags::MACHINE_TRANSLATED } else { Flags::empty() },
    }
}

/// A loss for each document on either side that does not stand in a kept pair.
fn page_losses(site: &Site, kept: &[Twins], weak: &[Twins]) -> Vec<Loss> {
    let mut losses = Vec::new();
    for side in [SRC, TRG] {
        let mut fates: Vec<Option<(&Twins, bool)>> = vec![None; site.pages[side].len()];
        for (twins, is_kept) in
            kept.iter().map(|t| (t, true)).chain(weak.iter().map(|t| (t, false)))
        {
            fates[twins.pages[side] as usize] = Some((twins, is_kept));
        }
        for (page, fate) in site.pages[side].iter().zip(fates) {
            let standing = fate.map_or(0, |(twins, _)| twins.proposal.copies[side]);
            for (copy, document) in page.copies.iter().enumerate() {
                let (reason, detail) = match fate {
                    Some((_, true)) if copy == standing => continue,
                    _ if site.is_untranslated(side, document) => {
                        (Reason::Untranslated, format!("the text is in {}", site.langs[side]))
                    }
                    _ if copy != standing => (Reason::Duplicate, page.copies[standing].url.clone()),
                    Some((twins, _)) => {
                        let other = &documents(site, twins)[1 - side].url;
                        (Reason::WeakTwin, format!("{other} scored {:.3}", twins.score()))
                    }
                    None => (Reason::NoTwin, site.langs[side].to_string()),
                };
                losses.push(Loss::new(reason, &document.url, detail));
            }
        }
    }
    losses
}
