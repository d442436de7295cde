//! Knowledge from outside the input. Every command loads it here and lends it to the aligner.

mod encoder;
mod lexicon;
mod shell;
mod translations;
mod translator;
mod unanswered;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use diglot_address::REDACTED;
use diglot_align::{Encoder, Knowledge, Lexicon};

use self::translator::CommandTranslator;
pub use self::unanswered::Unanswered;
use self::unanswered::Watched;
use crate::error::{Error, Result};
use crate::event::Event;
use crate::settings::Settings;

/// What `--lexicon`, `--translate`, `--encoder` and `--deep` ask for, loaded.
#[derive(Default)]
pub struct Outside {
    lexicon: Option<Lexicon>,
    translator: Option<Watched>,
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
        let mut outside = Self::load_in(settings, crate::cache_folder(), notify)?;
        // Nothing is kept that rests on a blank answer.
        outside.translator.iter_mut().for_each(|translator| translator.list = None);
        outside.warnings.iter().for_each(|warning| notify(Event::Warning(warning)));
        Ok(outside)
    }

    /// Keeps translations in `folder`.
    pub fn load_in(settings: &Settings, folder: PathBuf, notify: &dyn Fn(Event)) -> Result<Self> {
        let mut outside = Self::default();
        if let Some(path) = &settings.lexicon {
            outside.lexicon = Some(lexicon::read(path, &settings.langs, &mut outside.warnings)?);
        }
        let command = settings.translate.as_deref();
        if command.is_some_and(|command| command.contains(REDACTED)) {
            let cause = format!("--translate has {REDACTED} for a secret; give the command again");
            return Err(Error::Settings(cause));
        }
        let command = command.map(|it| Arc::new(CommandTranslator::new(it, settings, &folder)));
        let stamp = command.as_ref().map(|command| command.stamp);

        let mut model_files = Vec::new();
        if let Some(name) = &settings.encoder {
            let model = encoder::load(name, settings.deep, notify)?;
            (outside.encoder, outside.deep_encoder) =
                (Some(model.table.into()), model.deep.map(Arc::from));
            model_files = model.stamps;
        }

        let hooks = &settings.hooks;
        let translator = hooks.translator.clone().or(command.map(|command| command as _));
        let list = Some(folder.join(unanswered::FILE));
        outside.translator =
            translator.map(|translator| Watched { translator, list, blanks: Mutex::default() });
        outside.encoder = hooks.encoder.clone().or(outside.encoder);
        let is_hooked = hooks.translator.is_some() || hooks.encoder.is_some();
        let hooked = is_hooked
            .then(|| hooks.key.clone().unwrap_or_else(|| format!("{:?}", SystemTime::now())));

        let choices = (hooked, &outside.lexicon, stamp, model_files, settings.deep);
        outside.key = crate::hash(&choices);
        Ok(outside)
    }

    /// Whether the translator now answers any sentence that it once left blank.
    pub fn answers(&self, unanswered: &Unanswered) -> Result<bool> {
        self.translator.as_ref().map_or(Ok(false), |watched| unanswered.ask(&*watched.translator))
    }

    /// How many sentences the translator has left blank since it was loaded.
    pub fn blanks(&self) -> u64 {
        let blanks = self.translator.as_ref().map(|watched| watched.blanks.lock());
        blanks.map_or(0, |it| it.unwrap_or_else(PoisonError::into_inner).len() as u64)
    }

    /// All of it, as the aligner takes it.
    pub fn knowledge(&self) -> Knowledge<'_> {
        Knowledge {
            lexicon: self.lexicon.as_ref(),
            pool: None,
            models: None,
            translator: self.translator.as_ref().map(|translator| translator as _),
            encoder: self.encoder.as_deref().map(|encoder| encoder as _),
            deep_encoder: self.deep_encoder.as_deref().map(|encoder| encoder as _),
        }
    }
}
