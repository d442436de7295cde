//! Decisions, settings files and formats. `tests/` at the root has the browser and the outside readers.

use serde_json::json;

use crate::output::validate;
use crate::support::{DE, EN, FR, Folder, page, twin, twins, zipped};

const HEADER: &str = "# diglot decisions 1\ndecision\tkind\tid\tsource\ttarget\n";

fn decide(folder: &Folder, rows: &str, args: &str) -> String {
    folder.write("decisions.tsv", format!("{HEADER}{rows}"));
    folder.mine(&format!("in.jsonl --langs en,fr --decisions decisions.tsv {args}"))
}

#[test]
fn decisions_on_sentences_hold_after_the_site_has_moved() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr");
    let rows = format!(
        "reject\tsentence\tid:{}\naccept\t\t\t{}\t{}\n",
        folder.rows("en-fr.tsv")[0][5],
        EN[2],
        FR[2]
    );
    folder.write_records("in.jsonl", &twins("b.example"));
    decide(&folder, &rows, "");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN[1..], &FR[1..]));
    assert_eq!(folder.lost("rejected").len(), 1);
    let stderr = decide(&folder, &rows, "--min-score 1");
    assert_eq!(folder.sentence_pairs("en-fr"), [[EN[2], FR[2]]]);
    assert!(stderr.contains("Mining: reusing"), "{stderr}");
}

#[test]
fn a_rejected_page_pair_takes_only_the_sentences_that_no_other_has() {
    let mut records = twins("a.example");
    records.extend(
        [("en", &EN), ("fr", &FR)]
            .map(|(lang, text)| page(&format!("http://a.example/{lang}/b"), lang, "", &text[..2])),
    );
    let folder = Folder::with(&records);
    decide(&folder, "reject\tpage\t\thttps://www.a.example/fr/a/\thttps://a.example/en/a\n", "");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN[..2], &FR[..2]));
    assert!(folder.rows("en-fr.tsv").iter().all(|row| row[0].ends_with("/b") && row[8] == "1"));
    assert_eq!(folder.lost("rejected-twin").len(), 2);
}

#[test]
fn accepting_keeps_a_weak_page_pair_and_pardons_a_rule_without_mining_again() {
    let copy = "Tour de France Grand Prix Bureau";
    let records = [
        twin("a.example", "en", &[EN[0], copy, EN[1]]),
        twin("a.example", "fr", &[FR[0], copy, FR[1]]),
    ];
    let folder = Folder::mined(&records, "--langs en,fr --min-page-score 1");
    assert_eq!(folder.lost("weak-twin").len(), 2);
    let rows = format!(
        "accept\tpage\t\thttp://a.example/en/a\thttp://a.example/fr/a\naccept\t\t\t{copy}\t{copy}\n"
    );
    assert!(decide(&folder, &rows, "--min-page-score 1").contains("Mining: reusing"));
    assert_eq!(folder.sentence_pairs("en-fr"), [[EN[0], FR[0]], [copy, copy], [EN[1], FR[1]]]);
}

#[test]
fn a_spreadsheet_may_save_decisions_but_not_spoil_them() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr");
    let id = &folder.rows("en-fr.tsv")[0][5];
    let csv = [
        b"# diglot decisions 1;;\r\nid;Decision;source\r\n",
        id.as_bytes(),
        b";Reject;mus\xe9e\r\n",
    ];
    folder.write("d.csv", csv.concat());
    folder.mine("in.jsonl --langs en,fr --decisions d.csv");
    assert_eq!(folder.lost("rejected").len(), 1);
    folder.write("d.tsv", "decision\tnote\tsrc_url\ttrg_url\nreject\t\"odd,\nsee above\"\thttp://a.example/en/a\thttp://a.example/fr/a\n");
    folder.mine("in.jsonl --langs en,fr --decisions d.tsv");
    assert_eq!(folder.lost("rejected-twin").len(), 2);
    for (text, cause) in [
        (format!("{HEADER}reject\tsentence\t1.23E+15\n"), "d.csv: line 3: `1.23E+15` is not an id"),
        (format!("{HEADER}maybe\tsentence\t{id}\n"), "must be one of accept, reject"),
        (format!("{HEADER}merge\tsentence\t{id}\ta\tb\n"), "`merge` needs two ids"),
        (format!("{HEADER}edit\tsentence\t{id}\ta\n"), "`edit` needs a source and a target"),
        (HEADER.replace('1', "3"), "format 3 need a newer diglot"),
    ] {
        folder.write("d.csv", text);
        let printed = folder.run("mine in.jsonl --langs en,fr -o out --decisions d.csv");
        assert!(printed.code == Some(1) && printed.stderr.contains(cause), "{}", printed.stderr);
    }
    let stderr = decide(&folder, "reject\tsentence\tid:0000000000000001\n", "");
    assert!(stderr.contains("does not have: 1 on sentences, 0 on pages"), "{stderr}");
}

#[test]
fn flags_overrule_a_file_of_settings_and_a_run_can_be_repeated_from_its_own() {
    let folder = Folder::with(&twins("a.example"));
    let settings =
        "inputs = ['in.jsonl']\nlangs = ['en', 'fr']\nmin_score = 1\n[crawl]\ndelay = 7\n";
    folder.write("run.toml", settings);
    folder.mine("--config run.toml");
    assert!(folder.rows("en-fr.tsv").is_empty());
    folder.mine("--config run.toml --min-score 0.5 --min-page-score 0.3 --max-pages 9");
    let (bytes, recorded) = (folder.corpus_bytes(), folder.output("settings.toml"));
    assert_eq!(folder.rows("en-fr.tsv").len(), 3);
    for line in [
        concat!("# diglot ", env!("CARGO_PKG_VERSION")),
        "min_page_score = 0.3",
        "delay = 7.0",
        "max_pages = 9",
    ] {
        assert!(recorded.lines().any(|it| it == line), "{line} is not in {recorded}");
    }
    folder.mine("--config out/settings.toml");
    assert_eq!((folder.corpus_bytes(), folder.output("settings.toml")), (bytes, recorded));
    folder.write("run.toml", "min_scor = 1");
    let printed = folder.run("mine --config run.toml");
    assert!(
        printed.code == Some(2)
            && printed.stderr.contains("run.toml")
            && printed.stderr.contains("min_scor`")
    );
}

#[test]
fn several_languages_share_the_units_of_one_memory() {
    let mut records = [twins("a.example"), vec![twin("a.example", "de", &DE[..2])]].concat();
    records[1]["timestamp"] = json!("2024-05-06T07:08:09Z");
    let folder = Folder::mined(&records, "--langs en,fr,de");
    validate(&folder, "multilingual.tmx");
    let memory = folder.output("multilingual.tmx");
    let units: Vec<&str> = memory.split("<tu ").skip(1).collect();
    assert_eq!(Vec::from_iter(units.iter().map(|unit| unit.matches("<tuv ").count())), [3, 3, 2]);
    assert!(
        [EN[1], FR[1], DE[1], r#"creationdate="20240506T070809Z""#]
            .iter()
            .all(|it| units[1].contains(it))
    );
}

#[test]
fn a_format_that_is_no_longer_asked_for_is_said_to_be_stale() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr");
    let stderr = folder.mine("in.jsonl --langs en,fr --format tsv,moses");
    assert!(stderr.contains("as an earlier run wrote them: en-fr.tmx\n"), "{stderr}");
    assert_eq!(folder.output("en-fr.fr"), FR.join("\n") + "\n");
}
