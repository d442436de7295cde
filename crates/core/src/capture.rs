//! One fetched resource, before anything is known of its text.

/// A resource as an archive, a mirror or a record holds it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Capture {
    /// The address, spelled as the input gave it.
    pub url: String,
    /// What relative links start from, if not `url`: a mirror may have moved the file and
    /// rewritten them.
    pub base: Option<String>,
    /// Who crawled it, where a record says so.
    pub team: Option<String>,
    /// The identifier that a JSON record came with, as JSON text.
    pub id: Option<String>,
    /// When it was fetched, in RFC 3339 form.
    pub date: Option<String>,
    /// The `Content-Type`, parameters included. It may be missing or wrong.
    pub content_type: Option<String>,
    /// The record's `lang` field, or the `Content-Language` header.
    pub language: Option<String>,
    /// The HTTP `Link` headers, which may name translations.
    pub link_headers: Vec<String>,
    /// The HTTP `Refresh` header.
    pub refresh: Option<String>,
    /// The HTTP `X-Robots-Tag` headers.
    pub robots_headers: Vec<String>,
    /// Whether its headers, or its host's own file, reserve it against text and data mining.
    pub is_reserved: bool,
    /// Whether the payload breaks off before its end.
    pub truncated: bool,
    /// The payload, with transfer and content codings undone.
    pub body: Body,
}

impl Capture {
    /// The WARC field by which a crawl notes that the host's `tdmrep.json` reserves a page.
    pub const RESERVED: &str = "Diglot-TDM-Reservation";
    /// The one by which it notes that a page is the site's answer to any wrong address.
    pub const MISSING: &str = "Diglot-Soft-404";
}

/// A payload, and how much of its reading the input has already done.
#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// Bytes whose type and encoding are still to be found.
    Bytes(Vec<u8>),
    /// Decoded markup. A charset that it declares no longer applies.
    Html(String),
    /// Decoded plain text.
    Text(String),
}

impl Body {
    /// The payload's bytes; UTF-8 where it is already decoded.
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Html(text) | Self::Text(text) => text.as_bytes(),
        }
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::Bytes(Vec::new())
    }
}
