//! Records that go on in `continuation` records.

use std::fs;

use diglot_ingest::Item;

use crate::{PAGE, items, items_of, outline, page};

/// One response in three segments, the first of which ends within its HTTP headers.
fn segments() -> [Vec<u8>; 3] {
    let http = format!("HTTP/1.1 200 OK\r\n\r\n{PAGE}");
    let rest = "WARC-Type: continuation\r\nWARC-Segment-Origin-ID: <urn:a>";
    let last = format!("{rest}\r\nWARC-Segment-Total-Length: {}", http.len());
    let first = "WARC-Type: response\r\nWARC-Record-ID: <urn:a>";
    [(1, first, &http[..9]), (2, rest, &http[9..32]), (3, &last, &http[32..])].map(
        |(number, fields, block)| {
            let head = format!(
                "WARC/1.1\r\n{fields}\r\nWARC-Target-URI: http://a.example/a\r\n\
                 WARC-Segment-Number: {number}\r\nContent-Length: {}",
                block.len()
            );
            format!("{head}\r\n\r\n{block}\r\n\r\n").into_bytes()
        },
    )
}

#[test]
fn segments_are_joined_in_any_order_and_across_files() {
    let [first, second, third] = segments();
    let expected = items_of(&[page("b"), page("a")].concat());
    assert_eq!(items_of(&[&first[..], &page("b"), &second, &third].concat()), expected);
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [("0", page("b")), ("1", third), ("2", first), ("3", second)] {
        fs::write(folder.path().join(name).with_extension("warc"), bytes).unwrap();
    }
    assert_eq!(items(folder.path()), expected);
}

#[test]
fn a_record_without_its_end_is_cut_short_and_one_without_its_start_is_counted() {
    let [first, second, third] = segments();
    let items = items_of(&[&first[..], &second].concat());
    let [Item::Capture(capture)] = &items[..] else { panic!("{items:?}") };
    assert!(capture.truncated && capture.body.as_bytes() == b"<p>The museum");
    assert_eq!(outline(&items_of(&[second, third].concat())), ["damaged"]);
}
