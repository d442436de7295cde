//! The ways in which users bring a site.

use std::path::PathBuf;

use crate::support::{EN, FR, Folder, twins, zipped};

#[test]
fn a_list_names_inputs_however_it_was_saved() {
    let folder = Folder::new();
    let pages = twins("a.example");
    folder.write_records("a b.jsonl", &pages[..1]);
    folder.write_records("c.jsonl", &pages[1..]);
    folder.write("list.txt", "\u{feff}\"a b.jsonl\"\r\n\r\nc.jsonl\r\n");
    folder.mine("--inputs list.txt --langs en,fr");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
    assert_eq!(folder.run("extract --inputs list.txt").stdout.lines().count(), 2);

    folder.write("list.txt", "c.jsonl\nd.jsonl\n");
    let printed = folder.run("extract --inputs list.txt");
    assert_eq!(printed.code, Some(1));
    assert!(printed.stderr.contains("list.txt: line 2: there is no d.jsonl"), "{}", printed.stderr);
}

#[test]
fn documents_of_different_types_pair_by_name() {
    let folder = Folder::new();
    folder.write("visit-en.md", EN.join("\n\n"));
    folder.write("visit-fr.txt", FR.join("\n"));
    folder.mine("visit-en.md visit-fr.txt --langs en,fr --match url");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
}

#[test]
#[ignore = "needs the benchmark data"]
fn an_archive_and_two_kinds_of_mirror_give_the_same_pairs() {
    let data = std::env::var_os("DIGLOT_BENCH_DATA").expect("DIGLOT_BENCH_DATA is not set");
    let mine = |input: &str| {
        let folder = Folder::new();
        let mut command = folder.command("mine --langs en,fr -o out");
        let input = PathBuf::from(&data).join("formats/riverside").join(input);
        assert!(command.arg(input).output().unwrap().status.success());
        let mut pairs = folder.sentence_pairs("en-fr");
        pairs.sort();
        (pairs, folder.output("en-fr.tsv"))
    };
    let (pairs, table) = mine("riverside.warc.gz");
    for page in ["/fr/horaires.html\t", "/docs/rules-fr.pdf\t", "id=7&lang=fr\t"] {
        assert!(table.contains(page), "{page} gave no pair");
    }
    assert!(!table.contains(['\u{fffd}', 'Ã']));
    assert_eq!(mine("wget-mirror.tar.gz").0, pairs);
    assert_eq!(mine("httrack").0, pairs);
}
