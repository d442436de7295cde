//! The pairs of earlier corpora, which `--known` leaves out.

use std::io;
use std::path::Path;

use diglot_core::personal::Mask;
use diglot_core::{Lang, SentencePair, text_id};
use diglot_extract::langid::identify;
use diglot_ingest::pairs::PairReader;

use crate::error::{At, Result};
use crate::settings::Settings;

/// Their ids in order, which takes half the memory of a set.
#[derive(Default, serde::Serialize)]
pub(super) struct Known(Vec<u64>);

impl Known {
    pub fn read(settings: &Settings) -> Result<Self> {
        let mut known = Self::default();
        for path in &settings.known {
            // A file need have only one of the run's corpora.
            let outcomes = settings.lang_pairs().map(|langs| known.add(path, langs, settings.mask));
            outcomes.reduce(io::Result::or).transpose().at(path)?;
        }
        known.0.sort_unstable();
        known.0.dedup();
        Ok(known)
    }

    fn add(&mut self, path: &Path, langs: [Lang; 2], is_masked: bool) -> io::Result<()> {
        let (mut reader, before) = (PairReader::open(path, langs, identify)?, self.0.len());
        let mut first_fault = None;
        while let Some(row) = reader.read()? {
            match row {
                Ok(row) => {
                    let mut texts = [row.pair.src, row.pair.trg];
                    if is_masked {
                        let mask = Mask::of(texts.iter().map(String::as_str));
                        texts.iter_mut().for_each(|text| mask.apply(text));
                    }
                    self.0.push(text_id([&texts[0], &texts[1]]));
                }
                Err(loss) => _ = first_fault.get_or_insert(loss.detail),
            }
        }
        let fault = first_fault.filter(|_| self.0.len() == before);
        fault.map_or(Ok(()), |it| Err(io::Error::other(format!("no pair could be read: {it}"))))
    }

    /// The earlier corpus may have its languages the other way round.
    pub fn has(&self, SentencePair { src, trg, .. }: &SentencePair) -> bool {
        let has = |texts: [&str; 2]| self.0.binary_search(&text_id(texts)).is_ok();
        !self.0.is_empty() && (has([src, trg]) || has([trg, src]))
    }
}
