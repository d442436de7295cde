//! Pages of one site that differ only in a timestamp or a counter.
//!
//! Similarity alone cannot find them: one changed price or one translated sentence leaves a long page
//! as similar as a new time does. So each block that differs must look like a stamp as well.

use std::convert::Infallible;
use std::sync::LazyLock;

use diglot_core::{Block, BlockKind, Document};
use diglot_measure::fingerprint::{MinHash, Shingles, clusters};
use rayon::prelude::*;
use regex::Regex;

/// Low enough for a page of 70 words whose time differs in every figure.
const THRESHOLD: f64 = 0.7;
const MAX_STAMPS: usize = 3;
const MAX_STAMP_BYTES: usize = 200;
/// A page with less content than this is little but its figures, wherever they stand.
const MIN_CONTENT_BYTES: usize = 200;

/// A time to the second, which few authors write.
static CLOCK: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9]:[0-5][0-9]:[0-5][0-9]"));
static YEAR: LazyLock<Regex> = LazyLock::new(|| pattern("(^|[^0-9])(19|20)[0-9]{2}([^0-9]|$)"));
static AMOUNT: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{Sc}%円元]|EUR|USD|GBP|CHF"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Gives all the versions of a page the text of the first, which makes them exact duplicates.
pub(super) fn unify_versions(documents: &mut [Document]) {
    let candidates = candidates(documents);
    let shingle = |&page: &usize| Shingles::new(documents[page].blocks.iter().map(|it| &*it.text));
    let shingles: Vec<Shingles> = candidates.par_iter().map(shingle).collect();
    let minhash = MinHash::new(THRESHOLD, 0);
    let sketches: Vec<_> = shingles.par_iter().map(|set| minhash.sketch(set)).collect();
    let Ok(firsts) = clusters(&sketches, Ok::<_, Infallible>, |&a, &b| {
        differ_in_stamps(&documents[candidates[a]], &documents[candidates[b]])
            && shingles[a].resembles(&shingles[b], THRESHOLD)
    });
    for (&page, first) in candidates.iter().zip(firsts) {
        let first = candidates[first as usize];
        if page != first {
            documents[page].blocks = documents[first].blocks.clone();
        }
    }
}

/// The pages that may have other versions. On most sites there are none, and nothing is shingled.
fn candidates(documents: &[Document]) -> Vec<usize> {
    let keyed = documents.iter().enumerate().filter_map(|(number, page)| {
        let content = || page.blocks.iter().filter(|it| !it.is_boilerplate()).map(|it| &*it.text);
        let key = (page.blocks.len(), content().max_by_key(|text| text.len())?);
        (content().map(str::len).sum::<usize>() >= MIN_CONTENT_BYTES).then_some((key, number))
    });
    let mut keyed: Vec<_> = keyed.collect();
    keyed.sort_unstable();
    let texts = |number: usize| documents[number].blocks.iter().map(|block| &block.text);
    let groups = keyed.chunk_by(|a, b| a.0 == b.0);
    let varied =
        groups.filter(|group| group[1..].iter().any(|it| texts(it.1).ne(texts(group[0].1))));
    varied.flatten().map(|&(_, number)| number).collect()
}

fn differ_in_stamps(a: &Document, b: &Document) -> bool {
    let mut changes = a.blocks.iter().zip(&b.blocks).filter(|(a, b)| a.text != b.text);
    a.blocks.len() == b.blocks.len()
        && changes.by_ref().take(MAX_STAMPS).all(|(a, b)| are_stamps(a, b))
        && changes.next().is_none()
}

/// Whether two blocks are one timestamp, or one counter outside the content.
fn are_stamps(a: &Block, b: &Block) -> bool {
    let both = |holds: fn(&Block) -> bool| holds(a) && holds(b);
    let is_line = |block: &Block| {
        block.text.len() <= MAX_STAMP_BYTES
            && !matches!(block.kind, BlockKind::Title | BlockKind::Heading(_) | BlockKind::Code)
    };
    if !both(is_line) {
        return false;
    }
    let [first, second] = [a, b].map(|block| {
        Vec::from_iter(block.text.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()))
    });
    let changed_words = first.iter().zip(&second).filter(|(a, b)| a != b).count();
    if first.len() != second.len() {
        false
    } else if both(|block| CLOCK.is_match(&block.text) && YEAR.is_match(&block.text)) {
        // A time may name its weekday and its month, or its half of the day.
        changed_words <= 2
    } else {
        // A short line with a price, or a bare figure, is easily taken for boilerplate.
        let may_count = |block: &Block| block.is_boilerplate() && !AMOUNT.is_match(&block.text);
        changed_words == 0 && !first.is_empty() && both(may_count)
    }
}
