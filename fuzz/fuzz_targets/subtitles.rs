//! SRT and WebVTT: any text after a first time gives clean blocks that have times, or a loss.
#![no_main]

use std::cell::RefCell;

use diglot_core::{Body, Capture};
use diglot_extract::Extractor;

const STARTS: [&str; 2] =
    ["1\n00:00:01,000 --> 00:00:02,000\n", "WEBVTT\n\n00:01.000 --> 00:02.000\n"];

thread_local! {
    /// Making one takes far longer than a run.
    static EXTRACTOR: RefCell<Extractor> = RefCell::new(Extractor::new(&[]));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = STARTS[bytes.len() % STARTS.len()].to_owned() + &String::from_utf8_lossy(bytes);
    let capture = Capture { body: Body::Bytes(text.into()), ..Capture::default() };
    let page = EXTRACTOR.with_borrow_mut(|extractor| extractor.extract(&capture));
    for block in page.iter().flat_map(|page| &page.blocks) {
        assert!(!block.text.is_empty() && !block.text.contains(char::is_control));
        assert!(block.time.is_some());
    }
});
