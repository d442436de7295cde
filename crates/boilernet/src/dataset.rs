//! Prepared pages, as `preprocess` leaves them for `train` and `eval`.

use std::path::Path;

use diglot_extract::content::leaves::Vocabulary;
use diglot_extract::content::{Description, Kind, Model};
use diglot_nn::Sequence;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::files::{self, Result, fault};
use crate::metrics::Metrics;

const FILE: &str = "pages.data";
const FORMAT: &str = "diglot boilernet pages 1\n";

/// A part of the pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// The pages that are learned from.
    Train,
    /// The pages that choose the checkpoint.
    Dev,
    /// The pages that only measure it.
    Test,
}

impl Split {
    /// Every split, in the order of any array of three.
    pub const ALL: [Self; 3] = [Self::Train, Self::Dev, Self::Test];

    /// `train`, `dev` or `test`.
    pub fn name(self) -> &'static str {
        ["train", "dev", "test"][self as usize]
    }
}

/// The pages of each split.
#[derive(Serialize, Deserialize)]
pub enum Dataset {
    Leaves(Vocabulary, [Vec<Sequence>; 3]),
    Blocks([Vec<BlockPage>; 3]),
}

#[derive(Serialize, Deserialize)]
pub struct BlockPage {
    /// A hash of its site.
    pub site: u64,
    pub description: Description,
    /// Each block's label and weight.
    pub targets: Vec<(f32, f32)>,
}

impl Dataset {
    pub fn save(&self, folder: &Path) -> Result<()> {
        files::store(&folder.join(FILE), FORMAT, self)
    }

    /// The pages in a folder, and their checksum.
    pub fn load(folder: &Path) -> Result<(Self, u64)> {
        if !folder.join(FILE).exists() {
            return Err(fault(
                folder,
                format!("there is no {FILE} here; `diglot boilernet preprocess --save` makes it"),
            ));
        }
        files::load(&folder.join(FILE), FORMAT, "preprocess the pages again")
    }
}

pub fn sequences(pages: &[BlockPage], cue_weights: &[f32]) -> Vec<Sequence> {
    pages.par_iter().map(|page| page.description.to_sequence(cue_weights, &page.targets)).collect()
}

/// Scores a model on one split of the prepared pages in `folder`.
pub fn evaluate(model: &Model, folder: &Path, split: Split) -> Result<Metrics> {
    let pages = match (Dataset::load(folder)?.0, &model.kind) {
        (Dataset::Leaves(vocabulary, mut splits), Kind::Leaves(known)) if vocabulary == *known => {
            std::mem::take(&mut splits[split as usize])
        }
        (Dataset::Blocks(splits), Kind::Blocks(weights)) => {
            sequences(&splits[split as usize], weights)
        }
        (Dataset::Leaves(..), Kind::Leaves(_)) => {
            return Err(fault(
                folder,
                "these pages have another vocabulary than the model; preprocess them with --like MODEL",
            ));
        }
        _ => {
            return Err(fault(
                folder,
                "these pages are of another --kind than the model; preprocess them with --like MODEL",
            ));
        }
    };
    let no_pages = || {
        fault(
            folder,
            format!("the {} split has no pages; choose another with --split", split.name()),
        )
    };
    Metrics::measure(&model.tagger, &pages).ok_or_else(no_pages)
}
