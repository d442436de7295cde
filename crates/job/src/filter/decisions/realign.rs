//! Merging, splitting and pairing the rows of a page pair.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use diglot_core::Lang;
use serde::Serialize;

use super::{Made, Scope};

/// Some rows give way to others.
#[derive(Clone, Serialize)]
pub(super) struct Realignment {
    pub old: Old,
    pub new: Vec<Made>,
    pub scope: Scope,
}

/// The ids of the rows that go.
#[derive(Clone, Serialize)]
pub(super) enum Old {
    /// Wherever they follow each other.
    Run(Vec<u64>),
    /// The two that stand nearest. The new row takes the place of the first.
    Apart([u64; 2]),
}

impl Old {
    fn ids(&self) -> &[u64] {
        match self {
            Self::Run(ids) => ids,
            Self::Apart(ids) => ids,
        }
    }
}

#[derive(Clone, Default, Serialize)]
pub(super) struct Realignments {
    all: BTreeMap<usize, Realignment>,
    /// Those that name each id.
    by_id: BTreeMap<u64, Vec<usize>>,
}

impl Realignments {
    pub fn add(&mut self, order: usize, realignment: Realignment) {
        realignment.old.ids().iter().for_each(|&id| self.by_id.entry(id).or_default().push(order));
        self.all.insert(order, realignment);
    }

    pub fn concern(&self, id: u64) -> bool {
        self.by_id.contains_key(&id)
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Each applies once, the earliest first. One that needs what another makes waits for that, so a
    /// spreadsheet may sort them.
    pub fn apply<T>(
        &self,
        rows: &mut Vec<(u64, T)>,
        langs: [Lang; 2],
        mut make: impl FnMut(&Made, &T, bool) -> T,
    ) {
        let naming = |id: u64| self.by_id.get(&id).into_iter().flatten().copied();
        let mut due: BTreeSet<usize> = rows.iter().flat_map(|row| naming(row.0)).collect();
        let mut done = BTreeSet::new();
        while let Some(order) = due.pop_first() {
            let Some(next) = self.all.get(&order).filter(|it| it.scope.covers(langs)) else {
                continue;
            };
            if !done.contains(&order) && next.apply(rows, &mut make) {
                done.insert(order);
                due.extend(next.new.iter().flat_map(|made| naming(made.id)));
            }
        }
    }

    pub fn rows_made(&self) -> impl Iterator<Item = &Made> {
        self.all.values().flat_map(|it| &it.new)
    }

    /// Those whose new rows are all among the `ids`.
    pub fn met_in(&self, ids: &[u64]) -> Vec<usize> {
        let ids = LazyCell::new(|| foldhash::HashSet::from_iter(ids));
        let met = self.all.iter().filter(|(_, it)| it.new.iter().all(|it| ids.contains(&it.id)));
        met.map(|(&order, _)| order).collect()
    }

    pub fn strike(&mut self, met: &[usize]) {
        met.iter().for_each(|order| _ = self.all.remove(order));
    }
}

impl Realignment {
    /// Whether the rows had what it replaces.
    fn apply<T>(
        &self,
        rows: &mut Vec<(u64, T)>,
        make: &mut impl FnMut(&Made, &T, bool) -> T,
    ) -> bool {
        let mut replace = |rows: &mut Vec<(u64, T)>, at: usize, count: usize| {
            let new = Vec::from_iter(
                self.new
                    .iter()
                    .enumerate()
                    .map(|(part, it)| (it.id, make(it, &rows[at].1, part == 0))),
            );
            rows.splice(at..at + count, new);
        };
        match &self.old {
            Old::Run(ids) => {
                let (mut at, mut was_found) = (0, false);
                let is_run = |run: &[(u64, T)]| run.iter().map(|row| &row.0).eq(ids);
                while let Some(ahead) = rows[at..].windows(ids.len()).position(is_run) {
                    replace(rows, at + ahead, ids.len());
                    (at, was_found) = (at + ahead + self.new.len(), true);
                }
                was_found
            }
            Old::Apart(ids) => {
                let places =
                    Vec::from_iter((0..rows.len()).filter(|&at| ids.contains(&rows[at].0)));
                let twos = places.windows(2).filter(|two| rows[two[0]].0 != rows[two[1]].0);
                let Some(&[a, b]) = twos.min_by_key(|two| two[1] - two[0]) else { return false };
                let (first, second) = if rows[a].0 == ids[0] { (a, b) } else { (b, a) };
                replace(rows, first, 1);
                rows.remove(second);
                true
            }
        }
    }
}
