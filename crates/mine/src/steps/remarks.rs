//! What the owner's lists need to know of single pages, noted while those are in memory.

use diglot_address::marked_language;
use diglot_core::{
    BeadText, Block, BlockKind, Document, Lang, Link, LinkKind, split_sentences, text_length,
};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

/// A page that only offers a choice of language has fewer letters than this.
const CHOOSER_LETTERS: u32 = 400;
/// And no more links than this for each language: the way in, and perhaps its terms of use.
const CHOOSER_LINKS: usize = 4;

#[derive(Serialize, Deserialize)]
pub(super) struct Remarks {
    /// The addresses of the pages that only offer a choice of language.
    pub choosers: Vec<String>,
    /// The addresses of those that say that a machine translated them, each with its markup.
    pub by_machine: Vec<[String; 2]>,
    /// The positions of the units that are lines of listings, in order.
    pub code: Vec<u32>,
}

impl Remarks {
    pub fn on(pages: &[Document], units: &[BeadText], langs: [Lang; 2]) -> Self {
        let choosers = pages.iter().filter(|page| is_chooser(page, langs));
        let mark = |page: &Document| Some([page.url.clone(), page.machine_translated.clone()?]);
        Self {
            choosers: choosers.map(|page| page.url.clone()).collect(),
            by_machine: pages.iter().filter_map(mark).collect(),
            code: code(pages, units),
        }
    }
}

fn code(pages: &[Document], units: &[BeadText]) -> Vec<u32> {
    let mut lines = HashSet::default();
    for page in pages {
        for Block { text, .. } in page.blocks.iter().filter(|block| block.kind == BlockKind::Code) {
            lines.insert(&**text);
            lines.extend(split_sentences(text, page.lang).map(|sentence| &text[sentence]));
        }
    }
    let is_code = |unit: &BeadText| unit.texts.iter().any(|text| lines.contains(&**text));
    (0..).zip(units).filter(|(_, unit)| is_code(unit)).map(|(position, _)| position).collect()
}

fn is_chooser(page: &Document, langs: [Lang; 2]) -> bool {
    let mut letters = 0;
    let is_short = page.blocks.iter().all(|block| {
        letters += text_length(&block.text);
        letters < CHOOSER_LETTERS
    });
    if !is_short || marked_language(&page.url, &langs).is_some() {
        return false;
    }
    let anchors = Vec::from_iter(page.links.iter().filter(|link| link.kind == LinkKind::Anchor));
    let language = |link: &&Link| {
        link.lang
            .or_else(|| marked_language(&diglot_address::resolve(&page.url, &link.href)?, &langs))
    };
    let offered: HashSet<Lang> = anchors.iter().filter_map(language).collect();
    offered.len() > 1 && anchors.len() <= CHOOSER_LINKS * offered.len()
}
