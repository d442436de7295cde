//! `diglot coverage`.

use std::path::PathBuf;
use std::{env, fs};

use serde_json::{Value, json};

use crate::support::{Folder, page};

/// Fingerprints for so many pages of a site that just these teams found, a letter a team.
fn fingerprints(site: &str, counts: &[(&str, u32)]) -> String {
    let pages = counts.iter().flat_map(|&(teams, count)| (0..count).map(move |_| teams));
    let name: String = site.bytes().map(|byte| format!("{byte:02x}")).collect();
    let lines = pages.enumerate().flat_map(|(page, teams)| {
        let hash = format!("{name}{page:016x}");
        teams.chars().map(move |team| format!("{hash} {team} http://www.{site}/a page/{page}\n"))
    });
    lines.collect()
}

/// Lincoln and Petersen's estimate is 20 × 12 / 5 = 48.
fn two_teams() -> String {
    fingerprints("a.example", &[("a", 15), ("b", 7), ("ab", 5)])
}

fn estimates(folder: &Folder, args: &str) -> Value {
    let printed = folder.run(&format!("coverage {args} --json"));
    assert_eq!(printed.code, Some(0), "{}", printed.stderr);
    serde_json::from_str(&printed.stdout).unwrap()
}

fn holding(list: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("list", list);
    folder
}

fn rounded(number: &Value) -> f64 {
    (number.as_f64().unwrap() * 1000.0).round() / 1000.0
}

#[test]
fn each_site_has_its_own_estimate_and_shares() {
    let others = fingerprints("b.example", &[("b", 4), ("c", 4), ("bc", 4)])
        + &fingerprints("c.example", &[("c", 2)]);
    let folder = holding(two_teams() + &others);
    let found = estimates(&folder, "list");
    assert_eq!((&found["seen"], &found["model"]), (&json!(41), &json!("Mth Chao")));
    assert_eq!(found["models"].as_array().unwrap().len(), 12);
    assert_eq!(found["overlaps"][0], json!({"teams": [0], "pages": 15}));
    let [a, b, c] = &found["sites"].as_array().unwrap()[..] else { panic!("{found:#}") };
    assert_eq!([rounded(&a["abundance"]), rounded(&b["abundance"])], [48.0, 16.0]);
    assert_eq!((&b["site"], &b["teams"][0]["name"]), (&json!("b.example"), &json!("b")));
    assert_eq!(["share_of_seen", "coverage"].map(|it| rounded(&b["teams"][0][it])), [0.667, 0.5]);
    assert!(c["abundance"].is_null() && c["failure"].as_str().unwrap().contains("one team"));
    let text = folder.run("coverage list --sites 2").stdout;
    assert!(text.contains("model Mth Chao. Chao's estimate is a lower bound"), "{text}");
    assert!(text.contains("b.example") && !text.contains("c.example"), "{text}");
}

#[test]
fn the_table_gives_the_same_models_however_it_is_saved() {
    let folder = holding(two_teams());
    let table = folder.run("coverage list --table").stdout;
    assert!(table.starts_with("hash a b\n") && table.ends_with("01a 1 1 \n"), "{table}");
    let models = estimates(&folder, "list")["models"].clone();
    assert_eq!((&models[1]["name"], rounded(&models[1]["abundance"])), (&json!("Mt"), 48.0));
    let quoted = |line: &str| format!("\"{}\"\r\n", line.trim().replace(' ', "\",\""));
    for saved in [
        table.clone(),
        format!("\u{feff}My crawls\n\n{}", table.replace(' ', ";")),
        table.lines().map(quoted).collect(),
        format!("hash\tteam\turl\n{}", two_teams().replace(' ', "\t")),
    ] {
        assert_eq!(estimates(&holding(&saved), "list")["models"], models, "{saved}");
    }
    assert_eq!(folder.run_with_input("coverage - --table", two_teams().as_bytes()).stdout, table);
}

