//! HTTP responses as archives keep them.
//!
//! Crawlers often undo a coding and leave its header, so a header is believed only where the bytes
//! agree with it.

use std::io::Read;

use diglot_core::{Loss, Reason};
use flate2::bufread::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

use crate::MAX_RECORD;
use crate::headers::Headers;
use crate::sink::too_large;
use crate::stream::GZIP_MAGIC;

/// Refuses a response that does not carry the page which was asked for.
pub(crate) fn admit(url: &str, status_line: &[u8], headers: &Headers) -> Result<(), Loss> {
    let line = String::from_utf8_lossy(status_line);
    let status = line.split_whitespace().nth(1).and_then(|status| status.parse::<u16>().ok());
    let (reason, detail) = match (status, headers.get("Location")) {
        (Some(200 | 203), _) => return Ok(()),
        (Some(status @ 300..400), Some(target)) => {
            (Reason::Redirect, format!("{status} to {target}"))
        }
        (Some(status), _) => (Reason::HttpError, format!("status {status}")),
        (None, _) => (Reason::Damaged, "the response has no status line".to_owned()),
    };
    Err(Loss::new(reason, url, detail))
}

/// Undoes the transfer and content codings of a body.
pub(crate) fn decode(url: &str, headers: &Headers, mut body: Vec<u8>) -> Result<Vec<u8>, Loss> {
    let codings: Vec<_> = (headers.all("Content-Encoding").chain(headers.all("Transfer-Encoding")))
        .flat_map(|list| list.split(','))
        .map(|coding| coding.trim().to_ascii_lowercase())
        .collect();
    for coding in codings.iter().rev() {
        let is_plain = || {
            let head = &body[..body.len().min(256)];
            body.trim_ascii_start().starts_with(b"<") || str::from_utf8(head).is_ok()
        };
        body = match coding.as_str() {
            "chunked" => dechunk(&body).unwrap_or(body),
            "gzip" | "x-gzip" if body.starts_with(GZIP_MAGIC) => {
                inflate(url, MultiGzDecoder::new(&body[..]))?
            }
            "deflate" | "br" | "zstd" if is_plain() => body,
            // The standard asks for a zlib wrapper, which some servers leave out.
            "deflate" if body[0] & 0x0f == 8 => inflate(url, ZlibDecoder::new(&body[..]))?,
            "deflate" => inflate(url, DeflateDecoder::new(&body[..]))?,
            "br" | "zstd" => {
                let detail = format!("the content coding {coding} is not supported");
                return Err(Loss::new(Reason::Damaged, url, detail));
            }
            _ => body,
        };
    }
    Ok(body)
}

/// Like a browser, keeps what came before a cut.
fn inflate(url: &str, decoder: impl Read) -> Result<Vec<u8>, Loss> {
    let mut body = Vec::new();
    match decoder.take(MAX_RECORD + 1).read_to_end(&mut body) {
        _ if body.len() as u64 > MAX_RECORD => Err(too_large(url)),
        Err(cause) if body.is_empty() => Err(Loss::new(Reason::Damaged, url, cause.to_string())),
        _ => Ok(body),
    }
}

/// Joins the chunks of a body, which may be cut short. `None` if it is not in chunks.
fn dechunk(body: &[u8]) -> Option<Vec<u8>> {
    let mut joined = Vec::with_capacity(body.len());
    let (mut size, mut rest) = chunk_size(body)?;
    while size > 0 {
        let (chunk, tail) = rest.split_at(size.min(rest.len()));
        joined.extend_from_slice(chunk);
        let next = tail.strip_prefix(b"\r").unwrap_or(tail);
        if next.is_empty() {
            break;
        }
        let next = next.strip_prefix(b"\n")?;
        (size, rest) = if next.contains(&b'\n') { chunk_size(next)? } else { (0, next) };
    }
    Some(joined)
}

/// The size that opens a chunk, and what follows its line.
fn chunk_size(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let end = bytes.iter().position(|&byte| byte == b'\n')?;
    let digits = str::from_utf8(&bytes[..end]).ok()?.split(';').next()?;
    Some((usize::from_str_radix(digits.trim(), 16).ok()?, &bytes[end + 1..]))
}
