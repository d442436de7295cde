//! Pairs that differ only in digits, case or punctuation. All but the best of them are flagged.

use std::collections::hash_map::Entry;

use diglot_core::{Flags, Lang, Reason, SentencePair, likeness_id, pair_id};
use foldhash::{HashMap, HashSet};

use super::Filter;

/// The greatest is the best.
pub type Rank = (bool, u32, u32, u64);

/// How a pair ranks among those like it. One that is `dropped` anyway stands for no other, unless an
/// earlier corpus has it. The order of the input plays no part.
pub fn rank(id: u64, pair: &SentencePair, dropped: Option<Reason>) -> Option<Rank> {
    let is_known = dropped == Some(Reason::Known);
    // The bits of a positive number are in its order.
    (is_known || dropped.is_none()).then_some((is_known, pair.score.to_bits(), pair.count, id))
}

/// The positions of all but the best of each likeness.
pub fn outranked(pairs: impl Iterator<Item = (usize, u64, Rank)>) -> Vec<usize> {
    let (mut best, mut others) = (HashMap::<u64, (Rank, usize)>::default(), Vec::new());
    best.reserve(pairs.size_hint().1.unwrap_or_default());
    for (position, likeness, rank) in pairs {
        match best.entry(likeness) {
            Entry::Vacant(best) => _ = best.insert((rank, position)),
            Entry::Occupied(mut best) if rank > best.get().0 => {
                others.push(best.insert((rank, position)).1);
            }
            Entry::Occupied(_) => others.push(position),
        }
    }
    others
}

impl Filter {
    /// Flags the near-duplicates among some pairs, each of which comes with any rule that it breaks,
    /// and puts in its place why the pair is not written. The likenesses `seen` before have their best.
    pub fn sift(
        &self,
        pairs: &mut [(&mut SentencePair, Option<Reason>)],
        seen: &mut HashSet<u64>,
        langs: [Lang; 2],
    ) {
        let mut ranked = Vec::new();
        for (position, (pair, dropped)) in pairs.iter_mut().enumerate() {
            pair.flags.remove(Flags::NEAR_DUPLICATE);
            *dropped = dropped.or_else(|| self.rejects(pair, langs));
            let rank = rank(pair_id(pair), pair, *dropped);
            ranked.extend(rank.map(|rank| (position, likeness_id([&pair.src, &pair.trg]), rank)));
        }
        let late = ranked.iter().filter(|it| seen.contains(&it.1)).map(|it| it.0);
        for position in late.chain(outranked(ranked.iter().copied())) {
            let (pair, dropped) = &mut pairs[position];
            pair.flags.insert(Flags::NEAR_DUPLICATE);
            *dropped = self.rejects(pair, langs);
        }
        seen.extend(ranked.iter().map(|it| it.1));
    }
}
