//! How version 1 turned its evidence into scores and fates. It follows that release, not this one.

use diglot_core::{Evidence, Flags, Loss, Reason, is_letter, is_mark};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use super::layout::{self, Filter, Yield};
use crate::record::outcomes::{BeadRecord, Outcomes, PagePairRecord};

/// The marks after which version 1 could end a sentence, but for the space of Thai.
const STOPS: &str = ".!?;:…‼⁇⁈⁉\u{37e}؟།。｡．！？।॥។៕။።፧۔։᱾᙮";

fn score(log_odds: f32, page_score: f32) -> f32 {
    1.0 / (1.0 + libm::expf(2.07 * (1.0 - page_score).sqrt() - log_odds))
}

/// The outcomes of one piece of a site. Each pair has its best score on these pages, and no fate yet.
pub fn settle(found: Yield, ids: &[u64], filter: &Filter) -> Outcomes<'static> {
    let bead = |(unit, id): (layout::Unit, &u64)| {
        let is_accepted = filter.sentence_decisions.get(id) == Some(&true);
        let broken = unit.broken.map(|it| it.reason());
        let dropped = broken.filter(|&rule| !is_accepted || rule == Reason::Unmatched);
        BeadRecord {
            texts: unit.texts.map(Into::into),
            sizes: unit.sizes,
            dropped,
            ..Default::default()
        }
    };
    let mut beads: Vec<BeadRecord> = found.units.into_iter().zip(ids).map(bead).collect();
    let (mut page_pairs, mut losses) =
        (vec![], Vec::from_iter(found.losses.into_iter().map(Loss::from)));
    for pages in found.pages {
        let mut key = pages.urls.each_ref().map(|url| diglot_address::canonical(url));
        key.sort();
        let (mut page_score, mut evidence) = (pages.score, layout::evidence(pages.evidence));
        let dropped = match filter.page_decisions.get(&key) {
            Some(true) => {
                (page_score, evidence) = (1.0, evidence | Evidence::GIVEN);
                None
            }
            Some(false) => Some(Reason::RejectedTwin),
            None => (page_score < filter.min_page_score).then_some(Reason::WeakTwin),
        };
        let scores = Vec::from_iter(pages.beads.iter().map(|bead| score(bead.1, page_score)));
        if let Some(verdict) = dropped {
            losses.extend(pages.apart.into_iter().map(Loss::from).map(|loss| match loss.reason {
                Reason::WeakTwin => Loss { reason: verdict, ..loss },
                _ => loss,
            }));
        } else {
            for (&(unit, _, flags), &score) in pages.beads.iter().zip(&scores) {
                add_place(&mut beads[unit as usize], score, layout::flags(flags));
            }
        }
        let [src_url, trg_url] = pages.urls.map(Into::into);
        let beads = pages.beads.iter().map(|bead| bead.0).collect();
        page_pairs.push(PagePairRecord {
            src_url,
            trg_url,
            score: page_score,
            evidence,
            dropped,
            beads,
            scores,
            undecided: None,
        });
    }
    losses.sort();
    Outcomes { page_pairs, beads, losses }
}

/// The best place gives the score and the flags, but what is content in any place is content.
fn add_place(bead: &mut BeadRecord, score: f32, flags: Flags) {
    if bead.dropped.is_none() {
        let was_boilerplate = bead.score.is_none() || bead.flags.contains(Flags::BOILERPLATE);
        if Some(score) > bead.score {
            (bead.score, bead.flags) = (Some(score), flags);
        }
        bead.flags.set(Flags::BOILERPLATE, was_boilerplate && flags.contains(Flags::BOILERPLATE));
    }
}

/// Why a pair that has its final score was not written, if it was not.
pub fn fate(id: u64, bead: &BeadRecord, filter: &Filter) -> Option<Reason> {
    let sizes = [bead.sizes.0, bead.sizes.1];
    let is_excluded = !filter.excluded.is_empty()
        && (0..2).any(|side| is_listed(&bead.texts[side], sizes[side], filter));
    match filter.sentence_decisions.get(&id) {
        Some(true) => is_excluded.then_some(Reason::Excluded),
        Some(false) => Some(Reason::Rejected),
        None if bead.flags.intersects(layout::flags(filter.dropped_flags)) => Some(Reason::Flagged),
        None if is_excluded => Some(Reason::Excluded),
        None => (bead.score < Some(filter.min_score)).then_some(Reason::LowScore),
    }
}

/// Whether a text or one of its sentences was to be kept out. Later releases split sentences
/// otherwise, so every stretch between two possible boundaries is tried.
fn is_listed(text: &str, sentences: u8, filter: &Filter) -> bool {
    let is_thai = text.contains(|c| ('\u{e01}'..='\u{e4e}').contains(&c));
    let is_stop = |c: char| sentences > 1 && (STOPS.contains(c) || (is_thai && c == ' '));
    let bare = |part: &str| -> String {
        let kept = part.nfc().filter(|&c| c.is_alphanumeric() || is_mark(c));
        kept.flat_map(char::to_uppercase).collect()
    };
    let parts: Vec<String> = text.split(is_stop).map(bare).collect();
    let mut stretches = (1..=parts.len()).flat_map(|count| parts.windows(count).map(<[_]>::concat));
    stretches.any(|it| it.contains(is_letter) && filter.excluded.contains(&xxh3_64(it.as_bytes())))
}
