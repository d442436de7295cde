//! Reading each kind of input, whole and damaged.

mod containers;
mod damage;
mod layouts;
mod producers;
mod public;
mod segments;
mod text;

use std::fs;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;

use diglot_core::Body;
use diglot_ingest::{Item, Naming, read};
use flate2::{Compression, write::GzEncoder};

const PAGE: &str = "<p>The museum is open.</p>";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn response(path: &str, head: &str, body: &[u8]) -> Vec<u8> {
    let http = [format!("HTTP/1.1 {head}\r\n\r\n").as_bytes(), body].concat();
    let warc = format!(
        "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: <http://a.example/{path}>\r\n\
         Content-Length: {}\r\n\r\n",
        http.len()
    );
    [warc.as_bytes(), &http, b"\r\n\r\n"].concat()
}

fn page(path: &str) -> Vec<u8> {
    response(path, "200 OK", PAGE.as_bytes())
}

fn items(path: &Path) -> Vec<Item> {
    let mut items = Vec::new();
    read(path, Naming::default(), &mut |item| {
        items.push(item);
        ControlFlow::Continue(())
    })
    .unwrap();
    items
}

fn items_of(bytes: &[u8]) -> Vec<Item> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    items(file.path())
}

/// The address of each capture and the reason for each loss.
fn outline(items: &[Item]) -> Vec<&str> {
    (items.iter())
        .map(|item| match item {
            Item::Capture(capture) => capture.url.trim_start_matches("http://a.example/"),
            Item::Loss(loss) => loss.reason.name(),
            Item::Json { .. } => "json",
            Item::Warning(_) => "warning",
        })
        .collect()
}

#[test]
fn codings_are_undone_where_the_bytes_bear_them_out() {
    let zipped = gzip(PAGE.as_bytes());
    let both = [format!("{:x}\r\n", zipped.len()).as_bytes(), &zipped, b"\r\n0\r\n\r\n"].concat();
    let chunks = b"a;x=1\r\n<p>The mus\r\n10\r\neum is open.</p>\r\n0\r\n\r\n";
    for (headers, body) in [
        ("Transfer-Encoding: chunked", &chunks[..]),
        ("Transfer-Encoding: chunked", &chunks[..chunks.len() - 7]),
        ("Transfer-Encoding: chunked", PAGE.as_bytes()),
        ("content-encoding: GZIP", &zipped),
        ("Content-Encoding: gzip", PAGE.as_bytes()),
        ("Transfer-Encoding: chunked\r\nContent-Encoding: gzip", &both),
    ] {
        let items = items_of(&response("a", &format!("200 OK\r\n{headers}"), body));
        let [Item::Capture(capture)] = &items[..] else { panic!("{headers}: {items:?}") };
        assert_eq!(capture.body.as_bytes(), PAGE.as_bytes(), "{headers}");
    }
}

#[test]
fn an_archive_reads_the_same_however_it_is_compressed() {
    let plain = [page("a"), page("b")].concat();
    assert_eq!(outline(&items_of(&plain)), ["a", "b"]);
    assert_eq!(items_of(&gzip(&plain)), items_of(&plain));
    assert_eq!(items_of(&[gzip(&page("a")), gzip(&page("b"))].concat()), items_of(&plain));
}

#[test]
fn what_is_not_a_page_is_counted() {
    let archive = [
        response("a", "301 Moved\r\nLocation: /b", b""),
        response("b", "404 Not Found", PAGE.as_bytes()),
        response("c", "200 OK\r\nContent-Type: text/css", b"p {}"),
        response("d", "200 OK\r\nContent-Type: text/html", &[0; 40]),
    ];
    let expected = ["redirect", "http-error", "not-text", "not-text"];
    assert_eq!(outline(&items_of(&archive.concat())), expected);
}

#[test]
fn a_bad_json_line_costs_only_itself() {
    let lines = concat!(
        "\u{feff}{\"url\": \"a\", \"id\": 7, \"lang\": \"fr\", \"html\": \"<p>x\\ud83d\"}\r\n\n",
        "{\"url\": \n{\"url\": \"b\"}\n{\"url\": \"c\", \"html\": null, \"text\": \"y\"}",
    );
    let items = items_of(&gzip(lines.as_bytes()));
    assert_eq!(outline(&items), ["a", "damaged", "damaged", "c"]);
    let [Item::Capture(a), Item::Loss(loss), _, Item::Capture(c)] = &items[..] else { panic!() };
    assert_eq!((a.id.as_deref(), a.language.as_deref()), (Some("7"), Some("fr")));
    assert!(loss.place.ends_with("line 3"));
    assert_eq!(c.body, Body::Text("y".into()));
}

#[test]
fn files_get_addresses_from_their_folders() {
    let temp = tempfile::tempdir().unwrap();
    let root = temp.path().join("My Docs");
    for path in ["fr/b.txt", "a.example/z.html", "a.example/en/a#1.html", "s.css", ".git/HEAD"] {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), PAGE).unwrap();
    }
    let expected = ["en/a%231.html", "z.html", "file://my-docs/fr/b.txt", "not-text"];
    assert_eq!(outline(&items(&root)), expected);
    assert_eq!(outline(&items(&root.join("a.example"))), expected[..2]);
    assert_eq!(outline(&items(&root.join("fr/b.txt"))), ["file://fr/b.txt"]);
}

#[cfg(unix)]
#[test]
fn links_do_not_lead_out_of_a_folder() {
    let [inside, outside] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    fs::write(outside.path().join("a.html"), PAGE).unwrap();
    std::os::unix::fs::symlink(outside.path().join("a.html"), inside.path().join("a")).unwrap();
    std::os::unix::fs::symlink(inside.path(), inside.path().join("loop")).unwrap();
    assert_eq!(outline(&items(inside.path())), ["not-text", "not-text", "warning"]);
}

#[test]
fn the_caller_can_stop_and_a_missing_file_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, [page("a"), page("b")].concat()).unwrap();
    let mut seen = 0;
    let mut stop = |_| {
        seen += 1;
        ControlFlow::Break(())
    };
    read(file.path(), Naming::default(), &mut stop).unwrap();
    let error = read(Path::new("missing.warc"), Naming::default(), &mut stop).unwrap_err();
    assert!(error.to_string().contains("missing.warc"));
    assert_eq!(seen, 1);
}
