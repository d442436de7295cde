//! Knowledge from outside the input. Every command loads it here and lends it to the aligner.

mod lexicon;

use diglot_align::{Encoder, Knowledge, Lexicon, Translator};
use xxhash_rust::xxh3::xxh3_128;

use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::work::to_bytes;

/// What `--lexicon`, `--translate`, `--encoder` and `--deep` ask for, loaded.
#[derive(Default)]
pub(crate) struct Outside {
    lexicon: Option<Lexicon>,
    translator: Option<Box<dyn Translator + Send>>,
    encoder: Option<Box<dyn Encoder + Send>>,
    deep_encoder: Option<Box<dyn Encoder + Send>>,
    /// Stands for all of it in the hash of a step.
    pub key: u128,
    /// What the user should know about it.
    pub warnings: Vec<String>,
}

impl Outside {
    pub fn load(settings: &Settings) -> Result<Self> {
        let mut outside = Self::default();
        if let Some(path) = &settings.lexicon {
            outside.lexicon = Some(lexicon::read(path, &settings.langs, &mut outside.warnings)?);
        }
        if settings.translate.is_some() {
            return Err(Error::Settings("--translate is not available yet".to_owned()));
        }

        if settings.encoder.is_some() {
            return Err(Error::Settings("--encoder is not available yet".to_owned()));
        }

        let choices = (&outside.lexicon, &settings.translate, &settings.encoder, settings.deep);
        outside.key = xxh3_128(&to_bytes(&choices));
        Ok(outside)
    }

    pub fn knowledge(&self) -> Knowledge<'_> {
        Knowledge {
            lexicon: self.lexicon.as_ref(),
            translator: self.translator.as_deref().map(|translator| translator as _),
            encoder: self.encoder.as_deref().map(|encoder| encoder as _),
            deep_encoder: self.deep_encoder.as_deref().map(|encoder| encoder as _),
        }
    }
}
