//! The language of a page, for those who need none for its blocks.

use std::cmp::Reverse;

use diglot_core::{Document, Lang};

use super::Labeller;
use super::labeller::weight;

impl Labeller {
    /// The language of most of a document's text, if its longest blocks settle that. That saves
    /// reading the others, and of a long block only the start is read.
    pub(crate) fn skim(&mut self, document: &Document) -> Option<Lang> {
        let mut blocks = Vec::from_iter(document.blocks.iter().map(|it| (weight(it), it)));
        blocks.sort_by_key(|&(weight, _)| Reverse(weight));
        let half = blocks.iter().map(|it| u64::from(it.0)).sum::<u64>() / 2;
        let mut taken = 0;
        let longest = blocks.into_iter().take_while(|&(weight, _)| {
            taken += u64::from(weight);
            taken - u64::from(weight) <= half
        });
        let blocks = longest.map(|(_, block)| block.clone()).collect();
        let mut sample = Document { blocks, declared: document.declared, ..Document::default() };
        self.label(&mut sample);
        let is_clear = sample.blocks.iter().all(|block| block.lang == sample.lang);
        Some(sample.lang).filter(|&lang| is_clear && lang != Lang::UND)
    }
}
