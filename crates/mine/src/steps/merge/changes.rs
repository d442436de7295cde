//! How a refreshed corpus differs from the last run's.

use std::path::Path;

use diglot_core::{Lang, Reason};
use diglot_store::record::{BeadRecord, Outcomes, RunRecord, SiteRecord};
use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::summary::Changes;

/// Hashes of a pair's two texts, and of each text less its digits.
pub(super) type Pair = (u64, [u64; 2]);

pub(super) struct Comparison {
    before: HashSet<Pair>,
    after: HashSet<Pair>,
}

pub(super) fn pairs<'a>(outcomes: &'a Outcomes) -> impl Iterator<Item = Pair> + 'a {
    // A pair that an earlier corpus has is still on the site.
    let is_there = |it: &&BeadRecord| matches!(it.dropped, None | Some(Reason::Known));
    let written = outcomes.beads.iter().filter(|it| it.score.is_some()).filter(is_there);
    written.map(|bead| {
        let side = |side: usize| bead.texts[side].replace(char::is_numeric, "");
        let sides = [0, 1].map(|it| xxh3_64(side(it).as_bytes()));
        (xxh3_64(bead.texts.join("\n").as_bytes()), sides)
    })
}

impl Comparison {
    /// None unless the folder holds a run with this corpus that can still be read.
    pub fn with_last_run(output: &Path, langs: [Lang; 2]) -> Option<Self> {
        let record = RunRecord::open(output).ok()?;
        let corpus = record.corpora.iter().position(|&corpus| corpus == langs)?;
        let mut before = HashSet::default();
        for site in record.site_names() {
            let add = |part: SiteRecord| before.extend(part.outcomes.iter().flat_map(pairs));
            record.read_site(site, corpus, add).ok()?;
        }
        Some(Self { before, after: HashSet::default() })
    }

    pub fn add(&mut self, pairs: &[Pair]) {
        self.after.extend(pairs);
    }

    /// A pair has changed if one that came shares a side with one that went, numbers aside.
    pub fn finish(self) -> Changes {
        let [mut came, mut went] = [(&self.after, &self.before), (&self.before, &self.after)]
            .map(|(these, those)| Vec::from_iter(these.difference(those).map(|pair| pair.1)));
        came.sort_unstable();
        went.sort_unstable();
        let mut changed = 0;
        for side in 0..2 {
            let mut by_side: HashMap<u64, Vec<[u64; 2]>> = HashMap::default();
            went.drain(..).for_each(|pair| by_side.entry(pair[side]).or_default().push(pair));
            came.retain(|pair| {
                let earlier = by_side.get_mut(&pair[side]).and_then(Vec::pop);
                changed += u64::from(earlier.is_some());
                earlier.is_none()
            });
            went.extend(by_side.into_values().flatten());
        }
        Changes { new: came.len() as u64, changed, gone: went.len() as u64 }
    }
}
