//! What all of diglot's jobs share: the settings that a job is given, how it reports and fails, and
//! the inputs, filters and outside knowledge that the settings name.

pub mod accounts;
pub mod crawl;
mod error;
mod event;
pub mod filter;
mod hooks;
pub mod input;
pub mod outside;
pub mod pairing;
pub mod reader;
mod secrets;
pub mod settings;
pub mod suggest;

use std::env;
use std::path::PathBuf;

pub use error::{At, Error, Result};
pub use event::{Event, Step};
pub use hooks::Hooks;
pub use settings::Settings;

/// A hash of some plain data, which changes when the data does.
pub fn hash(value: &impl serde::Serialize) -> u128 {
    let bytes = postcard::to_stdvec(value).expect("plain data has a known length");
    xxhash_rust::xxh3::xxh3_128(&bytes)
}

/// Where a command that has no work folder keeps what a later one needs.
pub fn cache_folder() -> PathBuf {
    let home = |name| env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
    let cache = home("XDG_CACHE_HOME").or(home("LOCALAPPDATA"));
    let cache = cache.or(env::home_dir().map(|home| home.join(".cache")));
    cache.unwrap_or_else(env::temp_dir).join("diglot")
}
