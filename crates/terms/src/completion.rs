//! The words that a translation has lost.
//!
//! One word often has several for its counterpart, as `footer` has `pied de page`, and is linked to
//! only one of them. The others show by nearly always being there, with nothing else to explain them.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::Bitext;
use crate::grammar::Role;
use crate::side::{Joint, Use};
use crate::translations::{MAX_LENGTH, Match};

/// A word joins a translation if it stands beside this share of its uses, and beside so many.
const MIN_SHARE: f32 = 0.8;
const MIN_USES: usize = 3;
/// The most that it may be linked, on average, to words outside the term.
const MAX_CLAIM: f32 = 0.3;

/// The uses of one translation, with up to two more words of content after it and one before.
pub fn complete(bitext: &Bitext, mut votes: Vec<Match>) -> Vec<Match> {
    let trg = &bitext.sides[1];
    for is_forward in [true, true, false] {
        let mut longer = BTreeMap::<u64, (Vec<Match>, f32)>::new();
        for mut vote in votes.iter().copied() {
            let Some((phrase, word)) = lengthened(bitext, vote.uses, is_forward) else { continue };
            let (own, claims) = longer.entry(trg.key(trg.words(phrase))).or_default();
            *claims += claim(bitext, vote.uses[0], word);
            vote.uses[1] = phrase;
            own.push(vote);
        }
        let whole = longer.into_values().find(|(own, claims)| {
            let count = own.len() as f32;
            own.len() >= MIN_USES
                && count >= MIN_SHARE * votes.len() as f32
                && *claims < MAX_CLAIM * count
        });
        votes = whole.map_or(votes, |(own, _)| own);
    }
    votes
}

/// A translation up to the next word of content or part of a compound, and where that stands.
fn lengthened(bitext: &Bitext, [term, phrase]: [Use; 2], is_forward: bool) -> Option<(Use, usize)> {
    let [src, trg] = &bitext.sides;
    let (words, Range { start, end }) = (trg.sentence(phrase), phrase.range());
    // The words that no punctuation parts from it, each with its joint on the inner side.
    let mut near = (1..=3).map_while(|step| {
        let at = if is_forward { end + step - 1 } else { start.checked_sub(step)? };
        let joint = words.get(at + usize::from(!is_forward))?.joint;
        (joint != Joint::Break).then_some((at, joint))
    });
    let (at, _) =
        near.find(|&(at, joint)| words[at].role == Role::Content || joint == Joint::Hyphen)?;
    let range = start.min(at)..end.max(at + 1);
    // A label begins with its capital.
    let has_start = src.is_label(term) && words[start].is_capital && !is_forward;
    (range.len() <= MAX_LENGTH && !has_start)
        .then(|| (Use::new(phrase.sentence as usize, range), at))
}

/// How much a `word` of the target is needed by the words around a term, function words too.
fn claim(bitext: &Bitext, term: Use, word: usize) -> f32 {
    let links = bitext.links[term.sentence as usize].iter().filter(|link| {
        let [from, to] = link.words.map(usize::from);
        to == word && !term.range().contains(&from)
    });
    links.map(|link| link.shares[0]).sum::<f32>().min(1.0)
}
