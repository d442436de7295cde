//! The rounds in which a site's surest pairs of pages teach the aligner.

use super::{Pairing, Rest, is_open, shuffled};
use crate::beads::WeighedBead;
use crate::odds::quantile;
use crate::pages::confirm::Fit;
use crate::pages::neighbours::clear_pairs;
use crate::pages::outline::alike_in_outline;
use crate::pages::vectors::Neighbours;
use crate::pages::{Open, Pair};
use crate::text::SRC;

/// Source lines aligned for learning in each round; the last figure holds for later rounds.
/// Early rounds need only the common words.
const LESSON_LINES: [usize; 3] = [6_000, 25_000, 60_000];
/// A first round is sure if it has so many lines, and this share of them in beads of this margin.
const MANY_LINES: usize = 10_000;
const CLEAR_SHARE: f32 = 0.95;
const CLEAR_MARGIN: f32 = 3.0;
const MAX_ROUNDS: usize = 8;
/// Learning stops when a round brings in fewer than this share of new pairs.
const SETTLED_SHARE: f32 = 0.02;

impl Pairing<'_, '_> {
    /// As many of `pairs` as the next round affords.
    fn lesson<'l>(&mut self, pairs: &'l [Pair]) -> &'l [Pair] {
        let mut budget = LESSON_LINES[self.rounds.min(LESSON_LINES.len() - 1)];
        let affordable = |&&pair: &&Pair| {
            let had_room = budget > 0;
            budget = budget.saturating_sub(self.site.lines(pair)[SRC].len());
            had_room
        };
        let pairs = &pairs[..pairs.iter().take_while(affordable).count()];
        if self.rounds == 0 {
            self.learner.expect(&self.lines(pairs));
        }
        self.rounds += 1;
        pairs
    }

    fn align_roughly(&self, pairs: &[Pair]) -> Vec<Vec<WeighedBead>> {
        self.learner.aligner.align_roughly(&self.lines(pairs))
    }

    /// Learns from those of `pairs` that line up.
    fn learn(&mut self, pairs: &[Pair], alignments: Vec<Vec<WeighedBead>>) {
        let fits = self.fits(pairs, &alignments);
        let usual = quantile(fits.iter().map(Fit::mean_covered), 0.6).unwrap_or(0.0);
        let lessons = self.lines(pairs).into_iter().zip(alignments).zip(fits);
        let (lines, alignments): (Vec<_>, Vec<_>) =
            lessons.filter(|(_, fit)| fit.mean_covered() >= 0.6 * usual).map(|(l, _)| l).unzip();
        self.learner.learn(&lines, &alignments);
    }

    /// One round of aligning and learning.
    fn teach(&mut self, pairs: &[Pair]) {
        if !pairs.is_empty() {
            let pairs = self.lesson(pairs);
            self.learn(pairs, self.align_roughly(pairs));
        }
    }

    /// Learns from the proposed pairs, and returns them.
    pub fn learn_from_proposals(&mut self) -> Vec<Pair> {
        let pairs = shuffled(self.site.proposals.keys().copied());
        if pairs.is_empty() {
            return pairs;
        }
        let first = self.lesson(&pairs);
        let mut alignments = self.align_roughly(first);
        let languages = &self.learner.aligner.models.languages;
        if !self.are_sure(first, &alignments) {
            self.learn(first, alignments);
            self.teach(&pairs);
        } else if languages.are_well_known(&self.site.langs) {
            // With the word table, a second lesson would change hardly a pair.
            self.rounds += 1;
            self.learn(first, alignments);
        } else {
            // A lexicon would hardly change these beads, so one lesson does for two.
            let second = self.lesson(&pairs);
            alignments.extend(self.align_roughly(&second[first.len()..]));
            self.learn(second, alignments);
        }
        pairs
    }

    /// Whether there are many lines, and nearly all are in beads that no other reading comes near.
    fn are_sure(&self, pairs: &[Pair], alignments: &[Vec<WeighedBead>]) -> bool {
        let lines: usize = self.lines(pairs).into_iter().flatten().map(<[_]>::len).sum();
        let sure = alignments.iter().flatten().filter(|found| found.margin >= CLEAR_MARGIN);
        let sure: usize = sure.flat_map(|found| &found.lines).map(ExactSizeIterator::len).sum();
        lines >= MANY_LINES && sure as f32 >= CLEAR_SHARE * lines as f32
    }

    /// Learns from the open pages too if they are many, and then returns their neighbours in the trial.
    pub fn learn_from_rest(
        &mut self,
        Rest { confirmed, halves, room, trial, .. }: &Rest,
    ) -> Option<Neighbours> {
        // The released pairs must not be taught as known, or they would be too easy to find again.
        let mut known = Vec::from_iter(confirmed[trial.released..].iter().map(|twins| twins.pages));
        // Where they are few, pages in two languages are more often half translated than bilingual.
        known.extend(halves.iter().filter(|_| halves.len() > *room));
        let has_much_to_learn = 4 * halves.len().max(*room) > confirmed.len();
        has_much_to_learn.then(|| self.learn_from_content(&known, &trial.open))
    }

    /// Learns from the `known` pairs and the clearest of the `open` pages' until little changes.
    fn learn_from_content(&mut self, known: &[Pair], open: &Open) -> Neighbours {
        let mut found = self.neighbours(open);
        let mut sure = clear_pairs(&found);

        let mut seeds = alike_in_outline(self.site);
        seeds.retain(|pair| is_open(open, pair));
        for round in 0..MAX_ROUNDS {
            // The first lessons are the clearest pairs; later ones must be typical of the site.
            let share = (0.4 + 0.3 * round as f32).min(1.0);
            let clearest = &sure[..(share * sure.len() as f32).ceil() as usize];
            self.teach(&shuffled([known, &seeds, clearest].concat().into_iter()));
            seeds.clear();
            if self.ngram.is_none() {
                found = self.neighbours(open);
            }
            let mut before = std::mem::replace(&mut sure, clear_pairs(&found));
            before.sort_unstable();
            let new = sure.iter().filter(|pair| before.binary_search(pair).is_err()).count();
            if round > 0 && new as f32 <= SETTLED_SHARE * sure.len() as f32 {
                break;
            }
        }
        found
    }
}
