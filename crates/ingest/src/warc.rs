//! WARC files.
//!
//! fastwarc was weighed. It is no faster (0.15 CPU s each for 48 MB, gzipped by record), and it
//! passed over a bad length and a hole in a file without an error, where damage must be counted.

use std::io::{self, BufRead, Read, Take};

use diglot_core::{Body, Capture, Loss, Reason};

use crate::headers::{Headers, MAX_HEADERS};
use crate::sink::{Halt, Sink, too_large};
use crate::stream::read_line;
use crate::{MAX_RECORD, http, media};

pub(crate) const MAGIC: &[u8] = b"WARC/";

/// The part of the stream that is one record's content.
type Content<'a> = Take<&'a mut dyn BufRead>;

pub(crate) fn read(input: &mut dyn BufRead, place: &str, sink: &mut Sink) -> Result<(), Halt> {
    let mut record = Record::default();
    let mut line = Vec::new();
    let mut number = 0;
    // Whatever stands between records is counted once and passed over.
    let mut astray = false;
    while read_line(input, &mut line, MAX_HEADERS)? {
        let mut length = None;
        if line.starts_with(MAGIC) {
            (number, astray) = (number + 1, false);
            record.warc.read(input)?;
            length = record.warc.get("Content-Length").and_then(|length| length.parse().ok());
        }
        if let Some(length) = length {
            let content = &mut (&mut *input as &mut dyn BufRead).take(length);
            let outcome = record.read(content);
            if let Err(Failure::Stream(cause)) = outcome {
                return Err(cause.into());
            }
            io::copy(content, &mut io::sink())?;
            match outcome {
                _ if content.limit() > 0 => {
                    return Err(io::Error::other(format!("record {number} is cut short")).into());
                }
                Ok(Some(capture)) => sink.record(Ok(capture))?,
                Err(Failure::Record(loss)) => sink.record(Err(loss))?,
                _ => {}
            }
        } else if !astray && !line.trim_ascii().is_empty() {
            astray = true;
            let place = format!("{place}, record {number}");
            sink.lose(Reason::Damaged, &place, "its Content-Length is missing or wrong")?;
        }
    }
    Ok(())
}

/// Why a record gave no capture.
enum Failure {
    Record(Loss),
    Stream(io::Error),
}

impl From<Loss> for Failure {
    fn from(loss: Loss) -> Self {
        Self::Record(loss)
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::Stream(cause)
    }
}

/// The headers of the current record.
#[derive(Default)]
struct Record {
    warc: Headers,
    status_line: Vec<u8>,
    http: Headers,
}

impl Record {
    /// `None` for the archive's own bookkeeping, such as requests and logs.
    fn read(&mut self, content: &mut Content) -> Result<Option<Capture>, Failure> {
        // WARC 1.0 gave the address in angle brackets, and wget followed it.
        let url = self.warc.get("WARC-Target-URI").unwrap_or_default().trim_matches(['<', '>']);
        let is_web = url.get(..4).is_some_and(|scheme| scheme.eq_ignore_ascii_case("http"));
        let is_bookkeeping = ["metadata:", "urn:", "dns:"].iter().any(|it| url.starts_with(it));
        let headers = match self.warc.get("WARC-Type").unwrap_or_default() {
            _ if is_bookkeeping => return Ok(None),
            "response" if is_web => {
                read_line(content, &mut self.status_line, MAX_HEADERS)?;
                self.http.read(content)?;
                http::admit(url, &self.status_line, &self.http)?;
                &self.http
            }
            "response" | "resource" | "conversion" => &self.warc,
            "revisit" => return Err(Loss::new(Reason::Revisit, url, "").into()),
            _ => return Ok(None),
        };
        let content_type = headers.get("Content-Type");
        media::admit(url, content_type)?;
        if content.limit() > MAX_RECORD {
            return Err(too_large(url).into());
        }
        let mut body = Vec::with_capacity(content.limit() as usize);
        content.read_to_end(&mut body)?;
        let body = http::decode(url, headers, body)?;
        media::admit_bytes(url, &body)?;
        Ok(Some(Capture {
            url: url.to_owned(),
            date: self.warc.get("WARC-Date").map(str::to_owned),
            content_type: content_type.map(str::to_owned),
            language: headers.get("Content-Language").map(str::to_owned),
            link_headers: headers.all("Link").map(str::to_owned).collect(),
            body: Body::Bytes(body),
            ..Capture::default()
        }))
    }
}
