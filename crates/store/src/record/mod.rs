//! The record of a finished run: for each site, its pages and what became of them.
//!
//! It holds outcomes, and not the evidence for them, so no later release scores it again. A field may
//! be added if it has a default. Any other change needs a new format, and a reader for the old one.

mod fields;
mod index;
mod lexicon;
mod outcomes;
mod pages;
mod reader;
mod v1;
mod writer;

pub use lexicon::{lexicon_chunk, read_lexicon};
pub use outcomes::{
    BeadRecord, FateRecord, Outcomes, PagePairRecord, SiteRecord, contenders_chunk, dropped_chunk,
    read_contenders,
};
pub use pages::{pages_chunk, read_pages};
pub use reader::RunRecord;
pub use writer::RecordWriter;
