//! Archives, mirrors and records become captures.
//!
//! A stream is sniffed, unwrapped if it is compressed, and sniffed again until a format's reader
//! can take it. One record is in memory at a time.

mod folder;
mod headers;
mod http;
mod json_lines;
mod media;
mod sink;
mod stream;
mod warc;

use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use diglot_core::{Capture, Loss};

use crate::sink::{Halt, Sink};
use crate::stream::Source;

/// The size of the largest record that is read, in bytes, both before and after decompression.
const MAX_RECORD: u64 = 128 << 20;

/// What reading an input yields.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// A record that may hold text.
    Capture(Capture),
    /// A record that does not, or that could not be read.
    Loss(Loss),
    /// Something that the user should hear about the input.
    Warning(String),
}

/// An input that could not be read at all.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct Error {
    path: PathBuf,
    cause: io::Error,
}

/// Hands each record of a file, a folder or standard input (`-`) to `sink`, in order, until `sink`
/// breaks. Damage within the input is reported to `sink` and is not an error.
pub fn read(input: &Path, sink: &mut dyn FnMut(Item) -> ControlFlow<()>) -> Result<(), Error> {
    let sink = &mut Sink::new(sink);
    let outcome = if input == Path::new("-") {
        let source = Source { place: "standard input", url: "file:///stdin", named: true };
        stream::read(&mut io::stdin().lock(), source, sink)
    } else if input.is_dir() {
        folder::read(input, sink)
    } else {
        read_file(input, &folder::lone_address(input), true, sink)
    };
    match outcome {
        Ok(()) | Err(Halt::Asked) => Ok(()),
        Err(Halt::Unreadable(cause)) => Err(Error { path: input.to_owned(), cause }),
    }
}

/// Like [`read`], for bytes from anywhere. `name` stands for their file in addresses and messages.
pub fn read_stream(
    mut input: impl io::Read,
    name: &str,
    sink: &mut dyn FnMut(Item) -> ControlFlow<()>,
) {
    let source = Source { place: name, url: &format!("file:///{name}"), named: true };
    // The only halt that gets this far is the caller's own.
    let _ = stream::read(&mut input, source, &mut Sink::new(sink));
}

fn read_file(path: &Path, url: &str, named: bool, sink: &mut Sink) -> Result<(), Halt> {
    let source = Source { place: &path.to_string_lossy(), url, named };
    stream::read(&mut File::open(path)?, source, sink)
}
