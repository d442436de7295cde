//! The final fate of a site's pairs, once repeats and near-duplicates are known.

use diglot_core::{Flags, Loss, Reason, absorb};
use diglot_job::Result;
use diglot_job::filter::near;
use foldhash::HashMap;

use super::repeats::{Outcome, Ruling};
use super::shards::Merge;
use crate::steps::mine::Piece;
use crate::steps::settle::{JudgedPair, Settled};

/// Settles a piece. The first pair of each id gets the places of all, the others are dropped, and the
/// near-duplicates are flagged. The `rulings` say what other sites have to do with that.
pub(super) fn settle(
    merge: &Merge,
    piece: &Piece,
    corpus: usize,
    rulings: &[Ruling],
) -> Result<Settled> {
    let (filter, langs) = (&merge.run.filter, merge.corpora[corpus]);
    let judge = |JudgedPair { id, pair, fate, .. }: &mut JudgedPair| {
        let rule = fate.undecided.filter(|reason| diglot_align::RULES.contains(reason));
        *fate = filter.fate(*id, pair, rule, langs);
    };
    let mut settled = piece.settle(corpus, filter, langs, |_| true)?;
    let likenesses = piece.likenesses_of(corpus, &settled)?;
    let own = rulings.iter().filter(|it| it.corpus == corpus);
    let ruled = HashMap::from_iter(own.map(|it| (it.id, &it.outcome)));

    // Texts that differ only in their spaces are two units with one id, even within a site.
    let (mut firsts, mut repeats) = (HashMap::<u64, usize>::default(), Vec::new());
    let pairs = &mut settled.pairs;
    firsts.reserve(pairs.len());
    for position in 0..pairs.len() {
        let id = pairs[position].id;
        let first = *firsts.entry(id).or_insert(position);
        if first != position {
            pairs[position].fate.dropped = Some(Reason::Repeat);
            repeats.push((position, first));
        }
        match ruled.get(&id) {
            Some(Outcome::Later(verdict)) => {
                (pairs[position].fate.dropped, pairs[position].first) =
                    (Some(Reason::Repeat), Some(*verdict));
                continue;
            }
            Some(Outcome::First(merged)) => pairs[first].pair.clone_from(merged),
            Some(Outcome::Outranked) => pairs[first].pair.flags.insert(Flags::NEAR_DUPLICATE),
            None if first == position => continue,
            None => {
                let repeat = pairs[position].pair.clone();
                absorb(&mut pairs[first].pair, repeat);
            }
        }
        judge(&mut pairs[first]);
    }

    let own = pairs.iter().enumerate().filter(|(_, it)| !ruled.contains_key(&it.id));
    let ranked = own.filter_map(|(position, it)| {
        Some((position, likenesses[it.unit]?, near::rank(it.id, &it.pair, it.fate.dropped)?))
    });
    for position in near::outranked(ranked) {
        pairs[position].pair.flags.insert(Flags::NEAR_DUPLICATE);
        judge(&mut pairs[position]);
    }
    for (position, first) in repeats {
        pairs[position].first = Some(pairs[first].verdict());
    }
    settled.losses.extend(settled.pairs.iter().filter_map(loss));
    Ok(settled)
}

/// The loss that a pair is, unless it is written.
fn loss(JudgedPair { pair, fate, .. }: &JudgedPair) -> Option<Loss> {
    fate.dropped.map(|reason| {
        let mut loss = Loss::of_pair(reason, pair.urls()[0], [&pair.src, &pair.trg]);
        loss.detail += &format!("{}{:.3}", Loss::BETWEEN_SIDES, pair.score);
        loss
    })
}
