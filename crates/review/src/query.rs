//! The rows and page pairs that a reviewer asks for, as `front/embedded.js` finds them in a report.

use std::borrow::Cow;

use diglot_core::{Flags, Reason};
use diglot_export::report::{Row, State};
use diglot_job::filter::{Decisions, Verdict};
use rayon::prelude::*;
use serde::Deserialize;

use crate::corpus::{Corpus, Page, Unit};
use crate::search::{Term, fold};

/// The controls above a list. One that is empty lets everything pass.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Query {
    text: String,
    /// A reason, `written`, `dropped`, a decision, `undecided`, or the `sample` for precision.
    fate: String,
    flag: String,
    site: String,
    min: String,
    max: String,
    order: String,
}

/// A query on one corpus.
pub struct Search<'a> {
    query: &'a Query,
    corpus: &'a Corpus,
    decisions: &'a Decisions,
    terms: Vec<Term>,
    scores: [u32; 2],
}

/// Scores are compared as they are sent.
fn thousandths(score: f32) -> u32 {
    (score * 1000.0).round() as u32
}

/// The positions, by their keys.
fn in_order(mut keyed: Vec<(u64, u32)>) -> Vec<u32> {
    keyed.par_sort_unstable();
    keyed.into_iter().map(|(_, position)| position).collect()
}

/// The same where keys are small, without sorting.
fn by_rank(ranked: Vec<(u32, u32)>) -> Vec<u32> {
    let mut ranks = vec![Vec::new(); ranked.iter().map(|it| it.0 as usize + 1).max().unwrap_or(0)];
    ranked.into_iter().for_each(|(rank, position)| ranks[rank as usize].push(position));
    ranks.concat()
}

impl<'a> Search<'a> {
    pub fn new(query: &'a Query, corpus: &'a Corpus, decisions: &'a Decisions) -> Self {
        let scores = [query.min.parse().unwrap_or(0.0), query.max.parse().unwrap_or(1.0)];
        Self {
            query,
            corpus,
            decisions,
            terms: Term::all(&query.text),
            scores: scores.map(thousandths),
        }
    }

    /// The positions of the units that it finds. The doubtful ones lie near the `threshold`.
    pub fn rows(&self, threshold: f32) -> Vec<u32> {
        let Self { query, corpus, terms, .. } = self;
        let flags = Flags::all().names().zip(Flags::all()).filter(|(name, _)| *name == query.flag);
        let flag: Flags = flags.map(|(_, flag)| flag).collect();
        let by_address = Vec::from_iter(terms.iter().map(|term| self.on_pages_with(term)));
        let wants_repeats = !query.site.is_empty() || by_address.iter().any(|it| !it.is_empty());
        let is_found = |position: usize, unit: &Unit| {
            let Some(page) = unit.page.map(|page| &corpus.pages[page as usize]) else {
                return false;
            };
            if query.fate == "sample" {
                return unit.is_written && !unit.is_repeat;
            }
            let verdict = self.decisions.verdict(unit.row.id, corpus.langs);
            let folded = folded(unit, verdict);
            let has = |(term, by_address): (&Term, &Vec<bool>)| {
                term.is_in_row(unit.row.id, &folded) || by_address.get(position) == Some(&true)
            };
            let (fate, decision) = fate(unit, page, verdict);
            unit.row.state != State::Replaced
                && (wants_repeats || !unit.is_repeat)
                && unit.row.flags.contains(flag)
                && self.passes(page, unit.row.score, fate, decision)
                && terms.iter().zip(&by_address).all(has)
        };
        let found = corpus.units.par_iter().enumerate().filter(|&(at, unit)| is_found(at, unit));
        let found = found.map(|(position, unit)| (&unit.row, position as u32));
        let threshold = thousandths(threshold);
        let rank = |row: &Row| match (&*query.order, thousandths(row.score).min(1000)) {
            ("page", _) => 0,
            ("low", score) => score,
            ("high", score) => 1000 - score,
            (_, score) => {
                let breaks_rule = row.dropped.is_some_and(|it| it != Reason::LowScore);
                score.abs_diff(threshold) + 1000 * u32::from(breaks_rule)
            }
        };
        match &*query.order {
            "random" => in_order(found.map(|(row, position)| (row.id, position)).collect()),
            _ => by_rank(found.map(|(row, position)| (rank(row), position)).collect()),
        }
    }

