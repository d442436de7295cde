//! Sentence pairs that are the same or nearly so. Those of several sites are compared on disk.

use diglot_core::{Flags, Lang, Reason, SentencePair, absorb};
use diglot_export::report::Fate;
use diglot_job::Result;
use diglot_job::filter::{Filter, near};
use diglot_store::{Sorted, Sorter};
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::sites::Merge;
use crate::steps::settle::{JudgedPair, Settled, Verdict};

/// What a sorter holds in memory: some tens of megabytes of either.
const IDS: usize = 1 << 21;
const PAIRS: usize = 1 << 16;

/// By site, the ids of the pairs that another site has the like of.
pub(super) struct Repeats(Sorted<usize, (u64, Shared)>);

#[derive(Serialize, Deserialize)]
enum Shared {
    /// The first site that has a pair writes it, with the places of all.
    First(Box<SentencePair>),
    /// The others are told how it fared there.
    Later(Verdict),
}

/// One pair, with the places of all the sites that have it.
struct Merged {
    id: u64,
    pair: Box<SentencePair>,
    first: usize,
    later: Vec<usize>,
}

impl Repeats {
    pub fn find(merge: &Merge, corpus: usize) -> Result<Self> {
        let (filter, langs) = (&merge.run.filter, merge.langs(corpus));
        let mut places = shared_pairs(merge, corpus)?;
        let mut by_site = Sorter::new(merge.run.work.folder(), PAIRS);
        let mut tell = |Merged { id, pair, first, later }: Merged| {
            let dropped = filter.fate(id, &pair, None, langs).dropped;
            let verdict = Verdict { score: pair.score, flags: pair.flags, dropped };
            later.into_iter().try_for_each(|it| by_site.push(it, (id, Shared::Later(verdict))))?;
            by_site.push(first, (id, Shared::First(pair)))
        };
        // Only the best so far of a likeness waits, however many pairs have it.
        let mut best: Option<(u64, near::Rank, Merged)> = None;
        while let Some((key @ (likeness, id), (first, pair))) = places.pop()? {
            let mut merged = Merged { id, pair, first, later: Vec::new() };
            for (site, pair) in places.take(&key)? {
                absorb(&mut merged.pair, *pair);
                merged.later.extend((site != first).then_some(site));
            }
            best.take_if(|it| it.0 != likeness).map(|it| tell(it.2)).transpose()?;
            let dropped = filter.fate(id, &merged.pair, None, langs).dropped;
            let Some(rank) = near::rank(id, &merged.pair, dropped) else {
                tell(merged)?;
                continue;
            };
            let worse = match &best {
                Some((_, best, _)) if *best > rank => Some(merged),
                _ => best.replace((likeness, rank, merged)).map(|it| it.2),
            };
            if let Some(mut worse) = worse {
                worse.pair.flags.insert(Flags::NEAR_DUPLICATE);
                tell(worse)?;
            }
        }
        best.map(|it| tell(it.2)).transpose()?;
        by_site.finish().map(Self)
    }

    /// Gives the first of each id the places of all, drops the others, and flags the near-duplicates.
    /// Sites must come in order.
    pub fn apply(
        &mut self,
        merge: &Merge,
        site: usize,
        corpus: usize,
        settled: &mut Settled,
    ) -> Result<()> {
        let (filter, langs) = (&merge.run.filter, merge.langs(corpus));
        let shared: HashMap<u64, Shared> = self.0.take(&site)?.into_iter().collect();
        // Texts that differ only in their spaces are two units with one id, even within a site.
        let (mut firsts, mut repeats) = (HashMap::<u64, usize>::default(), Vec::new());
        firsts.reserve(settled.pairs.len());
        let likenesses = merge.pieces[site].likenesses_of(corpus, settled)?;
        let pairs = &mut settled.pairs;
        for position in 0..pairs.len() {
            let id = pairs[position].id;
            let first = *firsts.entry(id).or_insert(position);
            if first != position {
                pairs[position].fate.dropped = Some(Reason::Repeat);
                repeats.push((position, first));
            }
            pairs[first].pair = match shared.get(&id) {
                Some(Shared::Later(verdict)) => {
                    (pairs[position].fate.dropped, pairs[position].first) =
                        (Some(Reason::Repeat), Some(*verdict));
                    continue;
                }
                Some(Shared::First(merged)) => (**merged).clone(),
                None if first == position => continue,
                None => {
                    let mut both = pairs[first].pair.clone();
                    absorb(&mut both, pairs[position].pair.clone());
                    both
                }
            };
            pairs[first].fate = fate(&pairs[first], filter, langs);
        }

        let own = pairs.iter().enumerate().filter(|(_, it)| !shared.contains_key(&it.id));
        let ranked = own.filter_map(|(position, it)| {
            Some((position, likenesses[it.unit]?, near::rank(it.id, &it.pair, it.fate.dropped)?))
        });
        for position in near::outranked(ranked) {
            pairs[position].pair.flags.insert(Flags::NEAR_DUPLICATE);
            pairs[position].fate = fate(&pairs[position], filter, langs);
        }
        for (position, first) in repeats {
            pairs[position].first = Some(pairs[first].verdict());
        }
        Ok(())
    }
}

/// The fate of a pair whose score or flags have changed.
fn fate(JudgedPair { id, pair, fate, .. }: &JudgedPair, filter: &Filter, langs: [Lang; 2]) -> Fate {
    let rule = fate.undecided.filter(|reason| diglot_align::RULES.contains(reason));
    filter.fate(*id, pair, rule, langs)
}

/// By likeness and id, each with its site. The pairs are boxed, since sorting moves them often.
type Places = Sorted<(u64, u64), (usize, Box<SentencePair>)>;

/// The pairs whose likeness is found on several sites.
fn shared_pairs(merge: &Merge, corpus: usize) -> Result<Places> {
    let (folder, sites) = (merge.run.work.folder(), 0..merge.pieces.len());
    let mut by_likeness = Sorter::new(folder, IDS);
    for site in sites.clone().filter(|_| sites.len() > 1) {
        let likenesses = merge.likenesses(site, corpus)?.into_iter().flatten();
        HashSet::from_iter(likenesses).into_iter().try_for_each(|it| by_likeness.push(it, site))?;
    }
    let (mut by_likeness, mut shared) = (by_likeness.finish()?, Sorter::new(folder, IDS));
    while let Some((likeness, first)) = by_likeness.pop()? {
        let others = by_likeness.take(&likeness)?;
        if !others.is_empty() {
            others.into_iter().chain([first]).try_for_each(|site| shared.push(site, likeness))?;
        }
    }

    // Only now is any text loaded, and only that of the sites that share something.
    let (mut shared, mut places) = (shared.finish()?, Sorter::new(folder, PAIRS));
    while let Some((site, first)) = shared.pop()? {
        let wanted: HashSet<u64> = shared.take(&site)?.into_iter().chain([first]).collect();
        let settled = merge.settle(site, corpus)?;
        let likenesses = merge.pieces[site].likenesses_of(corpus, &settled)?;
        for JudgedPair { unit, id, pair, .. } in settled.pairs {
            if let Some(likeness) = likenesses[unit].filter(|it| wanted.contains(it)) {
                places.push((likeness, id), (site, Box::new(pair)))?;
            }
        }
    }
    places.finish()
}
