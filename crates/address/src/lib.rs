//! Canonical addresses, sites, language markers, learned patterns and sitemaps.
//!
//! Output keeps addresses as the input spelled them, less their secrets. What else this crate returns is for comparing.

mod canonical;
mod globs;
mod layouts;
mod learn;
mod marker;
mod pattern;
mod reversed;
mod secrets;
mod site;
mod sitemap;
mod twin;
mod twins;

pub use canonical::{canonical, canonical_pair, canonical_with_secrets, resolve};
pub use globs::Globs;
pub use layouts::is_locale_file;
pub use marker::{language_code, marked_language};
pub use reversed::reversed;
pub use secrets::{REDACTED, names_secret, redact, without_passwords};
pub use site::{LOCAL, is_home, is_host, site};
pub use sitemap::Sitemap;
pub use twin::Twin;
pub use twins::{twins, unmarked};
