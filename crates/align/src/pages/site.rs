//! A site's pages, with duplicates merged, sorted onto the two sides of a language pair.

use std::collections::{BTreeMap, BTreeSet};

use diglot_core::{Document, Lang, Loss, Reason};
use rayon::prelude::*;

use super::fallbacks::fallbacks;
use super::hashed::Hashed;
use super::page::{DistinctPage, Part};
use super::proposals::{Proposal, propose};
use super::sides::{Placement, declared_side, is_catalogue, sides, why_neither};
use crate::Options;
use crate::lexicon::Example;
use crate::rows::Rows;
use crate::text::{Corpus, Cuts, Passage, SRC, TRG, on_both_sides};

/// Under this share of its language, a script is only some short blocks that were misread.
const SCRIPT_SHARE: f32 = 0.3;

/// The pages of one site that are in either of two languages.
pub struct Site<'a> {
    pub langs: [Lang; 2],
    /// Each side's pages, numbered as the corpus's documents are.
    pub pages: [Vec<DistinctPage<'a>>; 2],
    pub corpus: Corpus<'a>,
    /// The pairs that something other than their text speaks for.
    pub proposals: BTreeMap<[u32; 2], Proposal>,
    /// The documents that are on neither side.
    pub losses: Vec<Loss>,
}

impl<'a> Site<'a> {
    pub fn new(documents: &'a [Document], options: &Options, cuts: &Cuts) -> Self {
        let langs = options.langs;
        let lose =
            |reason, document: &Document, detail: String| Loss::new(reason, &document.url, detail);
        let empty = documents.iter().filter(|document| document.blocks.is_empty());
        let mut losses: Vec<Loss> = empty.map(|d| lose(Reason::Empty, d, String::new())).collect();
        let with_text: Vec<Hashed> =
            documents.par_iter().filter(|it| !it.blocks.is_empty()).map(Hashed::new).collect();
        let fallbacks = fallbacks(&with_text, langs);
        let own = with_text.iter().zip(&fallbacks).filter(|(_, loss)| loss.is_none());
        let (firsts, distinct): (Vec<_>, Vec<_>) =
            merge_duplicates(own.map(|(page, _)| page).collect()).into_iter().unzip();
        losses.extend(fallbacks.into_iter().flatten());
        let mut pages = [Vec::new(), Vec::new()];
        for (mut page, placement) in distinct.into_iter().zip(sides(&firsts, langs)) {
            let Some(Placement { side, bilingual }) = placement else {
                let lost = page.copies.iter();
                losses.extend(lost.map(|d| lose(Reason::OtherLanguage, d, why_neither(d, langs))));
                continue;
            };
            page.copies.sort_by_key(|copy| declared_side(copy, langs) != Some(side));
            if bilingual {
                page.part = Part::Main(pages[1 - side].len() as u32);
                pages[1 - side]
                    .push(DistinctPage { copies: page.copies.clone(), part: Part::Spare });
            }
            pages[side].push(page);
        }
        let passages: [Rows<Passage>; 2] = on_both_sides(|side| {
            let passages = |page: &DistinctPage<'a>| {
                let document = page.copies[0];
                let is_whole = page.part == Part::Whole && !is_catalogue(document);
                let wanted = if is_whole { langs[side] } else { one_script(document, langs[side]) };
                // What both variants of a language accept belongs to neither half.
                let is_own = move |lang| {
                    lang == Lang::UND || (wanted.accepts(lang) && !langs[1 - side].accepts(lang))
                };
                let own =
                    document.blocks.iter().filter(move |block| is_whole || is_own(block.lang));
                own.map(|block| Passage::new(block, false))
            };
            pages[side].iter().map(passages).collect()
        });
        let (corpus, proposals) =
            rayon::join(|| Corpus::new(&passages, langs, cuts), || propose(&pages, options));
        Self { langs, pages, corpus, proposals, losses }
    }

    pub fn page(&self, side: usize, number: u32) -> &DistinctPage<'a> {
        &self.pages[side][number as usize]
    }

    /// The two halves of each bilingual document.
    pub fn halves(&self) -> Vec<[u32; 2]> {
        let of_side = |side: usize| {
            (0..).zip(&self.pages[side]).filter_map(move |(main, page)| match page.part {
                Part::Main(spare) => Some(if side == SRC { [main, spare] } else { [spare, main] }),
                Part::Whole | Part::Spare => None,
            })
        };
        of_side(SRC).chain(of_side(TRG)).collect()
    }

    /// The lines of a source page and a target page.
    pub fn lines(&self, pages: [u32; 2]) -> Example<'_> {
        [SRC, TRG].map(|side| &self.corpus.documents[side][pages[side]])
    }

    /// Whether the site labels a document of this side as being in the other side's language.
    pub fn is_untranslated(&self, side: usize, document: &Document) -> bool {
        declared_side(document, self.langs) == Some(1 - side)
    }
}

/// A page that has a language in two scripts says everything twice, so only one of them is taken.
fn one_script(document: &Document, lang: Lang) -> Lang {
    let labels = BTreeSet::from_iter(document.blocks.iter().map(|block| block.lang));
    let least = SCRIPT_SHARE * document.share_of(lang);
    let is_script = |&it: &Lang| it != lang && lang.accepts(it) && document.share_of(it) > least;
    let scripts = Vec::from_iter(labels.into_iter().filter(is_script));
    if scripts.len() > 1 { scripts[0] } else { lang }
}

/// The distinct pages, each after its first copy, in an order that depends only on what they hold
/// and not on how they came.
fn merge_duplicates<'h, 'a>(
    mut hashed: Vec<&'h Hashed<'a>>,
) -> Vec<(&'h Hashed<'a>, DistinctPage<'a>)> {
    hashed.par_sort_by_key(|&Hashed { document: d, hashes }| {
        let mislabelled = d.declared.is_some_and(|declared| !declared.same_language(d.lang));
        (hashes, mislabelled, d.url.len(), &d.url, &d.date, d.declared)
    });
    let distinct = |run: &[&'h Hashed<'a>]| {
        let copies = run.iter().map(|copy| copy.document).collect();
        (run[0], DistinctPage { copies, part: Part::Whole })
    };
    let mut pages: Vec<_> = hashed.chunk_by(|a, b| a.hashes == b.hashes).map(distinct).collect();
    pages.par_sort_by_key(|(first, _)| &first.document.url);
    pages
}
