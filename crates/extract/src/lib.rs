//! A capture becomes a document: decoded, parsed and labelled by language.

mod alternates;
mod blocks;
mod decode;
mod extractor;
mod format;
mod html;
pub mod langid;
mod markdown;
mod office;
mod plain;
mod refusal;

pub use alternates::sitemap;
pub use extractor::Extractor;
