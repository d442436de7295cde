//! Words that hint at a block's role: those of its ancestors' tags, classes and ids, and its own first.
//!
//! Each is hashed to a weight of a logistic regression. The sums reach the network as features, so
//! that it stays small and cannot learn sites by heart.

use std::collections::hash_map::Entry;
use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::layout::{Layout, NodeId, Place};

/// Weights in the table.
pub const BUCKETS: usize = 1 << 18;
/// Words read of one element, and of the start of one block.
const MAX_NAME_WORDS: usize = 12;
const MAX_TEXT_WORDS: usize = 4;

/// The training pages are nearly all English. So `Teilen` also counts as `share`, by their hashes.
static IN_ENGLISH: LazyLock<HashMap<u64, u64>> = LazyLock::new(|| {
    let mut english = HashMap::default();
    for line in include_str!("cue_words.txt").lines().filter(|line| !line.starts_with('#')) {
        let Some((meaning, words)) = line.split_once(' ') else { continue };
        for word in words.split(' ') {
            // The hash folds only the case of ASCII.
            let (first, rest) = word.split_at(word.ceil_char_boundary(1));
            for word in [word.to_owned(), first.to_uppercase() + rest, word.to_uppercase()] {
                let hashes = |length| [&*word, meaning].map(|it| hash_word(it.as_bytes(), length));
                english.extend((0..3).map(hashes).map(<(u64, u64)>::from));
            }
        }
    }
    english
});

/// The cues of a page, as positions in the table.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cues {
    /// Each element that holds text: its parent's position in this list, and the end of its cues.
    elements: Vec<(u32, u32)>,
    /// A cue stands for its element's whole content, and the weight after it for the element's own text.
    markup: Vec<u32>,
    /// Each block's innermost element, its block-level element, and the end of its words.
    blocks: Vec<([u32; 2], u32)>,
    words: Vec<u32>,
}

/// A block's sums: of all its ancestors' cues, of its own elements', and of its words'.
pub type Sums = [f32; 3];

