//! What a site gave, with the user's thresholds and decisions applied.

use diglot_core::personal::Mask;
use diglot_core::{
    AlignedPages, Evidence, Flags, Harvest, Lang, Loss, Reason, Recapture, SentencePair,
};
use diglot_export::report::Fate;
use diglot_job::filter::Filter;
use serde::{Deserialize, Serialize};

/// What one piece of a site gave to one corpus.
#[derive(Serialize, Deserialize)]
pub(super) struct Yield {
    /// How many pages were considered.
    pub pages: u64,
    pub harvest: Harvest,
    pub recapture: Recapture,
    /// The pages that are in no pair of the harvest.
    pub losses: Vec<Loss>,
}

impl Yield {
    pub fn mask_addresses(&mut self, mask: &Mask) {
        self.losses.iter_mut().for_each(|loss| mask.apply_to_loss(loss));
        for AlignedPages { pair, apart, .. } in &mut self.harvest.pages {
            [&mut pair.src_url, &mut pair.trg_url].into_iter().for_each(|url| mask.apply(url));
            apart.iter_mut().for_each(|loss| mask.apply_to_loss(loss));
        }
    }
}

/// One site's part of one corpus.
pub(super) struct Settled {
    pub harvest: Harvest,
    /// The id of each unit.
    pub ids: Vec<u64>,
    /// For each page pair of the harvest, why it is not kept, if it is not.
    pub verdicts: Vec<Option<Reason>>,
    /// The distinct sentence pairs of the kept pages that break no rule, in the order of their units.
    pub pairs: Vec<JudgedPair>,
    /// The pages that are in no kept pair, and what else the kept ones hold.
    pub losses: Vec<Loss>,
    /// How many pages were considered.
    pub pages: u64,
    pub recapture: Recapture,
}

/// A sentence pair, and whether it is written.
pub(super) struct JudgedPair {
    pub unit: usize,
    pub id: u64,
    pub pair: SentencePair,
    pub fate: Fate,
    /// If it repeats a pair that was found earlier, how that one fared.
    pub first: Option<Verdict>,
}

/// How a sentence pair fared in the whole run.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Verdict {
    pub score: f32,
    pub flags: Flags,
    pub dropped: Option<Reason>,
}

impl JudgedPair {
    pub fn verdict(&self) -> Verdict {
        let SentencePair { score, flags, .. } = self.pair;
        self.first.unwrap_or(Verdict { score, flags, dropped: self.fate.dropped })
    }
}

impl Settled {
    pub fn new(found: Yield, ids: Vec<u64>, filter: &Filter, langs: [Lang; 2]) -> Self {
        let Yield { pages, mut harvest, recapture, mut losses } = found;
        let mut verdicts = Vec::new();
        for AlignedPages { pair, apart, .. } in &mut harvest.pages {
            let verdict = match filter.decisions.on_pages(pair) {
                Some(true) => {
                    (pair.score, pair.evidence) = (1.0, pair.evidence | Evidence::GIVEN);
                    None
                }
                Some(false) => {
                    let weak = apart.iter_mut().filter(|loss| loss.reason == Reason::WeakTwin);
                    weak.for_each(|loss| loss.reason = Reason::RejectedTwin);
                    Some(Reason::RejectedTwin)
                }
                None => (pair.score < filter.min_page_score).then_some(Reason::WeakTwin),
            };
            losses.extend(apart.iter().filter(|_| verdict.is_some()).cloned());
            verdicts.push(verdict);
        }
        losses.sort();

        // An accepted pair is pardoned for the rule that it breaks.
        let rules: Vec<Option<Reason>> = harvest.units.iter().map(|unit| unit.broken).collect();
        for (unit, &id) in harvest.units.iter_mut().zip(&ids) {
            let [src, trg] = &unit.texts;
            let is_accepted = filter.decisions.on_sentences(id, [src, trg]) == Some(true);
            unit.broken.take_if(|rule| is_accepted && *rule != Reason::Unmatched);
        }
        let mut settled =
            Self { harvest, ids, verdicts, pairs: Vec::new(), losses, pages, recapture };
        let kept: Vec<&AlignedPages> = settled.kept().collect();
        let judge = |unit: usize, pair: SentencePair| {
            let id = settled.ids[unit];
            JudgedPair {
                unit,
                id,
                fate: filter.fate(id, &pair, rules[unit], langs),
                pair,
                first: None,
            }
        };
        let (pairs, sentence_losses) = diglot_align::gather(&settled.harvest.units, &kept, judge);
        settled.pairs = pairs;
        settled.losses.extend(sentence_losses);
        settled
    }

    /// The page pairs that are kept.
    pub fn kept(&self) -> impl Iterator<Item = &AlignedPages> + Clone {
        let judged = self.harvest.pages.iter().zip(&self.verdicts);
        judged.filter(|(_, verdict)| verdict.is_none()).map(|(pages, _)| pages)
    }

    /// The sentence pairs that are written.
    pub fn written(&self) -> impl Iterator<Item = &JudgedPair> {
        self.pairs.iter().filter(|found| found.fate.dropped.is_none())
    }

    /// The sentence pair that a unit became, if it became one.
    pub fn found(&self, unit: usize) -> Option<&JudgedPair> {
        self.pairs.binary_search_by_key(&unit, |found| found.unit).ok().map(|at| &self.pairs[at])
    }

    /// Why a unit is not written, if it is not. That of a page pair that is not kept has no reason of its own.
    pub fn dropped(&self, unit: usize) -> Option<Reason> {
        self.harvest.units[unit].broken.or_else(|| self.found(unit)?.fate.dropped)
    }
}
