//! `diglot fingerprint`, and the versions of a page that `mine` merges by the same means.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{EN, FR, Folder, page, twins};

fn cdr(team: &str, path: &str, kind: &str, content: &str) -> Value {
    json!({"team": team, "url": format!("http://a.example/{path}"), "content_type": kind, "raw_content": content})
}

fn words(range: std::ops::Range<u32>) -> String {
    range.map(|number| format!("word{number} ")).collect()
}

/// The hash, team and address of each line.
fn fingerprints(folder: &Folder, args: &str) -> Vec<[String; 3]> {
    let printed = folder.run(&format!("fingerprint {args}"));
    assert_eq!(printed.code, Some(0), "{}", printed.stderr);
    let fields = |line: &str| Vec::from_iter(line.splitn(3, ' ').map(str::to_owned)).try_into();
    printed.stdout.lines().map(|line| fields(line).unwrap()).collect()
}

/// For each record, the number of the first with its hash.
fn clusters(folder: &Folder, args: &str) -> Vec<usize> {
    let lines = fingerprints(folder, args);
    lines.iter().flat_map(|line| lines.iter().position(|first| first[0] == line[0])).collect()
}

#[test]
fn texts_share_a_hash_from_the_threshold_up_in_any_order() {
    let mut records = [
        cdr("a", "0", "text/html", &format!("<p>{}", words(0..100))),
        cdr("b", "1", "TEXT/PLAIN", &words(0..95)),
        cdr("b", "2", "text/plain", &words(0..80)),
        cdr("c", "3", "text/plain", &words(100..200)),
    ];
    let folder = Folder::with(&records);
    assert_eq!(clusters(&folder, "in.jsonl"), [0, 0, 2, 3]);
    assert_eq!(clusters(&folder, "in.jsonl -t 0.8"), [0, 0, 0, 3]);
    assert_eq!(clusters(&folder, "in.jsonl -t 0.96"), [0, 1, 2, 3]);
    assert_eq!(folder.run("fingerprint in.jsonl -t 90").code, Some(2));

    records.reverse();
    let mut backwards = fingerprints(&Folder::with(&records), "in.jsonl --threads 1");
    backwards.reverse();
    assert_eq!(backwards, fingerprints(&folder, "in.jsonl"));
}

#[test]
fn binaries_and_wordless_pages_go_by_address_or_on_request_by_content() {
    let folder = Folder::with(&[
        cdr("a", "x.png?sid=1", "image/png", "one"),
        cdr("b", "x.png#top", "image/png", "two"),
        cdr("b", "y.png", "image/png", "one"),
        cdr("a", "blank", "text/html", "<img src=a>"),
        cdr("a", "void", "text/html", "<img src=b>"),
        json!({"team": "a", "url": "http://a.example/1.pdf", "content_type": "application/pdf"}),
        json!({"team": "a", "url": "http://a.example/2.pdf", "content_type": "application/pdf"}),
    ]);
    assert_eq!(clusters(&folder, "in.jsonl"), [0, 0, 2, 3, 4, 5, 6]);
    assert_eq!(clusters(&folder, "in.jsonl --binaries-by-content"), [0, 1, 0, 3, 4, 5, 6]);
}

#[test]
fn an_archive_matches_records_and_is_named_by_its_file_or_a_flag() {
    let folder = Folder::with(&[
        cdr("the reds", "a\nb", "text/html", EN[0]),
        cdr("red", "x.png", "image/png", ""),
    ]);
    let record = |path, kind, body: &str| {
        let http = format!("HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\n\r\n{body}");
        format!(
            "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://a.example/{path}\r\n\
             Content-Length: {}\r\n\r\n{http}\r\n\r\n",
            http.len()
        )
    };
    let archive = record("a", "text/html", EN[0]) + &record("x.png", "image/png", "\0\0\0\0");
    folder.write("v1.2.warc", archive);
    assert_eq!(clusters(&folder, "in.jsonl v1.2.warc"), [0, 1, 0, 1]);
    for (flag, team) in [("", "v1.2"), ("--team blue", "blue"), ("--team x,y", "y")] {
        let lines = fingerprints(&folder, &format!("in.jsonl v1.2.warc {flag}"));
        assert_eq!(Vec::from_iter(lines.iter().map(|it| &it[1])), ["the_reds", "red", team, team]);
    }
    assert_eq!(folder.run("fingerprint in.jsonl --team x,y").code, Some(2));
}

