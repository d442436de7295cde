//! A capture becomes a document: decoded, parsed and labelled by language.

mod alternates;
mod blocks;
pub mod content;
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
pub use decode::decode_page;
pub use extractor::Extractor;
