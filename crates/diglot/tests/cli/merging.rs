//! Repeats across sites, and the output, are the same however the merge is cut up.

use std::fs;

use serde_json::Value;

use crate::corrections::id;
use crate::reruns::several_sites;
use crate::support::{DE, EN, FR, Folder, twin, twins};

const FORMATS: &str = "tsv,tmx.gz,tmx,xliff,moses.zst,jsonl,sent,documents,context,parquet,xlsx";
const SHARDS: usize = 3;

/// Runs these steps, on every shard where they have any.
fn run_steps(folder: &Folder, args: &str, steps: &str) {
    for step in steps.split(' ') {
        let command = format!("mine in.jsonl -o out --shards {SHARDS} {args} --step {step}");
        let tasks = match step {
            "plan" | "pool" | "merge" => vec![command],
            _ => (0..SHARDS).map(|shard| format!("{command} --shard {shard}")).collect(),
        };
        tasks.iter().for_each(|task| _ = folder.run(task).expect(0, ""));
    }
}

/// The summary with the checksums of the files, and the report, less the settings and the times.
fn result(folder: &Folder) -> (Value, String) {
    let mut summary = folder.summary();
    for field in ["/settings", "/seconds", "/checksums/settings.toml", "/checksums/report.html"] {
        summary.pointer_mut(field).unwrap().take();
    }
    let report = folder.output("report.html");
    let (before, rest) = report.split_once("<summary>Settings").unwrap();
    (summary, before.to_owned() + rest.split_once("</details>").unwrap().1)
}

/// The cells of a step's row in `status`.
fn status(folder: &Folder, step: &str) -> String {
    let table = folder.run("status out").stdout;
    let row = table.lines().find(|line| line.starts_with(step)).unwrap();
    row.split_whitespace().nth(1).unwrap().to_owned()
}

#[test]
fn every_file_is_the_same_whichever_steps_ran_apart() {
    let mut records = several_sites();
    for host in ["a.example", "small.example", "z.example"] {
        records.extend([twin(host, "de", &DE), twin(host, "en", &EN)]);
    }
    let folder = Folder::with(&records);
    let (edited, absent) = (id([EN[0], FR[0]]), id(["No", "Non"]));
    let rows = format!("edit\t{edited}\t{}\tOuvert.\nreject\t{absent}\n", EN[0]);
    folder.write("d.tsv", format!("decision\tid\tsource\ttarget\n{rows}"));
    let args =
        format!("--langs en,fr,de --format {FORMATS} --decisions d.tsv --split dev=2,test=2");
    let stderr = folder.mine(&format!("in.jsonl {args} --threads 1"));
    assert!(stderr.contains("does not have: 1 on sentences"), "{stderr}");
    assert!(folder.output("en-fr.tsv").contains("Ouvert.") && !folder.lost("repeat").is_empty());
    let expected = result(&folder);
    folder.mine(&format!("in.jsonl {args} --threads 4 --shards 5"));
    assert_eq!(result(&folder), expected);

    let args = format!("{args} --threads 2");
    run_steps(&folder, &args, "read plan learn pool mine");
    for steps in ["merge", "compare gather merge", "compare gather dedup render merge"] {
        run_steps(&folder, &args, steps);
        assert_eq!(result(&folder), expected, "{steps}");
    }
    run_steps(&folder, &args, "gather dedup");
    let one = format!("mine in.jsonl -o out --shards {SHARDS} {args} --step render --shard 1");
    folder.run(&one).expect(0, "");
    run_steps(&folder, &args, "merge");
    assert_eq!(result(&folder), expected);
}

#[test]
fn a_new_threshold_undoes_the_steps_that_obey_it_and_no_others() {
    let folder = Folder::with(&several_sites());
    run_steps(&folder, "--langs en,fr", "read plan learn pool mine compare gather dedup render");
    let steps = ["mine", "compare", "gather", "dedup", "render", "merge"];
    let done = || steps.map(|step| status(&folder, step));
    assert_eq!(done(), ["3/3", "3/3", "3/3", "3/3", "3/3", "0/1"]);

    let args = "--langs en,fr --min-score 0.99";
    run_steps(&folder, args, "plan");
    assert_eq!(done(), ["3/3", "3/3", "0/3", "0/3", "0/3", "0/1"]);
    let early = format!("mine in.jsonl -o out --shards {SHARDS} {args} --step render --shard 0");
    folder.run(&early).expect(1, "the dedup step has not finished");
    run_steps(&folder, args, "merge");
    let merged = result(&folder);
    assert!(!folder.lost("low-score").is_empty());

    let submit = format!("mine in.jsonl -o out --shards {SHARDS} --slurm --print-script");
    folder.run(&format!("{submit} {args}")).expect(0, "nothing to submit");
    for change in ["--min-score 0.2", "--min-score 0.99 --split dev=2,test=2"] {
        let script = folder.run(&format!("{submit} --langs en,fr {change}")).stdout;
        let submitted = steps.map(|step| script.contains(&format!("--step {step}")));
        assert_eq!(submitted, [false, false, true, true, true, true], "{change}");
    }
    fs::remove_dir_all(folder.path("out")).unwrap();
    folder.mine(&format!("in.jsonl {args}"));
    assert_eq!(result(&folder), merged);
}

#[test]
fn an_edit_that_another_site_already_has_is_a_repeat() {
    let (en, fr) =
        ("The shop closes at 5 in the evening.", "La boutique ferme à 5 heures du soir.");
    let other = [twin("b.example", "en", &[en]), twin("b.example", "fr", &[fr])];
    let folder = Folder::with(&[&twins("a.example")[..], &other].concat());
    folder.write(
        "d.tsv",
        format!("decision\tid\tsource\ttarget\nedit\t{}\t{en}\t{fr}\n", id([EN[0], FR[0]])),
    );
    folder.mine("in.jsonl --langs en,fr --decisions d.tsv --shards 4");
    let rows = folder.rows("en-fr.tsv");
    assert_eq!(Vec::from_iter(rows.iter().filter(|row| row[2] == en).map(|row| &row[8])), ["2"]);
    assert_eq!(folder.lost("repeat"), ["http://b.example/en/a"]);
}

#[test]
fn hundreds_of_sites_and_shards_share_a_pair_and_are_all_in_the_record() {
    let hosts = Vec::from_iter((0..600).map(|number| format!("s{number:03}.example")));
    let records = Vec::from_iter(hosts.iter().flat_map(|host| twins(host)));
    let folder = Folder::mined(&records, "--langs en,fr --no-pool --shards 200");
    let rows = folder.rows("en-fr.tsv");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row[8])), ["600"; 3]);
    let found = folder.run("recall out --key out/en-fr.pages.tsv").stdout;
    assert!(found.contains("Found 600 of 600"), "{found}");
}
