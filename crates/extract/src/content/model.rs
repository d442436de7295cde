//! A trained boilerplate model of either kind, and its safetensors file.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use diglot_nn::{Shape, Tagger};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::cues::BUCKETS;
use super::features::FEATURES;
use super::leaves::Vocabulary;

/// The key of the file's metadata that holds its [`Header`].
const KEY: &str = "diglot-boilerplate";
const VERSION: u32 = 1;
const CUES: &str = "cues.weight";

static EMBEDDED: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let file = include_bytes!("../../models/boilerplate.safetensors");
    Arc::new(Model::from_bytes(file).expect("the embedded model has the current format"))
});

/// A network that tells content from boilerplate, with what it needs to read a page.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// The network.
    pub tagger: Tagger,
    /// What its items are.
    pub kind: Kind,
}

/// What a model labels.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Text leaves, by their words and tags, as the published BoilerNet does.
    Leaves(Vocabulary),
    /// Blocks, by their features and by the weights of their cues.
    Blocks(Vec<f32>),
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    shape: Shape,
    /// Absent for a model of blocks.
    vocabulary: Option<Vocabulary>,
    checksum: String,
}

impl Model {
    /// The model that is part of the program. `models/boilerplate.md` is its card.
    pub fn embedded() -> Arc<Self> {
        EMBEDDED.clone()
    }

    fn cues(&self) -> &[f32] {
        match &self.kind {
            Kind::Leaves(_) => &[],
            Kind::Blocks(cues) => cues,
        }
    }

    /// Changes with any of its weights.
    pub fn checksum(&self) -> u64 {
        let mut hasher = Xxh3::new();
        [&self.tagger.weights, self.cues()]
            .iter()
            .for_each(|values| hasher.update(&to_bytes(values)));
        hasher.digest()
    }

    /// The model as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Tagger { shape, weights } = &self.tagger;
        let tensors = shape.tensors().into_iter();
        let mut tensors: Vec<_> =
            tensors.map(|t| (t.name, t.shape.to_vec(), to_bytes(&weights[t.range]))).collect();
        let vocabulary = match &self.kind {
            Kind::Leaves(vocabulary) => Some(vocabulary.clone()),
            Kind::Blocks(cues) => {
                tensors.push((CUES.to_owned(), vec![cues.len()], to_bytes(cues)));
                None
            }
        };
        let header = Header {
            version: VERSION,
            shape: *shape,
            vocabulary,
            checksum: format!("{:016x}", self.checksum()),
        };
        let header = serde_json::to_string(&header).expect("a header is plain data");
        let views = tensors.iter().map(|(name, shape, bytes)| {
            (
                name,
                TensorView::new(Dtype::F32, shape.clone(), bytes)
                    .expect("a tensor fills its shape"),
            )
        });
        safetensors::serialize(views, Some(HashMap::from([(KEY.to_owned(), header)])))
            .expect("the tensors are sound")
    }

    /// Reads a model's file, or says what is wrong with it.
    pub fn from_bytes(file: &[u8]) -> Result<Self, String> {
        let damaged = |cause: &dyn std::fmt::Display| {
            format!("damaged, or not a boilerplate model ({cause})")
        };
        let (_, metadata) = SafeTensors::read_metadata(file).map_err(|error| damaged(&error))?;
        let header = metadata.metadata().as_ref().and_then(|entries| entries.get(KEY));
        let header = header.ok_or("a safetensors file, but not a boilerplate model of diglot's")?;
        let header: serde_json::Value =
            serde_json::from_str(header).map_err(|error| damaged(&error))?;
        if header["version"] != VERSION {
            return Err(format!(
                "its format is version {}, and this diglot reads {VERSION}",
                header["version"]
            ));
        }
        let Header { shape, vocabulary, checksum, .. } =
            serde_json::from_value(header).map_err(|error| damaged(&error))?;
        let inputs =
            vocabulary.as_ref().map_or(Some(FEATURES), |v| v.is_sound().then(|| v.inputs()));
        let sizes = [shape.dense, shape.layers, shape.units];
        if inputs != Some(shape.inputs) || sizes.iter().any(|size| !(1..=1 << 14).contains(size)) {
            return Err(damaged(&"its layers do not fit its features"));
        }
        let tensors = SafeTensors::deserialize(file).map_err(|error| damaged(&error))?;
        let read = |name: &str, shape: &[usize]| -> Result<Vec<f32>, String> {
            let tensor =
                tensors.tensor(name).ok().filter(|t| t.dtype() == Dtype::F32 && t.shape() == shape);
            let bytes = tensor
                .ok_or_else(|| damaged(&format!("{name} is missing or of another size")))?
                .data();
            Ok(bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect())
        };
        let weights: Result<Vec<_>, _> =
            shape.tensors().iter().map(|t| read(&t.name, &t.shape)).collect();
        let kind = match vocabulary {
            Some(vocabulary) => Kind::Leaves(vocabulary),
            None => Kind::Blocks(read(CUES, &[BUCKETS])?),
        };
        let model = Self { tagger: Tagger { shape, weights: weights?.concat() }, kind };
        let is_whole = format!("{:016x}", model.checksum()) == checksum;
        is_whole.then_some(model).ok_or_else(|| damaged(&"its weights do not match their checksum"))
    }
}

fn to_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}
