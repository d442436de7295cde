//! The pairs of earlier corpora, which `--known` leaves out.

use std::io;
use std::path::Path;

use diglot_core::{Lang, SentencePair, personal, text_id};
use diglot_extract::langid::identify;
use diglot_ingest::pairs::PairReader;

use crate::error::{At, Result};
use crate::settings::Settings;

#[derive(Default, serde::Serialize)]
pub(super) struct Known {
    /// In order, which takes half the memory of a set.
    ids: Vec<u64>,
    /// How many pairs the files list.
    pub count: Option<u64>,
}

impl Known {
    pub fn read(settings: &Settings) -> Result<Self> {
        let mut known = Self::default();
        for path in &settings.known {
            // A file need have only one of the run's corpora.
            let counts =
                settings.lang_pairs().map(|langs| known.add(path, langs, settings.masks()));
            let count = counts.reduce(io::Result::or).transpose().at(path)?;
            *known.count.get_or_insert(0) += count.unwrap_or(0);
        }
        known.ids.sort_unstable();
        known.ids.dedup();
        Ok(known)
    }

    /// Says how many pairs it read.
    fn add(&mut self, path: &Path, langs: [Lang; 2], masks: bool) -> io::Result<u64> {
        let (mut reader, mut count, mut first_fault) =
            (PairReader::open(path, langs, identify)?, 0, None);
        while let Some(row) = reader.read()? {
            match row {
                Ok(row) => {
                    let texts = [&*row.pair.src, &row.pair.trg];
                    let is_masked = masks || texts.into_iter().any(personal::is_masked);
                    self.ids.push(text_id(texts));
                    self.ids.extend(is_masked.then(|| blind_id(texts)).flatten());
                    count += 1;
                }
                Err(loss) => _ = first_fault.get_or_insert(loss.detail),
            }
        }
        let fault = first_fault.filter(|_| count == 0);
        fault.map_or(Ok(count), |it| Err(io::Error::other(format!("no pair could be read: {it}"))))
    }

    /// The earlier corpus may have its languages the other way round.
    pub fn has(&self, SentencePair { src, trg, .. }: &SentencePair) -> bool {
        let has = |texts: [&str; 2]| {
            blind_id(texts)
                .into_iter()
                .chain([text_id(texts)])
                .any(|id| self.ids.binary_search(&id).is_ok())
        };
        !self.ids.is_empty() && (has([src, trg]) || has([trg, src]))
    }
}

/// An id that no mask changes, for texts that one may change.
fn blind_id(texts: [&str; 2]) -> Option<u64> {
    let [src, trg] = texts.map(personal::remainder);
    let rest = [src.as_deref().unwrap_or(texts[0]), trg.as_deref().unwrap_or(texts[1])];
    (src.is_some() || trg.is_some()).then(|| !text_id(rest))
}
