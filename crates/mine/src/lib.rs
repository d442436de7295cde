//! `diglot mine`: from sites to a corpus, in steps that can be resumed and run apart.
//!
//! `steps` has the steps, and runs them on one machine. `cluster` submits them to Slurm.

pub mod cluster;
mod doubts;
mod queue;
mod steps;
mod summary;

pub use diglot_publish::Sizes;
pub use doubts::{Doubts, Sites};
pub use steps::{FinishedRun, Task, mine, run_task};
pub use summary::{Changes, Corpus, Summary};
