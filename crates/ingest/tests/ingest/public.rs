//! Other tools' test archives, against what warcio reads in them.

use std::path::PathBuf;
use std::{env, fs};

use diglot_ingest::Item;
use sha2::{Digest, Sha256};

use crate::items;

#[test]
#[ignore = "needs the benchmark data"]
fn decoded_bodies_are_those_that_warcio_finds() {
    let data = env::var_os("DIGLOT_BENCH_DATA").expect("DIGLOT_BENCH_DATA is not set");
    let folder = PathBuf::from(data).join("formats");
    let table = fs::read_to_string(folder.join("expected-records.tsv")).unwrap();
    let rows: Vec<Vec<&str>> =
        table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    let (mut checked, mut missing) = (0, Vec::new());
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let digest = |item: Item| match item {
            Item::Capture(capture) => Some(Sha256::digest(capture.body.as_bytes())),
            _ => None,
        };
        let found = items(&folder.join(rows[0][0].split('!').next().unwrap()))
            .into_iter()
            .filter_map(digest);
        let found: Vec<String> =
            found.map(|d| d.iter().map(|byte| format!("{byte:02x}")).collect()).collect();
        for row in rows {
            let [_, _, kind, url, status, content_type, _, digest] = row[..] else {
                panic!("{row:?}")
            };
            let is_document =
                ["html", "pdf", "text/plain"].iter().any(|it| content_type.contains(it));
            let is_page =
                url.starts_with("http") && !url.ends_with("robots.txt") && kind != "revisit";
            if is_document && is_page && matches!(status, "200" | "") {
                checked += 1;
                missing.extend((!found.iter().any(|it| it == digest)).then_some(row));
            }
        }
    }
    assert!(checked > 90 && missing.is_empty(), "{checked} checked; missing: {missing:#?}");
}
