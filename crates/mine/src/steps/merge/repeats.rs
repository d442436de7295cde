//! Sentence pairs that are the same on several sites, or nearly so. Those of one likeness meet in one
//! task, which tells their sites how they fared.

use std::ops::Range;

use diglot_core::{Flags, SentencePair, absorb, likeness_id};
use diglot_job::Result;
use diglot_job::filter::near;
use diglot_store::{Outbox, Sorted, Sorter};
use foldhash::HashSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::likenesses::{self, Likeness};
use super::shards::{Merge, Pass};
use crate::steps::mine::Piece;
use crate::steps::settle::{JudgedPair, Verdict};

/// What an outbox or a sorter holds in memory.
const CAPACITY: usize = 1 << 15;

/// The name of a site and the number of its piece, which give the order of the output.
type Place = (String, usize);

fn place(piece: &Piece) -> Place {
    (piece.site.name().to_owned(), piece.number.0)
}

/// By likeness, id and place, each with the task of that place. Sorting moves them often, so they are boxed.
type Gathered = Outbox<(Likeness, u64, Place), (usize, Box<SentencePair>)>;
type Told = Outbox<Place, Ruling>;

/// What a site is told of one of its pairs.
#[derive(Serialize, Deserialize)]
pub(super) struct Ruling {
    pub corpus: usize,
    pub id: u64,
    pub outcome: Outcome,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Outcome {
    /// The first site that has a pair writes it, with the places of all.
    First(Box<SentencePair>),
    /// The others are told how it fared there.
    Later(Verdict),
    /// No other site has it, but one has a better of its likeness.
    Outranked,
}

pub(super) fn gather(merge: &Merge, task: usize) -> Result<()> {
    let mut shared = likenesses::shared(merge, task)?;
    // What a reviewer makes was not compared, and may be like a pair of any site.
    let made = merge.run.filter.decisions.rows_made();
    let made = HashSet::from_iter(made.map(|it| likeness_id([&it.texts[0], &it.texts[1]])));
    let (mut gathered, mut positions) = (Gathered::new(merge.run.work.folder(), CAPACITY), 0..);
    merge.in_waves(task..task + 1, |wave| {
        let own = positions.by_ref().take(wave.len()).map(|position| shared.take(&position));
        let pieces = wave.par_iter().zip(own.collect::<Result<Vec<_>>>()?);
        let pairs = pieces.map(|(piece, own)| pairs_like(merge, piece, &own, &made));
        for (piece, pairs) in wave.iter().zip(pairs.collect::<Result<Vec<_>>>()?) {
            for (likeness, id, pair) in pairs {
                let key = (likeness, id, place(piece));
                gathered.send(merge.partition(likeness.1), key, (task, pair))?;
            }
        }
        Ok(())
    })?;
    gathered.post(&merge.file(Pass::Gather, task))
}

/// The pairs of a piece whose likenesses are `shared` or `made`, each after that and its id.
fn pairs_like(
    merge: &Merge,
    piece: &Piece,
    shared: &[Likeness],
    made: &HashSet<u64>,
) -> Result<Vec<(Likeness, u64, Box<SentencePair>)>> {
    let (filter, mut pairs) = (&merge.run.filter, Vec::new());
    for (corpus, &langs) in merge.corpora.iter().enumerate() {
        let own = HashSet::from_iter(shared.iter().filter(|it| it.0 == corpus).map(|it| it.1));
        if own.is_empty() && made.is_empty() {
            continue;
        }
        let wanted = |it: Option<u64>| it.filter(|it| own.contains(it) || made.contains(it));
        let aligned = piece.likenesses(corpus)?;
        let settled = piece.settle(corpus, filter, langs, |it| wanted(aligned[it]).is_some())?;
        let likenesses = piece.likenesses_of(corpus, &settled)?;
        pairs.extend(settled.pairs.into_iter().filter_map(
            |JudgedPair { unit, id, pair, .. }| {
                Some(((corpus, wanted(likenesses[unit])?), id, Box::new(pair)))
            },
        ));
    }
    Ok(pairs)
}

/// One pair, with the origins of all the places that have it.
struct Merged {
    likeness: Likeness,
    id: u64,
    pair: Box<SentencePair>,
    first: (Place, usize),
    /// None if it was found once. Every site of a run may have it.
    later: Option<Sorter<Place, usize>>,
}

pub(super) fn dedup(merge: &Merge, task: usize) -> Result<()> {
    let folder = merge.run.work.folder();
    let mut pairs = Gathered::receive(folder, &merge.files(Pass::Gather), task..task + 1)?;
    let mut told = Told::new(folder, CAPACITY);
    // Only the best so far of a likeness waits, however many pairs have it.
    let mut best: Option<(near::Rank, Merged)> = None;
    while let Some(((likeness, id, place), (task, pair))) = pairs.pop()? {
        let mut merged = Merged { likeness, id, pair, first: (place, task), later: None };
        while let Some(((.., place), (task, pair))) =
            pairs.pop_if(|it| (it.0, it.1) == (likeness, id))?
        {
            absorb(&mut merged.pair, *pair);
            let later = merged.later.get_or_insert_with(|| Sorter::new(folder, CAPACITY));
            if place != merged.first.0 {
                later.push(place, task)?;
            }
        }
        if let Some((_, last)) = best.take_if(|it| it.1.likeness != likeness) {
            last.tell(merge, &mut told)?;
        }
        let Some(rank) = near::rank(id, &merged.pair, merged.verdict(merge).dropped) else {
            merged.tell(merge, &mut told)?;
            continue;
        };
        let worse = match &best {
            Some((best, _)) if *best > rank => Some(merged),
            _ => best.replace((rank, merged)).map(|it| it.1),
        };
        if let Some(mut worse) = worse {
            worse.pair.flags.insert(Flags::NEAR_DUPLICATE);
            worse.tell(merge, &mut told)?;
        }
    }
    best.map(|(_, last)| last.tell(merge, &mut told)).transpose()?;
    told.post(&merge.file(Pass::Dedup, task))
}

impl Merged {
    fn verdict(&self, merge: &Merge) -> Verdict {
        let Self { likeness: (corpus, _), id, pair, .. } = self;
        let dropped = merge.run.filter.fate(*id, pair, None, merge.corpora[*corpus]).dropped;
        Verdict { score: pair.score, flags: pair.flags, dropped }
    }

    /// Tells its places what they cannot know by themselves.
    fn tell(mut self, merge: &Merge, told: &mut Told) -> Result<()> {
        let (corpus, id) = (self.likeness.0, self.id);
        let mut send =
            |(place, task), outcome| told.send(task, place, Ruling { corpus, id, outcome });
        match self.later.take() {
            Some(later) => {
                let verdict = self.verdict(merge);
                later.finish()?.entries().try_for_each(|it| send(it?, Outcome::Later(verdict)))?;
                send(self.first, Outcome::First(self.pair))
            }
            None if self.pair.flags.contains(Flags::NEAR_DUPLICATE) => {
                send(self.first, Outcome::Outranked)
            }
            None => Ok(()),
        }
    }
}

/// What the pieces of some shards were told.
pub(super) struct Rulings(Sorted<Place, Ruling>);

impl Rulings {
    pub fn open(merge: &Merge, tasks: Range<usize>) -> Result<Self> {
        let files = if merge.may_repeat { merge.files(Pass::Dedup) } else { Vec::new() };
        Told::receive(merge.run.work.folder(), &files, tasks).map(Self)
    }

    /// Pieces must come in order.
    pub fn on(&mut self, piece: &Piece) -> Result<Vec<Ruling>> {
        self.0.take(&place(piece))
    }
}
