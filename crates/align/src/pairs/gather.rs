//! The sentence pairs of the page pairs that are kept.

use diglot_core::{AlignedPages, BeadText, Flags, Loss, Origin, Reason, SentencePair, personal};
use rayon::prelude::*;

/// Everywhere that one unit was found.
#[derive(Clone, Default)]
struct Places {
    count: u32,
    score: f32,
    flags: Flags,
    /// Positions among the pages, the best-scored sighting's first.
    pages: [u32; SentencePair::MAX_ORIGINS],
    page_count: usize,
}

impl Places {
    fn add(&mut self, page: u32, score: f32, flags: Flags) {
        // What is content on any page is content.
        let is_boilerplate = flags.contains(Flags::BOILERPLATE)
            && (self.count == 0 || self.flags.contains(Flags::BOILERPLATE));
        let is_best = self.count == 0 || score > self.score;
        let known = self.pages[..self.page_count].iter().position(|&known| known == page);
        if known.is_none() && (is_best || self.page_count < self.pages.len()) {
            self.page_count = self.pages.len().min(self.page_count + 1);
            self.pages[self.page_count - 1] = page;
        }
        if is_best {
            self.pages[..=known.unwrap_or(self.page_count - 1)].rotate_right(1);
            (self.score, self.flags) = (score, flags);
        }
        self.flags.set(Flags::BOILERPLATE, is_boilerplate);
        self.count += 1;
    }
}

/// What `finish` makes of each distinct pair on `pages` that breaks no rule and of its position among
/// the `units`, in their order; and what else those pages hold.
pub fn gather<T: Send>(
    units: &[BeadText],
    pages: &[&AlignedPages],
    finish: impl Fn(usize, SentencePair) -> T + Sync,
) -> (Vec<T>, Vec<Loss>) {
    let mut seen = vec![Places::default(); units.len()];
    for (page, AlignedPages { beads, .. }) in (0..).zip(pages) {
        for bead in beads {
            seen[bead.unit as usize].add(page, bead.score, bead.flags);
        }
    }
    let pair = |position: usize| {
        let (unit, seen) = (&units[position], &seen[position]);
        let Places { count, score, mut flags, .. } = *seen;
        flags.set(Flags::PERSONAL_DATA, unit.texts.iter().any(|text| personal::is_in(text)));
        let origins = seen.pages[..seen.page_count].iter().map(|&page| {
            let pair = &pages[page as usize].pair;
            Origin { src_url: pair.src_url.clone(), trg_url: pair.trg_url.clone() }
        });
        let ([src, trg], origins) = (unit.texts.clone(), origins.collect());
        let best = pages[seen.pages[0] as usize];
        let (dates, licence) = (best.dates.clone(), best.licence.clone());
        let pair = SentencePair {
            src,
            trg,
            score,
            bead: unit.bead,
            flags,
            count,
            origins,
            dates,
            licence,
            tags: unit.tags.clone(),
        };
        finish(position, pair)
    };
    let is_pair = |&position: &usize| seen[position].count > 0 && units[position].broken.is_none();
    let positions: Vec<usize> = (0..units.len()).filter(is_pair).collect();
    let losses = units.iter().zip(&seen).filter_map(|(unit, seen)| loss(unit, seen, pages));
    rayon::join(|| positions.into_par_iter().map(pair).collect(), || losses.collect())
}

/// The sightings of a unit that are no pair: all if it breaks a rule, and otherwise the repeats.
fn loss(unit: &BeadText, seen: &Places, pages: &[&AlignedPages]) -> Option<Loss> {
    let count = seen.count.checked_sub(unit.broken.is_none().into()).filter(|&count| count > 0)?;
    let ([src, trg], first) = (&unit.texts, &pages[seen.pages[0] as usize].pair);
    let loss = match unit.broken {
        None => Loss::new(Reason::Repeat, &first.src_url, src),
        Some(reason) if trg.is_empty() => Loss::new(reason, &first.src_url, src),
        Some(reason) if src.is_empty() || src == trg => Loss::new(reason, &first.trg_url, trg),
        Some(reason) => Loss::of_pair(reason, &first.trg_url, [src, trg]),
    };
    Some(Loss { count, ..loss })
}
