//! Main content, and training models that find it.

use std::fs;

use serde_json::{Value, json};

use crate::support::{EN, FR, Folder};

const MENUS: [[&str; 4]; 2] = [
    ["Home", "Opening hours", "Contact us", "Legal notice"],
    ["Accueil", "Horaires", "Nous contacter", "Mentions légales"],
];

/// A page with a menu before and after `body`.
fn framed(menu: [&str; 4], body: &str) -> String {
    let links: String = menu.map(|name| format!("<li><a href='/x'>{name}</a></li>")).concat();
    format!(
        "<html><head><title>Museum</title></head><body><nav><ul>{links}</ul></nav><main>{body}</main><footer><ul>{links}</ul></footer></body></html>"
    )
}

fn site(bodies: [String; 2]) -> Folder {
    let page = |side: usize, lang| json!({"url": format!("http://a.example/{lang}/a"), "html": framed(MENUS[side], &bodies[side])});
    Folder::with(&[page(0, "en"), page(1, "fr")])
}

fn paragraphs(sentences: &[&str]) -> String {
    sentences.iter().map(|sentence| format!("<p>{sentence}</p>")).collect()
}

#[test]
fn extract_prints_main_content_in_each_format() {
    let folder = site([
        format!(
            "{}<h2>Fees</h2><p>A *guided* tour of the whole house costs 5 euros a head.</p>",
            paragraphs(&EN)
        ),
        paragraphs(&FR),
    ]);
    let first: Value =
        serde_json::from_str(folder.run("extract in.jsonl").stdout.lines().next().unwrap())
            .unwrap();
    assert_eq!(
        first["text"],
        format!(
            "{}\nFees\nA *guided* tour of the whole house costs 5 euros a head.",
            EN.join("\n")
        )
    );
    assert!(folder.run("extract --all in.jsonl").stdout.contains("Legal notice"));
    assert!(
        folder
            .run("extract --format text in.jsonl")
            .stdout
            .ends_with(&format!("head.\n\n{}\n\n", FR.join("\n")))
    );
    let markdown = folder.run("extract --format markdown in.jsonl").stdout;
    assert!(
        markdown.contains("\n\n## Fees\n\nA \\*guided\\* tour")
            && markdown.contains("\n\n---\n\nLe musée"),
        "{markdown}"
    );
}

#[test]
fn a_heading_and_its_list_items_are_content_and_menus_are_marked() {
    let en = [
        "Before you travel",
        "Bring your passport.",
        "Print your ticket at home.",
        "Arrive 20 minutes early.",
    ];
    let fr = [
        "Avant de partir",
        "Apportez votre passeport.",
        "Imprimez votre billet chez vous.",
        "Arrivez 20 minutes en avance.",
    ];
    let body = |[heading, items @ ..]: [&str; 4]| {
        format!(
            "<h1>{heading}</h1><ul>{}</ul>",
            items.map(|item| format!("<li><span>{item}</span></li>")).concat()
        )
    };
    let folder = site([body(en), body(fr)]);
    folder.mine("in.jsonl --langs en,fr");
    let marked: Vec<_> =
        folder.rows("en-fr.tsv").into_iter().filter(|row| row[7].contains("boilerplate")).collect();
    assert!(marked.iter().any(|row| row[2] == "Contact us"), "{marked:?}");
    folder.mine("in.jsonl --langs en,fr --drop boilerplate");
    assert_eq!(folder.sentence_pairs("en-fr"), crate::support::zipped(&en, &fr));
}

/// Labelled pages on which only what starts with "Keep" is content, and their splits.
fn labelled() -> Folder {
    let folder = Folder::new();
    for name in ["pages", "split"] {
        fs::create_dir(folder.path(name)).unwrap();
    }
    for page in 0..12 {
        let line = |n: usize| {
            let (tag, label, word) =
                if (n * 7 + page).is_multiple_of(3) { ("li", 1, "Keep") } else { ("p", 0, "Skip") };
            format!(
                "<{tag}><span __boilernet_label='{label}'>{word} line {n} of page {page}.</span></{tag}>"
            )
        };
        folder.write(
            &format!("pages/{page}.html"),
            (0..15).map(line).collect::<String>()
                + "<script>alert(1)</script><a onclick='go()' href='javascript:go()'>x</a>",
        );
    }
    for (split, pages) in [("train", 0..8), ("dev", 8..10), ("test", 10..12)] {
        folder.write(
            &format!("split/{split}_set.txt"),
            pages.map(|page| format!("{page}.html\r\n")).collect::<String>(),
        );
    }
    folder
}

fn succeed(folder: &Folder, args: &str) -> String {
    let printed = folder.run(args);
    assert_eq!(printed.code, Some(0), "{args}: {}", printed.stderr);
    printed.stdout
}

