//! Turning the evidence for a pair of pages into log odds.
//!
//! A network weighs two kinds. One is whether their sentences translate each other, which means the
//! same on any site. The other is whether they stand out from their neighbours, which does not: a
//! cosine of .5 is a sure twin in loosely translated news and a mere sibling in a manual. So each
//! site is asked what a wrong pair looks like there: a decoy is the pair that a page would have made
//! had its twin been missing.

use diglot_core::Evidence;

use super::Pair;
use super::confirm::Fit;
use super::page::Part;
use super::proposals::Proposal;
use super::site::Site;
use crate::calibration::Calibration;
use crate::models::{Models, Question, flag};
use crate::odds::{ln, quantile, squash};
use crate::text::{SRC, TRG};

/// The log odds of the user's word, and of an address or a link where no text is compared.
const GIVEN: f32 = 12.0;
const PROPOSED: f32 = 2.5;
/// A wrong pair that comes out best is a luckier one than the average decoy, by these log odds.
const SELECTION: f32 = 1.3;
/// The most log odds that a pair of pages gains from the lengths of one more pair of sentences.
const LIKE_LENGTHS: f32 = 2.5;

/// How alike two pages are.
#[derive(Clone, Copy, Debug)]
pub struct Likeness {
    pub cosine: f32,
    /// The cosine of the two pages with their other neighbours.
    pub background: f32,
    pub fit: Fit,
}

impl Likeness {
    fn features(&self) -> [f32; 8] {
        let Self { cosine, background, fit } = *self;
        let (lead, density) =
            ((cosine - background) / (cosine + 0.2), fit.density.clamp(-1.0, 1.5));
        let faults = (fit.faults[0] + fit.faults[1]) / (fit.sentences + 1.0);
        [1.0, cosine, lead, fit.mean_covered(), density, fit.explained(), fit.title / 12.0, faults]
    }
}

/// The log odds that a proposal alone gives a pair of pages in the right languages.
pub fn trust(&Proposal { evidence, strength, .. }: &Proposal) -> f32 {
    let worth = [(Evidence::GIVEN, GIVEN), (Evidence::URL, PROPOSED), (Evidence::LINKS, PROPOSED)];
    worth.iter().filter(|(kind, _)| evidence.contains(*kind)).map(|(_, worth)| worth).sum::<f32>()
        + strength
}

/// How well some of a site's pairs line up.
#[derive(Clone, Copy, Default)]
struct Usual {
    covered: f32,
    explained: f32,
    count: usize,
}

impl Usual {
    fn of<'f>(fits: impl Iterator<Item = &'f Fit> + Clone) -> Self {
        let usual = |of: fn(&Fit) -> f32| quantile(fits.clone().map(of), 0.6).unwrap_or(0.0);
        let (covered, explained) = (usual(Fit::mean_covered), usual(Fit::explained));
        Self { covered, explained, count: fits.count() }
    }

    fn features(self) -> [f32; 3] {
        [self.covered, self.explained, ln(self.count.min(200) as f32 + 1.0)]
    }
}

/// Judges the pairs of one site.
pub struct Judge<'a> {
    site: &'a Site<'a>,
    models: &'a Models,
    proposed: Usual,
    /// The pairs of pages that are each other's nearest, and what tells those from the decoys.
    found: Usual,
    calibration: Option<Calibration<8>>,
}

impl<'a> Judge<'a> {
    /// A judge for a site whose proposals line up as `fits`.
    pub fn new(site: &'a Site<'a>, models: &'a Models, fits: &[Fit]) -> Self {
        let proposed = Usual::of(fits.iter());
        Self { site, models, proposed, found: Usual::default(), calibration: None }
    }

    /// Learns the site's scale from the `best` pairs that content found, and from `decoys`.
    pub fn calibrate(&mut self, best: &[(Pair, Likeness)], decoys: &[(Pair, Likeness)]) {
        if let Some(witness) = &self.models.witness {
            for (pair, likeness) in best.iter().chain(decoys) {
                witness(Question::Likeness, &likeness.features()[1..], self.addresses(*pair));
            }
        }
        let features = |pairs: &[(Pair, Likeness)]| -> Vec<_> {
            pairs.iter().map(|(_, likeness)| likeness.features()).collect()
        };
        let beliefs = self.models.networks[Question::Likeness as usize].linear();
        self.calibration = Some(Calibration::fit(beliefs, &features(best), &features(decoys)));
        self.found = Usual::of(best.iter().map(|(_, likeness)| &likeness.fit));
    }

    /// The log odds of a pair, which may have no evidence in its `proposal`. It has a `likeness` if
    /// its pages were searched for by content.
    pub fn log_odds(
        &self,
        pair: Pair,
        by: &Proposal,
        fit: &Fit,
        likeness: Option<&Likeness>,
    ) -> f32 {
        let searched = likeness.zip(self.calibration.as_ref()).map(|(likeness, calibration)| {
            let features @ [_, cosine, lead, ..] = likeness.features();
            (cosine, lead, calibration.log_odds(features))
        });
        let (cosine, lead, by_site) = searched.unwrap_or_default();
        // The more pairs the site's own scale rests on, the more it can be trusted.
        let found = searched.map_or_else(Usual::default, |_| self.found);
        let trust = found.count as f32 / (found.count as f32 + 50.0);
        let is_proposed = by.is_made();
        let is_one_page = (0..2).any(|side| self.site.page(side, pair[side]).part == Part::Spare);
        let usual = if self.proposed.count > self.found.count { self.proposed } else { self.found };
        let each = |sum: f32| sum / (fit.sentences + 1.0);
        let features: &[&[f32]] = &[
            &fit.covered,
            &fit.translated,
            &[fit.title, each(fit.faults[0]), each(fit.faults[1]), fit.faults[0].min(9.0).sqrt()],
            &[
                (fit.mean_covered() - usual.covered).clamp(-0.5, 0.5),
                fit.explained() - usual.explained,
            ],
            &[fit.copied, fit.one_to_one, fit.balance, fit.density.clamp(-1.0, 2.0)],
            &[ln(fit.sentences.min(100.0) + 0.5), each(fit.wording[0]), each(fit.form)],
            &[fit.wording[0], fit.wording[1], fit.form].map(|sum| squash(sum.clamp(-200.0, 200.0))),
            &[flag(is_proposed), flag(is_one_page)],
            &[flag(searched.is_some()), cosine, lead, squash(by_site), trust * squash(by_site)],
            &self.proposed.features(),
            &found.features(),
            &[self.models.languages.strength(self.site.langs)],
        ];
        let by_network =
            self.models.ask(Question::Pages, &features.concat(), || self.addresses(pair));
        // A large site knows its own templates better than any made-up site could teach them, so
        // the two opinions are averaged there.
        let site_weight = 0.5 * trust * flag(!is_proposed);
        let mut by_content = by_network + site_weight * (by_site - SELECTION - by_network);
        if !is_proposed && self.models.languages.lacks(self.site.langs) {
            // Among pages of unknown words, two short ones are often as long as each other.
            by_content =
                by_content.min(fit.lexical.max(0.0) + LIKE_LENGTHS * (fit.sentences - 2.0));
        }
        by_content + by.strength + GIVEN * flag(by.evidence.contains(Evidence::GIVEN))
    }

    fn addresses(&self, pair: Pair) -> [Vec<&'a str>; 2] {
        [SRC, TRG].map(|side| vec![self.site.page(side, pair[side]).copies[0].url.as_str()])
    }
}
