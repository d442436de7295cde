//! The user's own conditions on scored pairs. They apply last, so changing one redoes no mining.

mod decisions;
mod known;
pub mod near;
mod pages;
mod test_sets;

use diglot_core::{Flags, Lang, Reason, SentencePair};
use diglot_export::report::Fate;

pub use self::decisions::{Decisions, Made, Met, REVIEWED, Verdict};
use self::known::Known;
use self::test_sets::TestSets;
use crate::accounts::{Dropped, counted};
use crate::error::Result;
use crate::event::Event;
use crate::settings::Settings;

/// `--exclude`, `--known`, `--drop`, the thresholds and the decisions.
pub struct Filter {
    excluded: TestSets,
    known: Known,
    /// The flags that keep a pair out.
    pub dropped: Flags,
    min_score: f32,
    /// The lowest score of a page pair that is kept.
    pub min_page_score: f32,
    /// What a reviewer decided.
    pub decisions: Decisions,
}

impl Filter {
    /// Reads the files that the settings name.
    pub fn load(settings: &Settings) -> Result<Self> {
        let (excluded, known) = (TestSets::read(settings)?, Known::read(settings)?);
        let Settings { min_score, min_page_score, .. } = *settings;
        let (dropped, decisions) = (settings.dropped_flags()?, Decisions::read(settings)?);
        Ok(Self { excluded, known, dropped, min_score, min_page_score, decisions })
    }

    /// A hash that changes when the filter does.
    pub fn key(&self) -> u128 {
        let Self { excluded, known, dropped, min_score, min_page_score, decisions } = self;
        crate::hash(&(excluded.key(), known, dropped, min_score, min_page_score, decisions))
    }

    /// What becomes of a pair, which may break a `rule`. Accepting it overrules all but `--known` and
    /// `--exclude`, since a test set must stay out of the corpus however right its pairs are.
    pub fn fate(
        &self,
        id: u64,
        pair: &SentencePair,
        rule: Option<Reason>,
        langs: [Lang; 2],
    ) -> Fate {
        let undecided = rule.or_else(|| self.rejects(pair, langs));
        let dropped = match self.decisions.on_sentences(id, [&pair.src, &pair.trg], langs) {
            Some(true) if self.excluded.exclude(pair, langs) => Some(Reason::Excluded),
            Some(true) => self.known.has(pair).then_some(Reason::Known),
            Some(false) => Some(Reason::Rejected),
            None => undecided,
        };
        Fate { dropped, undecided }
    }

    /// Why a pair is not to be written, if it is not.
    pub fn rejects(&self, pair: &SentencePair, langs: [Lang; 2]) -> Option<Reason> {
        if pair.flags.intersects(self.dropped) {
            Some(Reason::Flagged)
        } else if self.excluded.exclude(pair, langs) {
            Some(Reason::Excluded)
        } else if self.known.has(pair) {
            Some(Reason::Known)
        } else {
            // Last, so that a pair dropped for its score is one that a lower threshold would keep.
            (pair.score < self.min_score).then_some(Reason::LowScore)
        }
    }

    /// Tells the user what `--exclude` and `--known` read, and how many pairs they removed.
    pub fn report<'a>(
        &self,
        dropped: impl IntoIterator<Item = &'a Dropped>,
        notify: &dyn Fn(Event),
    ) {
        let mut all = Dropped::default();
        dropped.into_iter().for_each(|dropped| all.extend(dropped));
        let sentences = Some(self.excluded.count).filter(|&count| count > 0);
        for (flag, read, noun, reason) in [
            ("--exclude", sentences, "sentence", Reason::Excluded),
            ("--known", self.known.count, "pair", Reason::Known),
        ] {
            if let Some(read) = read {
                let (read, removed) = (counted(read, noun), counted(all.count(reason), "pair"));
                notify(Event::Note(&format!("{flag}: {read} read, {removed} removed")));
            }
        }
    }
}
