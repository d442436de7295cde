//! One site and one language pair, from documents to sentence pairs.

use std::collections::BTreeMap;

use diglot_core::{Contender, Document, Evidence, Loss, PagePair, Reason, Recapture, SentencePair};

use crate::Options;
use crate::lexicon::Lexicon;
use crate::odds::probability;
use crate::outside::{Knowledge, OutsideError};
use crate::pages::{Paired, Part, Site, Twins, pair_pages};
use crate::pairs::{Aligned, harvest};
use crate::text::{SRC, TRG};
use crate::training::{Learner, inform};

/// What a site gave.
#[derive(Debug, Default)]
pub struct Mined {
    /// The page pairs, best first.
    pub page_pairs: Vec<PagePair>,
    /// How many of those are the two halves of one document.
    pub bilingual_pages: u64,
    /// Every pair of pages that was considered, by source page and then nearest first.
    pub contenders: Vec<Contender>,
    /// How content alone fares on the pairs that other evidence found.
    pub recapture: Recapture,
    /// The distinct sentence pairs, by page and in reading order, however low their scores.
    pub sentence_pairs: Vec<SentencePair>,
    /// Every document that is in no page pair, and every sentence of the others that is in no pair.
    pub losses: Vec<Loss>,
    /// What the site itself taught.
    pub lexicon: Lexicon,
}

/// The lexicon that a site teaches. The order of `documents` does not matter.
pub fn learn(
    documents: &[Document],
    options: &Options,
    knowledge: Knowledge,
) -> Result<Lexicon, OutsideError> {
    let mut site = Site::new(documents, options.langs);
    inform(&mut site.corpus, knowledge)?;
    let mut learner = Learner::new(&site.corpus, knowledge);
    pair_pages(&site, options, &mut learner);
    Ok(learner.lexicon())
}

/// Pairs a site's pages and sentences, with what it teaches on top of `knowledge`.
///
/// The order of `documents` does not matter, nor does the number of threads.
pub fn mine(
    documents: &[Document],
    options: &Options,
    knowledge: Knowledge,
) -> Result<Mined, OutsideError> {
    let mut site = Site::new(documents, options.langs);
    inform(&mut site.corpus, knowledge)?;
    let mut learner = Learner::new(&site.corpus, knowledge);
    let Paired { twins, judged, cosines, recapture } = pair_pages(&site, options, &mut learner);
    let contenders = contenders(&site, &twins, judged, cosines);
    let (mut twins, weak): (Vec<Twins>, Vec<Twins>) =
        twins.into_iter().partition(|twins| twins.score() >= options.min_page_score);
    twins.sort_by(|a, b| b.log_odds.total_cmp(&a.log_odds));
    let page_pairs = twins.iter().map(|twins| {
        let [src_url, trg_url] = standing(&site, twins).map(|document| document.url.clone());
        PagePair { src_url, trg_url, score: twins.score(), evidence: twins.proposal.evidence }
    });
    let page_pairs = page_pairs.collect();
    let is_one_document = |[src, trg]: [&Document; 2]| std::ptr::eq(src, trg);
    let bilingual_pages =
        twins.iter().filter(|twins| is_one_document(standing(&site, twins))).count() as u64;

    twins.sort_by_key(|twins| twins.pages);
    let lines: Vec<_> = twins.iter().map(|twins| site.lines(twins.pages)).collect();
    let mut alignments = twins.iter_mut().map(|twins| std::mem::take(&mut twins.matches)).collect();
    learner.deepen(&lines, &mut alignments)?;
    let aligned = twins.iter().zip(lines).zip(&alignments).map(|((twins, lines), matches)| {
        Aligned::new(standing(&site, twins), lines, matches, twins.score())
    });
    let aligned: Vec<Aligned> = aligned.collect();
    let ((sentence_pairs, sentence_losses), lexicon) =
        rayon::join(|| harvest(&site.corpus, &aligned, &options.keep), || learner.lexicon());
    let mut losses = site.losses.clone();
    losses.extend(page_losses(&site, &twins, &weak));
    losses.sort();
    losses.extend(sentence_losses);
    Ok(Mined {
        page_pairs,
        bilingual_pages,
        contenders,
        recapture,
        sentence_pairs,
        losses,
        lexicon,
    })
}

/// The pairs that were `judged` or have `cosines`, each page under the address that stands for it.
fn contenders(
    site: &Site,
    twins: &[Twins],
    judged: BTreeMap<[u32; 2], (Evidence, f32)>,
    cosines: Vec<([u32; 2], f32)>,
) -> Vec<Contender> {
    let mut copies = site.pages.each_ref().map(|pages| vec![0; pages.len()]);
    for Twins { pages, proposal, .. } in twins {
        (0..2).for_each(|side| copies[side][pages[side] as usize] = proposal.copies[side]);
    }
    let mut all: BTreeMap<_, Option<f32>> = judged.keys().map(|&pages| (pages, None)).collect();
    all.extend(cosines.into_iter().map(|(pages, cosine)| (pages, Some(cosine))));
    let mut all: Vec<_> = all.into_iter().collect();
    all.sort_by(|(a, x), (b, y)| {
        a[SRC].cmp(&b[SRC]).then(y.unwrap_or(0.0).total_cmp(&x.unwrap_or(0.0)))
    });
    let contender = |(pages, cosine): ([u32; 2], _)| {
        let [src_url, trg_url] = [SRC, TRG].map(|side| {
            site.page(side, pages[side]).copies[copies[side][pages[side] as usize]].url.clone()
        });
        let verdict = judged.get(&pages);
        let evidence = verdict.map_or(Evidence::CONTENT, |verdict| verdict.0);
        Contender { src_url, trg_url, score: verdict.map(|v| probability(v.1)), cosine, evidence }
    };
    all.into_iter().map(contender).collect()
}

/// The documents that stand for a pair of pages.
fn standing<'a>(site: &Site<'a>, twins: &Twins) -> [&'a Document; 2] {
    [SRC, TRG].map(|side| site.page(side, twins.pages[side]).copies[twins.proposal.copies[side]])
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
        for (page, fate) in
            site.pages[side].iter().zip(fates).filter(|(page, _)| page.part != Part::Spare)
        {
            let kept_copy = fate.map_or(0, |(twins, _)| twins.proposal.copies[side]);
            for (copy, document) in page.copies.iter().enumerate() {
                let (reason, detail) = match fate {
                    Some((_, true)) if copy == kept_copy => continue,
                    _ if site.is_untranslated(side, document) => {
                        (Reason::Untranslated, format!("the text is in {}", site.langs[side]))
                    }
                    _ if copy != kept_copy => {
                        (Reason::Duplicate, page.copies[kept_copy].url.clone())
                    }
                    Some((twins, _)) => {
                        let other = &standing(site, twins)[1 - side].url;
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
