//! The XML of DOCX, ODT and EPUB. It is zipped here, since random bytes would never pass a checksum.
#![no_main]

use std::io::{Cursor, Write};

use diglot_core::{Body, Capture};
use diglot_extract::Extractor;
use zip::{ZipWriter, write::SimpleFileOptions};

libfuzzer_sys::fuzz_target!(|xml: &[u8]| {
    let parts: &[(&str, &[u8])] = match xml.len() % 3 {
        0 => &[("word/document.xml", xml), ("word/styles.xml", xml)],
        1 => &[("content.xml", xml)],
        _ => &[("META-INF/container.xml", b"<a full-path='b'/>"), ("b", xml), ("c", xml)],
    };
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    let body = Body::Bytes(zip.finish().unwrap().into_inner());
    _ = Extractor::new(&[]).extract(&Capture { body, ..Capture::default() });
});
