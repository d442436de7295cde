//! Tells formats apart by their first bytes, and unwraps those that hold others.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use diglot_core::{Body, Capture, Loss, Reason};
use flate2::bufread::MultiGzDecoder;

use crate::sink::{Halt, Sink, too_large};
use crate::{MAX_RECORD, json_lines, media, warc};

/// How many bytes a format is told by.
const HEAD: usize = 4096;

/// Inflating is fastest with much room to write into.
const BUFFER: usize = 256 << 10;

/// How many layers of compression are unwrapped. A gzip file can contain itself.
const MAX_LAYERS: usize = 4;

pub(crate) const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// Where a stream comes from.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    /// Its name in messages.
    pub place: &'a str,
    /// Its address, should it prove to be a single document.
    pub url: &'a str,
    /// Whether the user named it, rather than a folder that holds it.
    pub named: bool,
}

enum Format {
    Gzip,
    Warc,
    JsonLines,
    Single,
}

pub(crate) fn read(input: &mut dyn Read, source: Source, sink: &mut Sink) -> Result<(), Halt> {
    let outcome = unwrap(input, source, 0, sink);
    sink.survive(source.place, outcome)
}

fn unwrap(
    input: &mut dyn Read,
    source: Source,
    layers: usize,
    sink: &mut Sink,
) -> Result<(), Halt> {
    let mut head = Vec::with_capacity(HEAD);
    let failure = input.take(HEAD as u64).read_to_end(&mut head).err();
    let format = sniff(&head, source);
    let whole = Cursor::new(&head).chain(Deferred(failure)).chain(input);
    let buffered = |whole| BufReader::with_capacity(BUFFER, whole);
    match format {
        Format::Gzip if layers == MAX_LAYERS => {
            sink.lose(Reason::OverLimit, source.place, "compressed too many times over")
        }
        Format::Gzip => {
            let url = source.url.strip_suffix(".gz").unwrap_or(source.url);
            let inflated = &mut MultiGzDecoder::new(buffered(whole));
            unwrap(inflated, Source { url, ..source }, layers + 1, sink)
        }
        Format::Warc => warc::read(&mut buffered(whole), source.place, sink),
        Format::JsonLines => json_lines::read(&mut buffered(whole), source.place, sink),
        Format::Single => sink.record(read_single(whole, &head, source.url)?),
    }
}

fn sniff(head: &[u8], source: Source) -> Format {
    let text = head.strip_prefix(json_lines::BOM).unwrap_or(head).trim_ascii_start();
    if head.starts_with(GZIP_MAGIC) {
        Format::Gzip
    } else if text.starts_with(warc::MAGIC) {
        Format::Warc
    } else if json_lines::recognise(text, source) {
        Format::JsonLines
    } else {
        Format::Single
    }
}

fn read_single(input: impl Read, head: &[u8], url: &str) -> io::Result<Result<Capture, Loss>> {
    let content_type = media::type_by_extension(url);
    if let Err(loss) = media::admit(url, content_type).and_then(|()| media::admit_bytes(url, head))
    {
        return Ok(Err(loss));
    }
    let mut bytes = Vec::with_capacity(8 * head.len());
    if input.take(MAX_RECORD + 1).read_to_end(&mut bytes)? as u64 > MAX_RECORD {
        return Ok(Err(too_large(url)));
    }
    Ok(Ok(Capture {
        url: url.to_owned(),
        content_type: content_type.map(str::to_owned),
        body: Body::Bytes(bytes),
        ..Capture::default()
    }))
}

/// Holds back an error met while sniffing, so that the records before it are still read.
struct Deferred(Option<io::Error>);

impl Read for Deferred {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

/// Replaces `line` with the next line, or with its first `limit` bytes. False at the end.
pub(crate) fn read_line(
    input: &mut dyn BufRead,
    line: &mut Vec<u8>,
    limit: u64,
) -> io::Result<bool> {
    line.clear();
    if input.take(limit).read_until(b'\n', line)? as u64 == limit && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(!line.is_empty())
}
