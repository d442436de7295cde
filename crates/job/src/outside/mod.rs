//! Knowledge from outside the input. Every command loads it here and lends it to the aligner.

mod encoder;
mod lexicon;
mod translations;
mod translator;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use diglot_align::{Encoder, Knowledge, Lexicon, Translator};

use self::translator::CommandTranslator;
use crate::error::Result;
use crate::event::Event;
use crate::settings::Settings;

/// What `--lexicon`, `--translate`, `--encoder` and `--deep` ask for, loaded.
#[derive(Default)]
pub struct Outside {
    lexicon: Option<Lexicon>,
    translator: Option<Arc<dyn Translator + Send>>,
    encoder: Option<Arc<dyn Encoder + Send>>,
    deep_encoder: Option<Arc<dyn Encoder + Send>>,
    /// Stands for all of it in the hash of a step.
    pub key: u128,
    /// What the user should know about it.
    pub warnings: Vec<String>,
}

impl Outside {
    /// For a command that has no work folder or summary: translations are kept in the user's cache,
    /// and warnings are given at once.
    pub fn load(settings: &Settings, notify: &dyn Fn(Event)) -> Result<Self> {
        let home = |name| std::env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
        let cache = home("XDG_CACHE_HOME")
            .or(home("LOCALAPPDATA"))
            .or(std::env::home_dir().map(|home| home.join(".cache")));
        let folder = cache.unwrap_or_else(std::env::temp_dir).join("diglot");
        let outside = Self::load_in(settings, folder, notify)?;
        outside.warnings.iter().for_each(|warning| notify(Event::Warning(warning)));
        Ok(outside)
    }

    /// Keeps translations in `folder`.
    pub fn load_in(settings: &Settings, folder: PathBuf, notify: &dyn Fn(Event)) -> Result<Self> {
        let mut outside = Self::default();
        if let Some(path) = &settings.lexicon {
            outside.lexicon = Some(lexicon::read(path, &settings.langs, &mut outside.warnings)?);
        }
        if let Some(command) = &settings.translate {
            let patience = Duration::from_secs(settings.translate_timeout);
            outside.translator = Some(Arc::new(CommandTranslator::new(command, patience, folder)));
        }

        let mut model_files = Vec::new();
        if let Some(name) = &settings.encoder {
            let model = encoder::load(name, settings.deep, notify)?;
            (outside.encoder, outside.deep_encoder) =
                (Some(model.table.into()), model.deep.map(Arc::from));
            model_files = model.stamps;
        }

        let hooks = &settings.hooks;
        outside.translator = hooks.translator.clone().or(outside.translator);
        outside.encoder = hooks.encoder.clone().or(outside.encoder);
        let is_hooked = hooks.translator.is_some() || hooks.encoder.is_some();
        let hooked = is_hooked
            .then(|| hooks.key.clone().unwrap_or_else(|| format!("{:?}", SystemTime::now())));

        let choices = (
            hooked,
            &outside.lexicon,
            settings.translate.as_deref().map(translator::stamp),
            model_files,
            settings.deep,
        );
        outside.key = crate::hash(&choices);
        Ok(outside)
    }

    /// All of it, as the aligner takes it.
    pub fn knowledge(&self) -> Knowledge<'_> {
        Knowledge {
            lexicon: self.lexicon.as_ref(),
            pool: None,
            translator: self.translator.as_deref().map(|translator| translator as _),
            encoder: self.encoder.as_deref().map(|encoder| encoder as _),
            deep_encoder: self.deep_encoder.as_deref().map(|encoder| encoder as _),
        }
    }
}
