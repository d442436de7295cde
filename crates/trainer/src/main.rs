//! Trains the word table and the models that judge pages and pairs.
//!
//! The steps are in the order that they depend on each other. Each but the last changes what the
//! trainer itself is built with, which `cargo run` sees to. The cards beside the models give the
//! commands and the data.

mod documents;
mod fit;
mod languages;
mod rows;
mod scores;
mod sites;
mod spoil;
mod table;
mod truth;
mod vectors;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
enum Step {
    /// Encode each piece of a model's vocabulary, and each unspaced word of some texts
    Vectors { model: PathBuf, folder: PathBuf, texts: Vec<PathBuf> },
    /// Pack those vectors as the word table, with rarities from a text in each language
    Table { folder: PathBuf, table: PathBuf, texts: Vec<PathBuf> },
    /// Fit how many Latin letters a character of each script stands for
    Scripts { documents: PathBuf, file: PathBuf },
    /// Measure each language, and fit the networks
    Scores { documents: PathBuf, models: PathBuf },
}

fn main() -> Result<()> {
    match Step::parse() {
        Step::Vectors { model, folder, texts } => vectors::encode(model, &texts, &folder),
        Step::Table { folder, table, texts } => write(&table, table::pack(&folder, &texts)?),
        Step::Scripts { documents, file } => {
            write(&file, format!("{:?}\n", languages::scripts(&documents::read(&documents)?)))
        }
        Step::Scores { documents, models } => scores::train(&documents, &models),
    }
}

fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
