//! The sentence pairs of the page pairs that are kept.

use diglot_core::{AlignedPages, Flags, Loss, Origin, Reason, SentencePair, Unit};

use super::pair_score;

/// Everywhere that one unit was found.
#[derive(Clone, Default)]
struct Sightings {
    count: u32,
    score: f32,
    flags: Flags,
    /// Positions among the pages, the best-scored sighting's first.
    pages: [u32; SentencePair::MAX_ORIGINS],
    page_count: usize,
}

impl Sightings {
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

/// The distinct pairs on `pages` that break no rule, each with its position among the `units` and
/// in their order, and what else those pages hold.
pub fn gather(units: &[Unit], pages: &[&AlignedPages]) -> (Vec<(usize, SentencePair)>, Vec<Loss>) {
    let mut seen = vec![Sightings::default(); units.len()];
    for (page, AlignedPages { pair, beads, .. }) in (0..).zip(pages) {
        for bead in beads {
            seen[bead.unit as usize].add(page, pair_score(bead.log_odds, pair.score), bead.flags);
        }
    }
    let (mut pairs, mut losses) = (Vec::new(), Vec::new());
    for (position, (unit, seen)) in
        units.iter().zip(seen).enumerate().filter(|(_, (_, it))| it.count > 0)
    {
        let Sightings { count, score, flags, .. } = seen;
        let ([src, trg], first) = (&unit.texts, pages[seen.pages[0] as usize]);
        if let Some(reason) = unit.broken {
            let place = if trg.is_empty() { &first.pair.src_url } else { &first.pair.trg_url };
            let detail = match src == trg || trg.is_empty() {
                true => src.clone(),
                false if src.is_empty() => trg.clone(),
                false => [src, Loss::BETWEEN_SIDES, trg].concat(),
            };
            losses.push(Loss { count, ..Loss::new(reason, place, detail) });
            continue;
        }
        if count > 1 {
            losses.push(Loss {
                count: count - 1,
                ..Loss::new(Reason::Repeat, &first.pair.src_url, src)
            });
        }
        let origins = seen.pages[..seen.page_count].iter().map(|&page| {
            let pair = &pages[page as usize].pair;
            Origin { src_url: pair.src_url.clone(), trg_url: pair.trg_url.clone() }
        });
        let (src, trg, origins, dates) =
            (src.clone(), trg.clone(), origins.collect(), first.dates.clone());
        pairs.push((
            position,
            SentencePair { src, trg, score, bead: unit.bead, flags, count, origins, dates },
        ));
    }
    (pairs, losses)
}
