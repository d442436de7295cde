//! Sentence pairs that several sites have in common, found and merged on disk.

use diglot_core::{Reason, SentencePair};
use foldhash::{HashMap, HashSet};

use super::Merge;
use crate::error::Result;
use crate::pairs::absorb;
use crate::sorter::{Sorted, Sorter};
use crate::steps::settle::Settled;

/// What a sorter holds in memory: some tens of megabytes of either.
const IDS: usize = 1 << 21;
const PAIRS: usize = 1 << 16;

/// By site, the ids that it shares. The first site of each has all its sightings as one pair.
pub(super) struct Repeats(Sorted<usize, (u64, Option<SentencePair>)>);

impl Repeats {
    pub fn find(merge: &Merge, corpus: usize) -> Result<Self> {
        let (folder, sites) = (merge.run.work.folder(), 0..merge.pieces.len());
        let mut by_id = Sorter::new(folder, IDS);
        for site in sites.clone().filter(|_| sites.len() > 1) {
            merge.pieces[site].ids(corpus)?.into_iter().try_for_each(|id| by_id.push(id, site))?;
        }
        let (mut by_id, mut shared) = (by_id.finish()?, Sorter::new(folder, IDS));
        while let Some((id, first)) = by_id.next()? {
            let others = by_id.take(&id)?;
            if others.iter().any(|&other| other != first) {
                others.into_iter().chain([first]).try_for_each(|site| shared.push(site, id))?;
            }
        }

        // Only now is any text loaded, and only that of the sites that share something.
        let (mut shared, mut sightings) = (shared.finish()?, Sorter::new(folder, PAIRS));
        while let Some((site, id)) = shared.next()? {
            let ids: HashSet<u64> = shared.take(&site)?.into_iter().chain([id]).collect();
            let pairs = merge.settle(site, corpus)?.pairs.into_iter();
            pairs
                .filter(|it| ids.contains(&it.id))
                .try_for_each(|it| sightings.push(it.id, (site, it.pair)))?;
        }
        let (mut sightings, mut by_site) = (sightings.finish()?, Sorter::new(folder, PAIRS));
        while let Some((id, (first, mut merged))) = sightings.next()? {
            while let Some((_, (site, pair))) = sightings.next_if(|&other| other == id)? {
                absorb(&mut merged, pair);
                if site != first {
                    by_site.push(site, (id, None))?;
                }
            }
            by_site.push(first, (id, Some(merged)))?;
        }
        by_site.finish().map(Self)
    }

    /// Gives the first of each id the sightings of all, and drops the others. Sites must come in order.
    pub fn apply(
        &mut self,
        merge: &Merge,
        site: usize,
        corpus: usize,
        settled: &mut Settled,
    ) -> Result<()> {
        let mut merged: HashMap<u64, Option<SentencePair>> =
            self.0.take(&site)?.into_iter().collect();
        // Texts that differ only in their spaces are two units with one id, even within a site.
        let mut firsts: HashMap<u64, usize> = HashMap::default();
        firsts.reserve(settled.pairs.len());
        for position in 0..settled.pairs.len() {
            let id = settled.pairs[position].id;
            let first = *firsts.entry(id).or_insert(position);
            let sightings = match merged.get_mut(&id) {
                Some(shared) => shared.take(),
                None if first == position => continue,
                None => {
                    let mut both = settled.pairs[first].pair.clone();
                    absorb(&mut both, settled.pairs[position].pair.clone());
                    Some(both)
                }
            };
            if first != position || sightings.is_none() {
                settled.pairs[position].fate.dropped = Some(Reason::Repeat);
            }
            if let Some(pair) = sightings {
                let found = &mut settled.pairs[first];
                let rule =
                    found.fate.undecided.filter(|reason| diglot_align::RULES.contains(reason));
                found.fate = merge.run.filter.fate(id, &pair, rule, merge.langs(corpus));
                found.pair = pair;
            }
        }
        Ok(())
    }
}
