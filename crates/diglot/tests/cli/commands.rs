//! `extract`, `langid`, and what all commands share: exit codes and pipes.

use serde_json::{Value, json};

use crate::support::{EN, FR, Folder, twins};

fn numbered(count: usize) -> Vec<Value> {
    let record = |id| json!({"id": id, "url": "http://a.example/", "text": EN[id % 3]});
    (0..count).map(record).collect()
}

fn parsed(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn extract_prints_every_page_even_if_empty() {
    let full = json!({"id": "x", "url": "http://a.example/1", "html": format!("<p>{}<p>{}", FR[0], FR[1])});
    let empty = json!({"url": "http://a.example/2", "html": "<p></p>"});
    let printed =
        Folder::new().run_with_input("extract -", format!("{full}\n{empty}\n").as_bytes());
    let expected = [
        json!({"id": "x", "url": "http://a.example/1", "lang": "fr", "text": FR[..2].join("\n")}),
        json!({"url": "http://a.example/2", "lang": "und", "text": ""}),
    ];
    assert_eq!(parsed(&printed.stdout), expected);
}

#[test]
fn extract_keeps_the_input_order_across_threads() {
    let printed = Folder::with(&numbered(20_000)).run("extract in.jsonl --threads 4");
    assert!(parsed(&printed.stdout).iter().map(|page| page["id"].as_u64().unwrap()).eq(0..20_000));
}

#[test]
fn langid_answers_every_line() {
    let input = [EN[0].as_bytes(), b"\r\n\n12 \xff\n", FR[0].as_bytes()].concat();
    let stdout = Folder::new().run_with_input("langid", &input).stdout;
    let (tags, confidences): (Vec<_>, Vec<_>) =
        stdout.lines().map(|line| line.split_once('\t').unwrap()).unzip();
    assert_eq!(tags, ["en", "und", "und", "fr"]);
    assert!(confidences.iter().all(|number| (0.0..=1.0).contains(&number.parse::<f32>().unwrap())));
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let folder = Folder::with(&numbered(20_000));
    for args in ["extract in.jsonl", "langid in.jsonl"] {
        let mut child = folder.command(args).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]), "{args}");
    }
}

#[test]
fn wrong_usage_exits_with_2_and_failure_with_1() {
    let folder = Folder::with(&twins("a.example"));
    folder.write("bad.tsv", "http://a.example/en/a\n");
    for (args, code, message) in [
        ("in.jsonl --langs en", 2, "at least two languages"),
        ("in.jsonl --langs en,en", 2, "names en twice"),
        ("in.jsonl --langs en,french", 2, "`french` is not a language tag"),
        ("in.jsonl --langs en,fr --match luck", 2, "`url`, `links`, `content`"),
        ("in.jsonl --langs en,fr --min-score 50", 2, "between 0 and 1"),
        (". --langs en,fr", 2, "lies inside the input"),
        ("absent.warc --langs en,fr", 1, "absent.warc: "),
        ("in.jsonl --langs en,fr --pairs bad.tsv", 1, "bad.tsv: line 1"),
    ] {
        let printed = folder.run(&format!("mine -o out {args}"));
        assert_eq!(printed.code, Some(code), "{args}");
        assert!(printed.stderr.contains(message), "{}", printed.stderr);
        assert!(!folder.path("out").exists(), "{args}");
    }
}

#[test]
fn a_mistyped_flag_language_or_path_gets_a_suggestion() {
    let folder = Folder::new();
    folder.write("site.warc.gz", "");
    for (args, guess) in [
        ("mine site.warc.gz --lang en,fr -o out", "'--langs'"),
        ("mine site.warc.gz --langs en,french -o out", "did you mean fr?"),
        ("mine site.warc.gz --langs en,jp -o out", "did you mean ja?"),
        ("mine site.warc.gz --langs en,fe -o out", "fr"),
        ("mine site.warc.gz --langs en,fr -o out --keep cpoy", "did you mean copy?"),
        ("mine stie.warc.gz --langs en,fr -o out", "did you mean site.warc.gz?"),
        ("mine example.org/en --langs en,fr -o out", "did you mean https://example.org/en?"),
        ("extract site", "did you mean site.warc.gz?"),
        ("fingerprint site.warc.zg", "did you mean site.warc.gz?"),
    ] {
        let printed = folder.run(args);
        assert!(
            printed.code != Some(0) && printed.stderr.contains(guess),
            "{args}: {}",
            printed.stderr
        );
    }
}

#[test]
fn every_command_has_a_man_page_with_an_example_and_is_completed() {
    let folder = Folder::new();
    assert_eq!(folder.run("man pages").code, Some(0));
    let pages: Vec<_> =
        std::fs::read_dir(folder.path("pages")).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(pages.len() > 25);
    for page in pages {
        assert!(std::fs::read_to_string(&page).unwrap().contains("Example"), "{}", page.display());
    }
    assert!(folder.run("completions bash").stdout.contains("--min-page-score"));
}

#[test]
fn the_help_lists_every_command_once_under_a_job() {
    let folder = Folder::new();
    folder.run("man pages").expect(0, "");
    let help = folder.run("--help").stdout;
    let pages = std::fs::read_dir(folder.path("pages")).unwrap().map(|it| it.unwrap().file_name());
    let name = |page: &str| Some(page.strip_prefix("diglot-")?.strip_suffix(".1")?.to_owned());
    let names = pages.filter_map(|page| name(page.to_str()?));
    for name in names.filter(|it| !it.contains('-') && it != "help") {
        assert_eq!(help.matches(&format!("\n  {name} ")).count(), 1, "{name}: {help}");
    }
    assert!(help.contains("Filter pairs that you have:\n  clean "), "{help}");
}
