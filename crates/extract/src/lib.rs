//! A capture becomes a document: decoded, parsed and labelled by language.

mod blocks;
mod decode;
mod extractor;
mod html;
pub mod langid;
mod plain;

pub use extractor::Extractor;
