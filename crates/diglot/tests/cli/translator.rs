//! `--translate` and `--ngram`.
#![cfg(unix)]

use std::fs;
use std::sync::LazyLock;

use serde_json::json;

use crate::support::{Folder, Printed};

const ENGLISH: [&str; 4] = [
    "the red house stands by the old river",
    "my sister reads a good book every night",
    "we never drink cold milk in the winter",
    "the black dog sleeps under a big table",
];
const SPANISH: [&str; 4] = [
    "la casa roja está junto al río viejo",
    "mi hermana lee un buen libro cada noche",
    "nunca bebemos leche fría en el invierno",
    "el perro negro duerme bajo una mesa grande",
];

/// Spanish in Dhivehi's letters, of which the word table knows nothing.
static CIPHER: LazyLock<[&str; 4]> = LazyLock::new(|| {
    let letter = |c: char| char::from_u32(0x780 + u32::from(c) % 37).filter(|_| c != ' ');
    SPANISH.map(|text| &*String::from_iter(text.chars().map(|c| letter(c).unwrap_or(c))).leak())
});

/// One-sentence pages that nothing but their meaning can pair, and a script that translates them.
fn site(from: [&str; 4], to: [&str; 4]) -> Folder {
    let page = |lang: &str, i: usize, text: &str| json!({"url": format!("http://a.example/{lang}{i}"), "lang": lang, "text": text});
    let pages = (0..4).flat_map(|i| [page("en", i, ENGLISH[i]), page("dv", i, CIPHER[i])]);
    let folder = Folder::with(&pages.collect::<Vec<_>>());
    let rules: String = from.iter().zip(to).map(|(from, to)| format!("s/{from}/{to}/;")).collect();
    folder.write("mt.sh", format!("tee -a sent.txt | sed '{rules}'"));
    folder
}

fn mine(folder: &Folder, translator: &str, flags: &str) -> Printed {
    let mut command = folder
        .command(format!("mine in.jsonl --langs en,dv -o out --match content {flags}").trim());
    command.args(["--translate", translator]).output().unwrap().into()
}

fn right_pairs(folder: &Folder) -> usize {
    let pairs = folder.sentence_pairs("en-dv");
    assert!(
        pairs.iter().all(|[en, dv]| (0..4).any(|i| ENGLISH[i] == en && CIPHER[i] == dv)),
        "{pairs:?}"
    );
    pairs.len()
}

#[test]
fn a_translator_may_go_either_way_and_is_sent_each_sentence_once() {
    for (from, to) in [(*CIPHER, ENGLISH), (ENGLISH, *CIPHER)] {
        let folder = site(from, to);
        folder.mine("in.jsonl --langs en,dv --match content");
        assert_eq!(right_pairs(&folder), 0);
        for flags in ["", "--min-page-score 0.4"] {
            assert_eq!(mine(&folder, "sh mt.sh", flags).code, Some(0));
            assert_eq!(right_pairs(&folder), 4);
        }
        let sent = fs::read_to_string(folder.path("sent.txt")).unwrap();
        assert!(from.iter().all(|sentence| sent.matches(sentence).count() == 1), "{sent}");
    }
}

#[test]
fn ngrams_pair_translated_pages_and_their_cosines_are_written() {
    let folder = site(*CIPHER, ENGLISH);
    assert_eq!(mine(&folder, "sh mt.sh", "--ngram 2").code, Some(0));
    assert_eq!(right_pairs(&folder), 4);
    let cosines = folder.rows("en-dv.cosines.tsv");
    assert_eq!(cosines.iter().filter(|row| row[2] == "1.000").count(), 4, "{cosines:?}");
}

