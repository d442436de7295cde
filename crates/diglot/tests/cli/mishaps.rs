//! Failures that must leave what was there before, and inputs that must not take all memory.

use std::fs;

use crate::support::{Folder, twins};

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

/// Runs diglot under one of the shell's limits.
#[cfg(target_os = "linux")]
fn limited(folder: &Folder, limit: &str, args: &str) -> (Option<i32>, String, String) {
    let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" {args}");
    let mut command = std::process::Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_diglot")]).current_dir(folder.path(""));
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_fills_leaves_earlier_results() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr");
    let before = folder.corpus_bytes();
    // No file may grow past 512 bytes, which the lexicon stays under and the TMX does not.
    let (code, _, stderr) = limited(&folder, "-f 1", &format!("{MINE} --min-score 0"));
    assert!(code == Some(1) && stderr.contains("error: out"), "{stderr}");
    assert_eq!(folder.corpus_bytes(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn bombs_are_refused_within_a_gigabyte() {
    use std::io::Write;

    let gzip = |bytes: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let two_gigabytes = gzip(&vec![b'a'; 16 << 20]).repeat(128);
    let folder = Folder::with(&twins("a.example"));
    folder.write("page.html.gz", &two_gigabytes);
    folder.write("line.jsonl.gz", [gzip(br#"{"url": "a", "text": ""#), two_gigabytes].concat());
    folder.write("deep.html", "<b>".repeat(2_000_000));
    let args = "extract --threads 2 page.html.gz line.jsonl.gz deep.html in.jsonl";
    let (code, stdout, stderr) = limited(&folder, "-v 1000000", args);
    assert_eq!((code, stdout.lines().count()), (Some(0), 2), "{stderr}");
    assert!(stderr.contains("over-limit") && !stderr.contains("damaged,"), "{stderr}");
    for file in ["page.html", "line.jsonl", "deep.html"] {
        assert!(stderr.contains(file), "{stderr}");
    }
}

#[test]
fn an_office_folder_names_what_needs_converting_and_its_files_can_be_explained() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("My_Docs")).unwrap();
    folder.write("My_Docs/old.doc", [&[0xd0, 0xcf, 0x11, 0xe0][..], &[0; 600]].concat());
    folder.write("My_Docs/Guide_EN.txt", crate::support::EN.join("\n\n"));
    folder.write("My_Docs/Guide_FR.txt", crate::support::FR.join("\n\n"));
    let stderr = folder.mine("My_Docs --langs en,fr");
    assert!(stderr.contains("old.doc: an Office 97-2003 file: save it as DOCX"), "{stderr}");
    let story = folder.run("explain out My_Docs/Guide_EN.txt").stdout;
    assert!(story.contains("Paired with file://my-docs/Guide_FR.txt"), "{story}");
}
