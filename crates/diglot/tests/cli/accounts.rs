//! What a run says of what it dropped. Every run in these tests also has its sums checked.

use crate::output::validate;
use crate::support::{DE, EN, FR, Folder, twin, twins};

#[test]
fn a_missing_language_is_named_with_those_that_were_found() {
    let folder = Folder::with(&[twin("a.example", "en", &EN), twin("a.example", "de", &DE)]);
    let why = "Language identification found no page in fr. Pages by language: 1 de, 1 en.";
    assert!(folder.mine("in.jsonl --langs en,fr").contains(why));
    assert_eq!(folder.summary()["corpora"][0]["why_empty"], why);
}

#[test]
fn a_threshold_that_no_pair_reaches_gives_valid_empty_files_and_the_best_score() {
    let folder = Folder::with(&twins("a.example"));
    let stderr = folder.mine("in.jsonl --langs en,fr --min-score 1");
    let best = folder.summary()["corpora"][0]["best_score"].as_f64().unwrap();
    let why = format!("dropped 3 sentence pairs: the best score was {best:.3}");
    assert!(stderr.contains(&why), "{stderr}");
    assert!(folder.rows("en-fr.tsv").is_empty());
    assert_eq!(folder.lost("low-score").len(), 3);
    validate(&folder, "en-fr.tmx");
}

#[test]
fn an_input_without_pages_is_explained() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("empty")).unwrap();
    assert!(folder.mine("empty --langs en,fr").contains("Reading found no page in 0 records."));
}

#[test]
fn a_damaged_record_is_skipped_unless_strict() {
    let pages = twins("a.example");
    let folder = Folder::new();
    folder.write("in.jsonl", format!("{}\n{{\"url\": \n{}\n", pages[0], pages[1]));
    let strict = || folder.run("mine in.jsonl --langs en,fr -o out --strict");
    assert_eq!(strict().code, Some(1));
    assert!(!folder.path("out/en-fr.tsv").exists());

    assert!(folder.mine("in.jsonl --langs en,fr").contains("1 record dropped: 1 damaged"));
    assert_eq!(folder.sentence_pairs("en-fr").len(), 3);
    assert!(strict().stderr.contains("error: in.jsonl"), "also when the reading is reused");
    assert_eq!(folder.run("extract in.jsonl").stdout.lines().count(), 2);
    assert_eq!(folder.run("extract in.jsonl --strict").code, Some(1));
}

#[test]
fn a_page_in_both_languages_is_its_own_twin_and_counts_once() {
    let both = [EN, FR].concat();
    let folder = Folder::mined(&[twin("a.example", "en", &both)], "--langs en,fr");
    assert_eq!(folder.page_pairs("en-fr"), [["http://a.example/en/a"; 2]]);
    assert_eq!(folder.summary()["corpora"][0]["bilingual_pages"], 1);
    assert_eq!(folder.sentence_pairs("en-fr").len(), 3);
    let stderr = folder.mine("in.jsonl --langs en,fr --min-score 1");
    assert!(stderr.contains("The threshold dropped 3"), "{stderr}");
}

#[test]
fn the_closing_lines_square_the_pages_of_a_corpus_with_those_of_the_run() {
    let english = "This part of the page was never translated, and it is by far the longest part of all, since it goes on and on.";
    let more = "Nobody has found the time to put these further words into French either, so they are still in English today.";
    let partly = [FR[0], FR[1], FR[2], english, more];
    let whole = [EN[0], EN[1], EN[2], english, more];
    let pages = [("en", &whole[..]), ("fr", &partly), ("de", &DE)];
    let folder = Folder::with(&pages.map(|(lang, text)| twin("a.example", lang, text)));
    let stderr = folder.mine("in.jsonl --langs en,fr,de");
    let lines = "3 pages on 1 site, by main language: 2 en, 1 de\n\
        en-fr: kept 1 page pair and 3 sentence pairs\n  \
        1 page left to the run's other languages\n  \
        Some paired pages are only partly in fr";
    assert!(stderr.contains(lines), "{stderr}");
}

#[test]
fn a_page_is_never_dropped_for_being_in_a_language_that_was_asked_for() {
    // Every page has these, and they outweigh the German that only one has.
    let shared =
        [EN, ["Subscribe to our newsletter to hear about all of the coming events."; 3]].concat();
    let page = |number, own| {
        let text = [&shared[..], own].concat();
        crate::support::page(&format!("http://a.example/{number}"), "en", "", &text)
    };
    let own = Vec::from_iter((0..9).map(|it| [format!("This is the page of room {it}.")]));
    let own = Vec::from_iter(own.iter().map(|[it]| [it.as_str()]));
    let mut pages =
        Vec::from_iter(own.iter().enumerate().map(|(number, it)| page(number, &it[..])));
    pages.push(page(9, &DE[..]));
    let folder = Folder::mined(&pages, "--langs en,fr");
    let story = folder.run("explain out http://a.example/9").stdout;
    assert!(story.contains("Language: en") && story.contains("is mostly in de"), "{story}");
}

#[test]
fn a_memory_is_sent_to_the_commands_for_pairs() {
    let folder = Folder::new();
    folder.write("in.tmx", crate::support::tmx(&[[EN[0], FR[0]]]));
    assert!(folder.mine("in.tmx --langs en,fr").contains("use `diglot score` or `diglot clean`"));
}
