//! Pairs of sentences that share enough rare words to be worth a look wherever they stand.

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
    /// For each term, its newest posting and how many it has.
    heads: Vec<(u32, u32)>,
    /// Term, line and the term's previous posting.
    postings: Vec<(TermId, u32, u32)>,
    /// What a term's evidence loses by standing in so many lines.
    discounts: [f32; MAX_HOLDERS + 1],
}

impl<'a> Anchors<'a> {
    pub fn new(aligner: &'a Aligner<'a>) -> Self {
        Self {
            aligner,
            heads: vec![(NONE, 0); aligner.corpus.vocabulary.term_count()],
            postings: Vec::new(),
            discounts: std::array::from_fn(|holders| CHANCE + ln(holders.max(1) as f32)),
        }
    }

    /// The anchors among the lines that are `open`, by side and position, in source order.
    pub fn find(&mut self, pair: Example, open: impl Fn(usize, usize) -> bool) -> Vec<Anchor> {
        let Aligner { corpus, table, .. } = self.aligner;
        for (j, line) in pair[TRG].iter().enumerate().filter(|&(j, _)| open(TRG, j)) {
            for &word in &corpus.words[line.sentence] {
                for term in corpus.vocabulary.keys(word) {
                    let head = &mut self.heads[term as usize];
                    if term != NO_TERM && head.1 as usize <= MAX_HOLDERS {
                        self.postings.push((term, j as u32, head.0));
                        *head = (self.postings.len() as u32 - 1, head.1 + 1);
                    }
                }
            }
        }
        let mut votes = Sums::new(pair[TRG].len());
        let mut last_voter = vec![0; pair[TRG].len()];
        let mut best_of_target = vec![(0.0, 0); pair[TRG].len()];
        let mut anchors = Vec::new();
        let mut voter = 0;
        for (i, line) in pair[SRC].iter().enumerate().filter(|&(i, _)| open(SRC, i)) {
            for &word in &corpus.words[line.sentence] {
                voter += 1;
                for &(term, weight) in &table.translations[word] {
                    let (mut posting, holders) = self.heads[term as usize];
                    let Some(discount) = self.discounts.get(holders as usize) else { continue };
                    let vote = f32::from(weight) / UNITS_PER_NAT - discount;
                    while posting != NONE && vote > 0.0 {
                        let j;
                        (_, j, posting) = self.postings[posting as usize];
                        if std::mem::replace(&mut last_voter[j as usize], voter) != voter {
                            votes.add(j, vote);
                        }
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
        self.postings.drain(..).for_each(|(term, ..)| self.heads[term as usize] = (NONE, 0));
        anchors.retain(|anchor| best_of_target[anchor.lines[TRG]].1 == anchor.lines[SRC]);
        anchors
    }
}
