//! `diglot recall` and `diglot explain`, on a site with known faults.

use serde_json::{Value, json};

use crate::server::{Server, reply};
use crate::support::{DE, EN, FR, Folder, page, twins};

const SITE: &str = "http://a.example";

/// The three sentences of a language, with figures that no other page has.
fn text(sentences: [&str; 3], number: usize) -> Vec<String> {
    let figures = [("9", 100 + number), ("12", 300 + number), ("1874", 1500 + number)];
    sentences
        .iter()
        .zip(figures)
        .map(|(text, (old, new))| text.replace(old, &new.to_string()))
        .collect()
}

fn numbered(url: &str, lang: &str, sentences: [&str; 3], number: usize) -> Value {
    page(url, lang, "", &text(sentences, number).iter().map(String::as_str).collect::<Vec<_>>())
}

/// A run and its key, in which each stage has its own number of faults, and 12 pairs have none.
fn planted() -> Folder {
    let faults = [
        ("none", 12),
        ("changed", 1),
        ("two-sites", 2),
        ("site-missing", 3),
        ("one-missing", 4),
        ("empty", 5),
        ("other-language", 6),
        ("paired-wrongly", 7),
        ("misaligned", 8),
        ("excluded", 9),
    ];
    let (mut records, mut key, mut excluded) = (Vec::new(), String::new(), String::new());
    let kinds = faults.iter().flat_map(|&(kind, count)| std::iter::repeat_n(kind, count));
    for (n, kind) in kinds.enumerate() {
        let mut urls = [format!("{SITE}/en/{n}"), format!("{SITE}/fr/{n}")];
        let (en, fr) = (text(EN, n), text(FR, n));
        let (mut probe, mut fragments) = ("garden", [&*en[2], &*fr[2]]);
        records.push(numbered(&urls[0], "en", EN, n));
        match kind {
            "one-missing" => {}
            "empty" => records.push(page(&urls[1], "fr", "", &[])),
            "other-language" => records.push(numbered(&urls[1], "de", DE, n)),
            _ => records.push(numbered(&urls[1], "fr", FR, n)),
        }
        let german = text(DE, n);
        match kind {
            "none" if n == 0 => fragments = ["garden behind", "jardin derrière"],
            "none" if n == 1 => (urls.reverse(), fragments.reverse()).0,
            "changed" => probe = "zeppelin",
            "two-sites" => urls[1] = format!("http://b.example/fr/{n}"),
            "site-missing" => {
                urls = ["en", "fr"].map(|lang| format!("http://c.example/{lang}/{n}"))
            }
            "other-language" => fragments[1] = &german[2],
            // The key holds that another page is the translation.
            "paired-wrongly" => (urls[1], fragments[1]) = (format!("{SITE}/fr/0"), "Le jardin"),
            "misaligned" => fragments[1] = &fr[0],
            "excluded" => excluded += &format!("{}\n", en[2]),
            _ => {}
        }
        key += &format!("{}\t{probe}\t{}\n", urls.join("\t"), fragments.join("\t"));
    }
    let folder = Folder::with(&records);
    folder.write("key.tsv", key);
    folder.write("excluded.txt", excluded);
    folder.mine("in.jsonl --langs en,fr --exclude excluded.txt");
    folder
}

fn study(folder: &Folder, args: &str) -> Value {
    let printed = folder.run(&format!("recall out --json {args}"));
    assert_eq!(printed.code, Some(0), "{}", printed.stderr);
    serde_json::from_str(&printed.stdout).unwrap()
}

/// The stages that lost anything, with their causes.
fn losses(funnel: &Value) -> Value {
    let stages = funnel["stages"].as_array().unwrap().iter().filter(|stage| stage["lost"] != 0);
    stages.map(|stage| json!([stage["stage"], stage["causes"]])).collect()
}

