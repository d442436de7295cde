//! Files that a user has made or changed, which no run may destroy.

use std::fs;
use std::io::Read;

use crate::support::{EN, FR, Folder, html, table, tmx};

const MINE: &str = "site --langs en,fr";

fn mined() -> Folder {
    let folder = Folder::with_mirror();
    folder.mine(MINE);
    folder
}

#[test]
fn an_edited_file_is_moved_aside_with_or_without_the_work_folder() {
    let folder = mined();
    let fresh = folder.output("en-fr.tmx");
    for (number, word) in [(1, "galery"), (2, "palace")] {
        folder.write("out/en-fr.tmx", fresh.replace("museum", word));
        let stderr = folder.mine(MINE);
        assert!(stderr.contains("warning: edited") && stderr.contains("en-fr.tmx"), "{stderr}");
        assert_eq!(folder.output("en-fr.tmx"), fresh);
        assert!(folder.output(&format!("kept/{number}/en-fr.tmx")).contains(word));
        fs::remove_dir_all(folder.path("out/work")).unwrap();
    }
    folder.mine(&format!("{MINE} --min-score 1"));
    // Only the work folder can vouch for the summary.
    assert_eq!(fs::read_dir(folder.path("out/kept/3")).unwrap().count(), 1);
    assert!(folder.path("out/kept/3/summary.json").exists());
}

#[test]
fn a_single_corpus_is_kept_if_it_was_edited_or_the_new_one_is_empty() {
    for command in ["score in.tsv", "align site/en site/fr"] {
        let folder = Folder::with_mirror();
        folder.write("in.tsv", table());
        let run = |flags: &str| folder.run(&format!("{command} --langs en,fr -o a.tmx {flags}"));
        folder.write("set", EN[0]);
        run("--exclude set").expect(0, "");
        run("").expect(0, "");
        let fresh = folder.read("a.tmx");
        assert!(!folder.path("kept-1.a.tmx").exists());

        folder.write("a.tmx", fresh.replace("museum", "palace"));
        run("").expect(0, "a.tmx is not as diglot wrote it, and so is kept as kept-1.a.tmx");
        assert!(folder.read("kept-1.a.tmx").contains("palace") && folder.read("a.tmx") == fresh);

        run("--min-score 1").expect(0, "with no pairs");
        run("--min-score 1").expect(0, "");
        assert!(folder.read("kept-2.a.tmx") == fresh && !folder.path("kept-3.a.tmx").exists());
    }
}

#[test]
fn a_file_that_the_run_is_given_stays_where_it_is() {
    for (flag, name) in [("decisions", "pages.tsv"), ("pairs", "pages.tsv"), ("exclude", "tmx")] {
        let (folder, name) = (mined(), format!("out/en-fr.{name}"));
        let given = folder.read(&name).replace("evidence\n", "evidence\tdecision\n");
        folder.write(&name, &given);
        folder
            .run(&format!("mine {MINE} -o out --{flag} {name}"))
            .expect(1, "this run reads the file");
        assert_eq!(folder.read(&name), given);
    }
    mined().mine(&format!("{MINE} --pairs out/en-fr.pages.tsv"));
}

#[test]
fn an_input_that_has_lost_its_pages_does_not_cost_the_corpus() {
    let folder = mined();
    let (before, memory) = (folder.corpus_bytes(), folder.output("en-fr.tmx"));
    ["en", "fr"].iter().for_each(|lang| folder.write(&format!("site/{lang}/a.html"), ""));
    folder.run(&format!("mine {MINE} -o out")).expect(1, "the input has no text");
    assert_eq!(folder.corpus_bytes(), before);

    folder.write("site/en/a.html", html(&EN));
    folder.write("empty.jsonl", "");
    let stderr = folder.mine(&format!("empty.jsonl {MINE}"));
    assert!(stderr.contains("warning: empty.jsonl has no page"), "{stderr}");
    assert!(stderr.contains("warning: en-fr had sentence pairs"), "{stderr}");
    assert_eq!(folder.output("kept/1/en-fr.tmx"), memory);
}

