//! Decoding, HTML, Markdown and plain text: any bytes give clean blocks or a loss.
#![no_main]

use diglot_core::{Body, Capture};
use diglot_extract::Extractor;

const TYPES: [&str; 4] = ["", "text/html; charset=shift_jis", "text/markdown", "text/plain"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let content_type = Some(TYPES[bytes.len() % TYPES.len()].into());
    let capture = Capture { content_type, body: Body::Bytes(bytes.into()), ..Capture::default() };
    for block in Extractor::new(&[]).extract(&capture).iter().flat_map(|page| &page.blocks) {
        assert!(!block.text.is_empty() && !block.text.contains(char::is_control));
    }
});
