//! Inputs that must not take all memory.
#![cfg(target_os = "linux")]

use crate::support::{EN, FR, Folder, Printed, gzip, table, tmx, twins, zipped};

fn capped(folder: &Folder, args: &str) -> Printed {
    folder.shell(&format!("ulimit -v 1000000; diglot {args}"))
}

/// A gzip file in which `unit` is repeated to fill so many MiB.
fn packed(head: &str, unit: &str, size: usize, tail: &str) -> Vec<u8> {
    [gzip(head), gzip(unit.repeat((1 << 20) / unit.len())).repeat(size), gzip(tail)].concat()
}

#[test]
fn bombs_are_refused_within_a_gigabyte() {
    let folder = Folder::with(&twins("a.example"));
    let bombs = [
        ("page.html", packed("", "a", 2048, "")),
        ("line.jsonl", packed(r#"{"url": "a", "text": ""#, "a", 2048, "")),
        ("deep.html", packed("", "<b>", 6, "")),
        ("cells.html", packed("<table>", "<td>125</td>", 40, "")),
        ("pictures.html", packed("<p>", "<img src=a>", 100, "")),
        ("code.html", packed("<pre>", "a\n", 40, "")),
        ("lines.txt", packed("Text", "\n", 100, "")),
        ("marks.md", packed("# Text\n", "*a* ", 40, "")),
    ];
    bombs.iter().for_each(|(name, bytes)| folder.write(&format!("in/{name}.gz"), bytes));
    let printed = capped(&folder, "extract --threads 2 in in.jsonl").expect(0, "over-limit");
    assert_eq!(printed.stdout.lines().count(), 2, "{}", printed.stderr);
    assert!(!printed.stderr.contains("damaged,"), "{}", printed.stderr);
    for (name, _) in bombs {
        assert!(printed.stderr.contains(name), "{name}: {}", printed.stderr);
    }
}

#[test]
fn an_endless_row_or_segment_costs_only_itself() {
    let mut pairs = zipped(&EN, &FR);
    pairs.insert(1, ["Word", "HERE"]);
    let rows: String = pairs.iter().map(|pair| pair.join("\t") + "\n").collect();
    let folder = Folder::new();
    for text in [rows, format!("HERE\n{}", table()), tmx(&pairs)] {
        let (head, tail) = text.split_once("HERE").unwrap();
        folder.write("in.gz", packed(head, "été ", 600, tail));
        let printed = capped(&folder, "score in.gz --langs en,fr --threads 1");
        assert_eq!(printed.expect(0, "1 over-limit").pairs(), zipped(&EN, &FR));
    }
}

#[test]
fn an_endless_line_in_a_file_that_a_flag_names_is_refused() {
    let folder = Folder::with(&twins("a.example"));
    folder.write("lines.gz", packed(&table(), "mot ", 900, "\n"));
    folder.write("memory.gz", packed("<tmx><seg>", "mot ", 900, "</seg></tmx>"));
    for flag in ["--exclude lines.gz", "--exclude memory.gz", "--pairs lines.gz"] {
        let args = format!("mine in.jsonl --langs en,fr -o out --threads 1 {flag}");
        capped(&folder, &args).expect(1, "is larger than");
    }
}

#[test]
fn a_word_list_that_would_not_fit_is_refused() {
    let folder = Folder::with_mirror();
    folder.write("words.gz", packed("", "word\tmot\n", 40, ""));
    capped(&folder, "mine site --langs en,fr -o out --lexicon words.gz").expect(1, "at most");
}

#[test]
fn a_translator_may_not_write_without_end() {
    let args = r#"mine site --langs en,fr -o out --threads 1 --translate "yes | tr -d '\n'""#;
    capped(&Folder::with_mirror(), args).expect(1, "times as much as it was given");
}

#[test]
fn a_long_line_has_one_language() {
    let folder = Folder::new();
    folder.write("in.txt", format!("{}\n{}\n", EN[0].repeat(50_000), FR[0]));
    let printed = folder.run("langid in.txt").stdout;
    assert_eq!(Vec::from_iter(printed.lines().map(|line| &line[..2])), ["en", "fr"]);
}