#[test]
fn crawls_are_fingerprinted_and_named_after_their_files() {
    let folder = Folder::new();
    for (team, pages) in [("first", 0..20), ("second", 15..27)] {
        let record = |n| {
            let text = format!("Room {n} holds {} of the paintings.", n * 7);
            page(&format!("http://a.example/{team}/{n}"), "en", "", &[&text])
        };
        folder.write_records(&format!("{team}.jsonl"), &pages.map(record).collect::<Vec<_>>());
    }
    let found = estimates(&folder, "first.jsonl second.jsonl");
    assert_eq!(
        (rounded(&found["abundance"]), &found["teams"][1]["name"]),
        (48.0, &json!("second"))
    );
    assert_eq!(folder.run("fingerprint first.jsonl second.jsonl -o list").code, Some(0));
    assert_eq!(estimates(&folder, "list"), found);
    let piped = folder.run_with_input("coverage -", b"{\"url\": \"http://a.example/\"}\n");
    assert!(piped.code == Some(1) && piped.stderr.contains("give a crawl as a file"));
}

#[test]
fn what_cannot_be_estimated_is_explained() {
    for (counts, why) in [
        (&[("a", 9)][..], "all pages come from one team"),
        (&[("a", 4), ("bcdef", 1)], "under the model Mth Chao, the overlap puts"),
        (&[("a", 9), ("b", 9)], "no page was found by more than one team"),
        (&[("a", 9), ("b", 9), ("c", 9), ("abc", 9)], "under the model Mth Chao, the overlap puts"),
    ] {
        let folder = holding(fingerprints("a.example", counts));
        assert!(folder.run("coverage list").stdout.starts_with(&format!("No estimate: {why}")));
        let found = estimates(&folder, "list");
        assert!(found["abundance"].is_null() && found["teams"][0]["coverage"].is_null());
    }
}

#[test]
fn many_teams_get_the_models_that_need_only_counts() {
    let counts = [("abcdefghijklmn", 3), ("abc", 9), ("de", 14), ("f", 28)];
    let found = estimates(&holding(fingerprints("a.example", &counts)), "list");
    assert_eq!(
        (&found["model"], found["models"].as_array().unwrap().len()),
        (&json!("Mh Chao"), 5)
    );
    assert!(rounded(&found["abundance"]) > 54.0, "{found:#}");
}

#[test]
fn a_small_site_of_many_teams_is_estimated_from_counts() {
    let site = |name| fingerprints(name, &[("abcdefg", 3), ("abc", 9), ("de", 14), ("f", 28)]);
    let models = |list| {
        let found = estimates(&holding(list), "list");
        [found["model"].clone(), found["sites"][0]["model"].clone()]
    };
    assert_eq!(models(site("a.example")), ["Mth Chao", "Mth Chao"]);
    assert_eq!(models(site("a.example") + &site("b.example")), ["Mth Chao", "Mh Chao"]);
}

#[test]
fn bad_lines_are_skipped_and_bad_tables_refused() {
    let folder = holding("hash a b\nx 1 1\ny 1\nz 1 2\nw 0 1\n");
    let found = estimates(&folder, "list");
    assert_eq!([&found["seen"], &found["skipped"]], [2, 2]);
    let strict = folder.run("coverage list --strict");
    assert!(strict.code == Some(1) && strict.stderr.contains("list, line 3"), "{}", strict.stderr);
    folder.write("other.txt", "a,b,hash\n1,0,first\n");
    assert!(folder.run("coverage other.txt").stderr.contains("was read as a single page"));
    for (table, why) in [("x 1 1\n", "must open with `hash`"), ("hash a a\n", "named `a`")] {
        let printed = holding(table).run("coverage list");
        assert!(printed.code == Some(1) && printed.stderr.contains(why), "{}", printed.stderr);
    }
}

#[test]
fn names_stay_text_on_the_page_and_in_a_terminal() {
    let folder = holding(two_teams().replace(" b ", " <script>\u{1b}[2J "));
    let printed = folder.run("coverage list --html page.html");
    assert!(printed.stdout.contains("<script> [2J") && !printed.stdout.contains('\u{1b}'));
    let page = fs::read_to_string(folder.path("page.html")).unwrap();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script>"));
    assert!(page.contains("about 48 pages") && page.contains("class=\"upset\""));
}

#[test]
#[ignore = "needs the benchmark data"]
fn the_table_is_that_of_hash2rcap() {
    let data = env::var_os("DIGLOT_BENCH_DATA").expect("DIGLOT_BENCH_DATA is not set");
    let read = |name| fs::read_to_string(PathBuf::from(&data).join("cdr").join(name)).unwrap();
    assert_eq!(
        holding(read("hashes.txt")).run("coverage list --table").stdout,
        read("captures.txt")
    );
}
