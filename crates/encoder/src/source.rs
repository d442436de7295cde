//! Where a model's files come from, and what can be wrong with them.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use diglot_nn::{Weights, WeightsError};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Why a model could not be read or run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The source could not provide a file.
    #[error(transparent)]
    Source(Box<dyn std::error::Error + Send + Sync>),
    /// A file that is needed does not exist.
    #[error("the model has no {0}")]
    Missing(String),
    /// A file is damaged, or describes a model of another kind.
    #[error("{file}: {cause}")]
    Invalid {
        /// The file's name within the model.
        file: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The weights are damaged, or do not fit the settings.
    #[error(transparent)]
    Weights(#[from] WeightsError),
}

impl Error {
    pub(crate) fn invalid(file: &str, cause: impl Display) -> Self {
        Self::Invalid { file: file.into(), cause: cause.to_string() }
    }
}

/// A model's files. Only those that are needed are asked for.
pub trait Source {
    /// Where a file such as `1_Pooling/config.json` is on disk, if the model has it.
    fn find(&self, file: &str) -> Result<Option<PathBuf>, Error>;
}

/// A folder.
impl Source for PathBuf {
    fn find(&self, file: &str) -> Result<Option<PathBuf>, Error> {
        Ok(Some(self.join(file)).filter(|path| path.is_file()))
    }
}

/// One of the steps that `modules.json` lists, with its files.
pub(crate) struct Module<'a> {
    source: &'a dyn Source,
    folder: String,
    /// The name of its Python class, such as `Pooling`.
    pub kind: String,
}

impl<'a> Module<'a> {
    /// The transformer, and the steps after it. A plain BERT model lists none.
    pub fn list(source: &'a dyn Source) -> Result<(Self, Vec<Self>), Error> {
        #[derive(Deserialize)]
        struct Entry {
            path: String,
            r#type: String,
        }
        let root = Self { source, folder: String::new(), kind: "Transformer".into() };
        let entries: Vec<Entry> = root.optional("modules.json")?.unwrap_or_default();
        let mut modules = entries.into_iter().map(|entry| {
            let kind = entry.r#type.rsplit('.').next().unwrap_or_default().into();
            Self { source, folder: entry.path, kind }
        });
        let first = modules.next().unwrap_or(root);
        if first.kind != "Transformer" {
            let cause = format!("the first module is {}, not Transformer", first.kind);
            return Err(Error::invalid("modules.json", cause));
        }
        Ok((first, modules.collect()))
    }

    /// What one of this module's files is called within the model.
    pub fn name(&self, file: &str) -> String {
        if self.folder.is_empty() { file.into() } else { format!("{}/{file}", self.folder) }
    }

    pub fn path(&self, file: &str) -> Result<PathBuf, Error> {
        let name = self.name(file);
        self.source.find(&name)?.ok_or(Error::Missing(name))
    }

    pub fn weights(&self) -> Result<Weights, Error> {
        Ok(Weights::open(&self.path("model.safetensors")?)?)
    }

    pub fn settings<T: DeserializeOwned>(&self, file: &str) -> Result<T, Error> {
        self.parse(file, &self.path(file)?)
    }

    pub fn optional<T: DeserializeOwned>(&self, file: &str) -> Result<Option<T>, Error> {
        self.source.find(&self.name(file))?.map(|path| self.parse(file, &path)).transpose()
    }

    fn parse<T: DeserializeOwned>(&self, file: &str, path: &Path) -> Result<T, Error> {
        let bytes = std::fs::read(path).map_err(|error| Error::invalid(&self.name(file), error))?;
        serde_json::from_slice(&bytes).map_err(|error| Error::invalid(&self.name(file), error))
    }
}
