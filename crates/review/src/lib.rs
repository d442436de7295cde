//! `diglot review`: a finished run in the browser, to be judged and corrected.
//!
//! `server` lets in only its own user, and hands each question to the `session`. That holds a `corpus`
//! in memory as the run would have left it without any decision, and the `log` of those. A `query`
//! lays the one over the other. The page itself is `export`'s report.

mod corpus;
mod log;
mod overview;
mod query;
mod search;
mod server;
mod session;

pub use server::{Server, serve};
pub use session::{Writer, check_not_open};
