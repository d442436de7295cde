//! `--exclude` keeps a test set out, or stops.

use crate::support::{EN, FR, Folder, gzip, html, table, tmx, zipped};

const LISTED: &str = "Tom, who is 12, said \"no\" & left.";
const TRANSLATED: &str = "Tom, qui a 12 ans, a dit « non » et est parti.";

fn prepared() -> Folder {
    let folder = Folder::new();
    folder.write("in.tsv", format!("{LISTED}\t{TRANSLATED}\n{}", table()));
    folder
}

const SCORE: &str = "score in.tsv --langs en,fr --min-score 0";

#[test]
fn a_test_set_is_obeyed_however_it_was_saved() {
    let folder = prepared();
    let (quoted, escaped) = (LISTED.replace('"', "\"\""), LISTED.replace('&', "&amp;"));
    let own = |format| {
        let args = format!("score - --langs en,fr --min-score 0 --format {format}");
        folder.run_with_input(&args, format!("{LISTED}\t{TRANSLATED}").as_bytes()).stdout
    };
    for (set, count) in [
        (format!("{LISTED}\n"), "1 sentence"),
        (format!("[Music]\n{}\n", escaped.replace('"', "&quot;")), "2 sentences"),
        (format!("<b>{LISTED}</b>\n"), "1 sentence"),
        (format!("7,\"{quoted}\",Autre chose\r\n"), "2 sentences"),
        (format!("\"{}\";Autre chose\n", quoted.replace("said ", "said\n")), "2 sentences"),
        (format!("{LISTED} ||| Autre chose\n"), "2 sentences"),
        (format!("<refset>\n<seg id=1>a < b</seg>\n<seg id=\"2\">{LISTED}</seg>"), "2 sentences"),
        (format!("<?xml version='1.0'?><xliff><source>{escaped}</source></xliff>"), "1 sentence"),
        (tmx(&[[&escaped.replace("said", "<ph>br</ph>said"), "Autre"]]), "2 sentences"),
        (serde_json::json!([{"translation": {"en": LISTED}}]).to_string(), "1 sentence"),
        (format!("0, \"{quoted}\", \"Autre, chose\"\n"), "2 sentences"),
        (format!("0,{LISTED},Autre chose\n"), "4 sentences"),
        (format!("3 {LISTED}\n"), "1 sentence"),
        (format!("<doc><s>Other words</s><s>{LISTED}</s></doc>"), "1 sentence"),
        (format!("key: {LISTED}\n"), "1 sentence"),
        (serde_json::json!({LISTED: "Autre"}).to_string(), "2 sentences"),
        (own("jsonl"), "2 sentences"),
        (own("tsv"), "2 sentences"),
    ] {
        folder.write("set", gzip(&set));
        let printed = folder.run(&format!("{SCORE} --exclude set"));
        assert_eq!(printed.pairs(), zipped(&EN, &FR), "{set}");
        printed.expect(0, &format!("--exclude: {count} read, 1 pair removed"));
    }
}

#[test]
fn a_word_between_commas_is_not_listed() {
    let folder = Folder::new();
    folder.write("in.tsv", "However\tCependant\n");
    folder.write("set", "However, the museum is closed.\n");
    let printed = folder.run(&format!("{SCORE} --exclude set"));
    assert_eq!(printed.pairs(), [["However", "Cependant"]]);
    printed.expect(0, "0 pairs removed");
}

#[test]
fn prose_that_looks_like_a_table_is_obeyed_too() {
    let folder = prepared();
    folder.write("set.csv", format!("\"It costs 1,000\n{LISTED}\n"));
    assert_eq!(folder.run(&format!("{SCORE} --exclude set.csv")).pairs(), zipped(&EN, &FR));
}

#[test]
fn a_test_set_that_cannot_be_read_stops_the_run() {
    let folder = prepared();
    for (name, text) in [
        ("empty", "\n"),
        ("page.html", &html(&EN)),
        ("fr.po", "msgid \"Open\"\nmsgstr \"Ouvrir\"\n"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nOpen\n"),
        ("cut.jsonl", "{\"text\": \"Open"),
        ("cut.sgm", "<seg>Open</seg><seg>Clo"),
    ] {
        folder.write(name, text);
        folder.run(&format!("{SCORE} --exclude {name}")).expect(1, name);
    }
    for (name, code, words) in
        [("set.xlsx", 0, "4 pairs removed"), ("set.parquet", 1, "set.parquet")]
    {
        folder.run(&format!("{SCORE} -o {name}")).expect(0, "");
        folder.run(&format!("{SCORE} --exclude {name}")).expect(code, words);
    }
}

#[test]
fn whole_pages_lose_a_test_sentence_and_its_translation() {
    use base64::prelude::{BASE64_STANDARD, Engine};

    let folder = Folder::new();
    folder.write("site/en/a.html", html(&[&EN.join(" ")]));
    folder.write("site/fr/a.html", html(&FR));
    folder.write("set", EN[1]);
    for args in ["mine site -o out", "align site/en site/fr -o out/en-fr.documents"] {
        let printed = folder.run(&format!("{args} --langs en,fr --format documents --exclude set"));
        printed.expect(0, "1 sentence read, 1 pair removed");
        let texts = folder.rows("en-fr.documents").remove(0).split_off(2).into_iter();
        let texts = texts.map(|it| String::from_utf8(BASE64_STANDARD.decode(it).unwrap()).unwrap());
        let left = [format!("{} {}\n", EN[0], EN[2]), format!("{}\n{}\n", FR[0], FR[2])];
        assert_eq!(Vec::from_iter(texts), left);
    }
}
