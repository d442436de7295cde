//! `diglot align`, and lexicon files.

use crate::support::{EN, FR, Folder, zipped};

/// A folder with `en.txt` and `fr.txt`.
fn with_lines(en: &[&str], fr: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write("en.txt", en.join("\n"));
    folder.write("fr.txt", fr.join("\r\n"));
    folder
}

#[test]
fn documents_of_two_types_give_a_table_or_a_memory() {
    let folder = Folder::new();
    folder.write("en.html", format!("<html><body><p>{}</p>", EN.join(" ")));
    folder.write("fr.md", FR.join("\n\n"));
    assert_eq!(folder.run("align en.html fr.md --langs en,fr").pairs(), zipped(&EN, &FR));
    assert_eq!(folder.run("align en.html fr.md --langs en,fr -o a.tmx").code, Some(0));
    assert_eq!(folder.run("score a.tmx --langs en,fr").pairs(), zipped(&EN, &FR));
}

#[test]
fn beads_count_empty_lines_and_list_unmatched_ones() {
    let folder = with_lines(&[EN[0], "", EN[1], EN[2]], &FR);
    let beads = folder.run("align en.txt fr.txt --langs en,fr --lines --format beads").stdout;
    assert_eq!(beads, "[0]:[0]\n[1]:[]\n[2]:[1]\n[3]:[2]\n");
}

#[test]
fn lines_in_windows_1252_give_the_pairs_of_utf_8() {
    let lines = |line: fn(u32) -> String| (101..126).map(line).collect::<String>();
    let french = lines(|n| format!("La salle {n} du musée a été rénovée en {}.\n", 1800 + n));
    let folder = Folder::new();
    folder.write(
        "en.txt",
        lines(|n| format!("Room {n} of the museum was renovated in {}.\n", 1800 + n)),
    );
    let pairs = |french: Vec<u8>| {
        folder.write("fr.txt", french);
        folder.run("align en.txt fr.txt --langs en,fr --lines").pairs()
    };
    let narrow = pairs(french.chars().map(|c| u8::try_from(c).unwrap()).collect());
    assert_eq!(narrow.len(), 25);
    assert_eq!(narrow, pairs(french.into()));
}

#[test]
fn an_empty_side_is_named() {
    let folder = with_lines(&EN, &[]);
    for flag in ["", "--lines"] {
        let printed = folder.run(&format!("align en.txt fr.txt --langs en,fr {flag}"));
        assert_eq!(printed.code, Some(1));
        assert!(printed.stderr.starts_with("error: fr.txt: "), "{}", printed.stderr);
    }
}

#[test]
fn a_translation_that_stops_early_gives_its_pairs_and_counts_the_rest() {
    let rest: Vec<_> =
        (20..37).map(|n| format!("Room {n} shows paintings from the north.")).collect();
    let en: Vec<&str> = EN.into_iter().chain(rest.iter().map(String::as_str)).collect();
    let printed = with_lines(&en, &FR).run("align en.txt fr.txt --langs en,fr --lines");
    assert_eq!(printed.pairs(), zipped(&EN, &FR));
    assert!(printed.stderr.contains("17 unmatched"), "{}", printed.stderr);
}

#[test]
fn a_batch_writes_each_output_and_checks_its_translations() {
    let folder = with_lines(&EN, &FR);
    folder.write("empty.txt", "");
    folder.write("batch", "en.txt\tfr.txt\ta\tfr.txt\nen.txt\tempty.txt\tb\n");
    let run = || folder.run("align --batch batch --langs en,fr --lines --format beads");
    assert!(run().stderr.contains("warning: empty.txt: the file has no text"));
    let read = |name| std::fs::read_to_string(folder.path(name)).unwrap();
    assert_eq!([read("a"), read("b")], ["[0]:[0]\n[1]:[1]\n[2]:[2]\n", "[0]:[]\n[1]:[]\n[2]:[]\n"]);

    folder.write("batch", "en.txt\tfr.txt\ta\tempty.txt\n");
    assert!(run().stderr.contains("empty.txt: has 0 lines, but en.txt has 3"));
    folder.write("batch", "en.txt\tfr.txt\ten.txt\n");
    assert!(run().stderr.contains("line 1: the output en.txt is named twice"));
}

#[test]
fn a_dictionary_settles_what_lengths_cannot_in_any_format_and_direction() {
    let en = [
        "The dogs sleep in the kitchen.",
        "The birds sing in the garden.",
        "The horses drink by the bridge.",
    ];
    let folder = with_lines(&en, &["Les chevaux boivent près du pont."]);
    let words = [
        ["horse", "cheval"],
        ["drink", "boivent"],
        ["the bridge", "le pont"],
        ["kitchen", "cuisine"],
        ["birds", "oiseaux"],
        ["sleep", "dormir"],
        ["something", "quelque chose"],
        ["always", "toujours"],
    ];
    let score = |flags: &str| {
        let printed =
            folder.run(&format!("align en.txt fr.txt --langs en,fr --lines --min-score 0 {flags}"));
        let right = printed.rows().into_iter().find(|row| row[2] == en[2]);
        (
            right.map_or(0.0, |row| row[4].parse::<f32>().unwrap()),
            printed.stderr.contains("other way round"),
        )
    };
    let with = |line: fn([&str; 2]) -> String| {
        folder.write("words", words.map(line).join("\n"));
        score("--lexicon words")
    };
    let (helped, _) = with(|[en, fr]| format!("{en}\t{fr}"));
    assert!(helped > score("").0.max(0.5), "{helped}");
    assert_eq!(with(|[en, fr]| format!("{fr} @ {en}")), (helped, false));
    assert_eq!(with(|[en, fr]| format!("{fr}\t{en}")), (helped, true));
}

#[test]
fn a_lexicon_that_cannot_be_read_is_named() {
    let folder = with_lines(&EN, &FR);
    for (text, why) in [
        ("one\ntwo\n", "words: no line is a lexicon entry"),
        ("# diglot lexicon 99\n", "words: it opens with `# diglot lexicon 99`"),
        ("# diglot lexicon 1\na\tb\n", "words: line 2"),
    ] {
        folder.write("words", text);
        let printed = folder.run("align en.txt fr.txt --langs en,fr --lexicon words");
        assert!(printed.code == Some(1) && printed.stderr.contains(why), "{}", printed.stderr);
    }
}
