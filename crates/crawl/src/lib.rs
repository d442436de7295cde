//! Everything that diglot fetches over the network. No other crate opens a socket.
//!
//! `crawler` runs many sites at once. For each, `live` sends the requests politely, `explorer` reads
//! the answers for where to go, and `frontier` keeps the order. The caller says what a page holds.

mod archive;
mod client;
mod common_crawl;
mod crawler;
mod explorer;
mod fetch;
mod frontier;
mod guard;
pub mod hub;
mod live;
mod options;
mod robots;
mod secrets;
mod shared;
mod swaps;

pub use archive::Strays;
pub use crawler::{Crawled, crawl};
pub use options::{CrawlSettings, Ending, Finding, Host, SiteReport};
pub use url::Url;
