//! Which resources may be documents.

use diglot_address::is_locale_file;
use diglot_core::{Loss, Reason};

/// What a caller wants of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// Documents. Images, scripts and the like are losses.
    Documents,
    /// Every resource, whatever its type.
    Resources,
    /// Every resource, but JSON records as they were written.
    Verbatim,
}

impl Wanted {
    /// Refuses an unwanted resource by its address or media type.
    pub(crate) fn admit(self, url: &str, content_type: Option<&str>) -> Result<(), Loss> {
        if self == Self::Documents { admit(url, content_type) } else { Ok(()) }
    }

    /// Refuses an unwanted resource by its first bytes.
    pub(crate) fn admit_bytes(self, url: &str, bytes: &[u8]) -> Result<(), Loss> {
        if self == Self::Documents { admit_bytes(url, bytes) } else { Ok(()) }
    }
}

/// The media type that a file's extension suggests.
pub(crate) fn type_by_extension(url: &str) -> Option<&'static str> {
    let (_, extension) = url.split('?').next()?.rsplit_once('.')?;
    Some(match extension.to_ascii_lowercase().as_str() {
        "html" | "htm" | "shtml" => "text/html",
        "xhtml" => "application/xhtml+xml",
        "txt" => "text/plain",
        "md" | "markdown" | "mdx" => "text/markdown",
        "pdf" => "application/pdf",
        "epub" => "application/epub+zip",
        "odt" => "application/vnd.oasis.opendocument.text",
        "docx" => "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        "odp" => "application/vnd.oasis.opendocument.presentation",
        "ods" => "application/vnd.oasis.opendocument.spreadsheet",
        "pptx" => "application/vnd.openxmlformats-officedocument.presentationml.presentation",
        "xlsx" => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        "srt" => "application/x-subrip",
        "vtt" => "text/vtt",
        "css" => "text/css",
        "js" | "mjs" => "text/javascript",
        "json" | "map" | "webmanifest" => "application/json",
        "svg" => "image/svg+xml",
        _ => return None,
    })
}

/// Refuses a resource whose address or media type shows that it is not a document.
fn admit(url: &str, content_type: Option<&str>) -> Result<(), Loss> {
    if url.ends_with("/robots.txt") {
        return Err(Loss::new(Reason::NotText, url, "rules for crawlers"));
    }
    let essence = content_type.unwrap_or_default().split(';').next().unwrap_or_default();
    let essence = essence.trim().to_ascii_lowercase();
    let (kind, subtype) = essence.split_once('/').unwrap_or_default();
    let is_asset = matches!(kind, "image" | "audio" | "video" | "font")
        || matches!(subtype, "css" | "dns" | "wasm" | "rss+xml" | "atom+xml")
        || ["javascript", "ecmascript"].iter().any(|end| subtype.ends_with(end))
        || (subtype.ends_with("json") && !is_locale_file(url));
    if is_asset { Err(Loss::new(Reason::NotText, url, essence)) } else { Ok(()) }
}

/// Refuses a resource whose first bytes are those of no format that can be read.
fn admit_bytes(url: &str, bytes: &[u8]) -> Result<(), Loss> {
    let head = &bytes[..bytes.len().min(512)];
    let is_binary = |byte: &&u8| matches!(byte, 0..=8 | 0x0e..=0x1a | 0x1c..=0x1f);
    let detail = match head {
        // UTF-16, and markup with a stray control character.
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'<', ..] => return Ok(()),
        [b'%', b'P', b'D', b'F', b'-', ..] | [b'P', b'K', 3, 4, ..] => return Ok(()),
        // An old or encrypted Office file, of which the extractor can say more.
        [0xd0, 0xcf, 0x11, 0xe0, ..] => return Ok(()),
        _ if is_bare_utf16(head) => return Ok(()),
        _ if head.iter().filter(is_binary).count() > 1 + head.len() / 64 => "binary data",
        _ => return Ok(()),
    };
    Err(Loss::new(Reason::NotText, url, detail))
}

/// Whether `head` is UTF-16 without a byte order mark: the high bytes of one script vary little.
fn is_bare_utf16(head: &[u8]) -> bool {
    let units = head.as_chunks::<2>().0;
    [u16::from_le_bytes, u16::from_be_bytes].iter().any(|unit| {
        let is_text = |&bytes| matches!(unit(bytes), 9..=13 | 0x20..0x1000 | 0x2000..0x2070);
        units.iter().all(is_text)
    })
}