#[test]
fn a_bad_line_costs_only_itself() {
    let (folder, good) = (Folder::new(), cdr("a", "0", "text/html", EN[0]));
    folder.write("in.json", format!("oops\n{good}\n\n{{\"url\": []}}\n{good}\n"));
    let printed = folder.run("fingerprint in.json");
    assert_eq!(printed.stdout.lines().count(), 2);
    assert!(printed.stderr.contains("in.json, line 4"), "{}", printed.stderr);
    assert_eq!(folder.run("fingerprint in.json --strict").code, Some(1));
}

#[test]
#[ignore = "needs the benchmark data"]
fn hashes_are_crawl_evals_but_for_its_faults() {
    let data = std::env::var_os("DIGLOT_BENCH_DATA").expect("DIGLOT_BENCH_DATA is not set");
    let read = |name| std::fs::read_to_string(PathBuf::from(&data).join("cdr").join(name)).unwrap();
    let ours = Folder::new().run_with_input("fingerprint -", read("crawl.jsonl").as_bytes()).stdout;
    let theirs = read("hashes.txt");
    assert_eq!(ours.lines().count(), theirs.lines().count());
    let changed = ours.lines().zip(theirs.lines()).filter(|(ours, theirs)| ours != theirs);
    let changed = changed.map(|(ours, _)| ours.rsplit('/').next().unwrap());
    // Other figures, a type in capitals, and two pages without letters.
    assert_eq!(
        Vec::from_iter(changed),
        ["about.html", "index.html", "blank-a.html", "blank-b.html"]
    );
    for (url, spelling) in read("canonical-urls.tsv").lines().flat_map(|it| it.split_once('\t')) {
        assert_eq!(diglot_address::reversed(url), spelling);
    }
}

/// The addresses that `mine` drops as duplicates, among English pages that end in each of `endings`.
fn duplicates(body: &[&str], endings: &[&str]) -> Vec<String> {
    let mut records = twins("b.example");
    records.push(page("http://a.example/fr", "fr", "", &FR));
    for (number, ending) in endings.iter().enumerate() {
        let html = format!("<html lang=en><main><p>{}{ending}", body.join("<p>"));
        records.push(json!({"url": format!("http://a.example/{number}"), "html": html}));
    }
    Folder::mined(&records, "--langs en,fr").lost("duplicate")
}

const LONG: [&str; 5] = [
    EN[0],
    EN[1],
    EN[2],
    "Guided tours leave from the entrance hall, and take in the library, the kitchens and the attics.",
    "Visitors who come by train should leave the station by the north door and follow the river.",
];

#[test]
fn mine_merges_pages_that_differ_in_a_timestamp_or_a_counter() {
    for endings in [
        ["<p>Served Sun 31 May 2026 23:59:58", "<p>Served Mon 1 Jun 2026 00:00:07"],
        ["</main><footer>Visitors: 1041</footer>", "</main><footer>Visitors: 998</footer>"],
    ] {
        assert_eq!(duplicates(&LONG, &endings), ["http://a.example/1"], "{endings:?}");
    }
}

#[test]
fn mine_keeps_pages_that_differ_in_what_they_say() {
    for (body, endings) in [
        (&LONG[..], ["<p>A ticket costs 12 euros.", "<p>A ticket costs 15 euros."]),
        (&LONG, ["<p>The doors close at 17:30 in 2025.", "<p>The doors close at 18:00 in 2026."]),
        (&LONG, ["<p>Dogs are welcome.", "<p>Les chiens sont admis."]),
        (&LONG, ["</main><footer>From €12</footer>", "</main><footer>From €15</footer>"]),
        (&LONG, ["<h2>Room 1</h2>", "<h2>Room 2</h2>"]),
        (&LONG[..2], ["</main><footer>Photo 1</footer>", "</main><footer>Photo 2</footer>"]),
    ] {
        assert_eq!(duplicates(body, &endings), [""; 0], "{endings:?}");
    }
}
