//! A page as the published BoilerNet sees it: text leaves, each a bag of words and a bag of tags.

use std::collections::BTreeMap;

use diglot_core::Block;
use diglot_nn::Sequence;
use ego_tree::NodeId;
use ego_tree::iter::Edge;
use scraper::{Html, Node};
use serde::{Deserialize, Serialize};

/// The attribute that labels everything within an element: 1 for content, 0 for boilerplate.
pub const LABEL: &str = "__boilernet_label";
/// Stands for every word or tag that a vocabulary lacks.
const UNKNOWN: &str = "<UNK>";
const SKIPPED: [&str; 10] = [
    "head", "iframe", "script", "meta", "link", "style", "input", "checkbox", "button", "noscript",
];

/// A text node that is not all white space.
pub struct Leaf<'a> {
    /// Its place in the tree.
    pub node: NodeId,
    /// Its text, as written.
    pub text: &'a str,
    /// The names of its ancestors, but for those that only carry its label.
    pub tags: Vec<&'a str>,
    /// Whether it is labelled as content, if it is labelled.
    pub label: Option<bool>,
}

/// The leaves of a page, in order.
pub fn leaves(page: &Html) -> Vec<Leaf<'_>> {
    let mut leaves = Vec::new();
    let mut open: Vec<(&str, Option<bool>, bool)> = Vec::new();
    for edge in page.tree.root().traverse() {
        let (label, is_skipped) =
            open.last().map_or((None, false), |&(_, label, skip)| (label, skip));
        match edge {
            Edge::Open(node) => match node.value() {
                Node::Element(element) => {
                    let own =
                        element.attr(LABEL).and_then(|value| value.trim().parse::<i64>().ok());
                    open.push((
                        element.name(),
                        own.map(|n| n != 0).or(label),
                        is_skipped || SKIPPED.contains(&element.name()),
                    ));
                }
                Node::Text(text) if !is_skipped && !text.trim().is_empty() => {
                    // A prepared page has each leaf in a span, which a page from the web does not.
                    let wrapper = usize::from(open.last().is_some_and(|open| open.0 == "span"));
                    let tags = open[..open.len() - wrapper].iter().map(|open| open.0).collect();
                    leaves.push(Leaf { node: node.id(), text, tags, label });
                }
                _ => {}
            },
            Edge::Close(node) if node.value().is_element() => _ = open.pop(),
            Edge::Close(_) => {}
        }
    }
    leaves
}

impl Leaf<'_> {
    /// Its words in lower case, with each punctuation mark as one more.
    pub fn words(&self) -> Vec<String> {
        let (mut words, mut end) = (Vec::new(), 0);
        let marks = |between: &str, words: &mut Vec<String>| {
            words.extend(between.chars().filter(|c| !c.is_whitespace()).map(String::from));
        };
        diglot_core::for_each_word(self.text, |word| {
            let start = word.as_ptr().addr() - self.text.as_ptr().addr();
            marks(&self.text[end..start], &mut words);
            words.push(word.to_lowercase());
            end = start + word.len();
        });
        marks(&self.text[end..], &mut words);
        words
    }
}

/// The words and tags that have a feature of their own, numbered from 1 in the order of strings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vocabulary {
    /// The number of each word.
    pub words: BTreeMap<String, u32>,
    /// The number of each tag.
    pub tags: BTreeMap<String, u32>,
}

impl Vocabulary {
    /// The commonest of the counted words and tags.
    pub fn new(counts: [BTreeMap<String, u64>; 2], sizes: [usize; 2]) -> Self {
        let commonest = |(counts, size): (BTreeMap<String, u64>, usize)| {
            let mut items: Vec<_> = counts.into_iter().collect();
            items.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            items.truncate(size);
            items.sort();
            std::iter::once(UNKNOWN.to_owned())
                .chain(items.into_iter().map(|item| item.0))
                .zip(0..)
                .collect()
        };
        let [words, tags] = counts;
        Self { words: commonest((words, sizes[0])), tags: commonest((tags, sizes[1])) }
    }

    /// How many features a leaf has.
    pub fn inputs(&self) -> usize {
        self.words.len() + self.tags.len()
    }

    /// Whether every number is one of those features, as in any vocabulary that is not damaged.
    pub(super) fn is_sound(&self) -> bool {
        [&self.words, &self.tags]
            .iter()
            .all(|all| !all.is_empty() && all.values().all(|&n| (n as usize) < all.len()))
    }

    /// The counts of each leaf's words and tags, with its label.
    pub fn encode(&self, leaves: &[Leaf]) -> Sequence {
        let mut sequence = Sequence::default();
        for leaf in leaves {
            let words =
                leaf.words().into_iter().map(|word| self.words.get(&word).copied().unwrap_or(0));
            let tags = leaf
                .tags
                .iter()
                .map(|&tag| self.tags.get(tag).unwrap_or(&0) + self.words.len() as u32);
            let mut features: Vec<u32> = words.chain(tags).collect();
            features.sort_unstable();
            let counts = features.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f32));
            sequence.push(counts, f32::from(leaf.label == Some(true)), 1.0);
        }
        sequence
    }
}

/// For each of `wanted`, the mean of the `values` of the `known` texts over its characters, or
/// `None` if it is not among them. Both cut one page in order, but at different places.
pub fn project<'t>(
    known: impl Iterator<Item = (&'t str, f32)>,
    wanted: impl Iterator<Item = &'t str>,
) -> Vec<Option<f32>> {
    /// How far a text is sought beyond the last one found, in bytes.
    const REACH: usize = 20_000;
    /// The bytes at each end of a text by which it may be found.
    const END: usize = 20;
    let ink = |text: &'t str| {
        text.split(|c: char| c.is_whitespace() || c.is_control()).flat_map(str::bytes)
    };
    let (mut stream, mut values) = (Vec::new(), Vec::new());
    for (text, value) in known {
        stream.extend(ink(text));
        values.resize(stream.len(), value);
    }
    let mut cursor = 0;
    let locate = |text| {
        let needle: Vec<u8> = ink(text).collect();
        let find = |needle: &[u8], further: usize| {
            // A short text that the other side lacks would be found by chance, far ahead.
            let reach = needle.len() + further + REACH.min(4 * needle.len() * needle.len());
            let ahead = &stream[cursor..stream.len().min(cursor + reach)];
            memchr::memmem::find(ahead, needle).map(|at| cursor + at..cursor + at + needle.len())
        };
        // A block lacks the hidden pieces and note marks of its leaves, so one of its ends must do.
        let end = needle.len().min(END);
        let found = find(&needle, 0)
            .or_else(|| find(&needle[..end], 0))
            .or_else(|| find(&needle[needle.len() - end..], needle.len()))?;
        cursor = found.end;
        Some(values[found.clone()].iter().sum::<f32>() / found.len().max(1) as f32)
    };
    wanted.map(locate).collect()
}

/// The share of each block that the leaves with these values cover.
pub fn onto_blocks(
    leaves: &[Leaf],
    values: impl Iterator<Item = f32>,
    blocks: &[Block],
) -> Vec<f32> {
    let known = leaves.iter().map(|leaf| leaf.text).zip(values);
    let projected = project(known, blocks.iter().map(|block| &*block.text));
    projected.into_iter().map(|value| value.unwrap_or(0.0)).collect()
}
