//! The translations that the built-in word table suggests among a corpus's own words.

use diglot_core::is_unspaced;
use diglot_words::{Code, Codes};
use rayon::prelude::*;

use super::table::Pairing;
use crate::odds::exp;
use crate::sums::{keep_best, packed};
use crate::text::{Corpus, NO_TERM, SRC, TRG, TermId, WordId, on_both_sides};

/// Codes that differ in more bits than this are seldom translations, and those within `SURE` are.
const REACH: u8 = 40;
const SURE: u8 = 18;
/// How often a word's translation is among its near words, if they are sure ones.
const COVER: f32 = 0.65;
/// A rival that is this many bits nearer is e times as likely.
const BITS_PER_NAT: f32 = 4.0;
/// The commonest meanings of a side that are compared, which bounds the work on any corpus.
const MAX_MEANINGS: usize = 30_000;
/// The commonest terms that stand for one meaning, and the nearest meanings of each source one.
const TERMS: usize = 4;
const NEAREST: usize = 16;

/// The distinct codes of a side's words, each with its terms.
struct Meanings {
    codes: Vec<Code>,
    terms: Vec<Vec<TermId>>,
}

/// Pairs of different terms, sorted. `strength` is how well the table knows the two languages.
pub fn priors(corpus: &Corpus, strength: f32) -> Vec<Pairing> {
    let [src, trg] = on_both_sides(|side| meanings(corpus, side));
    let codes = Codes::new(&trg.codes);
    let near = |(&code, terms): (&Code, &Vec<TermId>)| {
        let near = codes.near(code, REACH).into_iter();
        let mut near = Vec::from_iter(near.map(|(at, bits)| (at as u32, -f32::from(bits))));
        keep_best(&mut near, NEAREST);
        let others = near.iter().flat_map(|&(meaning, nearness)| {
            trg.terms[meaning as usize].iter().map(move |&other| (other, -nearness as u8))
        });
        let pairs = others.flat_map(|(other, bits)| terms.iter().map(move |&t| ([t, other], bits)));
        pairs.collect::<Vec<_>>()
    };
    let mut pairs: Vec<([TermId; 2], u8)> =
        src.codes.par_iter().zip(&src.terms).flat_map_iter(near).collect();
    pairs.sort_unstable_by_key(|&([src, trg], bits)| packed([src, trg, bits.into()]));
    pairs.dedup_by_key(|&mut (terms, _)| terms);

    // A term's chance of being translated is shared among its near terms, the commoner first.
    let affinity: Vec<f32> = (0..=REACH).map(|bits| exp(-f32::from(bits) / BITS_PER_NAT)).collect();
    let claim = |side: usize, (terms, bits): ([TermId; 2], u8)| {
        let frequency = corpus.frequencies[1 - side][terms[1 - side] as usize];
        affinity[usize::from(bits)] * (frequency as f32).sqrt()
    };
    let totals = [SRC, TRG].map(|side| {
        let mut totals = vec![0.0; corpus.vocabulary.term_count()];
        pairs.iter().for_each(|&pair| totals[pair.0[side] as usize] += claim(side, pair));
        totals
    });
    let pairing = |&pair @ (terms, bits): &([TermId; 2], u8)| {
        let sureness = (f32::from(REACH + 4 - bits) / f32::from(REACH + 4 - SURE)).min(1.0);
        let share = |side: usize| claim(side, pair) / totals[side][terms[side] as usize];
        Pairing { terms, given: [SRC, TRG].map(|side| COVER * strength * sureness * share(side)) }
    };
    let others = pairs.iter().filter(|(terms, _)| terms[SRC] != terms[TRG]);
    others.map(pairing).filter(Pairing::is_likely).collect()
}

fn meanings(corpus: &Corpus, side: usize) -> Meanings {
    let (vocabulary, frequencies) = (&corpus.vocabulary, &corpus.frequencies[side]);
    let mut entries = Vec::new();
    for word in 0..vocabulary.word_count() as WordId {
        let ([exact, stem, _], sense) = (vocabulary.keys(word), vocabulary.sense(word));
        if frequencies[exact as usize] > 0 && vocabulary.is_lexical(word) && sense.known > 0.0 {
            // The forms that the table lacks share their first piece, and the stem stands for all.
            let is_form = sense.known < 1.0 && !vocabulary.spelling(exact).starts_with(is_unspaced);
            entries.push((sense.codes[0], if is_form && stem != NO_TERM { stem } else { exact }));
            entries.extend((sense.weights[1] > 0.0).then_some((sense.codes[1], exact)));
        }
    }
    let rank = |term: TermId| (!frequencies[term as usize], term);
    entries.sort_unstable_by_key(|&(code, term)| (code, rank(term)));
    entries.dedup();
    let mut meanings: Vec<&[(Code, TermId)]> = entries.chunk_by(|a, b| a.0 == b.0).collect();
    meanings.sort_by_key(|meaning| rank(meaning[0].1));
    let parts = meanings
        .iter()
        .take(MAX_MEANINGS)
        .map(|meaning| (meaning[0].0, meaning.iter().take(TERMS).map(|&(_, term)| term).collect()));
    let (codes, terms) = parts.unzip();
    Meanings { codes, terms }
}
