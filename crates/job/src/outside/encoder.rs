//! `--encoder` and `--deep`: a model from a folder or the hub, as the aligner's encoders.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use diglot_align::{Encoder, OutsideError};
use diglot_crawl::hub::{self, Hub};
use diglot_encoder::{Source, TokenTable, Transformer};

use crate::error::{Error, Result};
use crate::event::Event;
use crate::input::stamp;

/// A model, loaded.
pub struct Encoders {
    pub table: Box<dyn Encoder + Send>,
    pub deep: Option<Box<dyn Encoder + Send>>,
    /// Changes when one of the model's files does.
    pub stamps: Vec<u128>,
}

pub fn load(name: &str, deep: bool, notify: &dyn Fn(Event)) -> Result<Encoders> {
    open(name, deep, notify)
        .map_err(|cause| Error::Outside(format!("--encoder {name}: {cause}").into()))
}

fn open(name: &str, deep: bool, notify: &dyn Fn(Event)) -> Result<Encoders, OutsideError> {
    let place = if Path::new(name).is_dir() {
        Place::Folder(name.into())
    } else {
        let model = Hub::from_env().model(name);
        Place::Hub(Box::new(model.map_err(|cause| format!("no such folder, and {cause}"))?))
    };
    let files = Files { place, notify, stamps: RefCell::default() };
    let explain = |error| files.explain(error);
    let table = Arc::new(TokenTable::open(&files).map_err(explain)?);
    let transformer = deep.then(|| Transformer::open(&files, table.clone()));
    let transformer = transformer.transpose().map_err(explain)?;
    Ok(Encoders {
        table: Box::new(Table(table)),
        deep: transformer.map(|transformer| Box::new(Deep(transformer)) as _),
        stamps: files.stamps.into_inner(),
    })
}

enum Place {
    Folder(PathBuf),
    Hub(Box<hub::Model>),
}

/// Provides a model's files, and notes which were used.
struct Files<'a> {
    place: Place,
    notify: &'a dyn Fn(Event),
    stamps: RefCell<Vec<u128>>,
}

impl Files<'_> {
    fn explain(&self, error: diglot_encoder::Error) -> OutsideError {
        match (&self.place, error) {
            (Place::Hub(model), diglot_encoder::Error::Missing(file)) if model.is_offline() => {
                format!("{file} is not in the cache, and HF_HUB_OFFLINE is set").into()
            }
            (_, error) => error.into(),
        }
    }
}

impl Source for Files<'_> {
    fn find(&self, file: &str) -> Result<Option<PathBuf>, diglot_encoder::Error> {
        let mut report =
            |hub::Progress { done, total }| (self.notify)(Event::Downloading { file, done, total });
        let found = match &self.place {
            Place::Folder(folder) => folder.find(file)?,
            Place::Hub(model) => model
                .file(file, &mut report)
                .map_err(|cause| diglot_encoder::Error::Source(cause.into()))?,
        };
        self.stamps.borrow_mut().extend(found.as_deref().and_then(|path| stamp(path).ok()));
        Ok(found)
    }
}

struct Table(Arc<TokenTable>);

impl Encoder for Table {
    fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, OutsideError> {
        Ok(self.0.encode(texts)?)
    }
}

struct Deep(Transformer);

impl Encoder for Deep {
    fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, OutsideError> {
        Ok(self.0.encode(texts)?)
    }
}
