//! Archives, mirrors and records become captures.
//!
//! A stream is sniffed, unwrapped if it is compressed or packed, and sniffed again until a format's
//! reader can take it. Memory is bounded whatever the input.

mod bitextor;
mod bundle;
mod compression;
mod folder;
mod gzip;
mod http;
mod httrack;
pub mod index;
mod item;
mod json;
mod limits;
mod lines;
mod media;
pub mod memory;
mod names;
mod pair_file;
pub mod pairs;
mod revisits;
mod segments;
mod sink;
mod source;
mod stream;
pub mod table;
mod tape;
pub mod test_set;
mod text;
mod warc;
mod workbook;

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

pub use crate::item::Item;
pub use crate::json::first_string;
pub use crate::limits::is_too_large;
pub use crate::media::Wanted;
pub use crate::names::Naming;
use crate::sink::Sink;
pub use crate::text::Text;

/// An input that could not be read at all.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct Error {
    path: PathBuf,
    cause: io::Error,
}

/// Hands each document of a file, a folder or standard input (`-`) to `sink`, until `sink` breaks.
/// Damage within the input is reported to `sink` and is not an error.
pub fn read(
    input: &Path,
    naming: Naming,
    sink: &mut dyn FnMut(Item) -> ControlFlow<()>,
) -> Result<(), Error> {
    read_wanted(input, naming, Wanted::Documents, sink)
}

/// Like [`read`], for callers that may want more than documents.
pub fn read_wanted(
    input: &Path,
    naming: Naming,
    wanted: Wanted,
    sink: &mut dyn FnMut(Item) -> ControlFlow<()>,
) -> Result<(), Error> {
    let sink = &mut Sink::new(sink, wanted);
    let opened = if input == Path::new("-") {
        Ok(stream::read_outermost(
            io::stdin().lock(),
            "standard input",
            "file:///stdin",
            true,
            sink,
        ))
    } else if input.is_dir() {
        folder::read(input, &naming.root(input), sink)
    } else {
        stream::read_file(
            input,
            &format!("{}/{}", naming.root(input), names::name(input)),
            true,
            sink,
        )
    };
    let flow = opened.map_err(|cause| Error { path: input.to_owned(), cause })?;
    let _ = flow.and_then(|()| warc::send_joined(sink.segments.release(), sink));
    Ok(())
}

/// Like [`read`], for bytes from anywhere. `name` stands for their file in addresses and messages.
pub fn read_stream(
    input: impl io::Read,
    name: &str,
    sink: &mut dyn FnMut(Item) -> ControlFlow<()>,
) {
    let sink = &mut Sink::new(sink, Wanted::Documents);
    // The caller knows whether it asked to stop.
    let _ = stream::read_outermost(input, name, &format!("file:///{name}"), true, sink)
        .and_then(|()| warc::send_joined(sink.segments.release(), sink));
}
