//! Secrets stay out of what diglot writes, and text stays text.

use crate::server::{Server, reply};
use crate::support::{EN, FR, Folder, alternate, html, page, twin, zipped};

const SECRET: &str = "hunter2";

/// The files under `out` that hold the secret.
fn holders(folder: &Folder) -> Vec<String> {
    let files = walkdir::WalkDir::new(folder.path("out")).sort_by_file_name().into_iter().flatten();
    let holds = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).contains(SECRET);
    let holders = files.filter(|file| std::fs::read(file.path()).is_ok_and(holds));
    holders.map(|file| file.file_name().display().to_string()).collect()
}

#[test]
fn the_addresses_of_records_and_tables_lose_their_secrets() {
    let url = |path| format!("http://ann:{SECRET}@a.example/{path}?office=1&accessKey={SECRET}");
    let (en, fr) = (url("a"), url("b"));
    let folder = Folder::with(&[
        page(&en, "en", &alternate("fr", &fr), &EN),
        page(&fr, "fr", "", &FR),
        serde_json::json!({"url": url("c.png"), "raw_content": "x", "content_type": "image/png"}),
    ]);
    folder.write("given", format!("{}\t{}\n", url("x"), url("y")));
    folder.write("decisions", format!("decision\tsource\ttarget\naccept\t{en}\t{fr}\n"));
    folder.write("in.tsv", format!("{en}\t{fr}\t{}\t{}\t{en}\n", EN[0], FR[0]));
    let stderr =
        folder.mine("in.jsonl --langs en,fr --match links --pairs given --decisions decisions");
    assert_eq!(folder.page_pairs("en-fr")[0][0], "http://a.example/a?office=1&accessKey=REDACTED");
    assert_eq!(folder.rows("en-fr.pages.tsv")[0][3], "given,links");
    // The work folder has the pages, whose links are as they were written.
    let mut holders = holders(&folder);
    holders.retain(|name| name != "record" && !name.ends_with(".step"));
    assert!(holders.is_empty() && !stderr.contains(SECRET), "{holders:?} {stderr}");

    for args in [
        "extract in.jsonl",
        "fingerprint in.jsonl",
        "score in.tsv --langs en,fr",
        "recall out --key given --json",
        &format!("explain out {en}"),
        &format!("extract {en}"),
    ] {
        let printed = folder.run(args);
        let all = printed.stdout + &printed.stderr;
        assert!(all.contains("accessKey=REDACTED") && !all.contains(SECRET), "{args}: {all}");
    }
}

#[test]
fn a_crawl_that_carries_on_tells_pages_apart_by_any_parameter() {
    for name in ["secretariat", "token"] {
        let server = Server::new(move |path, _, _| {
            let (lang, number) = path[1..].split_once(&format!("?{name}="))?;
            let text = if lang == "en" { EN } else { FR }[number.parse::<usize>().ok()?];
            let link = |n| format!("<a href=/en?{name}={n}>+</a><a href=/fr?{name}={n}>+</a>");
            Some(reply(200, "", html(&[text]) + &(0..3).map(link).collect::<String>()))
        });
        let folder = Folder::new();
        for pages in [2, 6, 7] {
            let args = format!("{}/en?{name}=0 --delay 0 --max-pages {pages}", server.origin);
            folder.run(&format!("crawl {args} -o a.warc.gz")).expect(0, "");
        }
        assert_eq!([server.count("/en?"), server.count("/fr?")], [3, 3]);
        let pages = folder.run("extract --all a.warc.gz").stdout;
        assert!(EN.iter().chain(&FR).all(|text| pages.contains(text)), "{pages}");
        assert_eq!(pages.contains("REDACTED"), name == "token");
    }
}

#[cfg(unix)]
#[test]
fn a_translators_key_is_in_no_file_and_no_message() {
    let folder = Folder::with_mirror();
    let mine = |command: &str, flags: &str| {
        folder.shell(&format!(
            "diglot mine site --langs en,fr -o out --translate '{command}' {flags}"
        ))
    };
    let command = format!("API_KEY={SECRET} cat");
    mine(&command, "--shards 1").expect(0, "");
    assert_eq!(holders(&folder), [""; 0]);
    folder.run("mine --config out/settings.toml").expect(2, "give the command again");

    mine(&command, "--shards 1 --step plan").expect(0, "");
    let status = folder.run("status out").stdout;
    assert!(status.ends_with("Finished.\n"), "{status}");

    let failed = mine(&format!("mt --token {SECRET}"), "").expect(1, "mt --token REDACTED");
    assert!(!failed.stderr.contains(SECRET) && holders(&folder).is_empty());
    let echo = "echo refused $A; exit 1";
    for (variable, given) in [(SECRET, "A=$MT"), ("", &format!("KEY={SECRET}; A=$KEY"))] {
        let args = format!("mine site --langs en,fr -o out --translate '{given}; ({echo}) >&2'");
        let failed = folder.shell(&format!("export MT={variable}; diglot {args}"));
        assert!(!failed.expect(1, "refused REDACTED").stderr.contains(SECRET));
    }
    mine(&format!("sh -c cat {SECRET}"), "").expect(0, "");
    assert!(!folder.output("report.html").contains(SECRET));
}

#[cfg(unix)]
#[test]
fn the_script_for_slurm_runs_no_name_and_keeps_a_key_private() {
    use std::os::unix::fs::PermissionsExt;

    let name = "a\nEND OF FILE\nEND\ntouch ran\n$(touch ran)`touch ran`'\"%s\\";
    let (folder, output) = (Folder::new(), format!("out{name}"));
    folder.write(&format!("{name}/en.html"), html(&EN));
    folder.write(&format!("{name}/fr.html"), html(&FR));
    let mut mine = folder.command("mine --langs en,fr --slurm --shards 1 --print-script");
    mine.args([name, "-o", &output, "--translate", &format!("KEY={SECRET} cat")]);
    folder.write("submit.sh", mine.output().unwrap().stdout);
    folder.shell("sbatch() { SLURM_ARRAY_TASK_ID=0 sh; echo 1; }; . ./submit.sh").expect(0, "");
    assert!(!folder.path("ran").exists());
    assert!(folder.read(&format!("{output}/en-fr.tsv")).contains(FR[0]));
    let settings = folder.path(&format!("{output}/work/slurm.toml")).metadata().unwrap();
    assert_eq!(settings.permissions().mode() & 0o777, 0o600);
}

#[test]
fn no_cell_of_a_list_is_a_formula_and_the_corpus_keeps_its_text() {
    for mark in ["=", "+", "-", "@", "\"="] {
        let en = format!("{mark}HYPERLINK(Read the 12 reports of the committee here)");
        let fr = format!("{mark}HYPERLINK(Lisez les 15 rapports du comité ici)");
        let (en, fr) = ([EN[0], &en, EN[1]], [FR[0], &fr, FR[1]]);
        let pages = [twin("a.example", "en", &en), twin("a.example", "fr", &fr)];
        let folder = Folder::mined(&pages, "--langs en,fr --min-score 0");
        assert_eq!(folder.sentence_pairs("en-fr"), zipped(&en, &fr));
        folder.mine("in.jsonl --langs en,fr --min-score 0 --drop numbers-differ");
        assert_eq!(folder.rows("lists/en-fr.figures.tsv")[0][0], format!("'{}", en[1]));
        assert!(folder.rows("losses.tsv")[0][3].starts_with(&format!("'{mark}")));
    }
}
