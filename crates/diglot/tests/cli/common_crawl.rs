//! `--common-crawl`, against a service on loopback.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::server::{Server, reply};
use crate::support::{EN, FR, Folder, gzip, html, zipped};

/// A snapshot in which each page has a file and a page of the index to itself.
struct Snapshot {
    server: Server,
    folder: Folder,
}

fn record(url: &str, lang: &str) -> Vec<u8> {
    let text = html(if lang == "eng" { &EN } else { &FR });
    let http = format!("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{text}");
    let head =
        format!("WARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Length: {}", http.len());
    gzip(format!("WARC/1.0\r\n{head}\r\n\r\n{http}\r\n\r\n"))
}

fn matches(pattern: &str, url: &str) -> bool {
    let address = url.trim_start_matches("http://");
    match pattern.strip_prefix("*.") {
        Some(domain) => address.split('/').next().unwrap().ends_with(domain),
        None => address.starts_with(pattern.replace("%2F", "/").trim_end_matches('*')),
    }
}

impl Snapshot {
    /// `pages` are addresses with their languages. `spoil` may replace the body for a path.
    fn new(
        pages: &[(&str, &str)],
        spoil: impl Fn(&str, &[u8]) -> Option<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        let (mut records, mut rows) = (Vec::new(), Vec::new());
        for (number, (address, lang)) in pages.iter().enumerate() {
            let url = format!("http://{address}");
            records.push(record(&url, lang));
            let (file, length) = (format!("warc/{number}"), records[number].len().to_string());
            rows.push(json!({"urlkey": "", "url": url, "status": "200", "languages": lang,
                "filename": file, "offset": "0", "length": length}));
        }
        let folder = Folder::new();
        folder.write_records("index/cdx-00000", &rows);
        let server = Server::new(move |path, _, _| {
            let value = |name| path.split(['?', '&']).find_map(|it| it.strip_prefix(name));
            let is_found =
                |row: &&Value| matches(value("url=").unwrap(), row["url"].as_str().unwrap());
            let mut found = rows.iter().filter(is_found);
            let (status, body) = match (path.strip_prefix("/warc/"), value("page=")) {
                (Some(number), _) => (206, records[number.parse::<usize>().ok()?].clone()),
                (_, Some(page)) => (200, format!("{}\n", found.nth(page.parse().ok()?)?).into()),
                _ => (200, json!({"pages": found.count()}).to_string().into()),
            };
            spoil(path, &body).or_else(|| Some(reply(status, "", body)))
        });
        Self { server, folder }
    }

    /// Says how the crawl ended.
    fn mine(&self, args: &str) -> String {
        let origin = &self.server.origin;
        let service = format!("--common-crawl CC-TEST --cc-index {origin} --cc-data {origin}");
        self.folder.run(&format!("mine {args} --langs en,fr -o out --delay 0 {service}"));
        self.folder.summary()["crawl"][0]["ending"].as_str().unwrap().to_owned()
    }

    fn copied(&self) -> Vec<String> {
        let paths = self.server.paths();
        paths.iter().filter_map(|path| Some(path.strip_prefix("/warc/")?.to_owned())).collect()
    }
}

const TWINS: [(&str, &str); 2] = [("a.example/en/x", "eng"), ("a.example/fr/x", "fra")];

#[test]
fn the_table_of_discover_gives_pairs_however_a_site_parts_its_languages() {
    for pages in [
        &TWINS[..],
        &[("en.a.example/", "eng"), ("fr.a.example/", "fra")],
        &[("a.example/", "eng"), ("fr.a.example/", "fra")],
        &[("a.example/visit", "eng"), ("a.example/la-visite", "fra")],
        &[("a.example/x", "eng"), ("a.example/x?lang=fr", "fra"), ("a.example/more", "eng")],
    ] {
        let snapshot = Snapshot::new(pages, |_, _| None);
        snapshot.folder.run("discover index --langs en,fr -o sites.tsv").expect(0, "");
        assert_eq!(snapshot.mine("--inputs sites.tsv"), "complete");
        assert_eq!(snapshot.copied().len(), pages.len(), "{pages:?}");
        assert_eq!(snapshot.folder.sentence_pairs("en-fr"), zipped(&EN, &FR), "{pages:?}");
    }
}

#[test]
fn a_folder_that_has_both_languages_is_taken_alone() {
    let docs = [("a.example/docs/en/x", "eng"), ("a.example/docs/fr/x", "fra")];
    for addresses in
        ["http://a.example/docs/", "http://a.example/docs/en/ http://a.example/docs/fr/"]
    {
        let snapshot = Snapshot::new(&[docs, TWINS].concat(), |_, _| None);
        assert_eq!(snapshot.mine(addresses), "complete");
        assert_eq!(snapshot.copied(), ["0", "1"]);
    }
}

#[test]
fn a_small_budget_goes_to_twins() {
    let others = [("a.example/de/x", "deu"), ("a.example/en/a", "eng"), ("a.example/en/b", "eng")];
    let snapshot = Snapshot::new(&[&others[..], &TWINS].concat(), |_, _| None);
    assert_eq!(snapshot.mine("http://a.example/ --max-pages 2"), "page-limit");
    assert_eq!(snapshot.copied(), ["3", "4"]);
}

#[test]
fn what_is_skipped_is_not_copied() {
    let snapshot = Snapshot::new(&[TWINS[0], TWINS[1], ("a.example/en/shop", "eng")], |_, _| None);
    assert_eq!(snapshot.mine("http://a.example/ --skip */shop"), "complete");
    assert_eq!(snapshot.copied(), ["0", "1"]);
    assert_eq!(snapshot.folder.summary()["records"], 2);
}

#[test]
fn a_rate_limit_is_waited_out() {
    let is_limited = AtomicBool::new(true);
    let snapshot = Snapshot::new(&TWINS, move |path, _| {
        (path == "/warc/0" && is_limited.swap(false, Ordering::SeqCst)).then(|| reply(403, "", ""))
    });
    assert_eq!(snapshot.mine("http://a.example/"), "complete");
    assert_eq!(snapshot.copied(), ["0", "1", "0"]);
    assert!(snapshot.folder.summary()["crawl"][0]["last_failure"].is_null());
}

#[test]
fn trouble_leaves_the_crawl_open_and_the_same_command_asks_for_the_rest() {
    let troubles = [("page=1", 403), ("page=1", 200), ("page=1", 400), ("Pages=true", 522)];
    for (part, status) in [troubles, [403, 206, 404, 507].map(|it| ("/warc/1", it))].concat() {
        let is_broken = Arc::new(AtomicBool::new(true));
        let flag = is_broken.clone();
        let snapshot = Snapshot::new(&TWINS, move |path, body| {
            let is_spoilt = path.ends_with(part) && flag.load(Ordering::SeqCst);
            is_spoilt.then(|| reply(status, "", &body[..body.len() / 2]))
        });
        let args = "http://a.example/ --max-seconds 2";
        assert_ne!(snapshot.mine(args), "complete", "{part} {status}");
        is_broken.store(false, Ordering::SeqCst);
        assert_eq!(snapshot.mine(args), "complete", "{part} {status}");
        assert_eq!(snapshot.folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
        let paths = snapshot.server.paths();
        let times = |end| paths.iter().filter(|path| path.ends_with(end)).count();
        assert_eq!([times("page=0"), times("/warc/0")], [1, 1], "{paths:?}");
    }
}
