//! The rounds of proposing, aligning and learning that pair a site's pages.

mod lessons;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use diglot_core::{Evidence, Recapture};
use rayon::prelude::*;

use super::confirm::Fit;
use super::editions::prefer_matching;
use super::judge::{Judge, Likeness, trust};
use super::neighbours::{all_pairs, contenders, decoys, is_mutual, likeness};
use super::page::Part;
use super::proposals::Proposal;
use super::site::Site;
use super::trial::Trial;
use super::twins::Twins;
use super::vectors::Neighbours;
use super::{Open, Pair, lot, ngrams, vectors};
use crate::Options;
use crate::beads::WeighedBead;
use crate::lexicon::Example;
use crate::training::Learner;

/// A proposed pair with these log odds leaves the search by content.
const CONFIRMED: f32 = 4.0;
/// Decoys that are aligned to learn what a wrong pair looks like.
const MAX_DECOYS: usize = 400;

/// The outcome of pairing.
#[derive(Default)]
pub struct Paired {
    /// The best one-to-one pairs, however poor.
    pub twins: Vec<Twins>,
    /// Every pair that was judged, with its evidence and log odds.
    pub judged: BTreeMap<Pair, (Evidence, f32)>,
    /// The nearest pages of each source page that was searched for by content.
    pub cosines: Vec<(Pair, f32)>,
    pub recapture: Recapture,
}

/// Leaves in `learner` what [`pair_pages`] would, and stops after the last lesson.
pub fn learn_from_pages<'a>(site: &'a Site, options: &Options, learner: &mut Learner<'a>) {
    let mut pairing = Pairing { site, learner, ngram: options.ngram, rounds: 0 };
    let pairs = pairing.learn_from_proposals();
    if options.evidence.contains(Evidence::CONTENT) {
        let (proposed, _) = pairing.judge_proposals(pairs, true);
        pairing.learn_from_rest(&Rest::after(site, proposed));
    }
}

/// Judges the proposals and finds the neighbours of the pages that they leave, but
/// learns nothing and chooses no pair.
pub fn survey_pages<'a>(site: &'a Site, options: &Options, learner: &mut Learner<'a>) -> Paired {
    let pairs = Vec::from_iter(site.proposals.keys().copied());
    let pairing = Pairing { site, learner, ngram: options.ngram, rounds: 0 };
    let use_content = options.evidence.contains(Evidence::CONTENT);
    let (proposed, _) = pairing.judge_proposals(pairs, use_content);
    let judged = proposed.iter().map(verdict).collect();
    let found = use_content.then(|| pairing.neighbours(&Rest::after(site, proposed).open));
    Paired { judged, cosines: found.iter().flat_map(all_pairs).collect(), ..Paired::default() }
}

/// Pairs a site's pages, and leaves what they taught in `learner`.
pub fn pair_pages<'a>(site: &'a Site, options: &Options, learner: &mut Learner<'a>) -> Paired {
    let mut pairing = Pairing { site, learner, ngram: options.ngram, rounds: 0 };
    let use_content = options.evidence.contains(Evidence::CONTENT);
    let pairs = pairing.learn_from_proposals();
    let (proposed, mut judge) = pairing.judge_proposals(pairs, use_content);
    let mut judged: BTreeMap<_, _> = proposed.iter().map(verdict).collect();
    if !use_content {
        return Paired { twins: one_to_one(site, proposed), judged, ..Paired::default() };
    }
    let rest = Rest::after(site, proposed);
    let learned = pairing.learn_from_rest(&rest);
    let Rest { confirmed: mut twins, open, halves, trial, .. } = rest;
    let (found, found_in_trial) = match learned {
        Some(found) => {
            let alignments = pairing.read(&Vec::from_iter(twins.iter().map(|twins| twins.pages)));
            twins.iter_mut().zip(alignments).for_each(|(twins, new)| twins.beads = new);
            (if trial.released == 0 { found.clone() } else { pairing.neighbours(&open) }, found)
        }
        None => (pairing.neighbours(&open), pairing.neighbours(&trial.open)),
    };
    twins.extend(pairing.judge_by_content(&found, &open, &mut judge));
    let recapture = trial.outcome(site, &twins, &found_in_trial, &judge);
    twins.extend(pairing.judge_halves(&halves, &judge));
    judged.extend(twins.iter().map(verdict));
    let twins = prefer_matching(site, one_to_one(site, twins), |pairs| pairing.read(pairs));
    judged.extend(twins.iter().map(verdict));
    let cosines = all_pairs(&found).collect();
    Paired { twins, judged, cosines, recapture }
}

fn verdict(twins: &Twins) -> (Pair, (Evidence, f32)) {
    (twins.pages, (twins.proposal.evidence, twins.log_odds))
}

/// What the proposals have settled, and what they leave to content.
struct Rest {
    confirmed: Vec<Twins>,
    open: Open,
    /// The open pages that hold both languages.
    halves: Vec<Pair>,
    /// The most pairs that the open pages could make.
    room: usize,
    trial: Trial,
}

impl Rest {
    fn after(site: &Site, mut proposed: Vec<Twins>) -> Self {
        proposed.retain(|twins| twins.log_odds >= CONFIRMED);
        let mut confirmed = one_to_one(site, proposed);
        let mut open: Open = site.pages.each_ref().map(|pages| vec![true; pages.len()]);
        for Twins { pages, .. } in &confirmed {
            (0..2).for_each(|side| open[side][pages[side] as usize] = false);
        }
        let mut halves = site.halves();
        halves.retain(|pair| is_open(&open, pair));
        for (open, pages) in open.iter_mut().zip(&site.pages) {
            open.iter_mut().zip(pages).for_each(|(open, page)| *open &= page.part != Part::Spare);
        }
        let room = open.iter().map(|open| open.iter().filter(|&&it| it).count()).min().unwrap_or(0);
        let trial = Trial::new(&mut confirmed, &open, room);
        Self { confirmed, open, halves, room, trial }
    }
}

