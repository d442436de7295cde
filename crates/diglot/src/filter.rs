//! The user's own conditions on scored pairs. They apply last, so changing one redoes no mining.

use diglot_core::{Flags, Lang, Reason, SentencePair, is_letter, split_sentences};
use diglot_measure::recall::Bare;
use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{At, Result};
use crate::pairs;
use crate::settings::Settings;

/// `--exclude`, `--drop` and `--min-score`.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Filter {
    /// The [`key`] of each sentence to keep out.
    excluded: HashSet<u64>,
    dropped: Flags,
    min_score: f32,
}

impl Filter {
    pub fn load(settings: &Settings) -> Result<Self> {
        let mut excluded = HashSet::default();
        for path in &settings.exclude {
            // The language of a listed text is not known, so it is split by the rules of each.
            let add =
                |text: &str| excluded.extend(settings.langs.iter().flat_map(|&l| keys(text, l)));
            pairs::for_each_text(path, add).at(path)?;
        }
        Ok(Self { excluded, dropped: settings.dropped_flags()?, min_score: settings.min_score })
    }

    /// Why a pair is not to be written, if it is not.
    pub fn rejects(&self, pair: &SentencePair, langs: [Lang; 2]) -> Option<Reason> {
        let is_listed = |text, lang| keys(text, lang).any(|key| self.excluded.contains(&key));
        if pair.score < self.min_score {
            Some(Reason::LowScore)
        } else if pair.flags.intersects(self.dropped) {
            Some(Reason::Flagged)
        } else if self.excluded.is_empty() {
            None
        } else {
            (is_listed(&pair.src, langs[0]) || is_listed(&pair.trg, langs[1]))
                .then_some(Reason::Excluded)
        }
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
