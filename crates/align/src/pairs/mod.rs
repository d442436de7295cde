//! From the beads of aligned documents to the sentence pairs of a corpus, with every drop counted.
//!
//! [`harvest`] does all that needs the corpus. [`gather`] is cheap, and applies the user's choices.

mod aligned;
mod gather;
mod place;
mod rivals;
mod rules;
mod tags;

use diglot_core::{AlignedPages, BeadText, Flags, Harvest, PairTags, PlacedBead, Reason};
use foldhash::HashMap;
use rayon::prelude::*;

pub use self::aligned::Aligned;
pub use self::gather::gather;
use self::place::Faithfulness;
pub use self::rules::RULES;
use crate::DEFAULT_MIN_PAGE_SCORE;
use crate::beads::Aligner;
use crate::lexicon::Example;
use crate::text::{Corpus, SRC, TRG};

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
pub fn harvest<'a>(aligner: &Aligner, documents: Vec<Aligned<'a>>, keep: &[Reason]) -> Harvest {
    let (corpus, site) = (aligner.corpus, Faithfulness::of(aligner.corpus, &documents));
    let sightings = |aligned: &Aligned<'a>| {
        let scores = place::scores(aligner, &site, aligned);
        let is_sure = aligned.pair.score >= DEFAULT_MIN_PAGE_SCORE;
        let by_machine = aligned.documents.iter().any(|it| it.machine_translated.is_some());
        let is_opted_out = aligned.documents.iter().any(|document| document.opted_out);
        let beads = aligned.all_beads().into_iter().map(|(lines, position)| {
            let found = position.map(|position| &aligned.beads[position]);
            let mut flags = found.map_or(Flags::empty(), |found| found.wording.flags);
            flags.set(Flags::MACHINE_TRANSLATED, by_machine);
            flags.set(Flags::OPTED_OUT, is_opted_out);
            flags.set(Flags::MOVED, found.is_some_and(|found| found.moved));
            let is_boilerplate = |side: usize| {
                aligned.lines[side][lines[side].clone()].first().is_none_or(|it| it.is_boilerplate)
            };
            flags.set(Flags::BOILERPLATE, is_boilerplate(SRC) && is_boilerplate(TRG));
            let score = position.map_or(0.0, |position| scores[position]);
            let sides = [SRC, TRG].map(|side| &aligned.lines[side][lines[side].clone()]);
            let evidence = found.map(|found| found.evidence).filter(|_| is_sure);
            let opens = sides.iter().find_map(|lines| lines.first()).is_some_and(|it| it.opens);
            KeyedBead {
                key: corpus.key(sides),
                candidate: BeadLines { sides, evidence },
                rank: (is_sure, score),
                sighting: PlacedBead { unit: 0, score, flags, opens },
            }
        });
        beads.collect::<Vec<_>>()
    };
    let sightings: Vec<_> = documents.par_iter().map(sightings).collect();

    let mut numbers: HashMap<[u64; 2], u32> = HashMap::default();
    numbers.reserve(sightings.iter().map(Vec::len).sum::<usize>() / 2);
    let (mut candidates, mut ranks, mut pages) = (Vec::new(), Vec::new(), Vec::new());
    let holders: Vec<_> = documents.iter().map(|aligned| aligned.documents).collect();
    for (page, (aligned, sightings)) in (0_u32..).zip(documents.into_iter().zip(sightings)) {
        let beads = sightings.into_iter().map(|KeyedBead { key, candidate, rank, sighting }| {
            let unit = *numbers.entry(key).or_insert(candidates.len() as u32);
            if unit as usize == candidates.len() {
                candidates.push(candidate);
                ranks.push((rank, page));
            } else if rank > ranks[unit as usize].0 {
                (candidates[unit as usize], ranks[unit as usize]) = (candidate, (rank, page));
            }
            PlacedBead { unit, ..sighting }
        });
        let (beads, dates) =
            (beads.collect(), aligned.documents.map(|document| document.date.clone()));
        let [licence, other] = aligned.documents.map(|document| &document.licence);
        let licence = licence.clone().filter(|_| licence == other);
        pages.push(AlignedPages {
            pair: aligned.pair,
            dates,
            licence,
            beads,
            apart: aligned.apart,
        });
    }
    let mut units = judge(corpus, &candidates, keep);
    if holders.iter().flatten().any(|document| !document.markup.is_empty()) {
        let found = units.par_iter_mut().zip(&candidates).zip(&ranks);
        found.filter(|it| it.0.0.broken != Some(Reason::Unmatched)).for_each(
            |((unit, bead), (_, page))| {
                let texts = unit.texts.each_ref().map(String::as_str);
                unit.tags = tags::tags(corpus, bead.sides, holders[*page as usize], texts);
            },
        );
    }
    Harvest { units, pages }
}

/// Each candidate's texts, and the rule that it breaks.
pub fn judge(corpus: &Corpus, candidates: &[BeadLines], keep: &[Reason]) -> Vec<BeadText> {
    let spell = |&BeadLines { sides, .. }: &BeadLines| {
        let texts = sides.map(|lines| corpus.text(lines).into_owned());
        let [src, trg] = &texts;
        let broken = match sides.iter().any(|lines| lines.is_empty()) {
            true => Some(Reason::Unmatched),
            false => rules::broken(corpus, sides, [src, trg], keep),
        };
        let bead = (sides[SRC].len() as u8, sides[TRG].len() as u8);
        BeadText { texts, bead, broken, tags: PairTags::default() }
    };
    let mut judged: Vec<_> = candidates.par_iter().map(spell).collect();
    if !keep.contains(&Reason::Outscored) {
        let sound = judged.iter_mut().zip(candidates).filter(|(unit, _)| unit.broken.is_none());
        let (units, rivals): (Vec<_>, Vec<_>) = sound
            .filter_map(|(unit, it)| Some((unit, (corpus.key(it.sides), it.evidence?))))
            .unzip();
        for (unit, loses) in units.into_iter().zip(rivals::outscored(&rivals)) {
            unit.broken = loses.then_some(Reason::Outscored);
        }
    }
    judged
}
