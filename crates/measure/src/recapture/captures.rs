//! Who found how many pages.

use std::collections::BTreeMap;

/// Pages that more teams found say nothing about the missed ones, and would only strain the fit.
const MAX_FREQUENCY: usize = 20;

/// How many pages have each history. A history lists the teams that found a page, in rising order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Captures {
    teams: usize,
    histories: BTreeMap<Vec<usize>, u64>,
}

/// How many pages were found once, twice and so on, by whichever teams.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frequencies {
    /// The most times that a page could be found, if there is a limit.
    pub teams: Option<usize>,
    /// The numbers of pages found once, twice and so on, as far as they are to be modelled.
    pub counts: Vec<u64>,
    /// All pages found, also those beyond `counts`.
    pub seen: u64,
}

impl Captures {
    /// No pages yet, for teams that are numbered from 0.
    pub fn new(teams: usize) -> Self {
        Self { teams, histories: BTreeMap::new() }
    }

    /// Counts pages that just these teams found. Pages that nobody found are ignored.
    ///
    /// # Panics
    /// If the teams are not in rising order, or there is no such team.
    pub fn add(&mut self, history: &[usize], pages: u64) {
        assert!(history.is_sorted_by(|a, b| a < b) && history.last() < Some(&self.teams));
        match self.histories.get_mut(history) {
            Some(count) => *count += pages,
            None if history.is_empty() || pages == 0 => {}
            None => _ = self.histories.insert(history.to_vec(), pages),
        }
    }

    /// How many teams there are.
    pub fn teams(&self) -> usize {
        self.teams
    }

    /// Each history that occurs, with its number of pages.
    pub fn histories(&self) -> impl Iterator<Item = (&[usize], u64)> {
        self.histories.iter().map(|(history, &pages)| (&history[..], pages))
    }

    /// How many pages just these teams found.
    pub fn pages(&self, history: &[usize]) -> u64 {
        self.histories.get(history).copied().unwrap_or(0)
    }

    /// How many pages anyone found.
    pub fn seen(&self) -> u64 {
        self.histories.values().sum()
    }

    /// How many pages each team found.
    pub fn found(&self) -> Vec<u64> {
        self.tally(|history| history.to_vec())
    }

    /// How many pages each team found that no earlier team did.
    pub fn found_first(&self) -> Vec<u64> {
        self.tally(|history| history.first().copied())
    }

    /// How many pages were found by one team, by two, and so on.
    pub fn frequencies(&self) -> Vec<u64> {
        self.tally(|history| [history.len() - 1])
    }

    fn tally<I: IntoIterator<Item = usize>>(&self, bins: impl Fn(&[usize]) -> I) -> Vec<u64> {
        let mut counts = vec![0; self.teams];
        for (history, pages) in self.histories() {
            bins(history).into_iter().for_each(|bin| counts[bin] += pages);
        }
        counts
    }

    /// The same pages among only the teams that found any.
    pub fn without_idle_teams(&self) -> Self {
        let found = self.found();
        let active: Vec<_> = (0..self.teams).filter(|&team| found[team] > 0).collect();
        let renumber = |team| active.partition_point(|other| other < team);
        let histories = self.histories.iter();
        let histories = histories.map(|(teams, &n)| (teams.iter().map(renumber).collect(), n));
        Self { teams: active.len(), histories: histories.collect() }
    }

    /// The same pages, without who found them.
    pub fn counts_only(&self) -> Frequencies {
        let mut counts = self.frequencies();
        counts.truncate(MAX_FREQUENCY);
        Frequencies { teams: Some(self.teams), counts, seen: self.seen() }
    }
}
