//! Files that name themselves in errors, carry a version, and appear whole or not at all.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use diglot_core::Draft;
use diglot_extract::content::Model;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

/// What is wrong, and with which file or folder.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    path: PathBuf,
    cause: String,
}

pub type Result<T> = std::result::Result<T, Error>;

pub fn fault(path: &Path, cause: impl Display) -> Error {
    Error { path: path.to_owned(), cause: cause.to_string() }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| fault(path, cause))
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|cause| fault(path, cause))?;
    Draft::write_file(path.to_owned(), bytes.as_ref()).map_err(|error| fault(path, error.cause))
}

/// Reads a model of either kind.
pub fn read_model(path: &Path) -> Result<Model> {
    Model::from_bytes(&read(path)?).map_err(|cause| fault(path, cause))
}

/// Writes a first line that names the format and its version, a checksum, and the value.
pub fn store(path: &Path, format: &str, value: &impl Serialize) -> Result<()> {
    let bytes = postcard::to_stdvec(value).map_err(|cause| fault(path, cause))?;
    write(path, [format.as_bytes(), &xxh3_64(&bytes).to_le_bytes(), &bytes].concat())
}

/// The value that [`store`] wrote, and its checksum. `remedy` says what to do if it is damaged.
pub fn load<T: DeserializeOwned>(path: &Path, format: &str, remedy: &str) -> Result<(T, u64)> {
    let file = read(path)?;
    let parts = file.strip_prefix(format.as_bytes()).and_then(<[u8]>::split_first_chunk);
    let whole = parts
        .map(|(sum, bytes)| (u64::from_le_bytes(*sum), bytes))
        .filter(|&(sum, bytes)| sum == xxh3_64(bytes));
    let value = whole.and_then(|(sum, bytes)| Some((postcard::from_bytes(bytes).ok()?, sum)));
    value.ok_or_else(|| fault(path, format!("damaged, or from another version; {remedy}")))
}
