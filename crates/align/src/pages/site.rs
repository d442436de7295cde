//! A site's pages, with duplicates merged, sorted onto the two sides of a language pair.

use diglot_core::{Document, Lang, Loss, Reason};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::sides::{declared_side, sides};
use crate::lexicon::Example;
use crate::rows::Rows;
use crate::text::{Corpus, Passage, SRC, TRG};

/// The pages of one site that are in either of two languages.
pub struct Site<'a> {
    pub langs: [Lang; 2],
    /// Each side's pages, numbered as the corpus's documents are.
    pub pages: [Vec<Page<'a>>; 2],
    pub corpus: Corpus<'a>,
    /// The documents that are on neither side.
    pub losses: Vec<Loss>,
}

/// One text, with every document that has it.
pub struct Page<'a> {
    /// Never empty. The first has the best claim to stand for the rest.
    pub copies: Vec<&'a Document>,
}

impl<'a> Site<'a> {
    pub fn new(documents: &'a [Document], langs: [Lang; 2]) -> Self {
        let lose =
            |reason, document: &Document, detail: String| Loss::new(reason, &document.url, detail);
        let empty = documents.iter().filter(|document| document.blocks.is_empty());
        let mut losses: Vec<Loss> = empty.map(|d| lose(Reason::Empty, d, String::new())).collect();
        let distinct = merge_duplicates(documents);
        let firsts: Vec<&Document> = distinct.iter().map(|page| page.copies[0]).collect();
        let mut pages = [Vec::new(), Vec::new()];
        for (mut page, side) in distinct.into_iter().zip(sides(&firsts, langs)) {
            let Some(side) = side else {
                let label =
                    |d: &Document| d.declared.filter(|l| l.same_language(d.lang)).unwrap_or(d.lang);
                let lost = page.copies.iter();
                losses.extend(lost.map(|d| lose(Reason::OtherLanguage, d, label(d).to_string())));
                continue;
            };
            page.copies.sort_by_key(|copy| declared_side(copy, langs) != Some(side));
            pages[side].push(page);
        }
        let passages = |page: &Page<'a>| {
            page.copies[0].blocks.iter().map(|block| Passage {
                text: &block.text,
                kind: block.kind,
                lang: block.lang,
                whole: false,
            })
        };
        let passages: [Rows<Passage>; 2] =
            pages.each_ref().map(|p| p.iter().map(passages).collect());
        Self { langs, pages, corpus: Corpus::new(&passages, langs), losses }
    }

    pub fn page(&self, side: usize, number: u32) -> &Page<'a> {
        &self.pages[side][number as usize]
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

/// The distinct pages, in an order that depends only on what they hold and not on how they came.
fn merge_duplicates(documents: &[Document]) -> Vec<Page<'_>> {
    let hash = |document: &Document| {
        document.blocks.iter().fold(0, |seed, block| xxh3_64_with_seed(block.text.as_bytes(), seed))
    };
    let with_text = documents.par_iter().filter(|document| !document.blocks.is_empty());
    let mut hashed: Vec<(u64, &Document)> = with_text.map(|d| (hash(d), d)).collect();
    hashed.sort_by_key(|&(hash, d)| {
        let mislabelled = d.declared.is_some_and(|declared| !declared.same_language(d.lang));
        (hash, mislabelled, d.url.len(), &d.url, &d.date, d.declared)
    });
    let same_text = hashed.chunk_by(|a, b| a.0 == b.0);
    let mut pages: Vec<Page> =
        same_text.map(|run| Page { copies: run.iter().map(|copy| copy.1).collect() }).collect();
    pages.sort_by_key(|page| &page.copies[0].url);
    pages
}
