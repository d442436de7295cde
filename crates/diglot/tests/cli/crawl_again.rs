//! A crawl says what it left, the same command finishes it, and `--refresh` brings it up to date.

use std::collections::HashMap;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::crawl::{archive, html, mine, twins};
use crate::server::{Server, reply};
use crate::support::{EN, FR, Folder, zipped};

fn again(folder: &Folder, server: &Server, flags: &str) -> String {
    folder.mine(&format!("{}/ --langs en,fr --delay 0 {flags}", server.origin))
}

fn ending(folder: &Folder) -> String {
    folder.summary()["crawl"][0]["ending"].as_str().unwrap().to_owned()
}

#[test]
fn trouble_leaves_the_crawl_open_and_the_same_command_finishes_it() {
    for status in [522, 429, 403, 200] {
        let is_down = Arc::new(AtomicBool::new(true));
        let state = is_down.clone();
        let server = Server::new(move |path, _, stream| match path {
            "/" => html(&["Welcome"], &["/en/a", "/fr/a"]),
            "/fr/a" if state.load(Ordering::SeqCst) && status == 200 => {
                let whole = twins(path)?;
                stream.write_all(&whole[..whole.len() - 80]).ok()?;
                // The rest never comes: this ends when the crawler hangs up.
                std::io::copy(stream, &mut std::io::sink()).ok().and(None)
            }
            "/fr/a" if state.load(Ordering::SeqCst) => {
                Some(reply(status, "Retry-After: 0\r\n", ""))
            }
            _ => twins(path),
        });
        let (folder, _) = mine(&server, "--max-seconds 6");
        assert_eq!(ending(&folder), "incomplete", "{status}");
        is_down.store(false, Ordering::SeqCst);
        again(&folder, &server, "--max-seconds 6");
        assert_eq!((&*ending(&folder), server.count("/en/a")), ("complete", 1));
        assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
        assert_eq!(archive(&folder, "out/crawl.warc.gz").matches("/fr/a\r\n").count(), 1);
    }
}

#[test]
fn a_limit_that_kept_anything_back_is_named_and_can_be_raised() {
    let server = Server::new(|path, _, _| match path {
        "/" => html(&["Welcome"], &["/en/a"]),
        "/en/a" => html(&EN, &["/fr/a"]),
        "/fr/a" => {
            Some(reply(200, "", format!("<p><!--{}-->{}", " ".repeat(9000), FR.join("<p>"))))
        }
        _ => None,
    });
    for (limit, named) in [("--max-depth 1", "depth-limit"), ("--max-mb 0.005", "byte-limit")] {
        let (folder, _) = mine(&server, limit);
        assert_eq!(ending(&folder), named);
        again(&folder, &server, "");
        assert_eq!(ending(&folder), "complete");
        assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
    }
}

/// Pages by path. Their entity tags are their lengths.
type Pages = Arc<Mutex<HashMap<&'static str, String>>>;

/// A site, and the paths whose bodies it has sent. Each answer takes a `pause`.
fn tagged(pages: &Pages, pause: Duration) -> (Server, Arc<Mutex<Vec<String>>>) {
    let (pages, sent) = (pages.clone(), Arc::new(Mutex::new(Vec::new())));
    let log = sent.clone();
    let server = Server::new(move |path, head, _| {
        let body = pages.lock().unwrap().get(path)?.clone();
        let tag = format!("\"{}\"", body.len());
        if head.contains(&format!("if-none-match: {tag}")) {
            std::thread::sleep(pause);
            return Some(reply(304, "", ""));
        }
        log.lock().unwrap().push(path.to_owned());
        Some(reply(200, &format!("ETag: {tag}\r\n"), body))
    });
    (server, sent)
}

fn paragraphs(texts: &[&str]) -> String {
    format!("<!doctype html><p>{}", texts.join("<p>"))
}

fn menu(names: &[&str]) -> String {
    let links = names.iter().map(|name| format!("<a href=en/{name}>1</a><a href=fr/{name}>2</a>"));
    format!("<!doctype html>{}", String::from_iter(links))
}