impl Cues {
    pub(super) fn new<'t>(
        layout: &Layout,
        blocks: impl Iterator<Item = (&'t str, &'t Place)>,
    ) -> Self {
        const UNSEEN: u32 = u32::MAX;
        let (nodes, count) = (layout.nodes.len(), blocks.size_hint().0);
        let mut cues = Self {
            elements: Vec::with_capacity(nodes),
            markup: Vec::with_capacity(4 * nodes),
            blocks: Vec::with_capacity(count),
            words: Vec::with_capacity(MAX_TEXT_WORDS * count),
        };
        cues.elements.push((0, 0));
        let mut positions = vec![UNSEEN; layout.nodes.len()];
        positions[0] = 0;
        let mut path: Vec<NodeId> = Vec::new();
        // A page repeats its classes, so each is split once. This says where its cues are.
        let mut classes =
            HashMap::<&str, Range<usize>>::with_capacity_and_hasher(64, Default::default());
        for (text, place) in blocks {
            let ancestors = std::iter::successors(Some(place.node), |&id| {
                Some(layout.nodes[id as usize].parent)
            });
            path.extend(ancestors.clone().take_while(|&id| positions[id as usize] == UNSEEN));
            for id in path.drain(..).rev() {
                let node = &layout.nodes[id as usize];
                cues.markup.push(bucket(node.tag.index() as u64 + 1));
                let limit = cues.markup.len() + MAX_NAME_WORDS;
                let [class, others @ ..] = &node.names;
                if !class.is_empty() {
                    match classes.entry(class) {
                        Entry::Occupied(known) => {
                            cues.markup.extend_from_within(known.get().clone())
                        }
                        Entry::Vacant(new) => {
                            push_name_words(class, limit, &mut cues.markup);
                            new.insert(limit - MAX_NAME_WORDS..cues.markup.len());
                        }
                    }
                }
                for name in others.iter().filter(|name| !name.is_empty()) {
                    push_name_words(name, limit, &mut cues.markup);
                }
                positions[id as usize] = cues.elements.len() as u32;
                cues.elements.push((positions[node.parent as usize], cues.markup.len() as u32));
            }
            let holder = ancestors
                .take(16)
                .find(|&id| layout.nodes[id as usize].is_block)
                .unwrap_or(place.node);
            let is_short = u64::from(text.len() < 40) + u64::from(text.len() < 120);
            for word in text.as_bytes().split(|&byte| byte == b' ').take(MAX_TEXT_WORDS) {
                let hash = hash_word(word, is_short);
                cues.words.push(bucket(hash));
                cues.words.extend(IN_ENGLISH.get(&hash).copied().map(bucket));
            }
            cues.blocks.push((
                [place.node, holder].map(|id| positions[id as usize]),
                cues.words.len() as u32,
            ));
        }
        cues
    }

    /// How many blocks there are.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    fn of_element(&self, element: u32) -> &[u32] {
        let start = element.checked_sub(1).map_or(0, |before| self.elements[before as usize].1);
        &self.markup[start as usize..self.elements[element as usize].1 as usize]
    }

    fn own(&self, block: usize) -> impl Iterator<Item = u32> {
        let [inner, holder] = self.blocks[block].0;
        let inner = if inner == holder { &[] } else { self.of_element(inner) };
        inner.iter().chain(self.of_element(holder)).map(|cue| cue + 1)
    }

    fn words(&self, block: usize) -> impl Iterator<Item = u32> {
        let start = block.checked_sub(1).map_or(0, |before| self.blocks[before].1);
        self.words[start as usize..self.blocks[block].1 as usize].iter().copied()
    }

    /// Every cue that one block's sums add up, for training.
    pub fn of_block(&self, block: usize) -> impl Iterator<Item = u32> {
        let parent =
            |&element: &u32| Some(self.elements[element as usize].0).filter(|&parent| parent > 0);
        let ancestors = std::iter::successors(Some(self.blocks[block].0[0]), parent);
        ancestors
            .flat_map(|element| self.of_element(element))
            .copied()
            .chain(self.own(block))
            .chain(self.words(block))
    }

    /// The sums of each block under a table of [`BUCKETS`] weights.
    pub fn sums(&self, table: &[f32]) -> Vec<Sums> {
        let weight = |cue: u32| table[cue as usize];
        let mut inherited = vec![0.0; self.elements.len()];
        for (element, &(parent, _)) in self.elements.iter().enumerate().skip(1) {
            let own: f32 = self.of_element(element as u32).iter().copied().map(weight).sum();
            inherited[element] = inherited[parent as usize] + own;
        }
        let sums = self.blocks.iter().enumerate().map(|(block, ([inner, _], _))| {
            [
                inherited[*inner as usize],
                self.own(block).map(weight).sum(),
                self.words(block).map(weight).sum(),
            ]
        });
        sums.collect()
    }
}

/// A word means more in a short block, so `shortness`, from 0 to 2, is part of its hash.
fn hash_word(word: &[u8], shortness: u64) -> u64 {
    let shape = |byte: &u8| if byte.is_ascii_digit() { b'0' } else { byte.to_ascii_lowercase() };
    word.iter().take(12).map(shape).fold(!shortness, mix)
}

/// Splits `post-bodyText_2` into `post`, `body` and `text`.
fn push_name_words(name: &str, limit: usize, cues: &mut Vec<u32>) {
    // Each hash is written, and kept only at the end of a word, since a branch cannot foresee that.
    let (mut words, mut count) = ([0; MAX_NAME_WORDS + 1], 0);
    let (mut hash, mut letters, mut was_lower) = (0, 0, false);
    for &byte in name.as_bytes().iter().take(200) {
        let is_letter = (byte | 0x20).wrapping_sub(b'a') < 26;
        let is_lower = is_letter & (byte & 0x20 != 0);
        let ends = !is_letter | (was_lower & !is_lower);
        words[count.min(MAX_NAME_WORDS)] = hash;
        count += usize::from(ends & (letters > 1));
        hash = mix(
            select_unpredictable(ends, 0, hash),
            select_unpredictable(is_letter, byte | 0x20, 0),
        );
        letters = select_unpredictable(ends, 0, letters) + u32::from(is_letter);
        was_lower = is_lower;
    }
    words[count.min(MAX_NAME_WORDS)] = hash;
    count += usize::from(letters > 1);
    cues.extend(words[..count.min(limit - cues.len())].iter().map(|&hash| bucket(hash)));
}

fn mix(hash: u64, byte: u8) -> u64 {
    hash.rotate_left(7) ^ u64::from(byte)
}

/// An even position in the table.
fn bucket(hash: u64) -> u32 {
    (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BUCKETS.ilog2())) as u32 & !1
}
