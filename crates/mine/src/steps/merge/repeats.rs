//! Sentence pairs that several sites have in common, found and merged on disk.

use diglot_core::{Reason, SentencePair, absorb};
use diglot_job::Result;
use diglot_store::{Sorted, Sorter};
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::sites::Merge;
use crate::steps::settle::{Settled, Verdict};

/// What a sorter holds in memory: some tens of megabytes of either.
const IDS: usize = 1 << 21;
const PAIRS: usize = 1 << 16;

/// By site, the ids that it shares.
pub(super) struct Repeats(Sorted<usize, (u64, Shared)>);

#[derive(Serialize, Deserialize)]
enum Shared {
    /// The first site that has a pair writes it, with the places of all.
    First(SentencePair),
    /// The others are told how it fared there.
    Later(Verdict),
}

impl Repeats {
    pub fn find(merge: &Merge, corpus: usize) -> Result<Self> {
        let (folder, sites) = (merge.run.work.folder(), 0..merge.pieces.len());
        let mut by_id = Sorter::new(folder, IDS);
        for site in sites.clone().filter(|_| sites.len() > 1) {
            merge.pieces[site].ids(corpus)?.into_iter().try_for_each(|id| by_id.push(id, site))?;
        }
        let (mut by_id, mut shared) = (by_id.finish()?, Sorter::new(folder, IDS));
        while let Some((id, first)) = by_id.pop()? {
            let others = by_id.take(&id)?;
            if others.iter().any(|&other| other != first) {
                others.into_iter().chain([first]).try_for_each(|site| shared.push(site, id))?;
            }
        }

        // Only now is any text loaded, and only that of the sites that share something.
        let (mut shared, mut places) = (shared.finish()?, Sorter::new(folder, PAIRS));
        while let Some((site, id)) = shared.pop()? {
            let ids: HashSet<u64> = shared.take(&site)?.into_iter().chain([id]).collect();
            let pairs = merge.settle(site, corpus)?.pairs.into_iter();
            pairs
                .filter(|it| ids.contains(&it.id))
                .try_for_each(|it| places.push(it.id, (site, it.pair)))?;
        }
        let (mut places, mut by_site) = (places.finish()?, Sorter::new(folder, PAIRS));
        while let Some((id, (first, mut merged))) = places.pop()? {
            let mut later = Vec::new();
            for (site, pair) in places.take(&id)? {
                absorb(&mut merged, pair);
                later.extend((site != first).then_some(site));
            }
            let dropped = merge.run.filter.fate(id, &merged, None, merge.langs(corpus)).dropped;
            let verdict = Verdict { score: merged.score, flags: merged.flags, dropped };
            later
                .into_iter()
                .try_for_each(|site| by_site.push(site, (id, Shared::Later(verdict))))?;
            by_site.push(first, (id, Shared::First(merged)))?;
        }
        by_site.finish().map(Self)
    }

    /// Gives the first of each id the places of all, and drops the others. Sites must come in order.
    pub fn apply(
        &mut self,
        merge: &Merge,
        site: usize,
        corpus: usize,
        settled: &mut Settled,
    ) -> Result<()> {
        let shared: HashMap<u64, Shared> = self.0.take(&site)?.into_iter().collect();
        // Texts that differ only in their spaces are two units with one id, even within a site.
        let (mut firsts, mut repeats) = (HashMap::<u64, usize>::default(), Vec::new());
        firsts.reserve(settled.pairs.len());
        let pairs = &mut settled.pairs;
        for position in 0..pairs.len() {
            let id = pairs[position].id;
            let first = *firsts.entry(id).or_insert(position);
            repeats.extend((first != position).then_some((position, first)));
            let merged = match shared.get(&id) {
                Some(Shared::Later(verdict)) => {
                    (pairs[position].fate.dropped, pairs[position].first) =
                        (Some(Reason::Repeat), Some(*verdict));
                    continue;
                }
                Some(Shared::First(merged)) => merged.clone(),
                None if first == position => continue,
                None => {
                    let mut both = pairs[first].pair.clone();
                    absorb(&mut both, pairs[position].pair.clone());
                    both
                }
            };
            let judged = &mut pairs[first];
            let rule = judged.fate.undecided.filter(|reason| diglot_align::RULES.contains(reason));
            judged.fate = merge.run.filter.fate(id, &merged, rule, merge.langs(corpus));
            judged.pair = merged;
        }
        for (position, first) in repeats {
            (pairs[position].fate.dropped, pairs[position].first) =
                (Some(Reason::Repeat), Some(pairs[first].verdict()));
        }
        Ok(())
    }
}
