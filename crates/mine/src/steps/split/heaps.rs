//! The pages of a site that is too big for memory, dealt into heaps on disk. However many heaps there
//! are, the site is read once.

use std::collections::BTreeMap;

use diglot_core::Document;
use diglot_job::Result;
use diglot_store::{Shelf, Span, Work};

use crate::steps::site::Site;

pub(in crate::steps) struct Heaps {
    shelf: Shelf,
    /// What each part of the site gave to each heap.
    heaps: Vec<Vec<Span>>,
}

impl Heaps {
    /// `deal` says on which of `count` heaps a page goes, if on any, and in what form.
    pub fn new(
        work: &Work,
        site: &Site,
        count: usize,
        deal: impl Fn(Document) -> Option<(usize, Document)> + Sync,
    ) -> Result<Self> {
        let shelf = Shelf::new(work.folder())?;
        let parts = site.map_parts(work, |pages| {
            let mut dealt = BTreeMap::<usize, Vec<Document>>::new();
            for (heap, page) in pages.into_iter().filter_map(&deal) {
                dealt.entry(heap).or_default().push(page);
            }
            dealt
                .iter()
                .map(|(&heap, pages)| Ok((heap, shelf.put(pages)?)))
                .collect::<Result<Vec<_>>>()
        })?;
        let mut heaps = vec![Vec::new(); count];
        parts.into_iter().flatten().for_each(|(heap, span)| heaps[heap].push(span));
        Ok(Self { shelf, heaps })
    }

    pub fn count(&self) -> usize {
        self.heaps.len()
    }

    /// The pages of these heaps.
    pub fn load(&self, heaps: &[usize]) -> Result<Vec<Document>> {
        let mut pages = Vec::new();
        for &span in heaps.iter().flat_map(|&heap| &self.heaps[heap]) {
            pages.extend(self.shelf.get::<Vec<Document>>(span)?);
        }
        Ok(pages)
    }
}
