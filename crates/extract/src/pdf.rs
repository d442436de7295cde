//! The paragraphs that the worker found in a PDF.

use diglot_core::{Block, Lang};
use diglot_pdf::Text;

use crate::blocks::Blocks;
use crate::langid::identify;

/// How many of its longest paragraphs tell the language of one side of a statute.
const SAMPLE: usize = 5;

pub(crate) fn add(text: &Text, blocks: &mut Blocks) {
    add_all(&text.body, Lang::UND, blocks);
    // A heading of one word is in the language of its column, whatever it looks like.
    text.sides.iter().for_each(|side| add_all(side, language(side), blocks));
    let before = blocks.len();
    add_all(&text.running, Lang::UND, blocks);
    blocks.mark_boilerplate_from(before);
}

fn add_all(found: &[Block], lang: Lang, blocks: &mut Blocks) {
    for block in found {
        blocks.push(&block.text, block.kind);
        blocks.lang = lang;
        blocks.end();
    }
}

fn language(side: &[Block]) -> Lang {
    let mut texts: Vec<&str> = side.iter().map(|block| &*block.text).collect();
    texts.sort_by_key(|text| std::cmp::Reverse(text.len()));
    let mut langs: Vec<Lang> = texts.iter().take(SAMPLE).map(|text| identify(text).0).collect();
    langs.sort();
    langs.get(langs.len() / 2).copied().unwrap_or(Lang::UND)
}

/// What is missing from the text.
pub(crate) fn warnings(text: &Text, has_ocr: bool) -> impl Iterator<Item = String> {
    // The cover of a book is often a picture, and is not worth a word.
    let scans = text
        .scans
        .iter()
        .copied()
        .filter(|&page| text.page_count < 10 || (page > 1 && page < text.page_count));
    let faults = [(text.bad_pages.clone(), "is not legible"), (scans.collect(), "is a picture")];
    let advice = if has_ocr { "" } else { "; --ocr may read such pages" };
    faults.into_iter().filter_map(move |(pages, fault)| {
        Some(format!("page {} {fault} ({} in all){advice}", pages.first()?, pages.len()))
    })
}
