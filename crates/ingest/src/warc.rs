//! WARC files, and the ARC files that came before them.
//!
//! fastwarc was weighed. It is no faster (0.15 CPU s each for 48 MB, gzipped by record), and it
//! passed over a bad length and a hole in a file without an error, where damage must be counted.

use std::io::{self, BufRead, ErrorKind};

use diglot_core::{Capture, Cause, Headers, Loss, Reason};
use memchr::{memchr, memmem};

use crate::http;
use crate::limits::{MAX_RECORD, too_large};
use crate::segments::{Joined, is_segment};
use crate::sink::{Damage, Flow, Sink};
use crate::tape::Tape;

const MAGIC: &[u8] = b"WARC/";
pub(crate) const ARC_MAGIC: &[u8] = b"filedesc://";

/// How much of a record is enough to tell what it is.
const GLANCE: usize = 4096;

#[derive(Clone, Copy)]
pub(crate) enum Layout {
    Warc,
    Arc,
}

/// Whether `head` is a WARC file's, even one that has lost its first bytes.
pub(crate) fn recognise(head: &[u8]) -> bool {
    let has = |mark: &[u8]| memmem::find(head, mark).is_some();
    head.starts_with(MAGIC)
        || (!head.starts_with(b"<") && has(b"\r\n\r\nWARC/") && has(b"\nWARC-Type:"))
}

pub(crate) fn read(input: &mut Tape, layout: Layout, file: &str, sink: &mut Sink) -> Flow {
    let mut damage = Damage::default();
    // Whatever stands between two records is counted once.
    let mut astray = false;
    loop {
        let is_over = input.skip_while(|byte| byte.is_ascii_whitespace()).is_none();
        let offset = input.offset();
        if is_over {
            let Some(fault) = input.take_fault() else { return sink.report(file, damage) };
            if !astray || fault.kind() == ErrorKind::FileTooLarge {
                damage.note(offset, fault);
            }
            astray = true;
            continue;
        }
        let Some((headers, length)) = layout.open(input) else {
            if !astray {
                damage.note(offset, io::Error::other("no record starts where one should"));
            }
            astray = true;
            layout.skip(input);
            continue;
        };
        astray = length > MAX_RECORD;
        if astray {
            // The length may be wrong, so the next record is sought rather than counted to.
            let glance = interpret(&headers, input.peek(GLANCE), sink);
            if let Some(record) = glance {
                sink.record(record.and_then(|capture| Err(too_large(&capture.url))))?;
            }
            continue;
        }
        let ahead = input.peek(length + GLANCE);
        let (mut block, after) = ahead.split_at(length.min(ahead.len()));
        let is_whole = block.len() == length;
        // The tail of an ARC line can pass for a whole one, so a line break must come first.
        let is_parted = matches!(after, [] | [b'\r' | b'\n', ..]);
        let after = after.trim_ascii_start();
        let mut cause = None;
        if !is_whole || !is_parted || !(after.is_empty() || layout.begins(after)) {
            // Too great a length has swallowed the records that follow.
            if let Some(next) = layout.find(ahead).filter(|&next| next < length) {
                (block, cause) =
                    (&block[..next], Some("a record is shorter than its stated length"));
            } else if !is_whole {
                cause = Some("a record is cut short");
            }
        }
        if cause.is_none() && is_segment(&headers) {
            let joined = sink.segments.add(headers, block.to_vec());
            input.consume(length);
            send_joined(joined, sink)?;
            continue;
        }
        let (used, is_last) = (block.len(), block.len() == ahead.len());
        let mut record = interpret(&headers, block, sink);
        input.consume(used);
        if let Some(cause) = cause {
            let fault = is_last.then(|| input.take_fault()).flatten();
            // As in a browser, the start of a page is kept, unless it may be garbled.
            let is_sound = fault.as_ref().is_none_or(|it| it.kind() == ErrorKind::UnexpectedEof);
            record = record.filter(|record| is_sound && record.is_ok());
            if let (Some(Ok(capture)), false) = (&mut record, is_whole) {
                capture.truncated = true;
            }
            damage.note(offset, fault.unwrap_or_else(|| io::Error::other(cause)));
            astray = true;
        } else if let (Some(Ok(capture)), Some(digest)) = (&record, headers.get(DIGEST)) {
            sink.originals.remember(digest, capture);
        }
        record.map_or(Ok(()), |record| sink.record(record))?;
    }
}

/// Reports records that came in segments. One that lacks its end counts as cut short.
pub(crate) fn send_joined(records: Vec<Joined>, sink: &mut Sink) -> Flow {
    for Joined { headers, block, has_start, is_cut } in records {
        if !has_start {
            let detail = "it continues a record whose start is not in this input";
            sink.lose(Reason::Damaged, target(&headers), detail)?;
        } else if block.len() > MAX_RECORD {
            sink.record(Err(too_large(target(&headers))))?;
        } else if let Some(mut record) = interpret(&headers, &block, sink) {
            if let Ok(capture) = &mut record {
                capture.truncated |= is_cut;
                headers.get(DIGEST).inspect(|digest| sink.originals.remember(digest, capture));
            }
            sink.record(record)?;
        }
    }
    Ok(())
}

impl Layout {
    /// Moves past a record's headers, and returns them with the length of its block.
    fn open(self, input: &mut Tape) -> Option<(Headers, usize)> {
        let (headers, size) = match self {
            Self::Warc if self.begins(input.peek(MAGIC.len())) => {
                let size = input.find(Headers::MAX_LENGTH, Headers::length)?;
                let head = input.peek(size);
                // Headers that break off run into those of the next record.
                self.find(&head[1..]).is_none().then(|| (Headers::parse(head), size))?
            }
            Self::Warc => return None,
            Self::Arc => {
                let size = input.find(Headers::MAX_LENGTH, |bytes| memchr(b'\n', bytes))? + 1;
                (arc_headers(input.peek(size))?, size)
            }
        };
        let length = headers.get("Content-Length")?.parse().ok()?;
        input.consume(size);
        Some((headers, length))
    }