const TRAIN: &str = "boilernet train data -l 1 -u 8 -s 16 -d 0.1 -b 1 --interval 5 --json";

#[test]
fn either_kind_of_model_is_trained_scored_and_applied() {
    for kind in ["leaves", "blocks"] {
        let folder = labelled();
        succeed(
            &folder,
            &format!("boilernet preprocess pages -s split -w 20 -t 5 --save data --kind {kind}"),
        );
        let outcome: Value =
            serde_json::from_str(&succeed(&folder, &format!("{TRAIN} -e 40 --working_dir run")))
                .unwrap();
        assert_eq!(
            (&outcome["test"]["content"]["f1"], &outcome["test"]["content"]["support"]),
            (&json!(1.0), &json!(10)),
            "{kind}"
        );
        assert_eq!(fs::read_to_string(folder.path("run/train.csv")).unwrap().lines().count(), 41);
        assert_eq!(fs::read_dir(folder.path("run/ckpt")).unwrap().count(), 8);
        let scored: Value = serde_json::from_str(&succeed(
            &folder,
            "boilernet eval data -m run/model.safetensors --json",
        ))
        .unwrap();
        assert_eq!(scored["test"], outcome["test"]);

        let page = fs::read_to_string(folder.path("pages/11.html")).unwrap();
        folder.write("new.html", page.replace("__boilernet_label", "title"));
        let text = succeed(
            &folder,
            "extract new.html --format text --boilerplate-model run/model.safetensors",
        );
        assert_eq!((text.matches("Keep").count(), text.matches("Skip").count()), (5, 0), "{kind}");
        let page = succeed(&folder, "boilernet annotate new.html -m run/model.safetensors");
        assert!(
            page.contains("<span __boilernet_label=\"1\">Keep")
                && page.contains("<span __boilernet_label=\"0\">Skip"),
            "{page}"
        );
    }
}

#[test]
fn a_view_holds_nothing_that_runs() {
    let folder = labelled();
    assert!(
        succeed(&folder, "boilernet annotate pages/1.html").contains("<script>alert(1)</script>")
    );
    let view = succeed(&folder, "boilernet annotate pages/1.html --view");
    assert!(
        view.contains("default-src 'none'")
            && !["alert", "go()"].iter().any(|it| view.contains(it)),
        "{view}"
    );
}

#[test]
fn a_resumed_run_and_other_threads_give_the_same_model() {
    let folder = labelled();
    succeed(&folder, "boilernet preprocess pages --save data");
    succeed(&folder, &format!("{TRAIN} -e 6 --working_dir whole --threads 1"));
    succeed(&folder, &format!("{TRAIN} -e 2 --working_dir parts"));
    assert!(
        folder
            .run(&format!("{TRAIN} -e 6 --working_dir parts"))
            .stderr
            .starts_with("Resuming after epoch 2\nEpoch 3 of 6")
    );
    let [whole, parts] = ["whole", "parts"]
        .map(|run| fs::read(folder.path(&format!("{run}/model.safetensors"))).unwrap());
    assert!(whole == parts);
}

#[test]
fn pages_with_their_gold_text_need_no_labels() {
    let records = [&EN, &FR]
        .map(|text| json!({"html": framed(MENUS[0], &paragraphs(text)), "text": text.join("\n")}));
    let printed = Folder::with(&records).run("boilernet preprocess in.jsonl --kind blocks");
    assert!(
        printed.stderr.starts_with("train: 2 pages, 22 blocks, 6 of them content"),
        "{}",
        printed.stderr
    );
}

#[test]
fn each_mistake_gets_its_own_message() {
    let folder = labelled();
    let fails = |args: &str, message: &str| {
        let printed = folder.run(args);
        assert!(
            printed.code == Some(1) && printed.stderr.contains(message),
            "{args}: {}",
            printed.stderr
        );
    };
    folder.write("bare.html", "<p>No label");
    fails("boilernet preprocess bare.html", "bare.html: no page is labelled");
    succeed(&folder, "boilernet preprocess pages --save data");
    succeed(&folder, &format!("{TRAIN} -e 1"));
    fails(&format!("{TRAIN} --seed 2"), "a run with other pages or settings");
    for (file, args) in [
        ("model.safetensors", "boilernet eval data -m train/model.safetensors"),
        ("state.data", TRAIN),
    ] {
        let mut bytes = fs::read(folder.path("train").join(file)).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        folder.write(&format!("train/{file}"), bytes);
        fails(args, &format!("{file}: damaged"));
    }
    folder.write("split/dev_set.txt", "8.html\n99.html\n");
    fails(
        "boilernet preprocess pages -s split",
        "dev_set.txt: line 2: 99.html is not among the pages",
    );
    folder.write("split/dev_set.txt", "\n");
    fails("boilernet preprocess pages -s split", "dev_set.txt: the dev split is empty");
}