#[test]
fn nor_does_an_empty_input_replace_any_other_result() {
    let folder = Folder::new();
    for (name, text) in
        [("empty", ""), ("none.tmx", &tmx(&[])), ("en.txt", EN[0]), ("result", "earlier")]
    {
        folder.write(name, text);
    }
    for args in
        ["score none.tmx --langs en,fr", "extract empty", "fingerprint empty", "langid empty"]
    {
        folder.run(&format!("{args} -o result")).expect(1, "is left as it is");
    }
    folder.write("batch", "en.txt\tempty\tresult\nen.txt\tempty\tother\n");
    folder.run("align --batch batch --langs en,fr --lines").expect(0, "result is left as it is");
    assert_eq!(folder.read("result"), "earlier");
}

#[test]
fn no_command_writes_over_what_it_reads() {
    let folder = mined();
    for (name, text) in
        [("in", table()), ("list", "site".into()), ("batch", "list\tlist\tin\nin\tin\tx".into())]
    {
        folder.write(name, text);
    }
    for args in [
        "align list in --langs en,fr -o ./in",
        "align list list --langs en,fr --exclude in -o in",
        "align --batch batch --langs en,fr",
        "score in --langs en,fr -o in",
        "extract in -o site/../in",
        "extract --inputs list -o list",
        "extract . -o in",
        "langid in -o in",
        "fingerprint in -o in",
        "coverage in --html in",
        "discover in --langs en,fr -o in",
        "recall out --key in -o in",
        "recall probes in -o in",
        "boilernet annotate in -o in",
    ] {
        folder.run(args).expect(2, "is read as input");
        assert_eq!(folder.read("in"), table(), "{args}");
    }
}

#[cfg(unix)]
#[test]
fn a_linked_output_is_replaced_whole_or_not_at_all() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    folder.write("in.tsv", table());
    folder.write("cut.tmx", tmx(&[[EN[0], FR[0]]]).replace("</tmx>", ""));
    folder.shell("mkdir a; echo earlier > a/real; chmod 600 a/real; ln -s real a/link");
    folder.run("score cut.tmx --langs en,fr -o a/link").expect(1, "broken TMX");
    assert_eq!(folder.read("a/real"), "earlier\n");
    folder.run("score in.tsv --langs en,fr -o a/link").expect(0, "");
    assert!(folder.read("a/real").contains(FR[0]) && folder.path("a/link").is_symlink());
    assert_eq!(folder.path("a/real").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    folder.shell("diglot score - --langs en,fr -o in.tsv < in.tsv").expect(2, "is read as input");
    assert!(folder.run("score in.tsv --langs en,fr -o /dev/stdout").stdout.contains(FR[0]));
}

#[test]
fn a_name_is_not_given_to_a_file_of_another_format() {
    let folder = Folder::with_mirror();
    folder.write("in.tsv", table());
    for name in ["x.csv", "x.DOCX", "x.xlsx.gz", "x.tmx.xz"] {
        for args in ["score in.tsv", "align site/en site/fr"] {
            folder
                .run(&format!("{args} --langs en,fr -o {name}"))
                .expect(2, "a spreadsheet, .xlsx");
        }
        folder.run(&format!("extract site -o {name}")).expect(2, "end its name in .jsonl");
        assert!(!folder.path(name).exists());
    }
    for flags in ["-o x.txt", "-o x.en-fr", "-o x.TMX.gz", "-o x.csv --format tsv"] {
        folder.run(&format!("score in.tsv --langs en,fr {flags}")).expect(0, "3 sentence pairs");
    }
    folder.run("extract site -o x.jsonl.gz").expect(0, "");
    let (file, mut text) = (fs::File::open(folder.path("x.jsonl.gz")).unwrap(), String::new());
    flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
    assert_eq!(text, folder.run("extract site").stdout);
}
