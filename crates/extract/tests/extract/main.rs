//! What comes out of each kind of document. One binary, to link once.

mod encodings;
mod inline;
mod languages;
mod limits;
mod locales;
mod manuals;
mod office;
mod pages;
mod subtitles;
mod tree;

use diglot_core::{Body, Capture, Document, Loss};
use diglot_extract::Extractor;

/// Reads bytes as a server might have sent them.
fn read(url: &str, content_type: &str, bytes: impl Into<Vec<u8>>) -> Result<Document, Loss> {
    let capture = Capture {
        url: url.into(),
        content_type: Some(content_type.into()),
        body: Body::Bytes(bytes.into()),
        ..Capture::default()
    };
    Extractor::new(&[]).extract(&capture)
}

fn texts(document: &Document) -> Vec<&str> {
    document.blocks.iter().map(|block| block.text.as_str()).collect()
}

/// The blocks of a file, with a bar between each two.
fn shown(name: &str, text: &str) -> String {
    let content_type = if name.ends_with(".html") { "text/html" } else { "" };
    texts(&read(&format!("file://site/{name}"), content_type, text).unwrap()).join("|")
}