    fn begins(self, bytes: &[u8]) -> bool {
        match self {
            Self::Warc => bytes.starts_with(MAGIC),
            Self::Arc => arc_headers(&bytes[..memchr(b'\n', bytes).unwrap_or(0)]).is_some(),
        }
    }

    /// Where in `bytes` the first record begins.
    fn find(self, bytes: &[u8]) -> Option<usize> {
        match self {
            Self::Warc => memmem::find_iter(bytes, MAGIC).find(|&at| {
                let rest = &bytes[at + MAGIC.len()..];
                matches!(
                    rest,
                    [b'0' | b'1', b'.', _, b'\r' | b'\n', ..]
                        | [b'0', b'.', _, _, b'\r' | b'\n', ..]
                )
            }),
            Self::Arc => {
                ([0].into_iter().chain(memmem::find_iter(bytes, b"\nhttp").map(|at| at + 1)))
                    .find(|&at| self.begins(&bytes[at..]))
            }
        }
    }

    /// Moves on to where a record may begin.
    fn skip(self, input: &mut Tape) {
        input.consume(1);
        input.skip_to(if let Self::Warc = self { MAGIC } else { b"\n" });
    }
}

/// The WARC headers that mean the same as an ARC line: address, IP, time, type, ..., length.
fn arc_headers(line: &[u8]) -> Option<Headers> {
    let line = String::from_utf8_lossy(line);
    let fields: Vec<_> = line.trim_end().split(' ').collect();
    let is_time = |field: &&str| field.len() == 14 && field.bytes().all(|b| b.is_ascii_digit());
    // Addresses were written with their spaces.
    let at = fields.iter().skip(2).position(is_time)? + 2;
    let (url, length) = (fields[..at - 1].join("%20"), fields.last()?.parse::<usize>().ok()?);
    let (year, rest) = fields[at].split_at(4);
    let [month, day, hour, minute, second] = [0, 2, 4, 6, 8].map(|i| &rest[i..i + 2]);
    let headers = format!(
        "WARC-Type: response\nWARC-Target-URI: {url}\nContent-Type: {}\nContent-Length: {length}\n\
         WARC-Date: {year}-{month}-{day}T{hour}:{minute}:{second}Z\n",
        fields.get(at + 1)?
    );
    Some(Headers::parse(headers.as_bytes()))
}

const DIGEST: &str = "WARC-Payload-Digest";

/// WARC 1.0 gave the address in angle brackets, and wget followed it.
fn target(warc: &Headers) -> &str {
    warc.get("WARC-Target-URI").unwrap_or_default().trim_matches(['<', '>'])
}

/// `None` for the archive's own bookkeeping, such as requests and logs.
fn interpret(warc: &Headers, block: &[u8], sink: &Sink) -> Option<Result<Capture, Loss>> {
    let url = target(warc);
    let is_web = url.get(..4).is_some_and(|scheme| scheme.eq_ignore_ascii_case("http"));
    if ["metadata:", "urn:", "dns:", "filedesc:"].iter().any(|scheme| url.starts_with(scheme)) {
        return None;
    }
    let record = match warc.get("WARC-Type").unwrap_or_default() {
        "warcinfo" | "request" | "metadata" => return None,
        "response" if warc.get(Capture::MISSING).is_some() => {
            let loss = Loss::new(Reason::HttpError, url, "the site's page for any wrong address");
            Err(loss.because(Cause::Status(404)))
        }
        "response" if is_web => http::open(url, block).and_then(|(headers, body)| {
            let mut capture = http::capture(url, &headers, body, sink.wanted)?;
            // A page's own header overrules its host's file.
            capture.is_reserved |= warc.get(Capture::RESERVED).is_some()
                && headers.get(http::TDM_RESERVATION) != Some("0");
            Ok(capture)
        }),
        "response" | "resource" | "conversion" => http::capture(url, warc, block, sink.wanted),
        "revisit" => revisit(url, warc, block, sink),
        other => Err(Loss::new(Reason::NotText, url, format!("a record of the type `{other}`"))),
    };
    let date = warc.get("WARC-Date").map(str::to_owned);
    let is_cut = warc.get("WARC-Truncated").is_some();
    Some(record.map(|it| Capture { date, truncated: it.truncated || is_cut, ..it }))
}

fn revisit(url: &str, warc: &Headers, block: &[u8], sink: &Sink) -> Result<Capture, Loss> {
    // A 304 says only that the page is as it was, but a redirect or an error is one again.
    let headers = match http::open(url, block) {
        Ok((headers, _)) => headers,
        Err(_) if block.is_empty() || block.get(8..12) == Some(b" 304") => Headers::default(),
        Err(loss) => return Err(loss),
    };
    sink.wanted.admit(url, headers.get("Content-Type"))?;
    let Some(original) = warc.get(DIGEST).and_then(|digest| sink.originals.get(digest)) else {
        let target = warc.get("WARC-Refers-To-Target-URI").unwrap_or_default();
        return Err(Loss::new(Reason::Revisit, url, target));
    };
    let link_headers = headers.all("Link").map(str::to_owned).collect();
    let mut capture = Capture { url: url.to_owned(), link_headers, ..original.clone() };
    capture.robots_headers.extend(headers.all("X-Robots-Tag").map(str::to_owned));
    capture.is_reserved |= headers.get(http::TDM_RESERVATION) == Some("1");
    Ok(capture)
}
