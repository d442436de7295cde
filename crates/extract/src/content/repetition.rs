//! Text that a site repeats from page to page is likelier to be furniture.

use diglot_core::Document;
use foldhash::{HashMap, HashSet};

/// What the odds of being boilerplate are multiplied by for a block on two pages, and on more.
const ODDS: [f32; 2] = [2.0, 12.0];

/// Counts the pages of a site that each block is on.
#[derive(Default)]
pub struct Repetition {
    /// For each block, how many pages hold it, and the number of the last.
    holders: HashMap<u64, (u32, u32)>,
    /// The longest block of each page seen. Versions of one page share it, and count once.
    pages: HashSet<u64>,
}

impl Repetition {
    /// Counts a page's blocks, unless it is another version of a page that was counted.
    pub fn count(&mut self, page: &Document) {
        let content = page.blocks.iter().filter(|block| !block.is_boilerplate());
        let Some(longest) = content.max_by_key(|block| block.text.len()) else { return };
        if self.pages.insert(longest.text_hash()) {
            let number = self.pages.len() as u32;
            for block in &page.blocks {
                let (pages, last) = self.holders.entry(block.text_hash()).or_default();
                *pages += u32::from(std::mem::replace(last, number) != number);
            }
        }
    }

    /// How many distinct blocks have been counted.
    pub fn size(&self) -> usize {
        self.holders.len()
    }

    /// Raises the boilerplate score of a page's repeated blocks, unless that leaves it no content.
    pub fn apply(&self, page: &mut Document) {
        let scores = page.blocks.iter().map(|block| {
            let (score, holders) = (block.boilerplate, self.holders.get(&block.text_hash()));
            match holders {
                Some(&(pages @ 2.., _)) => {
                    let raised = score * ODDS[usize::from(pages > 2)];
                    raised / (raised + 1.0 - score)
                }
                _ => score,
            }
        });
        let scores: Vec<f32> = scores.collect();
        if scores.iter().any(|&score| score < 0.5) {
            page.blocks.iter_mut().zip(scores).for_each(|(block, score)| block.boilerplate = score);
        }
    }
}
