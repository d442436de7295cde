//! The user's own conditions on scored pairs. They apply last, so changing one redoes no mining.

mod decisions;

use diglot_core::{Flags, Lang, Reason, SentencePair, is_letter, split_sentences};
use diglot_export::report::Fate;
use diglot_ingest::pairs;
use diglot_measure::recall::Bare;
use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

pub use self::decisions::Decisions;
use crate::error::{At, Result};
use crate::settings::Settings;

/// `--exclude`, `--drop`, the thresholds and the decisions.
pub struct Filter {
    /// The [`key`] of each sentence to keep out.
    excluded: HashSet<u64>,
    dropped: Flags,
    min_score: f32,
    /// The lowest score of a page pair that is kept.
    pub min_page_score: f32,
    /// What a reviewer decided.
    pub decisions: Decisions,
}

impl Filter {
    /// Reads the files that the settings name.
    pub fn load(settings: &Settings) -> Result<Self> {
        let mut excluded = HashSet::default();
        for path in &settings.exclude {
            // The language of a listed text is not known, so it is split by the rules of each.
            let add =
                |text: &str| excluded.extend(settings.langs.iter().flat_map(|&l| keys(text, l)));
            pairs::for_each_text(path, add).at(path)?;
        }
        let Settings { min_score, min_page_score, .. } = *settings;
        let (dropped, decisions) =
            (settings.dropped_flags()?, Decisions::read(&settings.decisions)?);
        Ok(Self { excluded, dropped, min_score, min_page_score, decisions })
    }

    /// A hash that changes when the filter does.
    pub fn key(&self) -> u128 {
        let Self { excluded, dropped, min_score, min_page_score, decisions } = self;
        let excluded = excluded.iter().fold(0, |all, key| all ^ key);
        crate::hash(&(excluded, dropped, min_score, min_page_score, decisions))
    }

    /// What becomes of a pair, which may break a `rule`. Accepting it overrules all but `--exclude`,
    /// since a test set must stay out of the corpus however right its pairs are.
    pub fn fate(
        &self,
        id: u64,
        pair: &SentencePair,
        rule: Option<Reason>,
        langs: [Lang; 2],
    ) -> Fate {
        let undecided = rule.or_else(|| self.rejects(pair, langs));
        let dropped = match self.decisions.on_sentences(id) {
            Some(true) => self.excludes(pair, langs).then_some(Reason::Excluded),
            Some(false) => Some(Reason::Rejected),
            None => undecided,
        };
        Fate { dropped, undecided }
    }

    /// Why a pair is not to be written, if it is not.
    pub fn rejects(&self, pair: &SentencePair, langs: [Lang; 2]) -> Option<Reason> {
        if pair.flags.intersects(self.dropped) {
            Some(Reason::Flagged)
        } else if self.excludes(pair, langs) {
            Some(Reason::Excluded)
        } else {
            // Last, so that a pair dropped for its score is one that a lower threshold would keep.
            (pair.score < self.min_score).then_some(Reason::LowScore)
        }
    }

    fn excludes(&self, pair: &SentencePair, langs: [Lang; 2]) -> bool {
        let is_listed = |text, lang| keys(text, lang).any(|key| self.excluded.contains(&key));
        !self.excluded.is_empty()
            && (is_listed(&pair.src, langs[0]) || is_listed(&pair.trg, langs[1]))
    }
}

/// The keys of a text and of each of its sentences.
fn keys(text: &str, lang: Lang) -> impl Iterator<Item = u64> {
    split_sentences(text, lang).map(|range| &text[range]).chain([text]).filter_map(key)
}

/// A hash that ignores case, spacing and punctuation. A text without letters has none.
fn key(text: &str) -> Option<u64> {
    let bare = Bare::new(text);
    bare.as_str().contains(is_letter).then(|| xxh3_64(bare.as_str().as_bytes()))
}
