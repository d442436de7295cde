//! Of several editions of a page, the one that its twin translates.
//!
//! Editions that differ in a few sentences are all sure twins to the judge, and a name such as
//! `act-fr` may well be the old one's. So they are compared by the sentences that they leave over.

use std::collections::BTreeMap;

use diglot_core::Evidence;

use super::Pair;
use super::page::Part;
use super::site::Site;
use super::twins::Twins;
use crate::beads::WeighedBead;
use crate::lexicon::Example;
use crate::odds::probability;
use crate::rows::Rows;
use crate::sums::{Sums, keep_best};
use crate::text::{Line, SRC, TRG};

/// A sentence on more pages than this belongs to a template.
const MAX_HOLDERS: u32 = 16;
/// The most editions that are tried in a page's place.
const MAX_TRIED: usize = 6;
/// The fewest sentences that two editions share. They also share half of each.
const MIN_SHARED: f32 = 4.0;
/// What a sentence without a counterpart costs, where one with a counterpart gains 1.
const LEFT_OVER: f32 = 0.5;
/// The lead that an edition needs, and how much more for each sentence in which it differs, since
/// two wordings of one sentence never score quite alike.
const LEAD: f32 = 0.3;
const NOISE: f32 = 0.1;

/// A pair of twins with one page exchanged for another edition.
struct Rival {
    /// The log odds of the twins, which hold all the more for a better match.
    log_odds: f32,
    lead: f32,
}

/// The one-to-one `twins`, with the editions that match better in their places. `read` aligns pairs.
pub fn prefer_matching(
    site: &Site,
    twins: Vec<Twins>,
    read: impl Fn(&[Pair]) -> Vec<Vec<WeighedBead>>,
) -> Vec<Twins> {
    let rivals = rivals(site, &twins);
    if rivals.is_empty() {
        return twins;
    }
    let alignments = read(&Vec::from_iter(rivals.keys().copied()));
    let rate = |twins: Twins| (agreement(site.lines(twins.pages), &twins.beads), twins);
    let mut all: Vec<(f32, Twins)> = twins.into_iter().map(rate).collect();
    let mut holders = site.pages.each_ref().map(|pages| vec![None; pages.len()]);
    let hold = |holders: &mut [Vec<Option<usize>>; 2], pages: Pair, holder| {
        (0..2).for_each(|side| holders[side][pages[side] as usize] = holder);
    };
    all.iter().enumerate().for_each(|(at, it)| hold(&mut holders, it.1.pages, Some(at)));
    let mut order: Vec<(usize, f32)> = Vec::new();
    for ((pages, rival), beads) in rivals.into_iter().zip(alignments) {
        let proposal = site.proposals.get(&pages).copied().unwrap_or_default();
        order.push((all.len(), rival.lead));
        all.push(rate(Twins::new(pages, proposal, rival.log_odds, beads)));
    }
    order.sort_by(|a, b| all[b.0].0.total_cmp(&all[a.0].0));
    // The second time round, pages that the first set free find each other.
    for &(at, lead) in order.iter().chain(&order) {
        let (agreement, Twins { pages, .. }) = all[at];
        let held = [SRC, TRG].map(|side| holders[side][pages[side] as usize]);
        if agreement > 0.0 && held.iter().flatten().all(|&it| agreement > all[it].0 + lead) {
            held.iter().flatten().for_each(|&it| hold(&mut holders, all[it].1.pages, None));
            hold(&mut holders, pages, Some(at));
        }
    }
    let is_held = |at, twins: &Twins| holders[SRC][twins.pages[SRC] as usize] == Some(at);
    let all = all.into_iter().map(|(_, twins)| twins).enumerate();
    all.filter(|(at, twins)| is_held(*at, twins)).map(|(_, twins)| twins).collect()
}

fn rivals(site: &Site, twins: &[Twins]) -> BTreeMap<Pair, Rival> {
    let is_sure = |twins: &&Twins| twins.log_odds > 0.0;
    let is_given = |twins: &Twins| twins.proposal.evidence.contains(Evidence::GIVEN);
    let mut rivals = BTreeMap::new();
    for side in [SRC, TRG] {
        let (pages, documents) = (&site.pages[side], &site.corpus.documents[side]);
        let is_whole = |page: u32| site.page(side, page).part == Part::Whole;
        // An edition that has a twin of its own name is left with it.
        let mut is_free = vec![true; pages.len()];
        for twins in twins.iter().filter(is_sure).filter(|twins| twins.proposal.is_made()) {
            is_free[twins.pages[side] as usize] = false;
        }
        let may_stand_in = |&page: &u32| {
            let declared = site.page(side, page).copies[0].declared;
            is_free[page as usize]
                && is_whole(page)
                && declared.is_none_or(|declared| site.langs[side].accepts(declared))
        };
        let own = |page: u32| documents[page].iter().filter(|line| is_own(line));
        let shared = |page| own(page).filter(|line| line.documents > 1).map(|line| line.sentence);
        let mut postings: Vec<(u32, u32)> = (0..pages.len() as u32)
            .filter(may_stand_in)
            .flat_map(|page| shared(page).map(move |sentence| (sentence, page)))
            .collect();
        postings.sort_unstable();
        postings.dedup();
        let index = Rows::grouped(site.corpus.sentences.len(), postings.iter().copied());
        let sizes: Vec<f32> = (0..pages.len() as u32).map(|it| own(it).count() as f32).collect();
        let mut overlaps = Sums::new(pages.len());
        for twins in twins.iter().filter(is_sure).filter(|twins| !is_given(twins)) {
            let (page, mut editions) = (twins.pages[side], Vec::new());
            shared(page).flat_map(|it| &index[it]).for_each(|&other| overlaps.add(other, 1.0));
            overlaps.drain(|other, overlap| {
                let [a, b] = [page, other].map(|it| sizes[it as usize]);
                if other != page && is_whole(page) && overlap >= MIN_SHARED.max(0.5 * a.max(b)) {
                    editions.push((other, 2.0 * overlap.min(b) - a - b));
                }
            });
            keep_best(&mut editions, MAX_TRIED);
            for (edition, nearness) in editions {
                let (mut pages, lead) = (twins.pages, LEAD - NOISE * nearness);
                pages[side] = edition;
                rivals.entry(pages).or_insert(Rival { log_odds: twins.log_odds, lead });
            }
        }
    }
    rivals
}

fn is_own(line: &Line) -> bool {
    !line.is_boilerplate && line.documents <= MAX_HOLDERS
}

/// How many of two pages' sentences translate each other, numbers and all, less the cost of the rest.
fn agreement(pages: Example, beads: &[WeighedBead]) -> f32 {
    let count = |lines: &[Line]| lines.iter().filter(|line| is_own(line)).count() as f32;
    let gain = |bead: &WeighedBead| {
        let [src, trg] = bead.sides(pages);
        // A merge may hide a sentence that was added.
        let lines = 2.0 * count(src).min(count(trg));
        if src[0].sentence == trg[0].sentence {
            lines * LEFT_OVER
        } else if bead.wording.flags.is_empty() {
            lines * (1.0 + LEFT_OVER) * probability(bead.wording.log_odds)
        } else {
            0.0
        }
    };
    beads.iter().map(gain).sum::<f32>() - LEFT_OVER * (count(pages[SRC]) + count(pages[TRG]))
}
