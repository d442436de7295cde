//! The same input gives the same bytes, and finished work is not done twice.

use std::fs;

use serde_json::{Value, json};

use crate::support::{EN, FR, Folder, example_site, page, twins};

/// Five sites, each the example site without a different page, and one of two pages.
pub fn several_sites() -> Vec<Value> {
    let mut records = twins("small.example");
    for lang in ["en", "fr"] {
        let files = fs::read_dir(example_site().join("lighthouse.example").join(lang)).unwrap();
        let mut files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
        files.sort();
        for (position, file) in files.iter().enumerate() {
            let (name, html) =
                (file.file_name().unwrap().display(), fs::read_to_string(file).unwrap());
            let page = |site| json!({"url": format!("http://site{site}.example/{lang}/{name}"), "html": html});
            records.extend((0..5).filter(|&site| lang == "en" || site != position).map(page));
        }
    }
    records
}

fn reused(stderr: &str) -> Vec<&str> {
    stderr.lines().filter_map(|line| line.strip_suffix(": reusing earlier work")).collect()
}

#[test]
fn threads_shards_and_order_do_not_change_the_bytes() {
    let mut records = several_sites();
    let first = Folder::mined(&records, "--langs en,fr --threads 1 --shards 1");
    assert!(first.rows("en-fr.tsv").len() > 25);
    let parallel = Folder::mined(&records, "--langs en,fr --threads 4 --shards 3");
    assert_eq!(first.corpus_bytes(), parallel.corpus_bytes());

    records.reverse();
    let split = Folder::with(&records[20..]);
    split.write_records("more.jsonl", &records[..20]);
    split.mine("more.jsonl in.jsonl --langs en,fr --threads 3 --shards 16");
    assert_eq!(first.corpus_bytes(), split.corpus_bytes());
}

#[test]
fn a_rerun_redoes_only_what_changed() {
    let folder = Folder::with(&several_sites());
    let mine = |args| folder.mine(&format!("in.jsonl --langs en,fr {args}"));
    assert!(reused(&mine("")).is_empty());
    let first = folder.corpus_bytes();
    assert_eq!(reused(&mine("--min-score 0.99")), ["Reading", "Learning", "Mining"]);
    assert_ne!(folder.corpus_bytes(), first);
    assert_eq!(reused(&mine("--threads 1")), ["Reading", "Learning", "Mining"]);
    assert_eq!(folder.corpus_bytes(), first);
    assert_eq!(reused(&mine("--match url")), ["Reading"]);

    folder.write_records("in.jsonl", &twins("a.example"));
    assert!(reused(&mine("")).is_empty());
    assert_eq!(folder.rows("en-fr.tsv").len(), 3);
    assert_eq!(
        fs::read_dir(folder.path("out/work")).unwrap().count(),
        8,
        "lock, ledger, start, record, marker, read, plan and mine"
    );
}

#[test]
fn without_the_pool_new_sites_leave_other_shards_alone() {
    let folder = Folder::mined(&several_sites(), "--langs en,fr --no-pool --shards 64");
    folder.write_records("more.jsonl", &twins("new.example"));
    let stderr = folder.mine("in.jsonl more.jsonl --langs en,fr --no-pool --shards 64");
    assert_eq!(reused(&stderr), ["Reading", "Mining"]);
    assert!(folder.output("en-fr.pages.tsv").contains("new.example"));
}

#[test]
fn standard_input_is_never_taken_for_an_earlier_one() {
    let folder = Folder::new();
    for host in ["a.example", "b.example"] {
        let input: String = twins(host).iter().map(|page| format!("{page}\n")).collect();
        assert_eq!(
            folder.run_with_input("mine - --langs en,fr -o out", input.as_bytes()).code,
            Some(0)
        );
        assert!(folder.output("en-fr.pages.tsv").contains(host));
    }
}

#[test]
fn a_run_reads_its_own_lexicon_and_mines_again_when_that_changes() {
    let folder = Folder::new();
    let args = format!("{} --langs en,fr", crate::support::example_site().display());
    folder.mine(&args);
    let (lexicon, args) = (folder.output("en-fr.lexicon.tsv"), args + " --lexicon words");
    folder.write("words", &lexicon);
    let stderr = folder.mine(&args);
    assert!(!stderr.contains("Mining: reusing") && !stderr.contains("warning"), "{stderr}");
    assert!(folder.mine(&args).contains("Mining: reusing"));
    folder.write("words", lexicon + "owl\thibou\t1.000\t3\t3\t3\n");
    assert!(!folder.mine(&args).contains("Mining: reusing"));
}

#[test]
fn only_small_sites_and_weakly_known_languages_pay_for_the_pool() {
    let site = |host: &'static str, pages: usize| {
        (0..pages).flat_map(move |number| {
            [("en", EN), ("fr", FR)].map(|(lang, text)| {
                let text = text.map(|it| format!("{number}. {it}"));
                let url = format!("http://{host}/{lang}/{number}");
                page(&url, lang, "", &text.each_ref().map(String::as_str))
            })
        })
    };
    for (pages, langs, learns) in
        [(3, "en,fr", true), (300, "en,fr", false), (300, "en,fr,yo", true)]
    {
        let records = Vec::from_iter(site("a.example", pages).chain(site("b.example", pages)));
        let folder = Folder::mined(&records, &format!("--langs {langs}"));
        assert_eq!(folder.summary()["seconds"].get("learn").is_some(), learns, "{pages} {langs}");
    }
}
