//! A lexicon turned into evidence: what finding a word's translation proves, and what missing it does.

use super::Counts;
use crate::odds::ln;
use crate::rows::Rows;
use crate::sums::keep_best;
use crate::text::{Corpus, NO_TERM, SRC, TRG, TermId, TermKind, WordId, on_both_sides};

/// Evidence is held in bytes of this many steps to the nat, so a sentence's fits a few registers.
pub const UNITS_PER_NAT: f32 = 8.0;

/// How many examples the belief before any evidence is worth.
const PRIOR_EXAMPLES: f32 = 3.0;
/// Translations rarer than this share of their terms' occurrences are noise.
const MIN_PROBABILITY: f32 = 0.02;
/// Translations kept for a word.
const TRANSLATIONS: usize = 12;
/// No word is surer than this to be translated as the lexicon says.
const MAX_COVER: f32 = 0.92;

/// The lexicon in a corpus's numbering, weighed by how common each term is in that corpus.
pub struct Table {
    /// For each source word: target terms, and the log ratio of finding each in the word's
    /// translation to finding it as any one word of the language.
    pub translations: Rows<(TermId, u8)>,
    /// For each side and word: the evidence against a pair in which it has no counterpart.
    pub misses: [Vec<u8>; 2],
    /// For each target word: source terms, and the probability of each in its translation.
    pub glosses: Rows<(TermId, f32)>,
    /// For each source term: the target terms of its proven links, and how telling each is, to 1.
    pub proven: Rows<(TermId, f32)>,
    /// For each side and term: the probability that a proven link finds its translation.
    pub proven_cover: [Vec<f32>; 2],
}

/// Two terms, and the probability of each one's partner being there when it is.
#[derive(Clone, Copy, Default)]
pub struct Pairing {
    pub terms: [TermId; 2],
    pub given: [f32; 2],
}

impl Pairing {
    pub fn is_likely(&self) -> bool {
        (self.given[SRC] * self.given[TRG]).sqrt() >= MIN_PROBABILITY
    }
}

impl Table {
    pub fn new(corpus: &Corpus, counts: &Counts, priors: &[Pairing]) -> Self {
        let pairings = pairings(corpus, counts, priors);
        let terms = corpus.vocabulary.term_count();
        let by_term = on_both_sides(|side| {
            Rows::grouped(terms, pairings.iter().map(|&pairing| (pairing.terms[side], pairing)))
        });
        let words = || 0..corpus.vocabulary.word_count() as WordId;
        let of_word = |side: usize, word| {
            let by_term = &by_term[side];
            corpus.vocabulary.terms(word).flat_map(move |term| by_term[term].iter().copied())
        };
        let translations = || {
            let (mut translations, mut best) = (Rows::new(), Vec::new());
            for word in words() {
                best.extend(of_word(SRC, word));
                best.sort_by(|a, b| b.given[SRC].total_cmp(&a.given[SRC]));
                let weighed = best.drain(..).map(|p| (p.terms[TRG], units(evidence(corpus, &p))));
                translations.push(weighed.take(TRANSLATIONS));
            }
            translations
        };
        let glosses = || {
            let (mut glosses, mut best) = (Rows::new(), Vec::new());
            for word in words() {
                best.extend(of_word(TRG, word).map(|p| (p.terms[SRC], p.given[TRG])));
                best.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
                best.dedup_by_key(|gloss| gloss.0);
                keep_best(&mut best, TRANSLATIONS);
                glosses.push(best.drain(..));
            }
            glosses
        };
        let (translations, glosses) = rayon::join(translations, glosses);
        let misses = on_both_sides(|side| {
            let of_term: Vec<u8> =
                by_term[side].iter().map(|pairings| units(miss(corpus, side, pairings))).collect();
            let worst = |word| corpus.vocabulary.terms(word).map(|t| of_term[t as usize]).max();
            words().map(|word| worst(word).unwrap_or(0)).collect()
        });
        let proven = counts.links.iter().filter(|link| link.is_proven);
        let proven = proven.map(|link| pairing(counts, link.terms, link.count, [0.0; 2]));
        let proven: Vec<Pairing> = proven.filter(Pairing::is_likely).collect();
        let proven_cover = [SRC, TRG].map(|side| {
            let mut cover = vec![0.0f32; terms];
            for Pairing { terms, given } in &proven {
                let cover = &mut cover[terms[side] as usize];
                *cover = cover.max(given[side]);
            }
            cover
        });
        let telling = |p: &Pairing| ((evidence(corpus, p) - 2.0) / 2.5).clamp(0.0, 1.0);
        let proven: Vec<_> =
            proven.iter().map(|p| (p.terms[SRC], (p.terms[TRG], telling(p)))).collect();
        let proven = Rows::grouped(terms, proven.iter().copied());
        Self { translations, misses, glosses, proven, proven_cover }
    }
}

