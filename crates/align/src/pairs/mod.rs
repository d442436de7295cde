//! From the matches of aligned documents to the sentence pairs of a corpus, with every drop counted.

mod confidence;
mod rivals;
mod rules;

use diglot_core::{Document, Flags, Loss, Origin, Reason, SentencePair};
use foldhash::HashMap;
use rayon::prelude::*;

use self::confidence::confidence;
pub use self::rules::RULES;
use crate::beads::Match;
use crate::lexicon::Example;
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

impl<'a> Aligned<'a> {
    pub fn new(
        documents: [&Document; 2],
        lines: Example<'a>,
        matches: &'a [Match],
        score: f32,
    ) -> Self {
        let [src_url, trg_url] = documents.map(|document| document.url.clone());
        let by_machine = documents.iter().any(|document| document.machine_translated);
        let flags = if by_machine { Flags::MACHINE_TRANSLATED } else { Flags::empty() };
        Self { lines, matches, origin: Origin { src_url, trg_url }, score, flags }
    }

    /// The probability that each match is right.
    pub fn scores(&self, corpus: &Corpus) -> Vec<f32> {
        (0..self.matches.len()).map(|position| confidence(corpus, self, position)).collect()
    }
}

/// A bead that may become a sentence pair.
pub struct Candidate<'a> {
    pub sides: Example<'a>,
    pub found: &'a Match,
    pub score: f32,
    pub flags: Flags,
}

/// Everywhere that one pair of texts was found.
struct Sightings {
    count: u32,
    /// Numbers of aligned documents, the best-scored match's first.
    documents: Vec<usize>,
}

/// The distinct sentence pairs of `documents`, in the order first found, and what was dropped.
pub fn harvest(
    corpus: &Corpus,
    documents: &[Aligned],
    keep: &[Reason],
) -> (Vec<SentencePair>, Vec<Loss>) {
    let (candidates, sightings) = distinct(corpus, documents);
    let (mut pairs, mut losses) = (Vec::new(), unmatched(corpus, documents));
    for ((mut pair, broken), seen) in judge(corpus, &candidates, keep).into_iter().zip(sightings) {
        let first = &documents[seen.documents[0]].origin;
        if let Some(reason) = broken {
            losses.push(Loss { count: seen.count, ..dropped(reason, &first.trg_url, pair) });
            continue;
        }
        if seen.count > 1 {
            let repeat = Loss::new(Reason::Repeat, &first.src_url, &pair.src);
            losses.push(Loss { count: seen.count - 1, ..repeat });
        }
        pair.count = seen.count;
        pair.origins =
            seen.documents.iter().map(|&number| documents[number].origin.clone()).collect();
        pairs.push(pair);
    }
    (pairs, losses)
}

fn dropped(reason: Reason, place: &str, SentencePair { src, trg, .. }: SentencePair) -> Loss {
    Loss::new(reason, place, if src == trg { src } else { format!("{src} ||| {trg}") })
}

/// Each candidate as a pair with no origins yet, and the rule that it breaks, if any.
pub fn judge(
    corpus: &Corpus,
    candidates: &[Candidate],
    keep: &[Reason],
) -> Vec<(SentencePair, Option<Reason>)> {
    let spell = |&Candidate { sides, found, score, mut flags }: &Candidate| {
        let [src, trg] = sides.map(|lines| corpus.text(lines));
        let broken = rules::broken(corpus, sides, [&src, &trg], keep);
        flags.set(Flags::MOVED, found.moved);
        flags.set(Flags::NUMBERS_DIFFER, numbers(&src) != numbers(&trg));
        let bead = (sides[SRC].len() as u8, sides[TRG].len() as u8);
        (SentencePair { src, trg, score, bead, flags, count: 1, origins: Vec::new() }, broken)
    };
    let mut judged: Vec<_> = candidates.par_iter().map(spell).collect();
    if !keep.contains(&Reason::Outscored) {
        let sound = judged.iter_mut().zip(candidates).filter(|((_, broken), _)| broken.is_none());
        let (verdicts, rivals): (Vec<_>, Vec<_>) = sound
            .map(|((_, verdict), c)| (verdict, (key(corpus, c.sides), c.found.evidence)))
            .unzip();
        for (verdict, loses) in verdicts.into_iter().zip(rivals::outscored(&rivals)) {
            *verdict = loses.then_some(Reason::Outscored);
        }
    }
    judged
}

/// The texts of a bead's two sides, as hashes.
fn key(corpus: &Corpus, sides: Example) -> [u64; 2] {
    sides.map(|lines| {
        lines.iter().fold(0u64, |key, l| key.rotate_left(17) ^ corpus.sentence(l).hash)
    })
}

/// The best-scored bead of each pair of texts, and where that pair was found.
fn distinct<'a>(corpus: &Corpus, documents: &'a [Aligned]) -> (Vec<Candidate<'a>>, Vec<Sightings>) {
    let scores: Vec<Vec<f32>> =
        documents.par_iter().map(|aligned| aligned.scores(corpus)).collect();
    let mut numbers: HashMap<[u64; 2], usize> = HashMap::default();
    let (mut candidates, mut sightings): (Vec<Candidate>, Vec<Sightings>) = Default::default();
    for (document, aligned) in documents.iter().enumerate() {
        for (found, &score) in aligned.matches.iter().zip(&scores[document]) {
            let sides = found.sides(aligned.lines);
            let is_boilerplate = sides.iter().all(|lines| lines[0].is_boilerplate);
            let mut candidate = Candidate { sides, found, score, flags: aligned.flags };
            candidate.flags.set(Flags::BOILERPLATE, is_boilerplate);
            let number = *numbers.entry(key(corpus, sides)).or_insert(candidates.len());
            let Some(seen) = sightings.get_mut(number) else {
                candidates.push(candidate);
                sightings.push(Sightings { count: 1, documents: vec![document] });
                continue;
            };
            seen.count += 1;
            // What is content on any page is content.
            let is_boilerplate =
                is_boilerplate && candidates[number].flags.contains(Flags::BOILERPLATE);
            if score > candidates[number].score {
                candidates[number] = candidate;
                seen.documents.retain(|&other| other != document);
                seen.documents.insert(0, document);
            } else if !seen.documents.contains(&document) {
                seen.documents.push(document);
            }
            candidates[number].flags.set(Flags::BOILERPLATE, is_boilerplate);
            seen.documents.truncate(SentencePair::MAX_ORIGINS);
        }
    }
    (candidates, sightings)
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
