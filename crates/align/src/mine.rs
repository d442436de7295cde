//! One site and one language pair, from documents to sentence pairs.

use std::collections::BTreeMap;

use diglot_core::{
    Cause, Contender, Document, Evidence, Harvest, Loss, PagePair, Reason, Recapture,
};

use crate::Options;
use crate::knowledge::Knowledge;
use crate::lexicon::Lexicon;
use crate::odds::probability;
use crate::outside::OutsideError;
use crate::pages::{Paired, Part, Site, Twins, learn_from_pages, pair_pages, survey_pages};
use crate::pairs::{Aligned, harvest};
use crate::phrases;
use crate::text::{Cuts, SRC, TRG};
use crate::training::{Learner, inform};

/// What a site gave.
#[derive(Debug, Default)]
pub struct Mined {
    /// The best one-to-one page pairs with their beads, in order of source address.
    pub harvest: Harvest,
    /// Every pair of pages that was considered, by source page and then nearest first.
    pub contenders: Vec<Contender>,
    /// How content alone fares on the pairs that other evidence found.
    pub recapture: Recapture,
    /// Every document that stands in none of those pairs.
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
    let mut site = Site::new(documents, options, &cuts(documents, options, knowledge));
    inform(&mut site.corpus, knowledge)?;
    let mut learner = Learner::new(&site.corpus, knowledge);
    learn_from_pages(&site, options, &mut learner);
    Ok(learner.lexicon())
}

/// The pairs of pages that could be twins, by `knowledge` alone. It takes much less work than [`mine`].
pub fn survey(
    documents: &[Document],
    options: &Options,
    knowledge: Knowledge,
) -> Result<Vec<Contender>, OutsideError> {
    let mut site = Site::new(documents, options, &Cuts::default());
    inform(&mut site.corpus, knowledge)?;
    let paired = survey_pages(&site, options, &mut Learner::new(&site.corpus, knowledge));
    Ok(contenders(&site, &[], paired.judged, paired.cosines))
}

/// Pairs a site's pages and sentences, with what it teaches on top of `knowledge`.
///
/// The order of `documents` does not matter, nor does the number of threads.
pub fn mine(
    documents: &[Document],
    options: &Options,
    knowledge: Knowledge,
) -> Result<Mined, OutsideError> {
    let mut site = Site::new(documents, options, &cuts(documents, options, knowledge));
    inform(&mut site.corpus, knowledge)?;
    let mut learner = Learner::new(&site.corpus, knowledge);
    let Paired { mut twins, judged, cosines, recapture } = pair_pages(&site, options, &mut learner);
    twins.sort_by_key(|twins| twins.pages);
    let contenders = contenders(&site, &twins, judged, cosines);
    let (mut losses, apart) = page_losses(&site, &twins);
    losses.extend_from_slice(&site.losses);
    losses.sort();

    let lines: Vec<_> = twins.iter().map(|twins| site.lines(twins.pages)).collect();
    let mut alignments: Vec<_> =
        twins.iter_mut().map(|twins| std::mem::take(&mut twins.beads)).collect();
    learner.look_again(&lines, &mut alignments)?;
    let aligned = twins.iter().zip(lines).zip(&alignments).zip(apart).map(
        |(((twins, lines), beads), apart)| {
            let documents = standing(&site, twins);
            let [src_url, trg_url] = documents.map(|document| document.url.clone());
            let pair = PagePair {
                src_url,
                trg_url,
                score: twins.score(),
                evidence: twins.proposal.evidence,
            };
            Aligned { documents, lines, beads, pair, apart }
        },
    );
    let aligned: Vec<Aligned> = aligned.collect();
    let (harvest, lexicon) =
        rayon::join(|| harvest(&learner.aligner, aligned, &options.keep), || learner.lexicon());
    Ok(Mined { harvest, contenders, recapture, losses, lexicon })
}

/// Where a language has no stops, the sentences that a first pairing of the pages suggests.
fn cuts(documents: &[Document], options: &Options, knowledge: Knowledge) -> Cuts {
    let Some(side) = phrases::side_without_stops(options.langs) else { return Cuts::default() };
    let site = Site::new(documents, options, &Cuts::default());
    let mut learner = Learner::new(&site.corpus, knowledge.at_hand());
    let Paired { twins, .. } = pair_pages(&site, options, &mut learner);
    let pairs = twins.iter().map(|twins| (site.lines(twins.pages), &twins.beads[..]));
    phrases::cut(&learner.aligner, side, &Vec::from_iter(pairs))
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

/// A loss for each document on either side that stands in no pair, and for each pair the losses
/// that its own documents would be without it.
fn page_losses(site: &Site, twins: &[Twins]) -> (Vec<Loss>, Vec<Vec<Loss>>) {
    let (mut losses, mut apart) = (Vec::new(), vec![Vec::new(); twins.len()]);
    for side in [SRC, TRG] {
        let mut pairs = vec![None; site.pages[side].len()];
        for (number, twins) in twins.iter().enumerate() {
            pairs[twins.pages[side] as usize] = Some((number, twins));
        }
        for (page, pair) in
            site.pages[side].iter().zip(pairs).filter(|(it, _)| it.part != Part::Spare)
        {
            let kept_copy = pair.map_or(0, |(_, twins)| twins.proposal.copies[side]);
            for (copy, document) in page.copies.iter().enumerate() {
                let lose = |reason, detail: String| Loss::new(reason, &document.url, detail);
                let (lang, kept) = (site.langs[side], &page.copies[kept_copy].url);
                let loss = match pair {
                    _ if site.is_untranslated(side, document) => {
                        lose(Reason::Untranslated, format!("the text is in {lang}"))
                    }
                    _ if copy != kept_copy => {
                        lose(Reason::Duplicate, kept.clone()).because(Cause::SameAs(kept.clone()))
                    }
                    Some((_, twins)) => {
                        let other = &standing(site, twins)[1 - side].url;
                        lose(Reason::WeakTwin, format!("{other} scored {:.3}", twins.score()))
                    }
                    None => lose(Reason::NoTwin, lang.to_string()).because(Cause::Language(lang)),
                };
                let list = match pair {
                    Some((number, _)) if copy == kept_copy => &mut apart[number],
                    _ => &mut losses,
                };
                list.push(loss);
            }
        }
    }
    (losses, apart)
}
