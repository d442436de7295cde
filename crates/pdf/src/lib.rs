//! A PDF becomes paragraphs in reading order.
//!
//! pdf-extract decodes fonts and places glyphs. The layout is done here, because its own text
//! output knows neither columns nor running heads and ends every paragraph with the page. Since it
//! can hang, overflow its stack or exhaust memory, a [`Reader`] runs it in a worker process.

mod columns;
mod content;
mod glyphs;
mod joining;
mod layout;
mod lines;
mod margins;
mod paragraphs;
mod pdftotext;
mod protocol;
mod reader;
mod style;
mod worker;

pub use protocol::{Failure, Text};
pub use reader::{Reader, WORKER_COMMAND, set_worker};
pub use worker::serve;
