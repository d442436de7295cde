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

pub use error::{At, Error, Result};
pub use event::{Event, Step};
pub use hooks::Hooks;
pub use settings::Settings;

/// A hash of some plain data, which changes when the data does.
pub fn hash(value: &impl serde::Serialize) -> u128 {
    let bytes = postcard::to_stdvec(value).expect("plain data has a known length");
    xxhash_rust::xxh3::xxh3_128(&bytes)
}
