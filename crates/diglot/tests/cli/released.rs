//! Files that released versions stored. They are never changed: every later version must open them.

use std::fs;
use std::path::Path;

use crate::support::{Folder, example_site};

/// A copy of what one release stored, with the example site that its run was made of.
fn stored(release: &str) -> Folder {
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
