//! Archives, mirrors and records, through every layer of packing.
#![no_main]

use std::ops::ControlFlow;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = diglot_ingest::read_stream(bytes, "input", &mut |_| ControlFlow::Continue(()));
});
