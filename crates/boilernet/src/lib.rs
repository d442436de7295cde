//! Prepares pages for, trains and evaluates boilerplate models of both kinds.
//!
//! The models themselves, and how they read a page, are in `diglot_extract::content`.

mod annotate;
mod cue_weights;
mod dataset;
mod files;
mod gold_text;
mod metrics;
mod pages;
mod preprocess;
mod run_folder;
mod train;

pub use annotate::annotate;
pub use dataset::{Split, evaluate};
pub use files::{Error, read_model};
pub use metrics::{ClassMetrics, Metrics};
pub use preprocess::{Items, Preparation, Prepared, preprocess};
pub use run_folder::Epoch;
pub use train::{Outcome, Progress, Training, train};
