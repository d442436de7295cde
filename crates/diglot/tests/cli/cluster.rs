//! Steps run apart, kills, full disks and sites too big for memory. `tests/` at the root has Slurm itself.

use std::collections::BTreeMap;
use std::fs;
use std::time::{Instant, SystemTime};

use crate::reruns::several_sites;
use crate::support::{EN, FR, Folder, page, twins};

const MINE: &str = "in.jsonl more.jsonl --langs en,fr --shards 3";

/// Several sites in two inputs, and the bytes that a plain run makes of them.
fn prepared() -> (Folder, Vec<String>) {
    let records = several_sites();
    let folder = Folder::with(&records[20..]);
    folder.write_records("more.jsonl", &records[..20]);
    folder.mine(MINE);
    let bytes = folder.corpus_bytes();
    fs::remove_dir_all(folder.path("out")).unwrap();
    (folder, bytes)
}

/// When each finished result of reading, learning and mining was written.
fn finished_steps(folder: &Folder) -> BTreeMap<String, SystemTime> {
    let files = fs::read_dir(folder.path("out/work")).into_iter().flatten().flatten();
    let stamped = files.map(|it| {
        (it.file_name().into_string().unwrap(), it.metadata().unwrap().modified().unwrap())
    });
    stamped
        .filter(|(name, _)| {
            name.ends_with(".step")
                && ["-read", "-learn", "-pool", "-mine"].iter().any(|step| name.contains(step))
        })
        .collect()
}

#[test]
fn the_steps_run_apart_give_the_bytes_of_one_run() {
    let (folder, bytes) = prepared();
    let step = |args: &str| folder.run(&format!("mine {MINE} -o out --step {args}"));
    assert!(step("plan").stderr.contains("has not finished"));
    assert_eq!(
        [step("read").code, step("read --shard 3").code, step("pool --shard 0").code],
        [Some(2); 3]
    );
    for name in "read plan learn pool mine compare gather dedup render merge".split(' ') {
        let status = folder.run("status out");
        assert!(status.code == Some(1) && status.stdout.contains("Stopped"), "{}", status.stdout);
        let tasks = match name {
            "plan" | "pool" | "merge" => vec![name.to_owned()],
            _ => Vec::from([2, 0, 1].map(|shard| format!("{name} --shard {shard}"))),
        };
        let started: Vec<_> = tasks
            .iter()
            .map(|it| folder.command(&format!("mine {MINE} -o out --step {it}")).spawn().unwrap())
            .collect();
        for done in started.into_iter().map(|child| child.wait_with_output().unwrap()) {
            assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
        }
    }
    assert_eq!(folder.corpus_bytes(), bytes);
    assert!(folder.run("status out").stdout.ends_with("Finished.\n"));
    let steps = finished_steps(&folder);
    folder.mine(MINE);
    assert_eq!(finished_steps(&folder), steps, "the merge swept away nothing that is still good");
}

#[test]
fn after_a_kill_at_any_of_fifty_points_only_unfinished_work_is_redone() {
    let (folder, bytes) = prepared();
    let start = Instant::now();
    folder.mine(MINE);
    let (whole, mut cut_short) = (start.elapsed(), 0);
    for seed in 0..50_u32 {
        fs::remove_dir_all(folder.path("out")).unwrap();
        let mut child = folder.command(&format!("mine {MINE} -o out")).spawn().unwrap();
        // Steps of the golden ratio spread the points evenly over the run.
        std::thread::sleep(whole.mul_f64((f64::from(seed) * 0.618_034).fract()));
        child.kill().unwrap();
        cut_short += u32::from(!child.wait().unwrap().success());
        let before = finished_steps(&folder);
        folder.mine(MINE);
        assert_eq!(folder.corpus_bytes(), bytes, "point {seed}");
        let after = finished_steps(&folder);
        assert!(before.iter().all(|(name, time)| after[name] == *time), "point {seed}");
    }
    assert!(cut_short > 0);
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_is_an_error_and_the_same_command_carries_on() {
    let (folder, bytes) = prepared();
    // A limit on the size of files, in blocks, stands in for a full disk at ever later steps.
    for blocks in [0, 1, 3, 6, 12, 40] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" mine {MINE} -o out");
        let mut shell = std::process::Command::new("sh");
        let done = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_diglot")])
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        let stderr = String::from_utf8_lossy(&done.stderr);
        assert!(
            done.status.code() == Some(1) && stderr.contains("error: out"),
            "{blocks}: {stderr}"
        );
        assert!(!folder.path("out/en-fr.tsv").exists());
    }
    assert!(folder.mine(MINE).contains("Mining: reusing"));
    assert_eq!(folder.corpus_bytes(), bytes);
}

#[test]
fn a_new_input_leaves_the_other_sites_learning_alone() {
    let folder = Folder::mined(&several_sites(), "--langs en,fr");
    folder.write_records("more.jsonl", &twins("new.example"));
    let stderr = folder.mine("in.jsonl more.jsonl --langs en,fr");
    assert!(
        stderr.contains("Learning: reusing") && !stderr.contains("Mining: reusing"),
        "{stderr}"
    );
    let bytes = folder.corpus_bytes();
    fs::remove_dir_all(folder.path("out")).unwrap();
    folder.mine("in.jsonl more.jsonl --langs en,fr");
    assert_eq!(folder.corpus_bytes(), bytes);
}

#[test]
fn a_site_too_big_for_memory_is_split_without_parting_twins_that_only_content_finds() {
    check_split(300, 40, "");
}

#[test]
fn nor_are_they_parted_where_even_the_openings_of_the_pages_do_not_fit() {
    check_split(1200, 8, "");
}

