//! Everything that diglot fetches over the network. No other crate opens a socket.

mod client;
pub mod hub;
