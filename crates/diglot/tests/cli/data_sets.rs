//! What makes a corpus ready to train on: context, near-duplicates, splits, licences and new pairs.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::support::{DE, EN, FR, Folder, html, page, table, twin, twins, zipped};

const ANIMALS: [[&str; 3]; 8] = [
    ["The dog", "Le chien", "Der Hund"],
    ["The cat", "Le chat", "Die Katze"],
    ["The horse", "Le cheval", "Das Pferd"],
    ["The bird", "L'oiseau", "Der Vogel"],
    ["The lion", "Le lion", "Der Löwe"],
    ["The cow", "La vache", "Die Kuh"],
    ["The wolf", "Le loup", "Der Wolf"],
    ["The bear", "L'ours", "Der Bär"],
];
const DEEDS: [[&str; 3]; 4] = [
    [
        "sleeps in the garden every night.",
        "dort dans le jardin chaque nuit.",
        "schläft jede Nacht im Garten.",
    ],
    ["drinks water from the river.", "boit l'eau de la rivière.", "trinkt Wasser aus dem Fluss."],
    [
        "eats twice a day in winter.",
        "mange deux fois par jour en hiver.",
        "frisst im Winter zweimal am Tag.",
    ],
    ["is afraid of the fire.", "a peur du feu.", "hat Angst vor dem Feuer."],
];

/// Two sites with a page for each animal. Each page also shouts a sentence of the next.
fn zoo() -> Folder {
    let pages = ["en", "fr", "de"].into_iter().enumerate().flat_map(|(side, lang)| {
        (0..ANIMALS.len()).map(move |n| {
            let say =
                |n: usize, deed: [&str; 3]| format!("{} {}", ANIMALS[n % 8][side], deed[side]);
            let mut texts = Vec::from(DEEDS.map(|deed| say(n, deed)));
            texts.push(say(n + 1, DEEDS[0]).to_uppercase().replace('Î', "I").replace('Ä', "A"));
            let url = format!("http://zoo{}.example/{lang}/{n}", n % 2);
            page(&url, lang, "", &Vec::from_iter(texts.iter().map(String::as_str)))
        })
    });
    Folder::with(&Vec::from_iter(pages))
}

fn cells(folder: &Folder, names: &[&str], column: usize) -> HashSet<String> {
    let rows = names.iter().flat_map(|name| folder.rows(&format!("{name}.tsv")));
    rows.map(|row| row[column].to_uppercase()).collect()
}

#[test]
fn context_has_each_page_pair_whole_and_no_test_sentence() {
    let alone = "This notice about the 1987 extension of the east wing exists in English only.";
    let [en, fr] = [[EN[0], EN[1]].join(" "), [FR[0], FR[1]].join(" ")];
    let mut records = twins("a.example");
    records.push(page("http://a.example/en/b", "en", "", &[&en, alone, EN[2]]));
    records.push(page("http://a.example/fr/b", "fr", "", &[&fr, FR[2]]));
    let folder = Folder::with(&records);
    folder.write("tests.txt", EN[2]);
    folder.mine("in.jsonl --langs en,fr --format tsv,context --exclude tests.txt");
    folder.write("en.html", html(&[&en, alone, EN[2]]));
    folder.write("fr.html", html(&[&fr, FR[2]]));
    folder
        .run("align en.html fr.html --langs en,fr --exclude tests.txt -o a.context.jsonl")
        .expect(0, "");
    for lines in [folder.output("en-fr.context.jsonl"), folder.read("a.context.jsonl")] {
        let last: Value = serde_json::from_str(lines.lines().last().unwrap()).unwrap();
        let beads = last["beads"].as_array().unwrap().iter();
        let beads =
            beads.map(|it| json!([it["src_text"], it["trg_text"], it["paragraph"], it["dropped"]]));
        let expected = json!([
            [EN[0], FR[0], 0, null],
            [EN[1], FR[1], 0, null],
            [alone, "", 1, "unmatched"],
            ["", "", 2, "excluded"]
        ]);
        assert_eq!(Value::from_iter(beads), expected);
    }
}

#[test]
fn all_but_the_best_of_near_duplicates_are_flagged_across_sites() {
    let folder = zoo();
    folder.mine("in.jsonl --langs en,fr");
    let rows = folder.rows("en-fr.tsv");
    let flagged = Vec::from_iter(rows.iter().filter(|row| row[7].contains("near-duplicate")));
    assert_eq!((rows.len(), flagged.len()), (40, 8));
    for row in flagged {
        let best = rows
            .iter()
            .find(|it| it != &row && it[2].to_uppercase() == row[2].to_uppercase())
            .unwrap();
        assert!(best[4] >= row[4] && best[7].is_empty(), "{row:?} {best:?}");
    }
    folder.write("all.tsv", folder.output("en-fr.tsv"));
    assert_eq!(folder.run("score all.tsv --langs en,fr --drop near-duplicate").pairs().len(), 32);
    folder.mine("in.jsonl --langs en,fr --drop near-duplicate");
    assert_eq!(folder.rows("en-fr.tsv").len(), 32);

    folder.write("old.tsv", folder.output("en-fr.tsv"));
    let stderr = folder.mine("in.jsonl --langs en,fr --drop near-duplicate --known old.tsv");
    assert!(stderr.contains("Nothing is new") && folder.rows("en-fr.tsv").is_empty(), "{stderr}");
}

