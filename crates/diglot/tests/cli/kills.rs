//! Whatever is killed and changed on the way, a run ends with the bytes of a clean one.

use std::collections::HashMap;
use std::time::Instant;

use serde_json::Value;

use crate::reruns::several_sites;
use crate::retries::rewrite;
use crate::support::Folder;

const FLAGS: [&str; 5] =
    ["", "--min-score 0.95", "--no-pool", "--shards 3 --format tsv,jsonl", "--match url,links"];
/// Of one length, so that only the content tells the versions of an input apart.
const WORDS: [&str; 3] = ["lighthouse", "watchtower", "lightHouse"];

fn args(flags: usize) -> String {
    format!("in.jsonl more.jsonl --langs en,fr --threads 2 {}", FLAGS[flags])
}

fn changing(records: &[Value], word: usize) -> String {
    records.iter().map(|record| format!("{record}\n").replace(WORDS[0], WORDS[word])).collect()
}

#[test]
fn after_kills_at_two_hundred_points_the_bytes_are_those_of_a_clean_run() {
    let mut fixed = several_sites();
    let changed = fixed.split_off(fixed.len() / 2);
    let prepared = |word| {
        let folder = Folder::with(&fixed);
        folder.write("more.jsonl", changing(&changed, word));
        folder
    };
    let (folder, mut clean, mut dice) = (prepared(0), HashMap::new(), fastrand::Rng::with_seed(16));
    let start = Instant::now();
    prepared(0).mine(&args(0));
    let (mut span, mut flags, mut word, mut kills) = (start.elapsed(), 0, 0, 0);
    while kills < 200 {
        match dice.usize(..6) {
            0 => flags = dice.usize(..FLAGS.len()),
            1 => {
                word = dice.usize(..WORDS.len());
                rewrite(&folder, "more.jsonl", &changing(&changed, word));
            }
            _ => {}
        }
        let mut run = folder.command(&format!("mine -o out {}", args(flags))).spawn().unwrap();
        std::thread::sleep(span.mul_f64(dice.f64()));
        run.kill().unwrap();
        let done = run.wait_with_output().unwrap();
        let is_killed = !done.status.success();
        assert!(!String::from_utf8_lossy(&done.stderr).contains("error"), "{done:?}");
        // The span follows the length of a run, so that the last moments are hit on any machine.
        span = span.mul_f64(if is_killed { 1.05 } else { 0.85 });
        kills += u32::from(is_killed);
        if !is_killed || dice.usize(..4) == 0 || kills == 200 {
            if is_killed {
                folder.mine(&args(flags));
            }
            let expected = clean.entry((flags, word)).or_insert_with(|| {
                let fresh = prepared(word);
                fresh.mine(&args(flags));
                fresh.corpus_bytes()
            });
            assert!(folder.corpus_bytes() == *expected, "after {kills} kills: {}", args(flags));
            assert!(!folder.path("out/kept").exists(), "no file was edited");
        }
    }
}
