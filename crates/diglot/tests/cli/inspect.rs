//! `diglot inspect`.

use std::fs;

use crate::support::{Folder, example_site};

const RECORDS: [&str; 3] = [
    r#"{"url": "http://a.example/1", "team": "red", "timestamp": 1e400, "content_type": "text/html", "raw_content": "<p>é", "hash": "ab"}"#,
    r#"{"url": ["http://b.example:81/x?y"], "team": ["blue"], "content_type": ["image/png"], "raw_content": null, "obj_parent": "https://a.example/1"}"#,
    r#"{"url": "http://a.example/2", "team": "red", "timestamp": 2, "content_type": "text/html", "raw_content": "\ud800"}"#,
];

/// What a command prints, given the records with a bad line after the first.
fn inspect(args: &str) -> String {
    let input = format!("{}\n{{\"url\n{}\n", RECORDS[0], RECORDS[1..].join("\n"));
    let printed = Folder::new().run_with_input(&format!("inspect {args}"), input.as_bytes());
    let fails = args == "check" || args.ends_with("/none");
    assert_eq!(printed.code, Some(fails.into()), "{}", printed.stderr);
    printed.stdout
}

fn lines(numbers: &[usize]) -> String {
    numbers.iter().map(|&number| format!("{}\n", RECORDS[number])).collect()
}

#[test]
fn counts_types_and_hosts() {
    assert_eq!(inspect("count types"), "text/html 2\nimage/png 1\n");
    assert_eq!(inspect("count hosts"), "http://a.example/ 2\nhttp://b.example:81/ 1\n");
    assert_eq!(inspect("count parent-hosts"), "https://a.example/ 1\n");
}

#[test]
fn lists_faults_by_line() {
    let printed = inspect("check");
    let printed: Vec<_> = printed.lines().collect();
    assert!(printed[0].starts_with("standard input, line 2: bad JSON"), "{printed:?}");
    assert_eq!(
        printed[1..],
        ["standard input, line 3: no raw_content, timestamp", "4 records, 2 faulty"]
    );
    let empty = Folder::new().run("inspect check");
    assert_eq!((empty.code, &*empty.stdout), (Some(0), "0 records, 0 faulty\n"));
}

#[test]
fn selects_records_and_leaves_them_as_written() {
    assert_eq!(inspect("print"), lines(&[0, 1, 2]));
    assert_eq!(inspect("select --host ^a"), lines(&[0, 2]));
    assert_eq!(inspect("select --contains /2 --contains x?y"), lines(&[1, 2]));
    assert_eq!(inspect("select --field team --contains lu"), lines(&[1]));
    assert_eq!(inspect("page http://a.example/1"), "<p>é");
    assert_eq!(inspect("page --record http://b.example:81/x?y"), lines(&[1]));
    assert_eq!(inspect("page http://a.example/none"), "");
    assert_eq!(inspect("hashes"), "ab red http://a.example/1\n");
}

#[test]
fn turns_an_array_into_lines_numbers_them_and_indents() {
    let array = b"[\n {\"b\": [1.0, {}],\n  \"a\": \"}\"},\n {\"lineno\": 9}\n]";
    let print =
        |flags| Folder::new().run_with_input(&format!("inspect print {flags}"), array).stdout;
    assert_eq!(print(""), "{\"b\": [1.0, {}],\"a\": \"}\"}\n{\"lineno\": 9}\n");
    assert!(print("--number").ends_with(", \"lineno\": 0}\n{\"lineno\": 1}\n"));
    let first = "{\n    \"a\": \"}\",\n    \"b\": [\n        1.0,\n        {}\n    ]\n}\n";
    assert!(print("--pretty").starts_with(first));
}

#[test]
fn splits_by_host_within_the_folder() {
    let folder = Folder::new();
    let hosts = (0..300).map(|number| format!("{{\"url\": \"http://h{}/\"}}\n", number % 150));
    let odd = "{\"url\": \"http://..\\\\..\\\\x/\"}\n";
    folder.write("in.jsonl", lines(&[0, 1, 2]) + odd + &hosts.collect::<String>());
    assert_eq!(folder.run("inspect split in.jsonl -o out").code, Some(0));
    assert_eq!(folder.output("a.example.json"), lines(&[0, 2]));
    assert_eq!(folder.output(".._.._x.json"), odd);
    assert_eq!(folder.output("h7.json").lines().count(), 2);
    assert_eq!(folder.run("inspect split out/h7.json -o out").code, Some(2));
}

#[test]
fn splitting_again_adds_only_what_is_not_there() {
    let folder = Folder::new();
    folder.write("in.jsonl", lines(&[0, 0]));
    folder.write("more.jsonl", lines(&[2]));
    folder.write("out/a.example.json", lines(&[0]) + &RECORDS[0][..20]);
    for input in ["in", "in", "more", "in", "more"] {
        folder.run(&format!("inspect split {input}.jsonl -o out")).expect(0, "");
    }
    assert_eq!(folder.output("a.example.json"), lines(&[0, 0, 2]));
}

#[test]
fn reads_a_mirror_as_records() {
    let run = |args| Folder::new().command(args).arg(example_site()).output().unwrap().stdout;
    assert_eq!(run("inspect count types"), b"text/html 11\n");
    let page = fs::read(example_site().join("lighthouse.example/fr/index.html")).unwrap();
    assert_eq!(run("inspect page http://lighthouse.example/fr/index.html"), page);
}
