//! What one record is known by: its words if it is text, and else its address or its bytes.

use diglot_address::reversed;
use diglot_core::{Body, Capture, Reason};
use diglot_extract::Extractor;
use diglot_measure::fingerprint::{MinHash, Shingles, Sketch};
use sha2::{Digest, Sha256};

use super::FingerprintSettings;

pub(super) struct Mark {
    pub team: String,
    pub url: String,
    /// The record's hash, unless a near-duplicate has a lower one.
    pub hash: [u8; 32],
    /// The sketch of a text, and its shingles as bytes.
    pub text: Option<(Sketch, Vec<u8>)>,
}

impl Mark {
    pub fn new(
        capture: Capture,
        default_team: &str,
        settings: &FingerprintSettings,
        minhash: &MinHash,
        extractor: &mut Extractor,
    ) -> Self {
        let shingles = shingles(&capture, extractor).filter(|shingles| !shingles.is_empty());
        let bytes = capture.body.as_bytes();
        let hash = if shingles.is_some() || (settings.binaries_by_content && !bytes.is_empty()) {
            Sha256::digest(bytes)
        } else {
            Sha256::digest(reversed(&capture.url))
        };
        let team = capture.team.as_deref().map(str::trim).filter(|team| !team.is_empty());
        Self {
            team: team.unwrap_or(default_team).to_owned(),
            url: capture.url,
            hash: hash.into(),
            text: shingles.map(|shingles| (minhash.sketch(&shingles), shingles.to_bytes())),
        }
    }
}

fn shingles(capture: &Capture, extractor: &mut Extractor) -> Option<Shingles> {
    let is_page = matches!(capture.body, Body::Html(_))
        || capture
            .content_type
            .as_ref()
            .is_some_and(|kind| kind.contains("html") || kind.contains("plain"));
    match &capture.body {
        Body::Text(text) => Some(Shingles::new([text.as_str()])),
        Body::Bytes(bytes) if !is_text(capture.content_type.as_deref(), bytes) => None,
        Body::Bytes(_) | Body::Html(_) => {
            match extractor.extract(capture) {
                Ok(document) => Some(Shingles::new(document.blocks.iter().map(|it| &*it.text))),
                // An error page or an API's answer gives no corpus, but has its copies like any text.
                Err(loss)
                    if is_page && matches!(loss.reason, Reason::HttpError | Reason::NotText) =>
                {
                    Some(Shingles::new([&*String::from_utf8_lossy(capture.body.as_bytes())]))
                }
                Err(_) => None,
            }
        }
    }
}

/// A PDF is a binary even where its text could be read, so that it matches a CDR record of it.
pub fn is_text(content_type: Option<&str>, bytes: &[u8]) -> bool {
    match content_type.unwrap_or_default().trim().to_ascii_lowercase().as_str() {
        "" => bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii().starts_with(b"<"),
        kind => kind.starts_with("text") || kind.contains("html"),
    }
}
