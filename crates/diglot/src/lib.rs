//! Turns multilingual websites into parallel corpora and translation memories.
//!
//! ```no_run
//! let mut settings = diglot::Settings::default();
//! settings.inputs = vec!["site.warc.gz".into()];
//! settings.langs = vec!["en".parse()?, "fr".parse()?];
//! settings.output = "out".into();
//! let summary = diglot::mine(&settings, &|_event| {})?;
//! println!("{} sentence pairs", summary.corpora[0].sentence_pairs);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod align;
#[doc(hidden)]
pub mod cli;
mod cluster;
pub mod coverage;
mod crawl;
mod decisions;
mod discover;
mod draft;
mod error;
mod event;
mod explain;
mod extract;
mod filter;
pub mod fingerprint;
mod hooks;
mod input;
mod output;
mod outside;
mod pairs;
mod queue;
mod reader;
mod recall;
mod score;
mod settings;
mod sorter;
mod steps;
mod suggest;
mod summary;
mod work;

pub use align::{Aligned, FilePair, align, align_sentences};
pub use crawl::crawl;
pub use diglot_align::{Encoder, OutsideError, Translator};
pub use diglot_core::{
    Bead, Flags, Lang, Loss, Origin, ParseLangError, Reason, SentencePair, Stage,
};
pub use diglot_crawl::{CrawlSettings, Ending, SiteReport};
pub use diglot_export::{Format, ParseFormatError};
pub use diglot_extract::langid::identify;
pub use diglot_measure::recall::Missed;
pub use diglot_pdf::set_worker as set_pdf_worker;
pub use discover::{Prospect, discover};
pub use error::Error;
pub use event::{Event, Step};
pub use extract::{Extracted, Page, Scope, extract};
pub use hooks::Hooks;
pub use pairs::pair_id;
pub use score::{Scored, Scores, score};
pub use settings::{Match, Settings, SlurmSettings};
pub use steps::mine;
pub use summary::{Corpus, Dropped, Summary};
