//! The same pages, packed in every way.

use std::fs;
use std::io::{Cursor, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use diglot_core::Body;
use diglot_ingest::Item;

use crate::{PAGE, gzip, items, items_of, outline, page, response};

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn tar(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, bytes) in entries {
        let mut header = tar::Header::new_ustar();
        // The builder refuses the names that a hostile archive has.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(bytes.len() as u64);
        header.set_cksum();
        tar.append(&header, *bytes).unwrap();
    }
    tar.into_inner().unwrap()
}

fn bodies(items: &[Item]) -> Vec<&Body> {
    items
        .iter()
        .filter_map(|item| if let Item::Capture(it) = item { Some(&it.body) } else { None })
        .collect()
}

#[test]
fn compression_and_packing_are_told_by_content() {
    let warc = [page("a"), page("b")].concat();
    let mirror: [(&str, &[u8]); 2] =
        [("a.example/a", PAGE.as_bytes()), ("a.example/b", PAGE.as_bytes())];
    for (name, bytes) in [
        ("zstd", zstd::encode_all(&*warc, 1).unwrap()),
        ("WACZ", zip(&[("archive/data.warc.gz", &gzip(&warc))])),
        ("zip", zip(&mirror)),
        ("tar.gz", gzip(&tar(&mirror))),
    ] {
        let items = items_of(&bytes);
        assert_eq!(outline(&items), ["a", "b"], "{name}");
        assert!(bodies(&items).iter().all(|body| body.as_bytes() == PAGE.as_bytes()), "{name}");
    }
    let xz = BASE64_STANDARD.decode("/Td6WFoAAAFpIt42AgAhAQwAAACPmEGcAQAqeyJ1cmwiOiJodHRwOi8vYS5leGFtcGxlL2EiLCJ0ZXh0IjoiT3BlbiJ9CgAAW+itLwABPytXZuTUkEKZDQEAAAAAAVla");
    assert_eq!(bodies(&items_of(&xz.unwrap())), [&Body::Text("Open".into())]);
}

#[test]
fn an_office_file_is_a_document_and_not_a_container() {
    let docx = zip(&[("[Content_Types].xml", b""), ("word/document.xml", b"<p/>")]);
    assert_eq!(bodies(&items_of(&zip(&[("a.docx", &docx)]))), [&Body::Bytes(docx)]);
}

#[test]
fn an_entry_cannot_name_a_place_outside_its_archive() {
    let items =
        items_of(&tar(&[("../../etc/a.html", PAGE.as_bytes()), ("/b.html", PAGE.as_bytes())]));
    let urls = outline(&items);
    assert!(
        urls.len() == 2 && urls.iter().all(|url| url.starts_with("file://") && !url.contains("..")),
        "{urls:?}"
    );
}

#[test]
fn a_revisit_gives_the_page_that_it_refers_to() {
    let with = |header: &str, record: Vec<u8>| {
        [b"WARC/1.1\r\n", header.as_bytes(), &record[10..]].concat()
    };
    let revisit = |digest: &str| {
        let record = String::from_utf8(response("b", "200 OK", b"")).unwrap();
        with(
            &format!("WARC-Payload-Digest: {digest}\r\n"),
            record.replace("response", "revisit").into(),
        )
    };
    let items = items_of(
        &[with("WARC-Payload-Digest: x\r\n", page("a")), revisit("x"), revisit("y")].concat(),
    );
    assert_eq!(outline(&items), ["a", "b", "revisit"]);
    assert_eq!(bodies(&items)[1].as_bytes(), PAGE.as_bytes());
}

#[test]
fn crawl_records_may_hold_lists_and_nulls_and_be_one_array() {
    let records = [
        r#"{"url": ["http://a.example/a"], "raw_content": ["<p>A"], "content_type": ["text/html"], "team": "red"}"#,
        r#"{"url": "http://a.example/b", "raw_content": null, "content_type": "text/html", "team": null}"#,
        r#"{"url": "http://a.example/c", "raw_content": "C", "content_type": "text/plain"}"#,
    ];
    for text in [records.join("\n"), format!("[{}]", records.join(","))] {
        let items = items_of(text.as_bytes());
        assert_eq!(outline(&items), ["a", "not-text", "c"]);
        assert!(matches!(&items[0], Item::Capture(first) if first.team.as_deref() == Some("red")));
    }
}

#[test]
fn bitextors_formats_are_read() {
    let [html, text] = [PAGE, "The museum is open."].map(|it| BASE64_STANDARD.encode(it));
    let lett = items_of(
        format!("en\ttext/html\tcharset=utf-8\thttp://a.example/a\t{html}\t{text}\n").as_bytes(),
    );
    assert_eq!((outline(&lett), bodies(&lett)[0].as_bytes()), (vec!["a"], PAGE.as_bytes()));

    let folder = tempfile::tempdir().unwrap();
    let english = folder.path().join("en");
    fs::create_dir(&english).unwrap();
    fs::write(english.join("text.gz"), gzip(format!("{text}\n").as_bytes())).unwrap();
    fs::write(english.join("url.gz"), gzip(b"http://a.example/a http://a.example/b\n")).unwrap();
    let columns = items(folder.path());
    assert_eq!(outline(&columns), ["a", "b"]);
    assert_eq!(bodies(&columns)[1], &Body::Text("The museum is open.".into()));
}

#[test]
fn httracks_comment_gives_the_real_address() {
    let comment =
        "<!-- Mirrored from a.example/news.php?id=7&lang=fr by HTTrack Website Copier/3.x -->";
    let page = format!("<html>{comment}{PAGE}");
    assert_eq!(
        outline(&items_of(&zip(&[("a.example/news3441.html", page.as_bytes())]))),
        ["news.php?id=7&lang=fr"]
    );
}