#[test]
fn a_translator_that_fails_is_named_with_the_cause() {
    let folder = site(*CIPHER, ENGLISH);
    for (translator, cause) in [
        ("echo out of memory >&2; exit 3", "failed (exit status: 3) out of memory"),
        ("head -n 3", "was given 4 lines and wrote 3"),
        ("yes", "more than twice as many lines"),
        ("sleep 60 | cat", "wrote nothing for 1 seconds"),
    ] {
        let printed = mine(&folder, translator, "--translate-timeout 1");
        assert_eq!(printed.code, Some(1));
        assert!(
            printed.stderr.contains(translator) && printed.stderr.contains(cause),
            "{}",
            printed.stderr
        );
    }
}

#[test]
fn what_was_translated_before_a_failure_is_not_sent_again() {
    let folder = site(ENGLISH, *CIPHER);
    // The first run of the command is the trial of one direction, and the second fails once.
    folder.write("flaky.sh", "echo >> runs; [ $(wc -l < runs) != 2 ] && sh mt.sh");
    assert!(mine(&folder, "sh flaky.sh", "").stderr.contains("4 finished translations are kept"));
    assert_eq!(mine(&folder, "sh flaky.sh", "").code, Some(0));
    assert_eq!(fs::read_to_string(folder.path("sent.txt")).unwrap().lines().count(), 8);
}

#[test]
#[ignore = "needs apertium"]
fn apertium_moves_no_word_across_a_line_end() {
    std::process::Command::new("apertium").arg("-l").output().expect("apertium is not installed");
    let folder = Folder::new();
    folder.write("en.txt", ENGLISH.join("\n"));
    folder.write("es.txt", SPANISH.join("\n") + "\nLa casa\nblanca");
    let mut align = folder.command("align en.txt es.txt --lines --langs en,es --translate");
    align.arg("apertium -u spa-eng | tee -a got.txt").env("XDG_CACHE_HOME", folder.path("cache"));
    let pairs = Printed::from(align.output().unwrap()).pairs();
    assert_eq!(pairs[..3], crate::support::zipped(&ENGLISH, &SPANISH)[..3]);
    let got = folder.read("got.txt").to_lowercase();
    assert!(got.lines().any(|line| line == "the house."), "{got}");
}

#[test]
fn blank_answers_are_asked_for_again_and_only_then_is_mining_redone() {
    let folder = site(*CIPHER, ENGLISH);
    folder.write("flaky.sh", "if [ -e down ]; then sed 's/.*//'; else sh mt.sh; fi");
    folder.write("down", "");
    mine(&folder, "sh flaky.sh", "").expect(0, "warning: the translator left 8 sentences blank");
    mine(&folder, "sh flaky.sh", "").expect(0, "Mining: reusing");
    assert_eq!(right_pairs(&folder), 0);
    fs::remove_file(folder.path("down")).unwrap();
    assert!(!mine(&folder, "sh flaky.sh", "").expect(0, "").stderr.contains("warning"));
    assert_eq!(right_pairs(&folder), 4);
}

#[test]
fn a_changed_script_is_asked_again_though_its_size_and_date_are_the_same() {
    let folder = site(*CIPHER, ENGLISH);
    let script = folder.read("mt.sh");
    folder.write("mt.sh", format!("{:1$}", "cat", script.len()));
    mine(&folder, "sh mt.sh", "").expect(0, "");
    assert_eq!(right_pairs(&folder), 0);
    crate::retries::rewrite(&folder, "mt.sh", &script);
    mine(&folder, "sh mt.sh", "").expect(0, "");
    assert_eq!(right_pairs(&folder), 4);
}

#[test]
fn a_translator_ends_with_the_run() {
    for signal in ["TERM", "KILL"] {
        let folder = site(*CIPHER, ENGLISH);
        folder.shell("mkfifo alive");
        let mut mine = folder.command("mine in.jsonl --langs en,dv -o out --translate");
        let mut run = mine.arg("(sleep 100; echo outlived) >alive | cat").spawn().unwrap();
        // The pipe opens once the translator runs, and ends when all its processes have.
        let alive = fs::File::open(folder.path("alive")).unwrap();
        folder.shell(&format!("kill -{signal} {}", run.id()));
        assert_eq!(std::io::read_to_string(alive).unwrap(), "");
        run.wait().unwrap();
    }
}
