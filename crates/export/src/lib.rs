//! Corpus formats and reports.
//!
//! Every writer streams, in many small writes, so give it a buffered output. No text can break a
//! row or the XML: line breaks and tabs become spaces, and other control characters are left out.

mod beads;
mod codes;
mod compression;
mod context;
pub mod coverage;
pub mod decisions;
mod escape;
mod figures;
mod format;
pub mod glossary;
mod html;
mod jsonl;
mod markdown;
mod parquet;
pub mod recall;
pub mod report;
mod tmx;
mod tsv;
mod writer;
mod xliff;
mod xlsx;

pub use beads::write_beads;
pub use compression::Compressed;
pub use context::{Context, ContextBead};
pub use format::{Format, ParseFormatError, promised_format};
pub use markdown::markdown;
pub use tsv::{
    LOSS_COLUMNS, PAGE_COLUMNS, write_loss, write_page_pair, write_row, write_sheet_row,
};
pub use writer::{Fragment, PairWriter};
