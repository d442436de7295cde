//! Sentence pairs that several sites have in common.

use std::collections::hash_map::Entry;

use diglot_core::SentencePair;
use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::mine::Yields;
use crate::error::Result;

/// A hash of the two texts, with every run of white space as one space. Users store these ids, so
/// the recipe must never change.
pub fn pair_id(pair: &SentencePair) -> u64 {
    let mut text = String::with_capacity(pair.src.len() + pair.trg.len() + 4);
    for side in [&pair.src, &pair.trg] {
        if is_plainly_spaced(side.as_bytes()) {
            text.extend([side, " "]);
        } else {
            text.extend(side.split_whitespace().flat_map(|word| [word, " "]));
        }
        text.push('\t');
    }
    xxh3_64(text.as_bytes())
}

/// Whether the only white space is single spaces between words. This loop vectorises, and splitting
/// into words does not.
fn is_plainly_spaced(text: &[u8]) -> bool {
    let (Some(&first), Some(&last)) = (text.first(), text.last()) else { return false };
    // The bytes that begin the white space beyond ASCII.
    let may_be_space = |byte: u8| (byte < b' ') | (byte == 0xc2) | (0xe1..=0xe3).contains(&byte);
    let is_odd = |(&a, &b): (&u8, &u8)| may_be_space(a) | ((a == b' ') & (b == b' '));
    first != b' '
        && last > b' '
        && !text.iter().zip(&text[1..]).fold(false, |any, two| any | is_odd(two))
}

/// The pairs that occur more than once, each merged into one until it is taken.
///
/// Finding them costs eight bytes for every pair, and only their own text is held in memory.
pub(super) struct Repeats(HashMap<u64, Option<SentencePair>>);

impl Repeats {
    pub fn find(yields: &Yields, sites: usize, corpus: usize) -> Result<Self> {
        let mut ids = Vec::new();
        for site in 0..sites {
            ids.extend(yields.ids(site, corpus)?);
        }
        ids.sort_unstable();
        let repeated: HashSet<u64> =
            ids.windows(2).filter(|w| w[0] == w[1]).map(|w| w[0]).collect();
        let mut merged = HashMap::default();
        for site in 0..sites {
            let ids = yields.ids(site, corpus)?;
            if !ids.iter().any(|id| repeated.contains(id)) {
                continue;
            }
            let pairs = ids.into_iter().zip(yields.get(site, corpus)?.sentence_pairs);
            for (id, pair) in pairs.filter(|(id, _)| repeated.contains(id)) {
                match merged.entry(id) {
                    Entry::Occupied(mut first) => absorb(first.get_mut(), pair),
                    Entry::Vacant(place) => drop(place.insert(pair)),
                }
            }
        }
        Ok(Self(merged.into_iter().map(|(id, pair)| (id, Some(pair))).collect()))
    }

    /// Whether `pair` is the first of its id. If so, it is replaced by all of them merged.
    pub fn stands_for_all(&mut self, id: u64, pair: &mut SentencePair) -> bool {
        let Some(merged) = self.0.get_mut(&id) else { return true };
        merged.take().map(|merged| *pair = merged).is_some()
    }
}

/// The better-scored of the two gives the wording and the first origin.
pub(crate) fn absorb(kept: &mut SentencePair, mut other: SentencePair) {
    if other.score > kept.score {
        std::mem::swap(kept, &mut other);
    }
    kept.count = kept.count.saturating_add(other.count);
    kept.origins.extend(other.origins);
    kept.origins.truncate(SentencePair::MAX_ORIGINS);
}

#[cfg(test)]
mod tests {
    use diglot_core::{Flags, Origin};

    use super::*;

    fn pair(src: &str, trg: &str, score: f32, url: &str) -> SentencePair {
        let origins = vec![Origin { src_url: url.into(), trg_url: url.into() }];
        let (src, trg) = (src.into(), trg.into());
        SentencePair { src, trg, score, bead: (1, 1), flags: Flags::empty(), count: 1, origins }
    }

    #[test]
    fn ids_ignore_the_kind_of_space_and_nothing_else() {
        let id = |src, trg| pair_id(&pair(src, trg, 1.0, ""));
        assert_eq!(id("Take 5 mg.", "Prenez 5\u{a0}mg."), xxh3_64(b"Take 5 mg. \tPrenez 5 mg. \t"));
        assert_ne!(id("Take 5 mg.", "Prenez 5 mg."), id("Take 50 mg.", "Prenez 50 mg."));
        for space in (char::MIN..=char::MAX).filter(|c| c.is_whitespace()) {
            for text in [format!("a{space} b"), format!("{space}a b"), format!("a b{space}")] {
                assert_eq!(pair_id(&pair(&text, "c", 1.0, "")), id("a b", "c"), "{text:?}");
            }
        }
        assert_ne!(id("a b", "c"), id("a", "b c"));
    }

    #[test]
    fn a_merged_pair_has_the_best_score_and_both_origins() {
        let mut kept = pair("Yes", "Oui", 0.91, "a");
        absorb(&mut kept, pair("Yes", "Oui", 0.910_000_1, "b"));
        assert_eq!((kept.score, kept.count), (0.910_000_1, 2));
        assert_eq!(kept.origins.iter().map(|o| &*o.src_url).collect::<Vec<_>>(), ["b", "a"]);
    }
}
