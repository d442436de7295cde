//! What the lists of nearest pages suggest: sure pairs, contenders and decoys.

use super::Pair;
use super::confirm::Fit;
use super::judge::Likeness;
use super::vectors::Neighbours;
use crate::text::{SRC, TRG};

/// Each source page with each of its neighbours, and their cosine.
pub fn all_pairs(found: &Neighbours) -> impl Iterator<Item = (Pair, f32)> {
    let lists = (0..).zip(&found[SRC]);
    lists.flat_map(|(src, list)| list.iter().map(move |&(trg, cosine)| ([src, trg], cosine)))
}

/// The cosine of one page of `pair` with its neighbour of this rank; zero if it has none.
fn ranked(found: &Neighbours, pair: Pair, side: usize, rank: usize) -> f32 {
    found[side][pair[side] as usize].get(rank).map_or(0.0, |neighbour| neighbour.1)
}

pub fn is_mutual(found: &Neighbours, pair: Pair) -> bool {
    (0..2)
        .all(|side| found[side][pair[side] as usize].first().is_some_and(|n| n.0 == pair[1 - side]))
}

/// The pages that are each other's nearest by some way, the clearest first.
pub fn clear_pairs(found: &Neighbours) -> Vec<Pair> {
    const MIN_LEAD: f32 = 0.03;
    let mutual = all_pairs(found).filter(|&(pair, _)| is_mutual(found, pair));
    let lead = |pair, cosine| cosine - ranked(found, pair, SRC, 1).max(ranked(found, pair, TRG, 1));
    let mut leads: Vec<(Pair, f32)> = mutual.map(|(pair, c)| (pair, lead(pair, c))).collect();
    leads.retain(|&(_, lead)| lead >= MIN_LEAD);
    leads.sort_by(|a, b| b.1.total_cmp(&a.1));
    leads.into_iter().map(|(pair, _)| pair).collect()
}

/// The pairs near enough to the best of both their pages that alignment might prefer them, and
/// those that pages would fall back on whose first choices are taken.
pub fn contenders(found: &Neighbours) -> Vec<Pair> {
    const NEAR: f32 = 0.88;
    let mut pairs: Vec<(Pair, f32)> = all_pairs(found).collect();
    pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut claims = found.each_ref().map(|pages| vec![None; pages.len()]);
    pairs.retain(|&(pair, cosine)| {
        let held: [Option<f32>; 2] = [SRC, TRG].map(|side| claims[side][pair[side] as usize]);
        if held == [None; 2] {
            (0..2).for_each(|side| claims[side][pair[side] as usize] = Some(cosine));
        }
        held.into_iter().flatten().all(|claim| cosine >= NEAR * claim)
    });
    pairs.into_iter().map(|(pair, _)| pair).collect()
}

/// The pairs that would be made if each page's nearest neighbour were missing.
pub fn decoys(found: &Neighbours) -> impl Iterator<Item = Pair> {
    (0..).zip(&found[SRC]).filter_map(|(src, list)| {
        let (first, second) = (list.first()?.0, list.get(1)?.0);
        let is_first_choice = found[TRG][second as usize].first()?.0 == src;
        (is_mutual(found, [src, first]) && !is_first_choice).then_some([src, second])
    })
}

/// How alike a pair is, with the `hidden` nearest neighbours of each page taken to be missing.
pub fn likeness(found: &Neighbours, pair: Pair, hidden: usize, fit: Fit) -> Likeness {
    let list = |side: usize| found[side][pair[side] as usize].iter();
    let own = (0..2).find_map(|side| list(side).find(|neighbour| neighbour.0 == pair[1 - side]));
    let others =
        |side: usize| list(side).skip(hidden).filter(move |n| n.0 != pair[1 - side]).take(2);
    let background = others(SRC).chain(others(TRG)).map(|neighbour| neighbour.1).sum::<f32>() / 4.0;
    Likeness { cosine: own.map_or(0.0, |neighbour| neighbour.1), background, fit }
}
