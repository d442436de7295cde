//! A PDF becomes paragraphs in reading order.
//!
//! hayro decodes fonts and places glyphs, and for a scan Tesseract finds words. Both go through one
//! layout: glyphs become words, words lines, and lines paragraphs. Since a parser can hang,
//! overflow its stack or exhaust memory, a [`Reader`] does all that in a worker process.

mod document;
mod fonts;
mod glyphs;
mod layout;
mod legible;
mod ocr;
mod protocol;
mod reader;
mod worker;

pub use document::read;
pub use ocr::Ocr;
pub use protocol::{Failure, Text};
pub use reader::{Reader, WORKER_COMMAND, set_worker};
pub use worker::serve;