fn units(nats: f32) -> u8 {
    (nats * UNITS_PER_NAT).round() as u8
}

/// The learned links, the `priors`, and every term with itself as far as that is plausible.
fn pairings(corpus: &Corpus, counts: &Counts, priors: &[Pairing]) -> Vec<Pairing> {
    let terms = (0..corpus.vocabulary.term_count() as TermId).filter(|&term| term != NO_TERM);
    let selves = terms.map(|term| ([term; 2], 0, [self_prior(corpus, term); 2]));
    let mut all: Vec<_> = selves.filter(|(.., prior)| prior[SRC] > 0.0).collect();
    all.extend(priors.iter().map(|prior| (prior.terms, 0, prior.given)));
    all.extend(counts.links.iter().map(|link| (link.terms, link.count, [0.0; 2])));
    // A stable sort merges the three runs, and leaves a prior before its link.
    all.sort_by_key(|&([src, trg], ..)| (src, trg));
    let same_terms = all.chunk_by(|a, b| a.0 == b.0);
    let all = same_terms.map(|same| pairing(counts, same[0].0, same[same.len() - 1].1, same[0].2));
    all.filter(Pairing::is_likely).collect()
}

fn pairing(counts: &Counts, terms: [TermId; 2], links: u32, prior: [f32; 2]) -> Pairing {
    // One example is left out of each count, since it may be the very pair being judged.
    let given = [SRC, TRG].map(|side| {
        let seen = counts.seen[side][terms[side] as usize].saturating_sub(1) as f32;
        let linked = links.saturating_sub(1) as f32;
        ((linked + PRIOR_EXAMPLES * prior[side]) / (seen + PRIOR_EXAMPLES)).min(1.0)
    });
    Pairing { terms, given }
}

/// How likely a term is to come through translation unchanged, before any example is seen.
///
/// A name is about as common in both languages; a word that only looks foreign is not.
fn self_prior(corpus: &Corpus, term: TermId) -> f32 {
    let [src, trg] = [SRC, TRG].map(|side| corpus.frequencies[side][term as usize] as f32);
    let balance =
        if src.min(trg) == 0.0 { 0.0 } else { (src.min(trg) + 1.0) / (src.max(trg) + 1.0) };
    match corpus.vocabulary.kind(term) {
        TermKind::Number => 0.5 + 0.4 * balance,
        TermKind::Word => 0.8 * balance,
        TermKind::Stem | TermKind::Mark => 0.6 * balance,
        TermKind::Sound => 0.25 * balance,
    }
}

/// A term's share of the words of its side. Small corpora make every term look common, so they
/// are padded.
fn frequency(corpus: &Corpus, side: usize, term: TermId) -> f32 {
    const PADDING: f32 = 300.0;
    corpus.frequencies[side][term as usize].max(1) as f32 / (corpus.totals[side].1 as f32 + PADDING)
}

fn evidence(corpus: &Corpus, pairing: &Pairing) -> f32 {
    let lift = |side: usize| pairing.given[1 - side] / frequency(corpus, side, pairing.terms[side]);
    0.5 * ln(lift(SRC) * lift(TRG))
}

/// How much likelier a term is to find none of its translations in a random sentence than in its own.
fn miss(corpus: &Corpus, side: usize, pairings: &[Pairing]) -> f32 {
    let other = 1 - side;
    let (sentences, words) = corpus.totals[other];
    let sentence_words = words as f32 / sentences.max(1) as f32;
    // A word and its stem are found together, so only translations of one kind add up.
    let (mut cover, mut chance) = ([0.0f32; 2], [0.0f32; 2]);
    for pairing in pairings {
        let level = usize::from(corpus.vocabulary.kind(pairing.terms[other]) == TermKind::Stem);
        cover[level] += pairing.given[side];
        chance[level] += frequency(corpus, other, pairing.terms[other]) * sentence_words;
    }
    let cover = MAX_COVER * cover[0].max(cover[1]).min(1.0);
    let chance = chance[0].max(chance[1]).min(cover);
    ln((1.0 - chance) / (1.0 - cover))
}
