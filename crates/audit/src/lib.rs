//! What a crawl or a finished run holds, and what it lost.
//!
//! `discover`, `fingerprint` and `coverage` look at crawls. `recall` and `explain` read a run's record.

pub mod coverage;
pub mod discover;
pub mod explain;
mod findings;
pub mod fingerprint;
pub mod recall;