    /// For each unit, whether it stands on a page whose address has the term. Empty if none does.
    fn on_pages_with(&self, term: &Term) -> Vec<bool> {
        let Corpus { pages, units, .. } = self.corpus;
        let pages: Vec<&Page> =
            pages.par_iter().filter(|it| term.is_in_addresses(&it.head.urls)).collect();
        let mut stands = vec![false; if pages.is_empty() { 0 } else { units.len() }];
        pages.into_iter().flat_map(Page::rows).for_each(|&unit| stands[unit as usize] = true);
        stands
    }

    /// The positions of the page pairs that it finds: those with a row that has every term, but for
    /// the terms that their addresses have.
    pub fn pages(&self) -> Vec<u32> {
        let Self { query, corpus, terms, .. } = self;
        let is_found = |page: &Page| {
            let rest =
                Vec::from_iter(terms.iter().filter(|it| !it.is_in_addresses(&page.head.urls)));
            let has = |&unit: &u32| {
                let unit = &corpus.units[unit as usize];
                let folded = folded(unit, self.decisions.verdict(unit.row.id, corpus.langs));
                rest.iter().all(|term| term.is_in_row(unit.row.id, &folded))
            };
            let decision = self.decisions.on_page_key(page.key);
            let decision = decision.map_or("undecided", |it| if it { "accept" } else { "reject" });
            self.passes(page, page.head.score, page.fate, decision)
                && (rest.is_empty() || page.rows().iter().any(has))
        };
        let key = |Page { head, .. }: &Page| match &*query.order {
            "low" => thousandths(head.score),
            "high" => !thousandths(head.score),
            _ => head.sureness(),
        };
        let found = corpus.pages.par_iter().enumerate().filter(|(_, page)| is_found(page));
        let mut found = in_order(found.map(|(at, page)| (key(page).into(), at as u32)).collect());
        if query.order == "page" {
            found.par_sort_by_key(|&at| &corpus.pages[at as usize].head.urls);
        }
        found
    }

    fn passes(&self, page: &Page, score: f32, dropped: Option<Reason>, decision: &str) -> bool {
        let Query { fate, site, .. } = self.query;
        let fates = dropped.map_or(["written"; 2], |reason| ["dropped", reason.name()]);
        (fate.is_empty() || fate == decision || fates.contains(&&**fate))
            && (site.is_empty() || *site == page.head.site)
            && (self.scores[0]..=self.scores[1]).contains(&thousandths(score))
    }
}

fn folded<'a>(unit: &'a Unit, verdict: Option<&Verdict>) -> Cow<'a, str> {
    match verdict {
        Some(Verdict::Edit(made)) => fold(&made.texts).into(),
        _ => Cow::from(&unit.folded),
    }
}

/// Why a unit is not written as things stand, and what was decided on it.
fn fate(
    Unit { row, .. }: &Unit,
    page: &Page,
    verdict: Option<&Verdict>,
) -> (Option<Reason>, &'static str) {
    match verdict {
        Some(Verdict::Edit(_)) => (None, "edit"),
        Some(Verdict::Reject) => (Some(Reason::Rejected), "reject"),
        _ if row.state == State::Made => (row.dropped, "edit"),
        Some(Verdict::Accept) => (
            row.dropped
                .filter(|it| matches!(it, Reason::Excluded | Reason::Known | Reason::Unmatched)),
            "accept",
        ),
        None => (row.dropped.or(page.fate), "undecided"),
    }
}
