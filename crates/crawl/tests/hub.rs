//! The model downloader, against a hub on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{fs, thread};

use diglot_crawl::hub::Hub;
use tempfile::TempDir;

const ABOUT: &str = r#"{"sha": "c0ffee"}"#;

/// Gives one answer to each connection in turn, then stops. Returns its address and the requests.
fn serve(answers: Vec<String>) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let (sender, requests) = channel();
    thread::spawn(move || {
        for (answer, stream) in answers.into_iter().zip(listener.incoming()) {
            let mut stream = stream.unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            sender.send(head.join("\n")).ok();
            stream.write_all(answer.as_bytes()).unwrap();
        }
    });
    (address, requests)
}

fn raw(status: u16, header: &str, body: &str) -> String {
    format!("HTTP/1.1 {status} X\r\nconnection: close\r\n{header}\r\n\r\n{body}")
}

fn answer(status: u16, body: &str) -> String {
    raw(status, &format!("content-length: {}", body.len()), body)
}

fn hub(answers: Vec<String>) -> (Hub, Receiver<String>, TempDir) {
    let ((endpoint, requests), cache) = (serve(answers), tempfile::tempdir().unwrap());
    let hub = Hub {
        endpoint,
        token: Some("key".into()),
        cache: cache.path().into(),
        other_caches: Vec::new(),
        offline: false,
        first_wait: Duration::ZERO,
    };
    (hub, requests, cache)
}

#[test]
fn a_model_is_fetched_once_and_so_is_the_absence_of_a_file() {
    let (hub, requests, cache) =
        hub(vec![answer(200, ABOUT), answer(200, "12345"), answer(404, "")]);
    let mut reports = Vec::new();
    for hub in [hub.clone(), Hub { offline: true, ..hub }] {
        let model = hub.model("a/b").unwrap();
        let path = model.file("c/d", &mut |now| reports.push((now.done, now.total))).unwrap();
        assert_eq!(path, Some(cache.path().join("models--a--b/snapshots/c0ffee/c/d")));
        assert_eq!(fs::read(path.unwrap()).unwrap(), b"12345");
        assert_eq!(model.file("e", &mut |_| ()).unwrap(), None);
    }
    assert_eq!(reports, [(0, Some(5)), (5, Some(5))]);
    assert!(requests.iter().nth(1).unwrap().starts_with("GET /a/b/resolve/c0ffee/c/d "));
}

#[test]
fn passing_trouble_is_tried_again_and_a_cut_download_is_not_kept() {
    let troubles = [
        raw(200, "content-length: 5", "123"),
        raw(200, "transfer-encoding: chunked", "3\r\n123\r\n"),
        raw(429, "content-length: 0\r\nratelimit: \"resolvers\";r=0;t=0", ""),
        String::new(),
    ];
    let [about, whole, down] =
        [(200, ABOUT), (200, "12345"), (522, "")].map(|it| [answer(it.0, it.1)]);
    let (hub, _, _cache) = hub([&down[..], &about, &troubles, &down, &troubles, &whole].concat());
    let model = hub.model("a/b").unwrap();
    let error = model.file("c", &mut |_| ()).unwrap_err().to_string();
    assert!(
        error.starts_with("cannot download http://127.0.0.1") && error.ends_with("522"),
        "{error}"
    );
    let path = model.file("c", &mut |_| ()).unwrap().unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"12345");
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn what_cannot_be_trusted_or_waited_for_is_an_error_and_is_not_remembered() {
    let failures = [
        raw(200, "content-type: text/plain", "123"),
        raw(429, "content-length: 0\r\nretry-after: 86400", ""),
        raw(404, "content-length: 0\r\nx-error-code: RevisionNotFound", ""),
    ];
    let (hub, _, _cache) =
        hub([&[answer(200, ABOUT)], &failures[..], &[answer(200, "1")]].concat());
    let model = hub.model("a/b").unwrap();
    failures.iter().for_each(|failure| _ = model.file("c", &mut |_| ()).expect_err(failure));
    assert!(model.file("c", &mut |_| ()).unwrap().is_some());
}

#[test]
fn the_token_goes_to_the_hub_and_to_no_other_origin() {
    let (store, store_requests) = serve(vec![answer(200, "12345")]);
    let redirect = raw(302, &format!("content-length: 0\r\nlocation: {store}/blob"), "");
    let renamed = raw(307, "content-length: 0\r\nlocation: /a/new/resolve/c0ffee/c", "");
    let (hub, requests, _cache) = hub(vec![answer(200, ABOUT), renamed, redirect]);
    assert!(hub.model("a/b").unwrap().file("c", &mut |_| ()).unwrap().is_some());
    assert_eq!(requests.try_iter().filter(|head| head.contains("Bearer key")).count(), 3);
    assert!(!store_requests.recv().unwrap().contains("Bearer"));
}

#[test]
fn wrong_names_and_a_silent_hub_are_clear_errors() {
    let answers = vec![answer(401, ""), answer(200, "<html>")];
    let (hub, _, _cache) =
        hub([answers, vec![String::new(); 5], vec![answer(200, ABOUT)]].concat());
    for (name, message) in [
        ("../b", "is not a name"),
        ("a/b", "has no model a/b"),
        ("a/b", "the answer is no model's"),
        ("a/b", "the hub cannot be reached"),
    ] {
        let error = hub.clone().model(name).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
    let error = hub.model("a/b").unwrap().file("../c", &mut |_| ()).unwrap_err();
    assert!(error.to_string().contains("is not a name"));
}
