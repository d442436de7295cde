//! Which of a site's pairs are written: `--keep`, `--drop` and `--exclude`.

use crate::support::{EN, FR, Folder, page, twin, twins, zipped};

#[test]
fn machine_translated_pairs_are_marked_and_can_be_left_out() {
    let link = r#"<link rel="alternate machine-translated-from" hreflang="en" href="/en/a">"#;
    let folder = Folder::mined(
        &[
            twin("a.example", "en", &EN[..2]),
            page("http://a.example/fr/a", "fr", link, &FR[..2]),
            page("http://a.example/en/b", "en", "", &EN[2..]),
            page("http://a.example/fr/b", "fr", "", &FR[2..]),
        ],
        "--langs en,fr",
    );
    let flags: Vec<_> = folder.rows("en-fr.tsv").into_iter().map(|row| row[7].clone()).collect();
    assert_eq!(flags, ["machine-translated", "machine-translated", ""]);
    let rescored = folder.run("score out/en-fr.tmx --langs en,fr --drop machine-translated");
    assert_eq!(rescored.pairs(), [[EN[2], FR[2]]]);
    let stderr = folder.mine("in.jsonl --langs en,fr --drop machine-translated");
    assert!(stderr.contains("Mining: reusing") && stderr.contains("2 flagged"), "{stderr}");
    assert_eq!(folder.sentence_pairs("en-fr"), [[EN[2], FR[2]]]);
}

#[test]
fn listed_sentences_stay_out_whatever_their_case_spacing_and_punctuation() {
    let folder = Folder::with(&twins("a.example"));
    folder.write("lines", EN[0].to_uppercase().replace(' ', "  ").replace('.', "!"));
    folder.write("pairs", format!("Other words\t{}\n", FR[1]));
    folder.mine("in.jsonl --langs en,fr --exclude lines --exclude pairs");
    assert_eq!(folder.sentence_pairs("en-fr"), [[EN[2], FR[2]]]);
    assert_eq!(folder.lost("excluded").len(), 2);

    std::fs::copy(folder.path("out/en-fr.tmx"), folder.path("memory")).unwrap();
    let stderr =
        folder.mine("in.jsonl --langs en,fr --exclude lines --exclude pairs --exclude memory");
    assert!(stderr.contains("--exclude left out every sentence pair"), "{stderr}");

    folder.write("merged", format!("{} {}\t{} {}\n", EN[2], EN[0], FR[2], FR[0]));
    assert!(folder.run("score merged --langs en,fr --exclude lines").stderr.contains("1 excluded"));
}

#[test]
fn turning_a_rule_off_mines_again_and_an_unknown_name_lists_the_known() {
    let side = |lang, texts: [&str; 3]| twin("a.example", lang, &[texts[0], "1874-1901", texts[1]]);
    let folder = Folder::mined(&[side("en", EN), side("fr", FR)], "--langs en,fr");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN[..2], &FR));
    folder.mine("in.jsonl --langs en,fr --keep no-words");
    assert_eq!(folder.sentence_pairs("en-fr").len(), 3);
    for (flag, known) in [("--keep", "length-ratio"), ("--drop", "numbers-differ")] {
        let printed = folder.run(&format!("mine in.jsonl --langs en,fr -o out {flag} typo"));
        assert!(printed.code == Some(2) && printed.stderr.contains(known), "{}", printed.stderr);
    }
}
