//! From the matches of aligned documents to the sentence pairs of a corpus, with every drop counted.

use diglot_core::{Flags, Loss, Origin, Reason, SentencePair};
use foldhash::HashMap;
use rayon::prelude::*;

use crate::beads::Match;
use crate::lexicon::Example;
use crate::odds::probability;
use crate::text::{Corpus, Line, SRC, TRG, numbers};

/// Two aligned documents.
pub struct Aligned<'a> {
    pub lines: Example<'a>,
    pub matches: &'a [Match],
    pub origin: Origin,
    /// The probability that the documents are twins.
    pub score: f32,
    pub flags: Flags,
}

/// The texts of a bead's two sides, as hashes.
type Key = [u64; 2];

/// Everywhere that one pair of texts was found.
struct Found<'a> {
    sides: Example<'a>,
    /// The best-scored match.
    best: &'a Match,
    score: f32,
    count: u32,
    /// Numbers of aligned documents, the best match's first.
    documents: Vec<usize>,
}

/// The probability that a match is a right pair of texts.
pub fn confidence(found: &Match) -> f32 {
    probability(0.45 * found.margin.min(8.0) + 0.2 * found.evidence.min(10.0) - 0.3)
}

/// The distinct sentence pairs of `documents`, in the order first found, and what was dropped.
pub fn harvest(corpus: &Corpus, documents: &[Aligned]) -> (Vec<SentencePair>, Vec<Loss>) {
    let found = distinct(corpus, documents);
    let judged: Vec<_> = found.par_iter().map(|found| judge(corpus, documents, found)).collect();
    let (mut pairs, mut losses) = (Vec::new(), unmatched(corpus, documents));
    for outcome in judged {
        match outcome {
            Ok(pair) => {
                if pair.count > 1 {
                    let repeat = Loss::new(Reason::Repeat, &pair.origins[0].src_url, &pair.src);
                    losses.push(Loss { count: pair.count - 1, ..repeat });
                }
                pairs.push(pair);
            }
            Err(loss) => losses.push(loss),
        }
    }
    (pairs, losses)
}

fn key(corpus: &Corpus, sides: Example) -> Key {
    sides.map(|lines| {
        lines.iter().fold(0u64, |key, l| key.rotate_left(17) ^ corpus.sentence(l).hash)
    })
}

fn distinct<'a>(corpus: &Corpus, documents: &'a [Aligned]) -> Vec<Found<'a>> {
    let mut numbers: HashMap<Key, usize> = HashMap::default();
    let mut all: Vec<Found> = Vec::new();
    for (document, aligned) in documents.iter().enumerate() {
        for best in aligned.matches {
            let sides = best.sides(aligned.lines);
            let score = confidence(best) * (0.5 + 0.5 * aligned.score);
            let number = *numbers.entry(key(corpus, sides)).or_insert_with(|| {
                all.push(Found { sides, best, score, count: 0, documents: Vec::new() });
                all.len() - 1
            });
            let found = &mut all[number];
            found.count += 1;
            if score > found.score {
                (found.sides, found.best, found.score) = (sides, best, score);
                found.documents.retain(|&other| other != document);
                found.documents.insert(0, document);
            } else if !found.documents.contains(&document) {
                found.documents.push(document);
            }
            found.documents.truncate(SentencePair::MAX_ORIGINS);
        }
    }
    all
}

fn judge(corpus: &Corpus, documents: &[Aligned], found: &Found) -> Result<SentencePair, Loss> {
    let first = &documents[found.documents[0]];
    let [src, trg] = found.sides.map(|lines| corpus.text(lines));
    if let Some(reason) = fault(corpus, found.sides) {
        let detail = if src == trg { src } else { format!("{src} ||| {trg}") };
        return Err(Loss {
            count: found.count,
            ..Loss::new(reason, &first.origin.trg_url, detail)
        });
    }
    let mut flags = first.flags;
    flags.set(Flags::MOVED, found.best.moved);
    flags.set(Flags::NUMBERS_DIFFER, numbers(&src) != numbers(&trg));
    Ok(SentencePair {
        src,
        trg,
        score: found.score,
        bead: (found.sides[SRC].len() as u8, found.sides[TRG].len() as u8),
        flags,
        count: found.count,
        origins: found.documents.iter().map(|&number| documents[number].origin.clone()).collect(),
    })
}

/// Why a bead is no translation, however well it aligns.
fn fault(corpus: &Corpus, sides: Example) -> Option<Reason> {
    let words = |side: usize| {
        let words = sides[side].iter().flat_map(|line| &corpus.words[line.sentence]);
        words.filter(|&&word| corpus.vocabulary.is_lexical(word))
    };
    if words(SRC).next().is_none() || words(TRG).next().is_none() {
        Some(Reason::NoWords)
    } else if words(SRC).eq(words(TRG)) {
        Some(Reason::Copy)
    } else if sides.into_iter().flatten().any(|line| line.foreign) {
        Some(Reason::WrongLanguage)
    } else {
        None
    }
}

/// A loss for each distinct sentence that is in no match somewhere, at the first such place.
fn unmatched(corpus: &Corpus, documents: &[Aligned]) -> Vec<Loss> {
    let mut numbers: HashMap<u64, usize> = HashMap::default();
    let mut losses: Vec<Loss> = Vec::new();
    for aligned in documents {
        for (side, url) in [(SRC, &aligned.origin.src_url), (TRG, &aligned.origin.trg_url)] {
            let mut lines: Vec<Option<&Line>> = aligned.lines[side].iter().map(Some).collect();
            aligned.matches.iter().for_each(|found| lines[found.lines[side].clone()].fill(None));
            for sentence in lines.into_iter().flatten().map(|line| corpus.sentence(line)) {
                let number = *numbers.entry(sentence.hash).or_insert_with(|| {
                    losses.push(Loss {
                        count: 0,
                        ..Loss::new(Reason::Unmatched, url, sentence.text)
                    });
                    losses.len() - 1
                });
                losses[number].count += 1;
            }
        }
    }
    losses
}
