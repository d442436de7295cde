//! How much a crawl or a run missed, and where. Nothing here opens a file.

pub mod fingerprint;
pub mod recall;
pub mod recapture;
