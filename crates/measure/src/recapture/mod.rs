//! Capture-recapture: how many pages there are, judging by how far several teams' finds overlap.
//!
//! The closed-population models are the log-linear ones of the R package Rcapture, under its names.
//! Each is a Poisson regression on the numbers of pages that each set of teams found. Its intercept
//! stands for the empty set, and so gives the number that nobody found.

mod bias;
mod captures;
mod design;
mod model;
mod poisson;
mod profile;
mod search;

use serde::Serialize;

pub use self::captures::{Captures, Frequencies};
pub use self::design::{Design, Fit};
pub use self::model::{Heterogeneity, Model};
pub use self::profile::Interval;

/// The most teams that can be told apart. Each one more doubles the size of the regression.
pub const MAX_TEAMS: usize = 12;

/// An estimate of how many pages there are, seen or not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The number of pages.
    pub abundance: f64,
    /// Its standard error, unless the variance came out negative.
    pub stderr: Option<f64>,
}

impl Estimate {
    fn new(abundance: f64, variance: f64) -> Self {
        Self { abundance, stderr: (variance >= 0.0).then(|| variance.sqrt()) }
    }
}

/// Why a model gives no estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// There are no captures.
    #[error("no pages were found")]
    Empty,
    /// Only one team found anything.
    #[error(
        "all pages come from one team, and it takes the overlap of two to tell what was missed"
    )]
    OneTeam,
    /// No page was found twice.
    #[error("no page was found by more than one team, so any number could have been missed")]
    NoOverlap,
    /// The model needs more teams than there are, or fewer.
    #[error("the model does not apply to this number of teams")]
    Inapplicable,
    /// The likelihood keeps rising with the number of pages.
    #[error("the overlap puts no limit on the number of pages")]
    Unbounded,
    /// The likelihood has no maximum, or none that the search found.
    #[error("the counts are too sparse to settle the model's terms")]
    Unsettled,
    /// A behavioural model met teams whose new finds do not dwindle.
    #[error("later teams do not find fewer new pages, as the model assumes")]
    NoDepletion,
}
