//! Tells formats apart by their first bytes, and unwraps those that hold others.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::Path;

use diglot_core::{Body, Capture, Reason};
use encoding_rs::Encoding;
use zip::ZipArchive;

use crate::bundle::{self, ZIP_MAGIC};
use crate::compression::decompress;
use crate::limits::{Allowance, MAX_LAYERS, MAX_RECORD, too_large};
use crate::media::Wanted;
use crate::sink::{Flow, Sink};
use crate::source::Source;
use crate::tape::Tape;
use crate::warc::{self, Layout};
use crate::{bitextor, httrack, json, lines, media};

/// How many bytes a format is told by.
const HEAD: usize = 4096;

/// Fails only if the file cannot be opened.
pub(crate) fn read_file(path: &Path, url: &str, named: bool, sink: &mut Sink) -> io::Result<Flow> {
    let (mut file, place) = (File::open(path)?, &path.to_string_lossy());
    // A zip file's directory is at its end, too far for a stream to look.
    if file.metadata()?.len() > MAX_RECORD as u64 {
        let allowance = &Allowance::new();
        if Tape::new(&file).peek(ZIP_MAGIC.len()) == ZIP_MAGIC
            && let Ok(zip) = ZipArchive::new(BufReader::new(allowance.earning(&file)))
            && !bundle::is_document(&zip)
        {
            let source = Source { place, url, named, packed: false, layers: 0, allowance };
            return Ok(bundle::read_zip(zip, source, sink).and_then(|()| sink.release()));
        }
        file.rewind()?;
    }
    Ok(read_outermost(file, place, url, named, sink))
}

pub(crate) fn read_outermost(
    input: impl Read,
    place: &str,
    url: &str,
    named: bool,
    sink: &mut Sink,
) -> Flow {
    let allowance = &Allowance::new();
    let source = Source { place, url, named, packed: false, layers: 0, allowance };
    read(Tape::new(allowance.earning(input)), source, sink)?;
    sink.release()
}

pub(crate) fn read(input: Tape, source: Source, sink: &mut Sink) -> Flow {
    let Source { place, url, layers, .. } = source;
    if layers > MAX_LAYERS {
        return sink.lose(Reason::OverLimit, place, "packed too many times over");
    } else if httrack::is_own(url) {
        let mut input = input;
        if url.ends_with(httrack::LIST) {
            sink.mirror.learn(input.peek(MAX_RECORD));
        }
        return sink.lose(Reason::NotText, url, "HTTrack's own file");
    }
    let input = &mut match decompress(input, source.allowance) {
        Ok(content) => {
            let bare = [".gz", ".zst", ".xz"].iter().find_map(|ending| url.strip_suffix(ending));
            return read(
                content,
                Source { url: bare.unwrap_or(url), layers: layers + 1, ..source },
                sink,
            );
        }
        Err(plain) => *plain,
    };
    // If the first gzip member is lost, those after it tell the format.
    let mut lost = None;
    while input.peek(1).is_empty()
        && let Some(fault) = input.take_fault()
    {
        lost.get_or_insert(fault);
    }
    if let Some(fault) = lost {
        sink.fail(place, 0, fault)?;
        if input.peek(1).is_empty() {
            return Ok(());
        }
    }
    let head = input.peek(HEAD);
    let encoding = Encoding::for_bom(head).map_or(encoding_rs::UTF_8, |(encoding, _)| encoding);
    let text = encoding.decode(head).0;
    let text = text.trim_start().as_bytes();
    if head.starts_with(ZIP_MAGIC) {
        read_zip(input, source, sink)
    } else if bundle::is_tar(head) {
        bundle::read_tar(input, source, sink)
    } else if text.starts_with(warc::ARC_MAGIC) {
        warc::read(input, Layout::Arc, place, sink)
    } else if warc::recognise(text) {
        warc::read(input, Layout::Warc, place, sink)
    } else if bitextor::is_lett(text) {
        lines::read(input, place, sink, |line, place| {
            lines::item(bitextor::parse_lett(line), place)
        })
    } else if !json::recognise(text, source) {
        read_single(input, source, sink)
    } else if encoding == encoding_rs::UTF_8 {
        json::read(input, place, sink)
    } else if input.peek(MAX_RECORD + 1).len() > MAX_RECORD {
        sink.lose(Reason::OverLimit, place, "JSON of this size must be in UTF-8, not UTF-16")
    } else {
        let text = encoding.decode(input.peek(MAX_RECORD)).0;
        json::read(&mut Tape::new(text.as_bytes()), place, sink)
    }
}

fn read_zip(input: &mut Tape, source: Source, sink: &mut Sink) -> Flow {
    let bytes = input.peek(MAX_RECORD + 1);
    let (length, is_whole) = (bytes.len() as u64, bytes.len() <= MAX_RECORD);
    let first_name = bytes.get(30..).unwrap_or_default();
    let opens_as_document =
        first_name.starts_with(b"mimetype") || first_name.starts_with(b"[Content_Types]");
    match is_whole.then(|| ZipArchive::new(Cursor::new(bytes)).ok()).flatten() {
        Some(zip) if !bundle::is_document(&zip) => return bundle::read_zip(zip, source, sink),
        None if !opens_as_document && media::type_by_extension(source.url).is_none() => {}
        _ => return read_single(input, source, sink),
    }
    bundle::scan_zip(input, source, sink)?;
    let lost = || io::Error::other("the zip file's directory is missing or damaged");
    match input.take_fault().or(is_whole.then(lost)) {
        Some(cause) => sink.fail(source.place, length.max(input.offset()), cause),
        None => Ok(()),
    }
}

fn read_single(input: &mut Tape, source: Source, sink: &mut Sink) -> Flow {
    // wget's `--adjust-extension` puts `.html` after the query.
    let adjusted = source.url.strip_suffix(".html").filter(|url| url.contains('?'));
    let url = adjusted.unwrap_or(source.url);
    let content_type = adjusted.map(|_| "text/html").or(media::type_by_extension(url));
    let admitted = sink
        .wanted
        .admit(url, content_type)
        .and_then(|()| sink.wanted.admit_bytes(url, input.peek(HEAD)));
    if let Err(loss) = admitted {
        return sink.record(Err(loss));
    }
    let length = input.peek(MAX_RECORD + 1).len();
    if length > MAX_RECORD {
        return sink.record(Err(too_large(url)));
    }
    let capture = Capture {
        url: url.to_owned(),
        content_type: content_type.map(str::to_owned),
        body: Body::Bytes(input.peek(length).to_vec()),
        ..Capture::default()
    };
    input.consume(length);
    if let Some(fault) = input.take_fault() {
        sink.fail(source.place, length as u64, fault)
    } else if length == 0 && source.named && sink.wanted != Wanted::Documents {
        // An empty crawl is not a crawl of one empty resource.
        Ok(())
    } else if sink.mirror.hold(source.place, capture) && source.packed {
        Ok(())
    } else {
        sink.release()
    }
}