fn is_open(open: &Open, pair: &Pair) -> bool {
    (0..2).all(|side| open[side][pair[side] as usize])
}

struct Pairing<'p, 'a> {
    site: &'a Site<'a>,
    learner: &'p mut Learner<'a>,
    ngram: Option<NonZeroUsize>,
    rounds: usize,
}

impl<'a> Pairing<'_, 'a> {
    fn lines(&self, pairs: &[Pair]) -> Vec<Example<'a>> {
        pairs.iter().map(|&pair| self.site.lines(pair)).collect()
    }

    /// The beads of each pair, with their wording.
    fn read(&self, pairs: &[Pair]) -> Vec<Vec<WeighedBead>> {
        let (aligner, lines) = (&self.learner.aligner, self.lines(pairs));
        let mut alignments = aligner.align(&lines);
        aligner.read(&lines, &mut alignments);
        alignments
    }

    fn neighbours(&self, open: &Open) -> Neighbours {
        match self.ngram {
            Some(order) => ngrams::neighbours(&self.site.corpus, open, order.get()),
            None => vectors::neighbours(&self.learner.aligner, open),
        }
    }

    fn fits(&self, pairs: &[Pair], alignments: &[Vec<WeighedBead>]) -> Vec<Fit> {
        let fit = |(&pair, beads): (&Pair, &Vec<WeighedBead>)| {
            Fit::of(&self.site.corpus, self.site.lines(pair), beads)
        };
        pairs.par_iter().zip(alignments).map(fit).collect()
    }

    fn judge_proposals(&self, pairs: Vec<Pair>, use_content: bool) -> (Vec<Twins>, Judge<'a>) {
        let alignments = self.read(&pairs);
        let fits = self.fits(&pairs, &alignments);
        let judge = Judge::new(self.site, self.learner.aligner.models, &fits);
        let judged = pairs.into_iter().zip(alignments).zip(&fits).map(|((pages, beads), fit)| {
            let proposal = self.site.proposals[&pages];
            match use_content {
                true => {
                    Twins::new(pages, proposal, judge.log_odds(pages, &proposal, fit, None), beads)
                }
                false => Twins { pages, proposal, log_odds: trust(&proposal), beads },
            }
        });
        (judged.collect(), judge)
    }

    /// Aligns and judges the near neighbours among the open pages, and their unconfirmed proposals.
    fn judge_by_content(&self, found: &Neighbours, open: &Open, judge: &mut Judge) -> Vec<Twins> {
        let likenesses = |pairs: &[Pair], alignments: &[_], hidden| -> Vec<(Pair, Likeness)> {
            let fits = pairs.iter().zip(self.fits(pairs, alignments));
            fits.map(|(&pair, fit)| (pair, likeness(found, pair, hidden, fit))).collect()
        };
        let mut pairs = contenders(found);
        pairs.extend(self.site.proposals.keys().filter(|pair| is_open(open, pair)));
        pairs.sort_unstable();
        pairs.dedup();
        let alignments = self.read(&pairs);
        let pairs = likenesses(&pairs, &alignments, 0);

        let best = Vec::from_iter(pairs.iter().copied().filter(|it| is_mutual(found, it.0)));
        let mut decoys = shuffled(decoys(found));
        decoys.truncate(MAX_DECOYS);
        judge.calibrate(&best, &likenesses(&decoys, &self.read(&decoys), 1));

        let judged = pairs.into_iter().zip(alignments).map(|((pages, likeness), beads)| {
            let proposal = self.site.proposals.get(&pages).copied().unwrap_or_default();
            let log_odds = judge.log_odds(pages, &proposal, &likeness.fit, Some(&likeness));
            Twins::new(pages, proposal, log_odds, beads)
        });
        judged.collect()
    }

    /// Aligns and judges the two halves of bilingual pages.
    fn judge_halves(&self, halves: &[Pair], judge: &Judge) -> Vec<Twins> {
        let alignments = self.read(halves);
        let (fits, none) = (self.fits(halves, &alignments), Proposal::default());
        let judged = halves.iter().zip(alignments).zip(fits).map(|((&pages, beads), fit)| {
            Twins::new(pages, none, judge.log_odds(pages, &none, &fit, None), beads)
        });
        judged.collect()
    }
}

/// The pairs, each once, in an order that makes any first part a fair sample.
fn shuffled(pairs: impl Iterator<Item = Pair>) -> Vec<Pair> {
    let mut pairs: Vec<Pair> = pairs.collect();
    pairs.sort_by_cached_key(|&pair| lot(pair));
    pairs.dedup();
    pairs
}

/// The best pairs that share no page, best first.
fn one_to_one(site: &Site, mut twins: Vec<Twins>) -> Vec<Twins> {
    // Of two pages that match equally, prefer the one that is not labelled as another language.
    let standing = |twins: &Twins| {
        let strays = (0..2).filter(|&side| {
            let page = site.page(side, twins.pages[side]).copies[0];
            page.declared.is_some_and(|declared| !site.langs[side].accepts(declared))
        });
        twins.log_odds - 2.0 * strays.count() as f32
    };
    twins.sort_by(|a, b| standing(b).total_cmp(&standing(a)).then(a.pages.cmp(&b.pages)));
    let mut taken = site.pages.each_ref().map(|pages| vec![false; pages.len()]);
    twins.retain(|Twins { pages, .. }| {
        let free = (0..2).all(|side| !taken[side][pages[side] as usize]);
        (0..2).for_each(|side| taken[side][pages[side] as usize] |= free);
        free
    });
    twins
}
