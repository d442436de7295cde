//! HTTP responses as archives keep them.
//!
//! Crawlers often undo a coding and leave its header, so a header is believed only where the bytes
//! agree with it.

use std::io::Read;

use diglot_address::resolve;
use diglot_core::{Body, Capture, Cause, Headers, Loss, Reason};
use flate2::bufread::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

use crate::compression::ZSTD_MAGIC;
use crate::gzip;
use crate::limits::{MAX_LAYERS, MAX_RECORD, too_large};
use crate::media::Wanted;

pub(crate) const TDM_RESERVATION: &str = "TDM-Reservation";

/// Parts a response into headers and body, if it carries the page that was asked for.
pub(crate) fn open<'a>(url: &str, response: &'a [u8]) -> Result<(Headers, &'a [u8]), Loss> {
    let mut rest = response.trim_ascii_start();
    // Servers of the 1990s sent the body alone.
    if rest.starts_with(b"<") {
        return Ok((Headers::default(), response));
    }
    loop {
        let (headers, body) = Headers::split(rest);
        match headers.status() {
            Some(100..200) if body.starts_with(b"HTTP/") => rest = body,
            Some(200 | 203) => return Ok((headers, body)),
            Some(status) => return Err(refusal(url, status, headers.get("Location"))),
            None => return Err(Loss::new(Reason::Damaged, url, "the response has no status line")),
        }
    }
}

/// The loss of a response whose status is not a page's.
pub(crate) fn refusal(url: &str, status: u16, location: Option<&str>) -> Loss {
    match (status, location) {
        (300..400, Some(target)) => {
            let target = resolve(url, target).unwrap_or_else(|| target.to_owned());
            Loss::new(Reason::Redirect, url, format!("{status} to {target}"))
                .because(Cause::MovedTo(target))
        }
        (301..=303 | 307 | 308, None) => {
            Loss::new(Reason::Redirect, url, format!("status {status}"))
                .because(Cause::Status(status))
        }
        _ => Loss::new(Reason::HttpError, url, format!("status {status}"))
            .because(Cause::Status(status)),
    }
}

/// The capture of a body, if it is wanted.
pub(crate) fn capture(
    url: &str,
    headers: &Headers,
    body: &[u8],
    wanted: Wanted,
) -> Result<Capture, Loss> {
    let content_type = headers.get("Content-Type");
    wanted.admit(url, content_type)?;
    let stated = headers.get("Content-Length").and_then(|length| length.parse().ok());
    let truncated = stated.is_some_and(|length: usize| body.len() < length);
    let mut body = decode(url, headers, body.to_vec())?;
    // Sitemaps are served as gzip files, rather than with a content coding.
    if body.starts_with(gzip::MAGIC) && (url.contains("sitemap") || url.ends_with(".xml.gz")) {
        body = inflate(url, MultiGzDecoder::new(&body[..]))?;
    }
    wanted.admit_bytes(url, &body)?;
    Ok(Capture {
        url: url.to_owned(),
        content_type: content_type.map(str::to_owned),
        language: headers.get("Content-Language").map(str::to_owned),
        link_headers: headers.all("Link").map(str::to_owned).collect(),
        robots_headers: headers.all("X-Robots-Tag").map(str::to_owned).collect(),
        is_reserved: headers.get(TDM_RESERVATION) == Some("1"),
        refresh: headers.get("Refresh").map(str::to_owned),
        truncated,
        body: Body::Bytes(body),
        ..Capture::default()
    })
}

/// Undoes the transfer and content codings of a body.
fn decode(url: &str, headers: &Headers, mut body: Vec<u8>) -> Result<Vec<u8>, Loss> {
    let codings: Vec<_> = (headers.all("Content-Encoding").chain(headers.all("Transfer-Encoding")))
        .flat_map(|list| list.split(','))
        .map(|coding| coding.trim().to_ascii_lowercase())
        .collect();
    if codings.len() > MAX_LAYERS {
        return Err(Loss::new(Reason::OverLimit, url, "encoded too many times over"));
    }
    for coding in codings.iter().rev() {
        let is_plain = || {
            let head = &body[..body.len().min(256)];
            body.trim_ascii_start().starts_with(b"<")
                || body.starts_with(b"%PDF-")
                || str::from_utf8(head).is_ok()
        };
        body = match coding.as_str() {
            "chunked" => dechunk(&body).unwrap_or(body),
            "gzip" | "x-gzip" if body.starts_with(gzip::MAGIC) => {
                inflate(url, MultiGzDecoder::new(&body[..]))?
            }
            "zstd" if body.starts_with(ZSTD_MAGIC) => zstd::Decoder::with_buffer(&body[..])
                .map_err(|cause| Loss::new(Reason::Damaged, url, cause.to_string()))
                .and_then(|decoder| inflate(url, decoder))?,
            "deflate" if is_plain() => body,
            "br" if str::from_utf8(&body).is_ok() => body,
            // The standard asks for a zlib wrapper, which some servers leave out.
            "deflate" if body[0] & 0x0f == 8 => inflate(url, ZlibDecoder::new(&body[..]))?,
            "deflate" => inflate(url, DeflateDecoder::new(&body[..]))?,
            // Brotli has no magic number, so only a failure shows that it was already undone.
            "br" => {
                match inflate(url, brotli_decompressor::Decompressor::new(&body[..], 1 << 16)) {
                    Err(loss) if loss.reason == Reason::Damaged && is_plain() => body,
                    decoded => decoded?,
                }
            }
            _ => body,
        };
    }
    Ok(body)
}

/// Like a browser, keeps what came before a cut.
fn inflate(url: &str, mut decoder: impl Read) -> Result<Vec<u8>, Loss> {
    let mut body = Vec::new();
    match decoder.by_ref().take(MAX_RECORD as u64).read_to_end(&mut body) {
        Ok(MAX_RECORD) if decoder.read(&mut [0]).is_ok_and(|more| more > 0) => Err(too_large(url)),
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
