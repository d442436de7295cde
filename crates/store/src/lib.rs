//! What a run keeps on disk.
//!
//! The [`record`] of a finished run is the user's data: its fields have names and a version, and every
//! later release opens it. The step files of [`Work`] are a cache, which only the build that wrote
//! them reads. Both are files of chunks.

mod chunk;
mod chunk_file;
mod exchange;
mod ledger;
mod output;
pub mod record;
mod series;
mod shelf;
mod sorter;
mod work;

pub use chunk::{Chunk, Span};
pub use chunk_file::{ChunkFile, Writer};
pub use exchange::Outbox;
pub use output::{DATASET, OutputFolder, SUMMARY};
pub use series::{Series, SeriesReader, SeriesWriter};
pub use shelf::Shelf;
pub use sorter::{Sorted, Sorter, Stored};
pub use work::{Access, FOLDER, StepFile, Work};