#[test]
fn the_funnel_reports_exactly_the_faults_that_were_planted() {
    let folder = planted();
    let found = study(&folder, "--key key.tsv --html recall.html");
    let expected = json!([
        ["unchanged", {"changed": 1}],
        ["one-site", {"two-sites": 2}],
        ["site-crawled", {"site-missing": 3}],
        ["pages-crawled", {"one-missing": 4}],
        ["read", {"empty": 5}],
        ["languages", {"other-language": 6}],
        ["paired", {"paired-wrongly": 7}],
        ["aligned", {"misaligned": 8}],
        ["written", {"excluded": 9}],
    ]);
    assert_eq!(losses(&found), expected);
    assert_eq!(found["key"], json!({"pairs": 57, "distinct": 57, "domains": 2}));
    assert_eq!(found["credit"], json!({"exact": 11, "contained": 1}));
    assert_eq!(found["biggest_loss"], "written");

    let printed = folder.run("recall out --key key.tsv").stdout;
    assert!(printed.contains("Found 12 of 57 (21.1%)."), "{printed}");
    assert!(printed.contains("rightly: 29; wrongly: 7; not at all: 0."), "{printed}");
    assert_eq!(printed.matches("\texcluded\t").count(), 9);
    let html = std::fs::read_to_string(folder.path("recall.html")).unwrap();
    assert_eq!(html.matches("<details>").count(), 9);
}

#[test]
fn alignment_is_also_tested_on_the_pairs_that_pairing_lost() {
    let pages =
        [page("http://a.example/1", "en", "", &EN), page("http://a.example/2", "fr", "", &FR)];
    let folder = Folder::mined(&pages, "--langs en,fr --match url");
    let row = format!("http://a.example/1\thttps://www.a.example/2/\t{}\t{}\n", EN[1], FR[1]);
    folder.write("key.tsv", row.repeat(2) + "no address\there\n");
    let found = study(&folder, "--key key.tsv");
    assert_eq!(losses(&found), json!([["paired", {"not-paired": 2}]]));
    assert_eq!((&found["key"]["distinct"], &found["skipped"]), (&json!(1), &json!(1)));
    assert_eq!(found["alone"]["sentences"], json!({"given": 2, "passed": 2}));
    assert_eq!(found["alone"]["addresses"], json!({"given": 2, "passed": 0}));
}

#[test]
fn a_run_finds_all_of_its_own_output_in_any_form() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr");
    for (name, pairs) in [("en-fr.tmx", 3), ("en-fr.tsv", 3), ("en-fr.pages.tsv", 1)] {
        let found = study(&folder, &format!("--key out/{name}"));
        assert_eq!((losses(&found), &found["key"]["pairs"]), (json!([]), &json!(pairs)), "{name}");
    }
}

#[test]
fn fetching_tells_dead_and_changed_pages_from_missed_ones() {
    let server = Server::new(|path, _, _| {
        let body =
            |text: &[&str]| reply(200, "", format!("<a href=/other>x</a><p>{}", text.join("<p>")));
        match path {
            "/en/missed" | "/en/dead" => Some(body(&EN)),
            "/fr/missed" | "/fr/changed" => Some(body(&FR)),
            "/en/changed" => Some(body(&EN[..2])),
            "/en/moved" | "/fr/moved" => Some(reply(301, "Location: a\r\n", "")),
            _ => None,
        }
    });
    let origin = &server.origin;
    let folder = Folder::mined(&twins(origin.trim_start_matches("http://")), "--langs en,fr");
    let row =
        |name| format!("garden\t{origin}/en/{name}\t{origin}/fr/{name}\t{}\t{}\n", EN[0], FR[0]);
    folder.write("key.tsv", ["a", "missed", "dead", "changed"].map(row).concat());
    let found = study(&folder, "--key key.tsv --fetch --delay 0");
    let expected = json!([
        ["online", {"dead": 1}],
        ["unchanged", {"changed": 1}],
        ["pages-crawled", {"both-missing": 1}],
    ]);
    assert_eq!(losses(&found), expected);
    assert_eq!(found["alone"]["online"], json!({"given": 4, "passed": 2}));
    assert_eq!(found["alone"]["sentences"], json!({"given": 2, "passed": 2}));
    assert_eq!(
        server.paths().len(),
        10,
        "robots.txt, tdmrep.json and the key's addresses: {:?}",
        server.paths()
    );
    folder.write("key.tsv", row("moved"));
    std::fs::remove_file(folder.path("out/recall.warc.gz")).unwrap();
    assert_eq!(losses(&study(&folder, "--key key.tsv --fetch --delay 0")), json!([]));
}

