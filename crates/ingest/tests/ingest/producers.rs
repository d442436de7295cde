//! The habits of the programs that make mirrors and archives.

use std::fs;

use diglot_core::{Body, Capture};
use diglot_ingest::Item;

use crate::{PAGE, gzip, items, items_of, outline, page, response};

fn first(items: &[Item]) -> &Capture {
    match items {
        [Item::Capture(capture), ..] => capture,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_mirror_is_one_site_though_some_pages_lack_the_comment() {
    let temp = tempfile::tempdir().unwrap();
    let comment = "<!-- Mirrored from a.example/fr/b.html by HTTrack Website Copier/3.x -->";
    for (path, head) in [("en/a.html", ""), ("fr/b.html", comment), ("z.html", "")] {
        fs::create_dir_all(temp.path().join(path).parent().unwrap()).unwrap();
        fs::write(temp.path().join(path), format!("{head}{PAGE}")).unwrap();
    }
    assert_eq!(outline(&items(temp.path())), ["en/a.html", "fr/b.html", "z.html"]);
}

#[test]
fn a_record_says_whether_it_breaks_off() {
    let whole = page("a");
    let marked =
        String::from_utf8_lossy(&whole).replace("WARC-Type", "WARC-Truncated: time\r\nWARC-Type");
    let short = response("a", "200 OK\r\nContent-Length: 900", PAGE.as_bytes());
    for cut in [marked.as_bytes(), &short, &whole[..whole.len() - 12]] {
        assert!(first(&items_of(cut)).truncated);
    }
    assert!(!first(&items_of(&whole)).truncated);
}

#[test]
fn warc2text_is_read_in_json_and_without_its_paragraph_numbers() {
    let (address, text) = (r#""u":"http://a.example/a""#, r#""p":"One\t1:2\nTwo\t2:2\n""#);
    let mut outputs = vec![items_of(format!("{{\"l\":\"en\",{address},{text}}}\n").as_bytes())];
    for urls in [
        ("url.gz", "http://a.example/a".to_owned()),
        ("metadata.jsonl.gz", format!("{{{address}}}")),
    ] {
        let temp = tempfile::tempdir().unwrap();
        for (name, line) in [urls, ("text.gz", format!("{{{text}}}"))] {
            fs::write(temp.path().join(name), gzip(format!("{line}\n").as_bytes())).unwrap();
        }
        outputs.push(items(temp.path()));
    }
    for items in outputs {
        assert_eq!(outline(&items), ["a"]);
        assert_eq!(first(&items).body, Body::Text("One\nTwo".into()));
    }
}