#[test]
fn a_refresh_fetches_what_changed_and_counts_the_pairs() {
    let ferry =
        ["The ferry leaves the harbour every morning.", "Le ferry quitte le port tous les matins."];
    let island = ["The island has a church and two schools.", "L'île a une église et deux écoles."];
    let pages = Pages::new(Mutex::new(HashMap::from([
        ("/", menu(&["a", "ferry"])),
        ("/en/a", paragraphs(&EN)),
        ("/fr/a", paragraphs(&FR)),
        ("/en/ferry", paragraphs(&ferry[..1])),
        ("/fr/ferry", paragraphs(&ferry[1..])),
        ("/en/island", paragraphs(&island[..1])),
        ("/fr/island", paragraphs(&island[1..])),
    ])));
    let (server, sent) = tagged(&pages, Duration::ZERO);
    let (folder, _) = mine(&server, "");
    let reworded = "Les enfants de moins de 12 ans ne paient pas leurs billets.";
    pages.lock().unwrap().retain(|path, _| !path.ends_with("ferry"));
    let changes = [("/", menu(&["a", "island"])), ("/fr/a", paragraphs(&[FR[0], reworded, FR[2]]))];
    pages.lock().unwrap().extend(changes);
    sent.lock().unwrap().clear();

    let stderr = again(&folder, &server, "--refresh");
    assert!(stderr.contains("Since the last run: 1 new, 1 changed, 1 gone"), "{stderr}");
    assert!(!sent.lock().unwrap().contains(&"/en/a".to_owned()));
    let archived = archive(&folder, "out/crawl.warc.gz");
    assert!(![FR[1], ferry[0], "Diglot-Refresh"].iter().any(|old| archived.contains(old)));
    assert!(folder.output("en-fr.tsv").contains(reworded));

    let corpus = folder.corpus_bytes();
    sent.lock().unwrap().clear();
    assert!(again(&folder, &server, "--refresh").contains("0 new, 0 changed, 0 gone"));
    assert_eq!((folder.corpus_bytes(), sent.lock().unwrap().len()), (corpus, 0));
}

#[test]
fn a_refresh_that_ran_out_of_time_carries_on() {
    let names = ["/en/a", "/fr/a", "/en/b", "/fr/b", "/en/c", "/fr/c"];
    let site = names.map(|path| (path, paragraphs(&[&path.replace('/', " ")])));
    let pages = Pages::new(Mutex::new(HashMap::from(site)));
    pages.lock().unwrap().insert("/", menu(&["a", "b", "c"]));
    let ((server, _), folder) = (tagged(&pages, Duration::from_millis(300)), Folder::new());
    let crawl =
        |flags| folder.run(&format!("crawl {} --delay 0 -o a.warc.gz {flags}", server.origin));
    crawl("").expect(0, "complete;");
    crawl("--refresh --max-seconds 1.5").expect(0, "stopped at --max-seconds");
    crawl("--refresh").expect(0, "complete;");
    assert_eq!(server.count("/robots.txt"), 2);
    crawl("--refresh --max-depth 0").expect(0, "complete;");
    assert_eq!(server.count("/robots.txt"), 3);
}

#[test]
fn a_refresh_keeps_good_copies_through_the_troubles_of_a_site() {
    let notice = reply(200, "", "<!doctype html><p>We are down for maintenance, and back soon.");
    let damaged = reply(200, "Content-Encoding: gzip\r\n", b"\x1f\x8b\x08\0 broken");
    let refusal = reply(403, "", "");
    for (paths, trouble) in
        [("/", notice), ("/", refusal.clone()), ("/fr", refusal), ("/fr", damaged)]
    {
        let is_down = Arc::new(AtomicBool::new(false));
        let state = is_down.clone();
        let server = Server::new(move |path, _, _| match path {
            _ if state.load(Ordering::SeqCst) && path.starts_with(paths) => Some(trouble.clone()),
            "/" => html(&["Welcome"], &["/en/a", "/fr/a"]),
            _ => twins(path),
        });
        let (folder, _) = mine(&server, "");
        is_down.store(true, Ordering::SeqCst);
        let stderr = again(&folder, &server, "--refresh");
        assert!(stderr.contains("keeps its old copy") && stderr.contains("0 gone"), "{stderr}");
        assert_eq!(ending(&folder), "incomplete");
        is_down.store(false, Ordering::SeqCst);
        again(&folder, &server, "--refresh");
        assert_eq!(ending(&folder), "complete");
        assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
    }
}

#[test]
fn a_refusal_lifts_no_reservation() {
    let is_down = Arc::new(AtomicBool::new(false));
    let state = is_down.clone();
    let server = Server::new(move |path, _, _| match path {
        "/.well-known/tdmrep.json" if state.load(Ordering::SeqCst) => Some(reply(403, "", "")),
        "/.well-known/tdmrep.json" => {
            Some(reply(200, "", r#"[{"location": "/", "tdm-reservation": 1}]"#))
        }
        "/" => html(&["Welcome"], &["/en/a", "/fr/a"]),
        _ => twins(path),
    });
    let (folder, _) = mine(&server, "");
    is_down.store(true, Ordering::SeqCst);
    again(&folder, &server, "--refresh");
    assert_eq!(folder.summary()["corpora"][0]["opted_out"], 3);
}