#[test]
fn a_split_holds_out_the_same_pages_and_sentences_in_all_languages() {
    let folder = zoo();
    let args = "in.jsonl --langs en,fr,de --all-pairs --split dev=3,test=3";
    folder.mine(&format!("{args} --threads 1"));
    let held = ["en-fr.dev", "en-fr.test", "en-de.dev", "en-de.test", "fr-de.dev", "fr-de.test"];
    assert_eq!(held.map(|name| folder.rows(&format!("{name}.tsv")).len()), [3; 6]);
    let all = |names: &[&str]| {
        HashSet::<String>::from_iter((0..4).flat_map(|it| cells(&folder, names, it)))
    };
    let train = all(&["en-fr.train", "en-de.train", "fr-de.train"]);
    assert!(train.len() > 20 && train.is_disjoint(&all(&held)));
    assert!(all(&["en-fr.dev", "en-de.dev"]).is_disjoint(&all(&["en-fr.test", "en-de.test"])));

    let bytes = folder.corpus_bytes();
    folder.mine(&format!("{args} --threads 2 --shards 2"));
    assert_eq!(folder.corpus_bytes(), bytes);
    assert!(
        folder
            .mine("in.jsonl --langs en,fr --split test=500")
            .contains("--split found only 0 dev and")
    );
    folder.run("mine in.jsonl --langs en,fr -o out --split train=5").expect(2, "such as dev=1000");
}

#[test]
fn a_table_without_pages_is_split_by_pairs() {
    let folder = zoo();
    folder.mine("in.jsonl --langs en,fr --format tsv");
    let rows = folder.sentence_pairs("en-fr").into_iter().map(|pair| pair.join("\t") + "\n");
    folder.write("in.tsv", String::from_iter(rows));
    folder.run("score in.tsv --langs en,fr --split dev=4 -o out/a.tsv").expect(0, "4 dev, 0 test");
    assert!(cells(&folder, &["a.train"], 2).is_disjoint(&cells(&folder, &["a.dev"], 2)));
    assert!(folder.rows("a.train.tsv").len() >= 32 && !folder.path("out/a.test.tsv").exists());
    folder.run("score in.tsv --langs en,fr --split dev=4").expect(2, "needs -o FILE");
}

#[test]
fn a_pair_has_the_licence_that_both_its_pages_state() {
    let link = |tag, id| {
        format!("<{tag} rel=license href=https://creativecommons.org/licenses/{id}></{tag}>")
    };
    let (by, by_sa) = (link("link", "by/4.0/"), link("a", "by-sa/4.0/deed.fr"));
    for (heads, licence) in [
        ([by_sa.clone(), link("link", "by-sa/4.0/")], "CC-BY-SA-4.0"),
        ([by.clone() + &by_sa, by.clone()], "CC-BY-4.0"),
        ([link("a", "by/4.0/") + &by_sa, by_sa.clone()], ""),
        ([format!("<p>Photo by Ann, {by_sa}"), by_sa.clone()], ""),
        ([by.clone(), by_sa.clone()], ""),
        ([by.clone(), String::new()], ""),
    ] {
        let pages = [
            page("http://a.example/en/a", "en", &heads[0], &EN),
            page("http://a.example/fr/a", "fr", &heads[1], &FR),
        ];
        let folder = Folder::mined(&pages, "--langs en,fr");
        let counts = if licence.is_empty() { json!({}) } else { json!({licence: 3}) };
        assert_eq!(folder.summary()["corpora"][0]["licences"], counts);
        assert_eq!(folder.output("report.html").contains("CC-BY"), !licence.is_empty());
        folder.write("en.html", heads[0].clone() + &html(&EN));
        folder.write("fr.html", heads[1].clone() + &html(&FR));
        assert_eq!(folder.run("align en.html fr.html --langs en,fr").rows()[0][9..], [licence]);
        for file in ["out/en-fr.tsv", "out/en-fr.tmx"] {
            assert_eq!(
                folder.run(&format!("score {file} --langs en,fr")).rows()[0][9..],
                [licence]
            );
        }
    }
}

#[test]
fn known_pairs_are_left_out_but_not_a_new_translation() {
    let revised = "Les enfants de moins de 12 ans entrent sans payer de billet.";
    let pages = [
        twin("a.example", "en", &EN),
        twin("a.example", "fr", &[FR[0], revised, FR[2]]),
        twin("a.example", "de", &DE),
    ];
    let folder = Folder::with(&pages);
    folder.write("old.tsv", table());
    folder.write("old.tmx", crate::support::tmx(&zipped(&EN, &FR)));
    for args in ["de,fr,en --all-pairs --known old.tsv", "fr,en,de --known old.tmx"] {
        folder.mine(&format!("in.jsonl --langs {args}"));
        assert_eq!(folder.sentence_pairs("fr-en"), [[revised, EN[1]]]);
        assert_eq!(folder.lost("known").len(), 2);
    }
    folder
        .run("mine in.jsonl -o out --langs en,de --known old.tmx")
        .expect(1, "old.tmx: no pair could be read");
    folder
        .run("mine in.jsonl -o out --langs fr,en --known out/fr-en.tsv")
        .expect(1, "would replace it");
}

#[test]
fn a_data_set_keeps_no_part_of_an_earlier_one() {
    let folder = zoo();
    for split in ["--split dev=3,test=3", "--split dev=3"] {
        folder.mine(&format!("in.jsonl --langs en,fr --format tsv,dataset {split}"));
        folder
            .run(&format!("score out/en-fr.tsv --langs en,fr --format dataset -o set {split}"))
            .expect(0, "");
    }
    for name in ["out/dataset/en-fr", "set/en-fr"] {
        let parts =
            ["validation", "test"].map(|it| folder.path(&format!("{name}/{it}.parquet")).exists());
        assert_eq!(parts, [true, false], "{name}");
    }
}
