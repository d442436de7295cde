//! Everything that diglot fetches over the network. No other crate opens a socket.
//!
//! `crawler` runs many sites at once. For each, `live` takes an answer from the `archive` or asks
//! for it through the `gate`, `explorer` reads it for where to go, and `frontier` keeps the order.
//! The caller says what a page holds.

mod archive;
mod client;
mod common_crawl;
mod cookies;
mod crawler;
mod explorer;
mod fetch;
mod frontier;
mod gate;
mod guard;
pub mod hub;
mod live;
mod missing;
mod options;
mod pattern;
mod proxy;
mod record;
mod render;
mod reservations;
mod robots;
mod secrets;
mod sessions;
mod setback;
mod shared;
mod source;
mod swaps;
mod wire;

pub use archive::Strays;
pub use crawler::{Crawled, crawl};
pub use options::{CrawlSettings, Ending, Finding, Host, SiteReport};
pub use url::Url;
