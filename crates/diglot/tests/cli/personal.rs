//! Personal data is flagged, and `--mask` leaves it in no file.

use serde_json::json;
use walkdir::WalkDir;

use crate::support::{EN, FR, Folder, html, page, zipped};

const CONTACTS: [[&str; 2]; 3] = [
    [
        "Write to desk@museum.example to book a guided visit.",
        "Écrivez à desk@museum.example pour réserver une visite guidée.",
    ],
    [
        "Call 912 345 678 if you have lost something.",
        "Faites le 912 345 678 si vous avez perdu quelque chose.",
    ],
    [
        "Send your gift to the account GB82 WEST 1234 5698 7654 32.",
        "Envoyez votre don sur le compte GB82 WEST 1234 5698 7654 32.",
    ],
];
const SECRETS: [&str; 4] = ["desk@", "desk%40", "345 678", "5698"];

fn texts(side: usize) -> Vec<&'static str> {
    [EN, FR][side].into_iter().chain(CONTACTS.map(|pair| pair[side])).collect()
}

fn site() -> Folder {
    let lone = [
        texts(0),
        vec!["Only in English: our curator is at desk@museum.example, and will answer."],
    ]
    .concat();
    Folder::with(&[
        page("http://a.example/en/a?to=desk%40museum.example", "en", "", &lone),
        page("http://a.example/fr/a?to=desk%40museum.example", "fr", "", &texts(1)),
        page(
            "http://a.example/en/desk@museum.example",
            "en",
            "",
            &["This page has no twin at all."],
        ),
        json!({"url": "http://a.example/desk@museum.example", "html": ""}),
    ])
}

#[test]
fn pairs_with_personal_data_can_be_dropped() {
    let folder = site();
    folder.mine("in.jsonl --langs en,fr --drop personal-data --format tsv,context");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
    assert!(!folder.output("en-fr.context.jsonl").contains("desk@"));
}

#[test]
fn a_mask_is_alike_on_both_sides_and_in_every_file() {
    let folder = site();
    folder.mine("in.jsonl --langs en,fr");
    folder.write("tests.txt", CONTACTS[2][0]);
    folder.write("old.tsv", folder.output("en-fr.tsv"));
    let formats = "tmx,xliff,tsv,moses,jsonl,sent,documents,context";
    folder.mine(&format!(
        "in.jsonl --langs en,fr --mask --ngram 1 --format {formats} --exclude tests.txt"
    ));
    let pairs = folder.sentence_pairs("en-fr");
    assert_eq!(
        pairs[4],
        [
            "Call [PHONE] if you have lost something.",
            "Faites le [PHONE] si vous avez perdu quelque chose."
        ]
    );
    assert_eq!((pairs.len(), &*folder.rows("en-fr.tsv")[3][7]), (5, "personal-data"));
    let files =
        WalkDir::new(folder.path("out")).into_iter().filter_entry(|it| it.file_name() != "work");
    for file in files.flatten().filter(|it| it.file_type().is_file()) {
        let text = std::fs::read_to_string(file.path()).unwrap();
        assert_eq!(SECRETS.iter().find(|it| text.contains(**it)), None, "{file:?}");
    }
    let page = folder.rows("en-fr.documents")[0][2].clone();
    let page = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, page).unwrap();
    assert!(String::from_utf8(page).unwrap().contains("curator is at [EMAIL]"));
    let story = folder.run("explain out http://a.example/en/a?to=desk%40museum.example");
    assert!(story.stdout.contains("/fr/a?to=EMAIL-"), "{}{}", story.stdout, story.stderr);

    // The French alone does not show that its number is a telephone's.
    folder.write("tests.txt", CONTACTS[1][1]);
    assert!(
        folder.mine("in.jsonl --langs en,fr --mask --exclude tests.txt").contains("1 pair removed")
    );
    assert!(
        folder.mine("in.jsonl --langs en,fr --mask --known old.tsv").contains("6 pairs removed")
    );
}

#[test]
fn align_and_score_mask_too() {
    let folder = Folder::new();
    folder.write("en.html", html(&texts(0)));
    folder.write("fr.html", html(&texts(1)));
    let rows = zipped(&texts(0), &texts(1))
        .into_iter()
        .map(|it| it.join("\t") + "\tdesk@museum.example\n");
    folder.write("a.tsv", "en\tfr\tauthor\n".to_owned() + &String::from_iter(rows));
    for command in ["align en.html fr.html", "score a.tsv"] {
        let printed = folder.run(&format!("{command} --langs en,fr --mask"));
        assert_eq!(printed.pairs().len(), 6);
        assert_eq!(SECRETS.iter().find(|it| printed.stdout.contains(**it)), None, "{command}");
        let kept = folder.run(&format!("{command} --langs en,fr --drop personal-data"));
        assert_eq!(kept.pairs(), zipped(&EN, &FR));
    }
}
