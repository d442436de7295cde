//! The XML of office documents and EPUB. It is zipped here, since random bytes would never pass a
//! checksum.
#![no_main]

use std::cell::RefCell;
use std::io::{Cursor, Write};

use diglot_core::{Body, Capture};
use diglot_extract::Extractor;
use zip::{ZipWriter, write::SimpleFileOptions};

const PARTS: &[u8] = b"<a Id='1' Type='sharedStrings' Target='a'/>";

thread_local! {
    /// Making one takes far longer than a run.
    static EXTRACTOR: RefCell<Extractor> = RefCell::new(Extractor::new(&[]));
}

libfuzzer_sys::fuzz_target!(|xml: &[u8]| {
    let parts: &[(&str, &[u8])] = match xml.len() % 5 {
        0 => &[("word/document.xml", xml), ("word/styles.xml", xml)],
        1 => &[("content.xml", xml), ("styles.xml", xml)],
        2 => &[
            ("ppt/presentation.xml", b"<sldId r:id='1'/>"),
            ("ppt/_rels/presentation.xml.rels", PARTS),
            ("ppt/_rels/a.rels", xml),
            ("ppt/a", xml),
        ],
        3 => &[
            ("xl/workbook.xml", b"<sheet r:id='1'/>"),
            ("xl/_rels/workbook.xml.rels", PARTS),
            ("xl/_rels/a.rels", xml),
            ("xl/a", xml),
        ],
        _ => &[("META-INF/container.xml", b"<a full-path='b'/>"), ("b", xml), ("c", xml)],
    };
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    let body = Body::Bytes(zip.finish().unwrap().into_inner());
    let capture = Capture { body, ..Capture::default() };
    _ = EXTRACTOR.with_borrow_mut(|extractor| extractor.extract(&capture));
});
