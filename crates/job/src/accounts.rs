//! Counting what a job drops, and saying so.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use diglot_core::{Lang, Loss, Reason, Stage};
use serde::{Serialize, Serializer};

use crate::error::{Error, Result};

/// Only this many faulty records get a warning each. All are counted.
const MAX_WARNINGS: u64 = 10;

/// Counts of what was dropped, by reason.
#[derive(Clone, Debug, Default)]
pub struct Dropped(BTreeMap<Reason, u64>);

impl Dropped {
    /// Counts a loss.
    pub fn add(&mut self, loss: &Loss) {
        *self.0.entry(loss.reason).or_default() += u64::from(loss.count);
    }

    /// Counts one thing that was dropped.
    pub fn add_one(&mut self, reason: Reason) {
        *self.0.entry(reason).or_default() += 1;
    }

    /// Adds the counts of another.
    pub fn extend(&mut self, other: &Self) {
        for (&reason, count) in &other.0 {
            *self.0.entry(reason).or_default() += count;
        }
    }

    /// How many were dropped for one reason.
    pub fn count(&self, reason: Reason) -> u64 {
        self.0.get(&reason).copied().unwrap_or(0)
    }

    /// How many were dropped at one stage.
    pub fn total(&self, stage: Stage) -> u64 {
        self.at(stage).map(|(_, count)| count).sum()
    }

    /// The counts of one stage in words, largest first: `12 no-twin, 3 empty`.
    pub fn describe(&self, stage: Stage) -> String {
        by_size(self.at(stage).map(|(reason, count)| (reason.name(), count)), usize::MAX)
    }

    fn at(&self, stage: Stage) -> impl Iterator<Item = (Reason, u64)> {
        self.0.iter().map(|(&reason, &n)| (reason, n)).filter(move |(r, _)| r.stage() == stage)
    }
}

/// Of reasons that each come once, with their counts.
impl FromIterator<(Reason, u64)> for Dropped {
    fn from_iter<I: IntoIterator<Item = (Reason, u64)>>(counts: I) -> Self {
        Self(counts.into_iter().collect())
    }
}

/// An indented line for each stage that dropped anything.
impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nouns = [
            (Stage::Record, "record"),
            (Stage::Page, "page"),
            (Stage::Sentence, "sentence"),
            (Stage::Pair, "sentence pair"),
        ];
        nouns.into_iter().try_for_each(|(stage, noun)| match self.total(stage) {
            0 => Ok(()),
            n => writeln!(f, "  {} dropped: {}", counted(n, noun), self.describe(stage)),
        })
    }
}

impl Serialize for Dropped {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut stages = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (reason, count) in &self.0 {
            let stage = match reason.stage() {
                Stage::Record => "records",
                Stage::Page => "pages",
                Stage::Sentence => "sentences",
                Stage::Pair => "sentence_pairs",
            };
            stages.entry(stage).or_default().insert(reason.name(), count);
        }
        stages.serialize(serializer)
    }
}

/// The records that a job passes over as it streams through its inputs.
pub struct Skipped<'a> {
    strict: bool,
    warn: &'a dyn Fn(&str),
    dropped: Dropped,
    warnings: u64,
    last_warning: String,
}

impl<'a> Skipped<'a> {
    /// If `strict`, a faulty record is an error and not a warning.
    pub fn new(strict: bool, warn: &'a dyn Fn(&str)) -> Self {
        Self { strict, warn, dropped: Dropped::default(), warnings: 0, last_warning: String::new() }
    }

    /// Passes on a warning about an input, which then stands for the loss that it announces.
    pub fn warn(&mut self, warning: String) {
        (self.warn)(&warning);
        self.last_warning = warning;
    }

    /// Counts a record.
    pub fn add(&mut self, loss: Loss) -> Result<()> {
        if loss.reason.is_fault() && self.strict {
            return Err(Error::Strict(loss));
        }
        let is_news = loss.reason.is_fault() && !self.last_warning.starts_with(&loss.place);
        if is_news && self.warnings < MAX_WARNINGS {
            self.warnings += 1;
            (self.warn)(&format!("skipped {}: {}", loss.place, loss.detail));
        }
        self.dropped.add(&loss);
        Ok(())
    }

    /// How many records there were.
    pub fn count(&self) -> u64 {
        self.dropped.total(Stage::Record)
    }

    /// Their counts by reason, if there were any.
    pub fn reasons(&self) -> Option<String> {
        (self.count() > 0).then(|| self.dropped.describe(Stage::Record))
    }
}

/// Lists the `most` largest counts, and sums the rest.
pub fn by_size<'a>(counts: impl Iterator<Item = (&'a str, u64)>, most: usize) -> String {
    let mut counts: Vec<_> = counts.collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    if counts.len() > most {
        let rest = counts.drain(most..).map(|(_, count)| count).sum();
        counts.push(("other", rest));
    }
    counts.iter().map(|(name, count)| format!("{count} {name}")).collect::<Vec<_>>().join(", ")
}

/// The name of a corpus, with which the names of its files begin.
pub fn corpus_name([src, trg]: [Lang; 2]) -> String {
    format!("{src}-{trg}")
}

/// A count with its noun, such as `2 pages`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