#[test]
fn columns_that_mean_nothing_are_not_taken_for_probes() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr");
    let urls = format!("{SITE}/en/a\t{SITE}/fr/a");
    for key in [
        format!("en\tfr\tstatus\n{urls}\tchecked\n"),
        format!("1\t{urls}\tgarden\t{}\t{}\n", EN[0], FR[0]),
    ] {
        folder.write("key.tsv", &key);
        assert_eq!(losses(&study(&folder, "--key key.tsv")), json!([]), "{key}");
    }
}

#[test]
fn an_index_adds_its_own_stages() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr");
    let listed = ["a.example/en/a", "a.example/fr/a", "a.example/en/b", "b.example/en/a"];
    let line = |url| {
        format!("example)/ 2025 {}\n", json!({"url": format!("http://{url}"), "status": "200"}))
    };
    folder.write("cdx", listed.map(line).concat());
    let row = |(host, name)| {
        format!("http://{host}.example/en/{name}\thttp://{host}.example/fr/{name}\n")
    };
    folder.write("key.tsv", [("a", "a"), ("a", "b"), ("b", "a"), ("c", "a")].map(row).concat());
    let expected = json!([
        ["domain", {"domain-missing": 1}],
        ["selected", {"one-language": 1}],
        ["pages", {"second-missing": 1}],
    ]);
    assert_eq!(losses(&study(&folder, "--key key.tsv --index cdx")["common_crawl"]), expected);
}

#[test]
fn probes_of_a_corpus_draw_a_key_from_a_memory() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr");
    folder.write("news.txt", "The Garden, the garden and the museum.\n1874 1874 the\n");
    folder.run("recall probes news.txt --frequency 2 -o probes.txt");
    let drawn = folder.run("recall key out/en-fr.tmx --langs en,fr --probes probes.txt");
    let urls = ["en", "fr"].map(|lang| format!("{SITE}/{lang}/a"));
    assert_eq!(drawn.rows(), [[&urls[0], &urls[1], "garden", EN[2], FR[2]]]);
}

#[test]
fn explain_tells_the_story_of_a_page() {
    let mut records = twins("a.example");
    records.push(page("http://a.example/print/en/a", "en", "", &EN));
    records.push(page("http://a.example/de/a", "de", "", &DE));
    let folder = Folder::with(&records);
    folder.write("excluded.txt", EN[0]);
    folder.mine("in.jsonl --langs en,fr --exclude excluded.txt");
    let story = |path| folder.run(&format!("explain out {SITE}{path}"));
    let copy = story("/print/en/a").stdout;
    for part in [
        "Language: en, labelled en; blocks: 3 en",
        "Page dropped: duplicate",
        "Paired with http://a.example/fr/a: score",
        "Candidates",
        "2 sentence pairs written, 1 dropped",
        &format!("): {} ||| {}", EN[0], FR[0]),
    ] {
        assert!(copy.contains(part), "{part} is not in {copy}");
    }
    assert!(story("/de/a").stdout.contains("Page dropped: other-language"));
    let unknown = story("/nowhere");
    assert_eq!(unknown.code, Some(1));
    assert!(unknown.stderr.contains("has pages of a.example, but no record"), "{}", unknown.stderr);
    assert!(folder.run("explain . x").stderr.contains("no finished run"));
}
