//! Pairs of sentences that share enough rare words to be worth a look wherever they stand.

use std::hint::select_unpredictable;

use super::Aligner;
use crate::lexicon::{Example, UNITS_PER_NAT};
use crate::odds::ln;
use crate::sums::Sums;
use crate::text::{NO_TERM, SRC, TRG, TermId};

/// A term in more target sentences than this does not tell where to look.
const MAX_HOLDERS: usize = 6;
/// Evidence that a term in a sentence of ordinary length has by chance, in nats.
const CHANCE: f32 = 3.0;
/// The least evidence that makes an anchor, in nats.
const MIN_VOTES: f32 = 3.0;
const NONE: u32 = u32::MAX;

/// A source line and a target line that prefer each other to all others.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub lines: [usize; 2],
    pub votes: f32,
}

/// Finds anchors through an index of the target document, whose memory it reuses.
pub struct Anchors<'a> {
    aligner: &'a Aligner<'a>,
    /// For each term, its newest posting and how many it has, up to one too many.
    heads: Vec<(u32, u32)>,
    /// Term, line and the term's previous posting.
    postings: Vec<(TermId, u32, u32)>,
    /// What a term's evidence loses by standing in so many lines.
    discounts: [f32; MAX_HOLDERS + 2],
}

impl<'a> Anchors<'a> {
    pub fn new(aligner: &'a Aligner<'a>) -> Self {
        Self {
            aligner,
            heads: vec![(NONE, 0); aligner.corpus.vocabulary.term_count()],
            postings: Vec::new(),
            discounts: std::array::from_fn(|holders| match holders {
                1..=MAX_HOLDERS => CHANCE + ln(holders as f32),
                _ => f32::INFINITY,
            }),
        }
    }

    /// The anchors among the lines that are `open`, by side and position, in source order.
    pub fn find(&mut self, pair: Example, open: impl Fn(usize, usize) -> bool) -> Vec<Anchor> {
        let Aligner { corpus, table, .. } = self.aligner;
        let heads = &mut self.heads[..];
        for (j, line) in pair[TRG].iter().enumerate().filter(|&(j, _)| open(TRG, j)) {
            for &word in &corpus.words[line.sentence] {
                for term in corpus.vocabulary.keys(word) {
                    let head = &mut heads[term as usize];
                    // Written either way and kept only if it counts, since a branch cannot foresee that.
                    let counts = (term != NO_TERM) & (head.1 as usize <= MAX_HOLDERS);
                    let posting = self.postings.len();
                    self.postings.push((term, j as u32, head.0));
                    self.postings.truncate(posting + usize::from(counts));
                    *head = select_unpredictable(counts, (posting as u32, head.1 + 1), *head);
                }
            }
        }
        let mut votes = Sums::new(pair[TRG].len());
        let mut last_voter = vec![0; pair[TRG].len()];
        let mut best_of_target = vec![(0.0, 0); pair[TRG].len()];
        let mut anchors = Vec::new();
        let (mut voter, mut ballots) = (0u32, vec![(0, 0, 0.0); 256]);
        for (i, line) in pair[SRC].iter().enumerate().filter(|&(i, _)| open(SRC, i)) {
            let mut count = 0;
            for &word in &corpus.words[line.sentence] {
                voter += 1;
                let translations = &table.translations[word];
                if ballots.len() < count + translations.len() {
                    ballots.resize(2 * (count + translations.len()), (0, 0, 0.0));
                }
                for &(term, weight) in translations {
                    let (posting, holders) = heads[term as usize];
                    let vote = f32::from(weight) / UNITS_PER_NAT - self.discounts[holders as usize];
                    ballots[count] = (voter, posting, vote);
                    count += usize::from(vote > 0.0);
                }
            }
            for &(voter, mut posting, vote) in &ballots[..count] {
                while posting != NONE {
                    let j;
                    (_, j, posting) = self.postings[posting as usize];
                    if std::mem::replace(&mut last_voter[j as usize], voter) != voter {
                        votes.add(j, vote);
                    }
                }
            }
            let mut best = Anchor { lines: [i, 0], votes: 0.0 };
            votes.drain(|j, votes| {
                let j = j as usize;
                // A long line holds something of everything.
                let sizes = [line, &pair[TRG][j]].map(|line| corpus.sentence(line).length + 10);
                let votes = votes * (sizes[0].min(sizes[1]) as f32 / sizes[0].max(sizes[1]) as f32);
                // Of a passage that comes twice, the one at the same place in its document is meant.
                let drift = i as f32 / pair[SRC].len() as f32 - j as f32 / pair[TRG].len() as f32;
                let votes = votes * (1.0 - 0.05 * drift.abs());
                if votes > best.votes {
                    best = Anchor { lines: [i, j], votes };
                }
                if votes > best_of_target[j].0 {
                    best_of_target[j] = (votes, i);
                }
            });
            // Among a handful of lines, one shared number is telling.
            if best.votes > MIN_VOTES.min(0.25 * pair[TRG].len() as f32) {
                anchors.push(best);
            }
        }
        self.postings.drain(..).for_each(|(term, ..)| heads[term as usize] = (NONE, 0));
        anchors.retain(|anchor| best_of_target[anchor.lines[TRG]].1 == anchor.lines[SRC]);
        anchors
    }
}
