//! Canonical addresses, sites and language markers.
//!
//! Output keeps addresses as the input spelled them. What this crate returns is for comparing.

mod canonical;
mod marker;
mod site;
mod twins;

pub use canonical::{canonical, resolve};
pub use marker::{language_code, marked_language};
pub use site::{is_host, site};
pub use twins::twins;
