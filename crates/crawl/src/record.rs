//! A WARC record, with the fields that diglot adds to it.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};
use std::time::{Duration, SystemTime};

use diglot_address::redact;
use diglot_core::Headers;
use flate2::bufread::GzDecoder;
use xxhash_rust::xxh3::xxh3_128;

use crate::fetch::Response;
use crate::secrets::{is_secret_header, token_digest};

/// Names the language that was asked for, where one address has several.
pub const VARIANT: &str = "Diglot-Accept-Language";
pub const TOKENS: &str = "Diglot-Token-Digest";
/// Marks an answer whose language a cookie chose.
pub const BY_COOKIE: &str = "Diglot-Language-Cookie";
/// Marks a page as a browser showed it.
pub const RENDERED: &str = "Diglot-Rendered";
const RESPONSE: &[u8] = b"WARC/1.1\r\nWARC-Type: response";
const ASIDE: &[u8] = b"WARC/1.1\r\nWARC-Type: metadata";

/// One WARC record, not compressed.
pub struct Record(pub Vec<u8>);

impl Record {
    pub fn new(kind: &str, fields: &str, block: &[u8]) -> Self {
        let now = SystemTime::now();
        let id = format!("{:032x}", xxh3_128(format!("{now:?}{fields}").as_bytes()));
        let id = [
            &id[..8],
            &id[8..12],
            &format!("4{}", &id[13..16]),
            &format!("8{}", &id[17..20]),
            &id[20..],
        ]
        .join("-");
        let digest: String = ring::digest::digest(&ring::digest::SHA256, block)
            .as_ref()
            .iter()
            .map(|b| format!("{b:02x}"))
            .collect();
        let head = format!(
            "WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:uuid:{id}>\r\nWARC-Date: {}\r\n{fields}\
             WARC-Block-Digest: sha256:{digest}\r\nContent-Length: {}\r\n\r\n",
            humantime::format_rfc3339_seconds(now),
            block.len()
        );
        Self([head.as_bytes(), block, b"\r\n\r\n"].concat())
    }

    pub fn of_response(url: &str, variant: &str, response: &Response) -> Self {
        let reason = ureq::http::StatusCode::from_u16(response.status)
            .ok()
            .and_then(|s| s.canonical_reason());
        let mut head = format!("HTTP/1.1 {} {}\r\n", response.status, reason.unwrap_or("Unknown"));
        for (name, value) in &response.headers {
            if !is_secret_header(name) && !matches!(&**name, "transfer-encoding" | "content-length")
            {
                head += &format!("{name}: {}\r\n", redact(value));
            }
        }
        head += &format!("content-length: {}\r\n\r\n", response.body.len());
        let mut fields = format!(
            "WARC-Target-URI: {}\r\nContent-Type: application/http; msgtype=response\r\n",
            redact(url)
        );
        fields.extend(response.truncated.map(|why| format!("WARC-Truncated: {why}\r\n")));
        fields.extend((!variant.is_empty()).then(|| format!("{VARIANT}: {variant}\r\n")));
        fields.extend(token_digest(url).map(|digest| format!("{TOKENS}: {digest}\r\n")));
        Self::new("response", &fields, &[head.as_bytes(), &response.body].concat())
    }

    /// Makes it an answer that only the crawler needs, which readers of the archive pass over.
    pub fn set_aside(&mut self) {
        if self.0.starts_with(RESPONSE) {
            self.0[..ASIDE.len()].copy_from_slice(ASIDE);
        }
    }

    /// The record as it was before any [`Self::set_aside`].
    pub fn readable(&self) -> Cow<'_, [u8]> {
        self.0
            .strip_prefix(ASIDE)
            .map_or(Cow::from(&self.0), |rest| [RESPONSE, rest].concat().into())
    }

    /// Reads one gzip member.
    pub fn unzip(input: impl BufRead) -> io::Result<Self> {
        const MAX_RECORD: u64 = 256 << 20;
        let mut bytes = Vec::new();
        GzDecoder::new(input).take(MAX_RECORD).read_to_end(&mut bytes)?;
        if bytes.starts_with(b"WARC/") {
            Ok(Self(bytes))
        } else {
            Err(io::Error::other("not a WARC record"))
        }
    }

    pub fn field(&self, name: &str) -> Option<String> {
        Headers::split(&self.0).0.get(name).map(str::to_owned)
    }

    /// Adds or removes a field that says only yes, and tells whether that changed the record.
    pub fn mark(&mut self, name: &str, is_set: bool) -> bool {
        if self.field(name).is_some() == is_set {
            return false;
        }
        let line = format!("{name}: 1\r\n").into_bytes();
        // The last line of the head is blank.
        let end = Headers::length(&self.0).map_or(0, |length| length - 2);
        if is_set {
            self.0.splice(end..end, line);
        } else if let Some(at) = self.0[..end].windows(line.len()).position(|it| it == line) {
            self.0.drain(at..at + line.len());
        }
        true
    }

    pub fn is_younger_than(&self, age: Duration) -> bool {
        let date = self.field("WARC-Date").and_then(|date| humantime::parse_rfc3339(&date).ok());
        date.and_then(|date| date.elapsed().ok()).is_some_and(|elapsed| elapsed < age)
    }

    pub fn response(&self) -> Response {
        let (head, body) = Headers::split(Headers::split(&self.0).1);
        Response {
            status: head.status().unwrap_or(0),
            headers: head
                .iter()
                .map(|(name, value)| (name.to_ascii_lowercase(), value.to_owned()))
                .collect(),
            body: body.strip_suffix(b"\r\n\r\n").unwrap_or(body).to_vec(),
            truncated: self.field("WARC-Truncated").map(|why| match &*why {
                "time" => "time",
                "length" => "length",
                _ => "unspecified",
            }),
        }
    }
}
