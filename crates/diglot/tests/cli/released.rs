//! Files that released versions stored. They are never changed: every later version must open them.

use std::fs;
use std::path::Path;

use crate::server::Server;
use crate::support::{Folder, example_site};

/// A copy of what one release stored, with the example site that its run was made of.
pub fn stored(release: &str) -> Folder {
    let folder = Folder::new();
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(release);
    for (from, to) in [(released, folder.path("")), (example_site(), folder.path("site"))] {
        for entry in walkdir::WalkDir::new(&from).into_iter().map(Result::unwrap) {
            let copy = to.join(entry.path().strip_prefix(&from).unwrap());
            if entry.file_type().is_dir() {
                fs::create_dir_all(copy)
            } else {
                fs::copy(entry.path(), copy).map(drop)
            }
            .unwrap();
        }
    }
    folder
}

#[test]
fn the_run_of_0_1_opens_whole() {
    let folder = stored("0.1");
    let pairs = folder.rows("en-fr.tsv").len();
    let recalled = folder.run("recall out --key out/en-fr.tsv");
    assert!(recalled.stdout.contains(&format!("Found {pairs} of {pairs} ")), "{}", recalled.stderr);
    let story = folder.run("explain out http://lighthouse.example/en/visit.html").stdout;
    assert!(story.contains("rejected-twin") && story.contains("visite.html"), "{story}");
    assert_eq!(folder.run("status out").stdout, "Finished.\n");
}

#[test]
fn the_settings_lexicon_model_and_decisions_of_0_1_are_obeyed() {
    let folder = stored("0.1");
    let stderr = folder.mine("--config out/settings.toml --lexicon out/en-fr.lexicon.tsv --boilerplate-model model.safetensors");
    assert!(!stderr.contains("warning"), "{stderr}");
    assert_eq!([folder.lost("rejected").len(), folder.lost("rejected-twin").len()], [1, 2]);
    folder.write(
        "page.html",
        "<nav><a href=/>Home</a></nav><p>The museum is open every day from 9 in the morning.",
    );
    let content =
        folder.run("extract page.html --format text --boilerplate-model model.safetensors").stdout;
    assert_eq!(content.trim(), "The museum is open every day from 9 in the morning.");
}

#[test]
fn a_file_of_0_1_may_have_been_edited_and_so_is_kept() {
    let folder = stored("0.1");
    let edited = folder.output("en-fr.tsv").replacen("lighthouse", "beacon", 1);
    folder.write("out/en-fr.tsv", &edited);
    assert!(folder.mine("--config out/settings.toml").contains("kept in out"));
    folder.mine("--config out/settings.toml --min-score 0.99");
    assert_eq!(folder.output("kept/1/en-fr.tsv"), edited);
    assert!(!folder.path("out/kept/2").exists());
}

/// Checks that `explain` counts as written just the beads that the corpus holds, with their scores.
fn explain_agrees_with_the_corpus(folder: &Folder) {
    let written: Vec<_> =
        ["en-fr", "en-de"].iter().flat_map(|it| folder.sentence_pairs(it)).collect();
    let losses = folder.output("losses.tsv");
    for [url, _] in folder.page_pairs("en-fr") {
        let told = folder.run(&format!("explain out {url}"));
        assert_eq!(told.stdout.matches("Paired with").count(), 2, "{}{}", told.stdout, told.stderr);
        for (why, texts) in
            told.stdout.lines().filter_map(|line| line.strip_prefix("    ")?.split_once("): "))
        {
            assert!(!written.iter().any(|pair| pair.join(" ||| ") == texts), "{why}: {texts}");
            let (reason, score) = why.split_once(" (").unwrap();
            let row = losses.lines().find(|row| row.contains(&format!("{texts} ||| {score}")));
            assert!(row.is_some_and(|row| row.contains(reason)), "{why}: {texts}");
        }
    }
    for corpus in ["en-fr", "en-de"] {
        let count = folder.sentence_pairs(corpus).len();
        let recalled = folder.run(&format!(
            "recall out --key out/{corpus}.tsv --langs {}",
            corpus.replace('-', ",")
        ));
        assert!(
            recalled.stdout.contains(&format!("Found {count} of {count} ")),
            "{}",
            recalled.stdout
        );
    }
}

#[test]
fn the_crawled_pooled_and_split_run_of_0_1_opens_whole() {
    let folder = stored("0.1-sites");
    assert_eq!(folder.run("status out").stdout, "Finished.\n");
    explain_agrees_with_the_corpus(&folder);
    let story = |url: &str| folder.run(&format!("explain out {url}")).stdout;
    assert!(story("http://127.0.0.1:28391/de").contains("excluded (0.959): It is free."));
    // One of these five scored too low here, and was written for its score on another site.
    let museum = story("http://127.0.0.1:28391/en/");
    assert!(
        museum.contains("5 sentence pairs written, 1 dropped\n    excluded (0.881)"),
        "{museum}"
    );
    assert!(
        story("http://ferry.example/en/times")
            .contains("Duplicate: http://ferry.example/en/times?print")
    );
    for number in 0..8 {
        assert!(
            story(&format!("http://town.example/nl/verslag-{number}")).contains("other-language")
        );
    }
}

