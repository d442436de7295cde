//! Which resources may be documents.

use diglot_core::{Loss, Reason};

/// The media type that a file's extension suggests.
pub(crate) fn type_by_extension(url: &str) -> Option<&'static str> {
    let (_, extension) = url.split('?').next()?.rsplit_once('.')?;
    Some(match extension.to_ascii_lowercase().as_str() {
        "html" | "htm" | "xhtml" | "shtml" => "text/html",
        "txt" => "text/plain",
        "md" | "markdown" => "text/markdown",
        "css" => "text/css",
        "js" | "mjs" => "text/javascript",
        "json" | "map" | "webmanifest" => "application/json",
        "svg" => "image/svg+xml",
        _ => return None,
    })
}

/// Refuses a resource whose address or media type shows that it is not a document.
pub(crate) fn admit(url: &str, content_type: Option<&str>) -> Result<(), Loss> {
    if url.ends_with("/robots.txt") {
        return Err(Loss::new(Reason::NotText, url, "rules for crawlers"));
    }
    let essence = content_type.unwrap_or_default().split(';').next().unwrap_or_default();
    let essence = essence.trim().to_ascii_lowercase();
    let (kind, subtype) = essence.split_once('/').unwrap_or_default();
    let is_asset = matches!(kind, "image" | "audio" | "video" | "font")
        || matches!(subtype, "css" | "dns" | "wasm" | "rss+xml" | "atom+xml")
        || ["javascript", "ecmascript", "json"].iter().any(|end| subtype.ends_with(end));
    if is_asset { Err(Loss::new(Reason::NotText, url, essence)) } else { Ok(()) }
}

/// Refuses a resource whose first bytes are those of no format that can be read.
pub(crate) fn admit_bytes(url: &str, bytes: &[u8]) -> Result<(), Loss> {
    let head = &bytes[..bytes.len().min(512)];
    let is_binary = |byte: &&u8| matches!(byte, 0..=8 | 0x0e..=0x1a | 0x1c..=0x1f);
    let detail = match head {
        // UTF-16, and markup with a stray control character.
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'<', ..] => return Ok(()),
        [b'%', b'P', b'D', b'F', b'-', ..] | [b'P', b'K', 3, 4, ..] => return Ok(()),
        _ if head.iter().filter(is_binary).count() > 1 + head.len() / 64 => "binary data",
        _ => return Ok(()),
    };
    Err(Loss::new(Reason::NotText, url, detail))
}
