//! The sentences that `--exclude` keeps out.

use std::io;

use diglot_core::{Document, Lang, SentencePair, is_letter, personal, split_sentences};
use diglot_ingest::test_set::{self, Reading};
use diglot_measure::recall::Bare;
use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{At, Result};
use crate::settings::Settings;

#[derive(Default)]
pub(super) struct TestSets {
    /// The [`key`] of each sentence to keep out.
    keys: HashSet<u64>,
    /// How many texts the files list.
    pub count: u64,
}

impl TestSets {
    pub fn read(Settings { exclude, langs, .. }: &Settings) -> Result<Self> {
        let mut sets = Self::default();
        for path in exclude {
            let before = sets.count;
            let add = &mut |text: &str, reading| {
                if reading == Reading::Stretch {
                    return sets.keys.extend(key(text));
                }
                // The language of a listed text is not known, so it is split by the rules of each.
                sets.keys.extend(langs.iter().flat_map(|&lang| keys(text, lang)));
                sets.count += u64::from(reading == Reading::Entry && text.contains(is_letter));
            };
            test_set::read(path, add).at(path)?;
            if sets.count == before {
                return Err(io::Error::other("the file has no sentence to keep out")).at(path);
            }
        }
        Ok(sets)
    }

    /// A hash that changes when the sentences do.
    pub fn key(&self) -> u64 {
        self.keys.iter().fold(0, |all, key| all ^ key)
    }

    /// Whether either side of a pair holds one of them.
    pub fn exclude(&self, pair: &SentencePair, langs: [Lang; 2]) -> bool {
        self.are_in([&pair.src, &pair.trg], langs)
    }

    pub fn are_in(&self, [src, trg]: [&str; 2], langs: [Lang; 2]) -> bool {
        let is_listed = |text, lang| keys(text, lang).any(|key| self.keys.contains(&key));
        !self.keys.is_empty() && (is_listed(src, langs[0]) || is_listed(trg, langs[1]))
    }

    /// Takes them out of some pages, and with them whatever `pairs` show to be their translations.
    pub fn strike<'a>(
        &self,
        pages: &mut [Document],
        pairs: impl Iterator<Item = &'a SentencePair>,
        langs: [Lang; 2],
    ) {
        if self.keys.is_empty() || pages.is_empty() {
            return;
        }
        let sides =
            |pair: &'a SentencePair| keys(&pair.src, langs[0]).chain(keys(&pair.trg, langs[1]));
        let paired: HashSet<u64> =
            pairs.filter(|pair| self.exclude(pair, langs)).flat_map(sides).collect();
        let is_struck = |text: &str| {
            key(text).is_some_and(|it| self.keys.contains(&it) || paired.contains(&it))
        };
        for page in pages {
            page.blocks.retain_mut(|block| {
                let text = &mut block.text;
                if is_struck(text) {
                    return false;
                }
                for lang in langs {
                    let struck =
                        split_sentences(text, lang).filter(|it| is_struck(&text[it.clone()]));
                    for sentence in Vec::from_iter(struck).into_iter().rev() {
                        let end = text.len() - text[sentence.end..].trim_start().len();
                        text.replace_range(sentence.start..end, "");
                    }
                }
                text.truncate(text.trim_end().len());
                !text.is_empty()
            });
        }
    }
}

/// The keys of a text and of each of its sentences.
fn keys(text: &str, lang: Lang) -> impl Iterator<Item = u64> {
    split_sentences(text, lang).map(|range| &text[range]).chain([text]).filter_map(key)
}

/// A hash that ignores case, spacing, punctuation and whatever a mask may change. A text without
/// letters has none.
fn key(text: &str) -> Option<u64> {
    let bare = Bare::new(personal::remainder(text).as_deref().unwrap_or(text));
    bare.as_str().contains(is_letter).then(|| xxh3_64(bare.as_str().as_bytes()))
}
