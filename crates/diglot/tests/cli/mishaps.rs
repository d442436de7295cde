//! Failures that must leave what was there before.

use std::fs;

use crate::support::{EN, FR, Folder, Printed, twins};

const MINE: &str = "mine in.jsonl --langs en,fr -o out";

#[test]
fn a_file_that_diglot_did_not_write_is_never_replaced() {
    let folder = Folder::with(&twins("a.example"));
    fs::create_dir(folder.path("out")).unwrap();
    folder.write("out/en-fr.tmx", "mine");
    folder.write("out/notes.txt", "also mine");
    let printed = folder.run(MINE);
    assert_eq!(printed.code, Some(1));
    assert!(
        printed.stderr.contains("en-fr.tmx: diglot did not write this file"),
        "{}",
        printed.stderr
    );
    assert_eq!(folder.output("en-fr.tmx"), "mine");

    fs::remove_file(folder.path("out/en-fr.tmx")).unwrap();
    assert_eq!(folder.run(MINE).code, Some(0));
    fs::remove_dir_all(folder.path("out/work")).unwrap();
    assert_eq!(folder.run(MINE).code, Some(0));
    assert_eq!(folder.output("notes.txt"), "also mine");
}

#[test]
fn a_missing_input_or_an_unusable_folder_leaves_earlier_results() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr");
    let before = folder.corpus_bytes();
    for (args, culprit) in [
        ("mine in.jsonl gone.warc --langs en,fr -o out", "gone.warc"),
        ("extract gone.warc -o out/en-fr.tsv", "gone.warc"),
        ("mine in.jsonl --langs en,fr -o out/en-fr.tsv/below", "en-fr.tsv/below"),
    ] {
        let printed = folder.run(args);
        assert!(printed.code == Some(1) && printed.stderr.contains(culprit), "{}", printed.stderr);
        assert_eq!(folder.corpus_bytes(), before);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_fills_leaves_earlier_results() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr");
    let before = folder.corpus_bytes();
    // No file may grow past 512 bytes, which the lexicon stays under and the TMX does not.
    let script = format!("trap '' XFSZ; ulimit -f 1; diglot {MINE} --min-score 0");
    folder.shell(&script).expect(1, "error: out");
    assert_eq!(folder.corpus_bytes(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn every_format_names_its_file_on_a_full_disk_and_is_quiet_on_a_closed_pipe() {
    let folder = Folder::new();
    let rows = (0..1500).map(|n| format!("{} {n}\t{} {n}\n", EN[n % 3], FR[n % 3]));
    folder.write("in.tsv", rows.collect::<String>());
    for format in ["tsv", "tmx.gz", "parquet", "xlsx"] {
        let score = format!("score in.tsv --langs en,fr --min-score 0 --format {format}");
        let full = folder.shell(&format!("trap '' XFSZ; ulimit -f 4; diglot {score} -o out"));
        assert_eq!(full.expect(1, "error: out: ").stderr.lines().count(), 1, "{format}");
        assert!(!folder.path("out").exists() && !folder.path("out.diglot-draft").exists());

        let closed = std::io::pipe().unwrap().1;
        let printed = Printed::from(folder.command(&score).stdout(closed).output().unwrap());
        assert!(!printed.expect(0, "").stderr.contains("rror"), "{format}");
    }
}

#[cfg(unix)]
#[test]
fn links_that_lead_out_of_a_folder_are_named() {
    let folder = Folder::with_mirror();
    folder.shell("mv site/fr fr; ln -s ../fr site/fr; ln -s ../../fr/a.html site/en/b.html");
    for command in ["mine site --langs en,fr -o out", "extract site"] {
        let warning =
            "site/en/b.html: a link that leads out of the folder is not followed (2 in all)";
        folder.run(command).expect(0, warning);
    }
}

#[test]
fn an_office_folder_names_what_needs_converting_and_its_files_can_be_explained() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("My_Docs")).unwrap();
    folder.write("My_Docs/old.doc", [&[0xd0, 0xcf, 0x11, 0xe0][..], &[0; 600]].concat());
    folder.write("My_Docs/Guide_EN.txt", EN.join("\n\n"));
    folder.write("My_Docs/Guide_FR.txt", FR.join("\n\n"));
    let stderr = folder.mine("My_Docs --langs en,fr");
    assert!(stderr.contains("old.doc: an Office 97-2003 file: save it as DOCX"), "{stderr}");
    let story = folder.run("explain out My_Docs/Guide_EN.txt").stdout;
    assert!(story.contains("Paired with file://my-docs/Guide_FR.txt"), "{story}");
}
