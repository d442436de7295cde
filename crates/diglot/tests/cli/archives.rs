//! Archives as crawlers write them.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;

use crate::support::{EN, FR, Folder, twins, zipped};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn response(url: &str, status: &str, headers: &str, body: &[u8]) -> Vec<u8> {
    let head =
        format!("HTTP/1.1 {status}\r\nContent-Type: text/html; charset=utf-8\r\n{headers}\r\n");
    let warc = format!(
        "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\n\
         WARC-Date: 2024-05-01T12:00:00Z\r\nContent-Type: application/http; msgtype=response\r\n\
         Content-Length: {}\r\n\r\n",
        head.len() + body.len()
    );
    [warc.as_bytes(), head.as_bytes(), body, b"\r\n\r\n"].concat()
}

fn twin_responses() -> Vec<Vec<u8>> {
    let record = |page: &Value| {
        let [url, html] = ["url", "html"].map(|field| page[field].as_str().unwrap());
        response(url, "200 OK", "", html.as_bytes())
    };
    twins("a.example").iter().map(record).collect()
}

#[test]
fn transfer_and_content_codings_stay_out_of_the_text() {
    let (plain, chunked) = (b"<p>The museum is open.</p>", "Transfer-Encoding: chunked\r\n");
    let chunks = b"a\r\n<p>The mus\r\n10\r\neum is open.</p>\r\n0\r\n\r\n";
    let records = [
        response("http://a.example/1", "200 OK", chunked, chunks),
        response("http://a.example/2", "200 OK", "Content-Encoding: gzip\r\n", &gzip(plain)),
        response("http://a.example/3", "200 OK", chunked, plain),
    ];
    let folder = Folder::new();
    folder.write("in.warc", records.concat());
    let text = |line| serde_json::from_str::<Value>(line).unwrap()["text"].take();
    let stdout = folder.run("extract --all in.warc").stdout;
    assert_eq!(stdout.lines().map(text).collect::<Vec<_>>(), ["The museum is open."; 3]);
}

#[test]
fn gzip_by_record_or_over_the_whole_file_gives_the_same_pairs() {
    let records = twin_responses();
    let by_record = records.iter().flat_map(|record| gzip(record)).collect();
    for archive in [records.concat(), by_record, gzip(&records.concat())] {
        let folder = Folder::new();
        folder.write("in", archive);
        folder.mine("in --langs en,fr");
        assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
    }
}

#[test]
fn records_that_are_not_pages_are_counted_and_listed() {
    let mut records = twin_responses();
    records.push(response("http://a.example/gone", "404 Not Found", "", b"<p>Not found</p>"));
    let folder = Folder::new();
    folder.write("in.warc", records.concat());
    assert!(
        folder.mine("in.warc --langs en,fr --strict").contains("1 record dropped: 1 http-error")
    );
    assert_eq!(folder.summary()["records"], 3);
    assert_eq!(folder.lost("http-error"), ["http://a.example/gone"]);
}