#[test]
fn nor_where_only_links_may_pair_them() {
    check_split(1200, 8, "--match links");
}

fn check_split(twins: usize, lines: usize, flags: &str) {
    let mut records = Vec::new();
    for n in 0..twins {
        for (lang, sentences, name) in [("en", EN, n), ("fr", FR, twins + n * 7 % twins)] {
            let line = |i: usize| {
                format!("{} {}.", sentences[i % 3].trim_end_matches('.'), 100_000 + 100 * n + i)
            };
            let text: Vec<String> = (0..lines).map(line).collect();
            let is_linked = lang == "fr" && flags.contains("links");
            records.push(page(
                &format!("http://a.example/{name}"),
                lang,
                &format!("<link rel=alternate hreflang=en href=/{n}>").repeat(is_linked.into()),
                &Vec::from_iter(text.iter().map(String::as_str)),
            ));
        }
    }
    let folder = Folder::mined(&records, &format!("--langs en,fr {flags}"));
    let sorted = |mut pairs: Vec<[String; 2]>| (pairs.sort(), pairs).1;
    let whole = (sorted(folder.page_pairs("en-fr")), sorted(folder.sentence_pairs("en-fr")));
    assert_eq!(whole.0.len(), twins);
    let stderr = folder.mine(&format!("in.jsonl --langs en,fr --memory 200M {flags}"));
    assert!(
        stderr.contains("a.example is too big for --memory, and is mined in 2 pieces"),
        "{stderr}"
    );
    assert!((sorted(folder.page_pairs("en-fr")), sorted(folder.sentence_pairs("en-fr"))) == whole);
    assert!(
        folder
            .run("recall out --key out/en-fr.pages.tsv")
            .stdout
            .contains(&format!("Found {twins} of {twins}"))
    );
}

#[test]
fn the_script_for_slurm_can_be_printed_where_there_is_none() {
    let (folder, _) = prepared();
    let mut command = folder.command("mine in.jsonl --langs en,fr -o out --slurm --shards 1500 --print-script --account a --time 5 --memory 2G --sbatch=--qos=long");
    let script = String::from_utf8(command.env("PATH", "").output().unwrap().stdout).unwrap();
    for part in [
        "--account=a --time=5 --mem=2048M --qos=long",
        "--array=0-1000",
        "--array=0-498",
        "--shard $((1001 + SLURM_ARRAY_TASK_ID))",
        "afterok:${mine0%%;*},afterok:${mine1001%%;*}",
    ] {
        assert!(script.contains(part), "{part} is not in {script}");
    }
}

/// Stands in for a Slurm whose jobs all wait, in a queue that is a file for each cluster.
#[cfg(unix)]
const SLURM: &str = r#"#!/bin/sh
cluster=${SLURM_CLUSTERS:-home} task=N/A
for flag; do
  case $flag in
    --clusters=*) cluster=${flag#*=};; --job-name=*) name=${flag#*=};; --array=*) task=0;;
  esac
done
touch "$cluster.queue"
case ${0##*/} in
  sbatch) cat > /dev/null; echo "7|$task|PENDING|$name" >> "$cluster.queue"; echo "7;$cluster";;
  squeue) cat "$cluster.queue";;
  scancel) : > "$cluster.queue";;
  scontrol) echo "SelectTypeParameters = $SELECT";;
esac
"#;

#[cfg(unix)]
fn with_stand_in(script: &str) -> (Folder, crate::support::Printed) {
    let folder = Folder::with_mirror();
    folder.write("bin/sbatch", SLURM);
    let printed = folder.shell(&format!(
        "set -e; chmod +x bin/sbatch; for it in squeue scancel scontrol; do ln -s sbatch bin/$it; done
         PATH=$PWD/bin:$PATH
         submit() {{ diglot mine site --langs en,fr -o out --slurm --shards 1 \"$@\"; }}
         {script}"
    ));
    (folder, printed)
}

#[test]
#[cfg(unix)]
fn jobs_are_sought_and_cancelled_on_the_cluster_that_they_were_sent_to() {
    let (folder, printed) = with_stand_in(
        "export SLURM_CLUSTERS=far; submit; submit; unset SLURM_CLUSTERS; diglot status out
         wc -l < far.queue; submit --sbatch=--clusters=near; submit --sbatch=--clusters=near",
    );
    let printed = printed.expect(0, "");
    assert_eq!(printed.stderr.matches("is in the queue").count(), 2, "{}", printed.stderr);
    assert!(printed.stdout.contains("Under way.") && printed.stdout.ends_with("10\n"));
    assert_eq!(["far.queue", "near.queue"].map(|it| folder.read(it).lines().count()), [0, 10]);
}

#[test]
#[cfg(unix)]
fn tasks_ask_for_their_budget_where_memory_is_handed_out() {
    for (variables, flags, is_asked) in [
        ("SELECT=CR_CORE_MEMORY", "", true),
        ("SELECT=CR_CORE_MEMORY", "--sbatch=--mem-bind=local", true),
        ("SELECT=CR_CORE_MEMORY", "--sbatch=--mem-per-cpu=4G --memory 4G", false),
        ("SELECT=CR_CORE_MEMORY SBATCH_MEM_PER_CPU=4G", "", false),
        ("SELECT=CR_CORE", "", false),
        ("SELECT=CR_CORE", "--memory 4G", true),
    ] {
        let script = format!("export {variables}; submit --print-script {flags}");
        let printed = with_stand_in(&script).1.expect(0, "");
        assert_eq!(printed.stdout.contains("--mem=4096M"), is_asked, "{script}");
    }
}
