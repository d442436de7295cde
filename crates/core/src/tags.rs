//! Bold, links and the like. They stand beside a text, so that they never change it.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::BlockKind;

/// An inline element, by its name in HTML.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InlineTag {
    /// Such as `b` or `a`.
    pub name: String,
    /// Where a link leads, as written but without secrets.
    pub href: Option<String>,
}

impl InlineTag {
    /// What it does, which is the same for `b` and `strong`: `bold`, `italic`, `underlined`, `link`
    /// or `code`, or else its name.
    pub fn kind(&self) -> &str {
        match &*self.name {
            "b" | "strong" => "bold",
            "i" | "em" | "cite" | "dfn" | "var" => "italic",
            "u" => "underlined",
            "a" => "link",
            "code" | "kbd" | "samp" | "tt" => "code",
            name => name,
        }
    }
}

/// A tag and the bytes that it holds. A text's spans nest, and are in the order in which they open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InlineSpan {
    /// The element.
    pub tag: InlineTag,
    /// Never empty.
    pub bytes: Range<usize>,
}

impl InlineSpan {
    /// What it holds of a `part` of its text, counted from the start of that.
    pub fn within(&self, part: Range<usize>) -> Option<Self> {
        let (start, end) = (self.bytes.start.max(part.start), self.bytes.end.min(part.end));
        (start < end)
            .then(|| Self { tag: self.tag.clone(), bytes: start - part.start..end - part.start })
    }
}

/// The hash of a block's text, and its kind, which tells a heading from the link that leads to it.
pub type BlockKey = (u64, BlockKind);

/// The spans of some blocks. Most runs ask for none, and a document
/// then pays for one empty list, where each block would have paid for its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Markup(Vec<(BlockKey, Vec<InlineSpan>)>);

impl Markup {
    /// Adds blocks. Of several with one key, the first counts.
    pub fn extend(&mut self, blocks: impl IntoIterator<Item = (BlockKey, Vec<InlineSpan>)>) {
        self.0.extend(blocks);
        self.0.sort_by_key(|(key, _)| *key);
        self.0.dedup_by_key(|(key, _)| *key);
    }

    /// The spans of a block.
    pub fn of(&self, block: BlockKey) -> &[InlineSpan] {
        self.0.binary_search_by_key(&block, |(key, _)| *key).map_or(&[], |at| &self.0[at].1)
    }

    /// Whether no block has a span.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Roughly the bytes that it takes.
    pub fn size(&self) -> usize {
        let spans = self.0.iter().flat_map(|(_, spans)| spans);
        spans.map(|it| size_of::<InlineSpan>() + it.tag.href.as_ref().map_or(0, String::len)).sum()
    }
}

impl IntoIterator for Markup {
    type Item = (BlockKey, Vec<InlineSpan>);
    type IntoIter = std::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// The tags of the two texts of a pair. A tag and its counterpart have the same number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PairTags(Option<Box<[NumberedSpans; 2]>>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct NumberedSpans {
    /// The hash of their text.
    text: u64,
    spans: Vec<(usize, InlineSpan)>,
}

impl PairTags {
    /// The numbered spans of each of two texts.
    pub fn new(texts: [&str; 2], [src, trg]: [Vec<(usize, InlineSpan)>; 2]) -> Self {
        let side = |text: &str, spans| NumberedSpans { text: xxh3_64(text.as_bytes()), spans };
        let has_any = !(src.is_empty() && trg.is_empty());
        Self(has_any.then(|| Box::new([side(texts[0], src), side(texts[1], trg)])))
    }

    /// Those of each side. There are none once either of the `texts` has been changed.
    pub fn of(&self, texts: [&str; 2]) -> [&[(usize, InlineSpan)]; 2] {
        let fits = |sides: &&[NumberedSpans; 2]| {
            sides.iter().zip(texts).all(|(side, text)| side.text == xxh3_64(text.as_bytes()))
        };
        let sides = self.0.as_deref().filter(fits);
        sides.map_or([&[]; 2], |sides| sides.each_ref().map(|side| &side.spans[..]))
    }
}
