//! What a site gave, with the user's thresholds and decisions applied.

use diglot_core::{
    AlignedPages, Evidence, Flags, Harvest, Lang, Loss, PagePair, PlacedBead, Reason, Recapture,
    SentencePair,
};
use diglot_export::report::Fate;
use diglot_job::filter::Filter;
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::corrections::{self, Uncorrected};
use super::remarks::Remarks;

/// What one piece of a site gave to one corpus.
#[derive(Serialize, Deserialize)]
pub(super) struct Yield {
    /// How many pages were considered.
    pub pages: u64,
    pub harvest: Harvest,
    pub recapture: Recapture,
    /// The pages that are in no pair of the harvest.
    pub losses: Vec<Loss>,
    pub remarks: Remarks,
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
    /// Their positions, in the order of the output.
    order: Vec<usize>,
    /// The pages that are in no kept pair, and what else the kept ones hold.
    pub losses: Vec<Loss>,
    /// How many pages were considered.
    pub pages: u64,
    pub recapture: Recapture,
    pub remarks: Remarks,
    /// The rule that each unit breaks, whether or not it was pardoned.
    pub rules: Vec<Option<Reason>>,
    /// The page pairs that were accepted or rejected, as they were before, by their positions.
    pub unjudged: HashMap<usize, PagePair>,
    /// The same for those whose rows were corrected.
    pub uncorrected: HashMap<usize, Uncorrected>,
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
    /// The pages lose the aligned units that are not wanted, which changes no other unit's pair.
    pub fn new(
        found: Yield,
        mut ids: Vec<u64>,
        filter: &Filter,
        langs: [Lang; 2],
        is_wanted: impl Fn(usize) -> bool,
    ) -> Self {
        let Yield { pages, mut harvest, recapture, mut losses, remarks } = found;
        let aligned = ids.len();
        let mut corrections = corrections::apply(&mut harvest, &mut ids, &filter.decisions, langs);
        let (mut verdicts, mut unjudged) = (Vec::new(), HashMap::default());
        for AlignedPages { pair, apart, beads, .. } in &mut harvest.pages {
            beads.retain(|it| it.unit as usize >= aligned || is_wanted(it.unit as usize));
            let decision = filter.decisions.on_pages(pair);
            unjudged.extend(decision.map(|_| (verdicts.len(), pair.clone())));
            let verdict = match decision {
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
        let mut accepted = HashSet::default();
        for ((position, unit), &id) in (0..).zip(&mut harvest.units).zip(&ids) {
            let [src, trg] = &unit.texts;
            if filter.decisions.on_sentences(id, [src, trg], langs) == Some(true)
                && unit.broken != Some(Reason::Unmatched)
            {
                unit.broken = None;
                accepted.insert(position);
            }
        }
        let pairs = Vec::new();
        let mut settled = Self {
            harvest,
            ids,
            verdicts,
            pairs,
            order: Vec::new(),
            losses,
            pages,
            recapture,
            remarks,
            rules,
            unjudged,
            uncorrected: std::mem::take(&mut corrections.before),
        };
        let rescued = settled.rescue(accepted);
        let kept: Vec<&AlignedPages> = settled.kept().chain(&rescued).collect();
        let judge = |unit: usize, pair: SentencePair| {
            let id = settled.ids[unit];
            JudgedPair {
                unit,
                id,
                fate: filter.fate(id, &pair, settled.rules[unit], langs),
                pair,
                first: None,
            }
        };
        let (pairs, sentence_losses) = diglot_align::gather(&settled.harvest.units, &kept, judge);
        settled.order = Vec::from_iter(0..pairs.len());
        if !settled.uncorrected.is_empty() {
            settled.order.sort_by_cached_key(|&at| corrections.lineage(pairs[at].unit as u32));
        }
        settled.pairs = pairs;
        settled.losses.extend(sentence_losses);
        settled
    }

    /// The page pairs that are not kept, with only those `accepted` units that no kept one has.
    fn rescue(&self, mut accepted: HashSet<u32>) -> Vec<AlignedPages> {
        if accepted.is_empty() {
            return Vec::new();
        }
        self.kept().flat_map(|pages| &pages.beads).for_each(|bead| _ = accepted.remove(&bead.unit));
        let is_accepted = |bead: &PlacedBead| accepted.contains(&bead.unit);
        let holding = self.harvest.pages.iter().filter(|pages| pages.beads.iter().any(is_accepted));
        let mut rescued = Vec::from_iter(holding.cloned());
        rescued.iter_mut().for_each(|pages| pages.beads.retain(is_accepted));
        rescued
    }

    /// The page pairs that are kept.
    pub fn kept(&self) -> impl Iterator<Item = &AlignedPages> + Clone {
        let judged = self.harvest.pages.iter().zip(&self.verdicts);
        judged.filter(|(_, verdict)| verdict.is_none()).map(|(pages, _)| pages)
    }

    /// The sentence pairs that are written.
    pub fn written(&self) -> impl Iterator<Item = &JudgedPair> {
        self.order.iter().map(|&at| &self.pairs[at]).filter(|found| found.fate.dropped.is_none())
    }

    /// The same, each after its id.
    pub fn into_written(mut self) -> Vec<(u64, SentencePair)> {
        let written = self.order.iter().filter_map(|&at| {
            let JudgedPair { id, pair, fate, .. } = &mut self.pairs[at];
            fate.dropped.is_none().then(|| (*id, std::mem::take(pair)))
        });
        written.collect()
    }

    /// The sentence pair that a unit became, if it became one.
    pub fn found(&self, unit: usize) -> Option<&JudgedPair> {
        self.pairs.binary_search_by_key(&unit, |found| found.unit).ok().map(|at| &self.pairs[at])
    }
}
