//! From the beads of aligned documents to the sentence pairs of a corpus, with every drop counted.
//!
//! [`harvest`] does all that needs the corpus. [`gather`] is cheap, and applies the user's choices.

mod aligned;
mod confidence;
mod gather;
mod rivals;
mod rules;

use diglot_core::{AlignedPages, Bead, BeadText, Flags, Harvest, PlacedBead, Reason};
use foldhash::HashMap;
use rayon::prelude::*;

pub use self::aligned::Aligned;
use self::confidence::log_odds;
pub use self::confidence::pair_score;
pub use self::gather::gather;
pub use self::rules::RULES;
use crate::DEFAULT_MIN_PAGE_SCORE;
use crate::lexicon::Example;
use crate::text::{Corpus, SRC, TRG, numbers};

impl Aligned<'_> {
    /// The beads with their scores.
    pub fn scored_beads(&self, corpus: &Corpus) -> Vec<Bead> {
        let score = |at| pair_score(log_odds(corpus, self, at), self.pair.score);
        let beads = self.all_beads().into_iter();
        beads.map(|([src, trg], at)| Bead { src, trg, score: at.map_or(0.0, score) }).collect()
    }
}

/// A bead that may become a sentence pair.
pub struct BeadLines<'a> {
    pub sides: Example<'a>,
    /// How convincing it is beside its rivals. A bead of a doubtful page pair is no one's rival.
    pub evidence: Option<f32>,
}

/// A bead in one place, before it is known which unit it is.
struct KeyedBead<'a> {
    key: [u64; 2],
    candidate: BeadLines<'a>,
    /// The best-ranked sighting of a unit speaks for it.
    rank: (bool, f32),
    sighting: PlacedBead,
}

/// Spells out and judges the distinct beads of `documents`.
pub fn harvest<'a>(corpus: &Corpus, documents: Vec<Aligned<'a>>, keep: &[Reason]) -> Harvest {
    let sightings = |aligned: &Aligned<'a>| {
        let is_sure = aligned.pair.score >= DEFAULT_MIN_PAGE_SCORE;
        let by_machine = aligned.documents.iter().any(|document| document.machine_translated);
        let beads = aligned.all_beads().into_iter().map(|(lines, position)| {
            let found = position.map(|position| &aligned.beads[position]);
            let mut flags = Flags::empty();
            flags.set(Flags::MACHINE_TRANSLATED, by_machine);
            flags.set(Flags::MOVED, found.is_some_and(|found| found.moved));
            let is_boilerplate = |side: usize| {
                aligned.lines[side][lines[side].clone()].first().is_none_or(|it| it.is_boilerplate)
            };
            flags.set(Flags::BOILERPLATE, is_boilerplate(SRC) && is_boilerplate(TRG));
            let log_odds = position.map_or(0.0, |position| log_odds(corpus, aligned, position));
            let sides = [SRC, TRG].map(|side| &aligned.lines[side][lines[side].clone()]);
            let evidence = found.map(|found| found.evidence).filter(|_| is_sure);
            KeyedBead {
                key: key(corpus, sides),
                candidate: BeadLines { sides, evidence },
                rank: (is_sure, pair_score(log_odds, aligned.pair.score)),
                sighting: PlacedBead { unit: 0, log_odds, flags },
            }
        });
        beads.collect::<Vec<_>>()
    };
    let sightings: Vec<_> = documents.par_iter().map(sightings).collect();

    let mut numbers: HashMap<[u64; 2], u32> = HashMap::default();
    numbers.reserve(sightings.iter().map(Vec::len).sum::<usize>() / 2);
    let (mut candidates, mut ranks, mut pages) = (Vec::new(), Vec::new(), Vec::new());
    for (aligned, sightings) in documents.into_iter().zip(sightings) {
        let beads = sightings.into_iter().map(|KeyedBead { key, candidate, rank, sighting }| {
            let unit = *numbers.entry(key).or_insert(candidates.len() as u32);
            if unit as usize == candidates.len() {
                candidates.push(candidate);
                ranks.push(rank);
            } else if rank > ranks[unit as usize] {
                (candidates[unit as usize], ranks[unit as usize]) = (candidate, rank);
            }
            PlacedBead { unit, ..sighting }
        });
        let (beads, dates) =
            (beads.collect(), aligned.documents.map(|document| document.date.clone()));
        pages.push(AlignedPages { pair: aligned.pair, dates, beads, apart: aligned.apart });
    }
    let (units, flags): (Vec<BeadText>, Vec<Flags>) =
        judge(corpus, &candidates, keep).into_iter().unzip();
    for sighting in pages.iter_mut().flat_map(|pages| &mut pages.beads) {
        sighting.flags |= flags[sighting.unit as usize];
    }
    Harvest { units, pages }
}

/// Each candidate as a unit, with the flags that its texts alone raise.
pub fn judge(corpus: &Corpus, candidates: &[BeadLines], keep: &[Reason]) -> Vec<(BeadText, Flags)> {
    let spell = |&BeadLines { sides, .. }: &BeadLines| {
        let texts = sides.map(|lines| corpus.text(lines));
        let [src, trg] = &texts;
        let broken = match sides.iter().any(|lines| lines.is_empty()) {
            true => Some(Reason::Unmatched),
            false => rules::broken(corpus, sides, [src, trg], keep),
        };
        let mut flags = Flags::empty();
        flags.set(Flags::NUMBERS_DIFFER, src != trg && numbers(src) != numbers(trg));
        let bead = (sides[SRC].len() as u8, sides[TRG].len() as u8);
        (BeadText { texts, bead, broken }, flags)
    };
    let mut judged: Vec<_> = candidates.par_iter().map(spell).collect();
    if !keep.contains(&Reason::Outscored) {
        let sound =
            judged.iter_mut().zip(candidates).filter(|((unit, _), _)| unit.broken.is_none());
        let (units, rivals): (Vec<_>, Vec<_>) = sound
            .filter_map(|((unit, _), it)| Some((unit, (key(corpus, it.sides), it.evidence?))))
            .unzip();
        for (unit, loses) in units.into_iter().zip(rivals::outscored(&rivals)) {
            unit.broken = loses.then_some(Reason::Outscored);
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
