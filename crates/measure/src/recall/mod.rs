//! Known pairs, followed through a run, after the 2015 recall study of Philipp Koehn and colleagues.
//!
//! `findings` indexes what a run made of a site, `follow` takes one known pair through it, and
//! `funnel` counts the outcomes. `probes` makes a key, and `missed` does without one.

mod findings;
mod follow;
mod fragments;
mod funnel;
mod missed;
mod probes;

pub use findings::{Findings, JudgedBead};
pub use follow::{Hurdle, KnownPair, Live, Outcome, Setback, follow};
pub use fragments::{Bare, Credit};
pub use funnel::{Funnel, FunnelStage, Tally};
pub use missed::{Missed, MissedTally, Unfound};
pub use probes::{Frequencies, holds_word, words};