#[test]
fn a_rerun_keeps_the_crawl_and_the_translations_of_0_1() {
    let (folder, server) = (stored("0.1-sites"), Server::at(28391, |_, _, _| None));
    let (archive, pages) =
        (fs::read(folder.path("out/crawl.warc.gz")).unwrap(), folder.page_pairs("en-fr").len());
    folder.mine("--config out/settings.toml");
    // The archived robots.txt holds for only a day, and 0.1 did not ask for reservations.
    let is_rules = |path: &String| ["/robots.txt", "/.well-known/tdmrep.json"].contains(&&**path);
    assert!(server.paths().iter().all(is_rules), "{:?}", server.paths());
    assert!(!folder.path("sent.txt").exists());
    assert!(fs::read(folder.path("out/crawl.warc.gz")).unwrap().starts_with(&archive));
    assert_eq!(folder.page_pairs("en-fr").len(), pages);
    // The step files are only a cache.
    for file in work_files(&folder, ".step") {
        assert!(!file.to_string_lossy().contains("v1-"));
        fs::remove_file(file).unwrap();
    }
    explain_agrees_with_the_corpus(&folder);
}

fn work_files(folder: &Folder, part: &str) -> Vec<std::path::PathBuf> {
    let files = fs::read_dir(folder.path("out/work")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.file_name().unwrap().to_string_lossy().contains(part)).collect()
}

#[test]
fn a_damaged_file_is_named_and_never_taken_for_absent() {
    let explain = "explain out http://lighthouse.example/en/visit.html";
    for (part, command) in [
        ("v1-run", explain),
        ("v1-mine", explain),
        ("v1-read", explain),
        ("record", explain),
        ("started", "status out"),
    ] {
        let folder = stored("0.1");
        if part == "record" {
            folder.mine("--config out/settings.toml");
        }
        let file = work_files(&folder, part).remove(0);
        let bytes = fs::read(&file).unwrap();
        fs::write(&file, &bytes[..bytes.len() / 2]).unwrap();
        let refused = folder.run(command);
        assert_eq!(refused.code, Some(1));
        assert!(
            refused.stderr.contains(part) && refused.stderr.contains("damaged"),
            "{}",
            refused.stderr
        );
        folder.mine("--config out/settings.toml");
        assert_eq!(folder.run(command).code, Some(0));
    }
}

#[test]
fn a_damaged_step_file_is_named_and_made_again() {
    let folder = stored("0.1");
    folder.mine("--config out/settings.toml");
    let whole = folder.corpus_bytes();
    for (step, at) in
        [("-read-", 20), ("-mine.", 20), ("-read-", usize::MAX), ("-mine.", usize::MAX)]
    {
        let file = work_files(&folder, step).remove(0);
        let mut bytes = fs::read(&file).unwrap();
        let at = at.min(bytes.len() - 30);
        bytes[at] ^= 1;
        fs::write(&file, bytes).unwrap();
        let said = folder.mine("--config out/settings.toml");
        assert!(said.contains(step) && said.contains("damaged"), "{said}");
        assert_eq!(folder.corpus_bytes(), whole);
    }
}

#[test]
fn a_setting_that_this_release_lacks_does_not_lock_a_run() {
    let folder = stored("0.1");
    let started = folder.output("work/started.json").replace(r#""pool""#, r#""gone": 1, "pool""#);
    folder.write("out/work/started.json", started.replace(r#""delay""#, r#""gone": 1, "delay""#));
    assert_eq!(folder.run("status out").stdout, "Finished.\n");
    assert!(!folder.mine("--config out/settings.toml").contains("warning"));
}

#[test]
fn the_reviewed_run_of_0_2_opens_whole_and_keeps_its_crawl_and_its_corrections() {
    let (folder, server) = (stored("0.2"), Server::at(28392, |_, _, _| None));
    let recalled = folder.run("recall out --key out/en-fr.tsv").stdout;
    // The edited pair is on no page.
    assert!(recalled.contains("Found 23 of 24 ") && recalled.contains("1 changed"), "{recalled}");
    let story = folder.run("explain out http://127.0.0.1:28392/en/visit.html").stdout;
    assert!(story.contains("rejected-twin") && story.contains("visite.html"), "{story}");
    assert_eq!(folder.run("status out").stdout, "Finished.\n");

    let said = folder.mine("--config out/settings.toml");
    assert!(!said.contains("warning") && !folder.path("out/kept").exists(), "{said}");
    assert!(server.paths().iter().all(|path| !path.ends_with(".html")), "{:?}", server.paths());
    let corpus = folder.output("en-fr.tsv");
    assert!(corpus.contains("Texte corrigé.") && corpus.contains("for a light. The tower"));
    assert!(!corpus.contains("four years") && !corpus.contains("burned oil"));
    assert_eq!(folder.lost("rejected-twin").len(), 2);
}
