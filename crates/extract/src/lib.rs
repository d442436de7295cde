//! A capture becomes a document: decoded, parsed and labelled by language.

mod alternates;
mod blocks;
pub mod content;
mod decode;
mod extractor;
mod format;
mod html;
mod inline;
pub mod langid;
mod licence;
mod locale;
mod markdown;
mod office;
mod pdf;
mod plain;
mod refusal;
mod rst;
mod settings;
mod subtitles;
mod terms;

pub use alternates::sitemap;
pub use decode::decode_page;
pub use diglot_pdf::Ocr;
pub use extractor::Extractor;
