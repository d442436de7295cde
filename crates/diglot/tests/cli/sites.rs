//! Sites as they really are: several languages on a page, fallbacks, repositories and locale files.

use diglot_core::{decompose, verbatim_id};

use crate::support::{DE, EN, FR, Folder, page, twins, zipped};

fn paragraphs(texts: &[&str]) -> String {
    texts.iter().map(|text| format!("{text}\n\n")).collect()
}

fn first_column(folder: &Folder, list: &str) -> Vec<String> {
    folder.rows(&format!("lists/en-fr.{list}.tsv")).into_iter().map(|row| row[0].clone()).collect()
}

#[test]
fn one_page_in_three_languages_gives_two_corpora() {
    let versions = |n: usize| {
        let [en, fr, de] = [EN[n], FR[n], DE[n]];
        format!(
            "<span lang=en>{en}</span><span lang=fr hidden>{fr}</span><span lang=de hidden>{de}</span>"
        )
    };
    let body = [0, 1, 2].map(versions);
    let page = page("http://a.example/", "en", "", &body.each_ref().map(String::as_str));
    let folder = Folder::mined(&[page], "--langs en,fr,de");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
    assert_eq!(folder.sentence_pairs("en-de"), zipped(&EN, &DE));
}

#[test]
fn an_original_under_a_translated_notice_is_untranslated() {
    let notice = "Cette page n'a pas encore été traduite en français.";
    let url = "http://a.example/fr/a";
    let fallback = page(url, "fr", "", &[notice, EN[0], EN[1], EN[2]]);
    let folder =
        Folder::mined(&[page("http://a.example/en/a", "en", "", &EN), fallback], "--langs en,fr");
    assert_eq!(first_column(&folder, "untranslated"), [url]);
}

#[test]
fn a_half_translated_paragraph_keeps_its_translated_sentences() {
    let half = [EN[0], FR[1], FR[2]].join(" ");
    let pages = [("en", EN.join(" ")), ("fr", half)]
        .map(|(lang, text)| page(&format!("http://a.example/{lang}/a"), lang, "", &[&text]));
    let folder = Folder::mined(&pages, "--langs en,fr");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN[1..], &FR[1..]));
}

#[test]
fn the_source_is_the_original_and_not_its_copy_in_a_third_language() {
    let folder = Folder::new();
    let translated = |lang| format!("site/i18n/{lang}/docusaurus-plugin-content-docs/current/a.md");
    folder.write("site/docs/a.md", paragraphs(&EN) + "A later sentence is only in the original.");
    folder.write(&translated("fr"), paragraphs(&FR));
    folder.write(&translated("ms"), paragraphs(&EN));
    for name in ["go", "java"] {
        folder.write(
            &format!("site/docs/{name}.md"),
            "The reference is published on another website.",
        );
    }
    folder.mine("site --langs en,fr");
    let french = format!("file://{}", translated("fr"));
    assert_eq!(folder.page_pairs("en-fr"), [["file://site/docs/a.md", &french]]);
    let mut lacking = first_column(&folder, "no-translation");
    lacking.sort();
    assert_eq!(lacking, ["file://site/docs/go.md", "file://site/docs/java.md"]);
}

#[test]
fn a_page_lacks_a_translation_whatever_its_folder_is_called_and_whatever_it_copies() {
    let folder = Folder::new();
    for name in ["en/a", "en/old/a", "en/b"] {
        folder.write(&format!("site/{name}.md"), paragraphs(&EN));
    }
    for name in ["fr/a", "fr/b"] {
        folder.write(&format!("site/{name}.md"), paragraphs(&FR));
    }
    folder.write("site/uk/shop.md", "Our shop in London sells books about all past exhibitions.");
    folder.mine("site --langs en,fr");
    let mut lacking = first_column(&folder, "no-translation");
    lacking.sort();
    assert_eq!(lacking, ["file://site/en/old/a.md", "file://site/uk/shop.md"]);
}

#[test]
fn locale_files_pair_by_key() {
    let folder = Folder::new();
    let en = serde_json::json!({"a": EN[0], "b": {"c": EN[1]}, "d": EN[2]});
    folder.write("site/locales/en.json", en.to_string());
    folder.write(
        "site/locales/fr.json",
        serde_json::json!({"d": FR[2], "a": FR[0], "b": {"c": FR[1]}}).to_string(),
    );
    folder.mine("site --langs en,fr");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
}

#[test]
fn a_po_file_pairs_with_itself_or_with_another() {
    let folder = Folder::new();
    for (lang, texts) in [("fr", FR), ("de", DE)] {
        let entries =
            EN.iter().zip(texts).map(|(id, text)| format!("msgid \"{id}\"\nmsgstr \"{text}\"\n\n"));
        folder.write(&format!("site/locale/{lang}/LC_MESSAGES/a.po"), entries.collect::<String>());
    }
    for (langs, mut expected) in [("en,fr", zipped(&EN, &FR)), ("fr,de", zipped(&FR, &DE))] {
        folder.mine(&format!("site --langs {langs}"));
        let mut pairs = folder.sentence_pairs(&langs.replace(',', "-"));
        pairs.sort();
        expected.sort();
        assert_eq!(pairs, expected);
    }
}

#[test]
fn code_is_no_translation_but_its_comments_are() {
    let folder = Folder::new();
    let comments = ["# Print the opening hours of the museum", "# Afficher les horaires du musée"];
    for (lang, texts, comment, unit) in
        [("en", EN, comments[0], "s"), ("fr", FR, comments[1], "ms")]
    {
        let code = format!("```\n{comment}\nunit: '{unit}',\n```");
        folder.write(&format!("site/{lang}/a.md"), paragraphs(&texts) + &code);
    }
    folder.mine("site --langs en,fr");
    assert_eq!(folder.sentence_pairs("en-fr"), [zipped(&EN, &FR), vec![comments]].concat());
    assert_eq!(folder.lost("code").len(), 1);
}

#[test]
fn a_decision_on_decomposed_text_still_applies() {
    let accented = FR.iter().position(|text| !text.is_ascii()).unwrap();
    let id = verbatim_id([EN[accented], &decompose(FR[accented])]);
    let folder = Folder::with(&twins("a.example"));
    folder.write("old.tsv", format!("decision\tid\nreject\t{id:016x}\n"));
    let stderr = folder.mine("in.jsonl --langs en,fr --decisions old.tsv");
    assert_eq!((folder.sentence_pairs("en-fr").len(), folder.lost("rejected").len()), (2, 1));
    assert!(!stderr.contains("warning"), "{stderr}");
}

#[test]
fn score_merges_decomposed_repeats_and_drops_lost_letters() {
    let [en, de] =
        ["The two largest rooms have balconies.", "Die zwei größten Räume haben Balkone."];
    let rows = [
        [en, de],
        [en, &decompose(de)],
        ["The shop is open daily.", "Das Gesch?ft ist t?glich offen."],
    ]
    .map(|[src, trg]| format!("{src}\t{trg}\n"));
    let folder = Folder::new();
    folder.write("in.tsv", rows.concat());
    assert_eq!(folder.run("score in.tsv --langs en,de --min-score 0").pairs(), [[en, de]]);
}

#[test]
fn strings_under_different_keys_are_no_pair_however_alike() {
    let folder = Folder::new();
    let files = [
        ("en", serde_json::json!({"a": EN[0], "b": EN[1], "bb": "Print 3 maps", "d": EN[2]})),
        ("fr", serde_json::json!({"a": FR[0], "b": FR[1], "c": "Imprimer 3 cartes", "d": FR[2]})),
    ];
    files.iter().for_each(|(lang, strings)| {
        folder.write(&format!("site/{lang}.json"), strings.to_string())
    });
    folder.mine("site --langs en,fr");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
    assert_eq!(folder.lost("unmatched").len(), 2);
}

/// The pairs of two Markdown files that end with these texts, without those that they begin with.
fn aligned_endings(en: &str, fr: &str) -> Vec<[String; 2]> {
    let folder = Folder::new();
    folder.write("en.md", paragraphs(&EN) + en);
    folder.write("fr.md", paragraphs(&FR) + fr);
    let mut pairs = folder.run("align en.md fr.md --langs en,fr").pairs();
    pairs.retain(|[src, _]| !EN.contains(&&**src));
    pairs
}

#[test]
fn the_other_side_settles_a_doubtful_stop() {
    let en = ["The garden is behind building B.", "Children play there in summer."];
    let fr = ["Le jardin est derrière le bâtiment B du musée.", "Les enfants y jouent en été."];
    assert_eq!(aligned_endings(&en.join(" "), &fr.join(" ")), zipped(&en, &fr));
    let glued = ["The garden is behind the museum.", en[1]];
    assert_eq!(aligned_endings(&glued.concat(), &fr.join(" ")), zipped(&glued, &fr));
    let en = "The garden was designed by J. Moreau for the children of the town.";
    for fr in ["J. Moreau", "Jean Moreau"] {
        let fr = format!("Le jardin a été dessiné par {fr} pour les enfants de la ville.");
        assert_eq!(aligned_endings(en, &fr), [[en, &fr]]);
    }
}

#[test]
fn code_does_not_join_the_sentence_above_it() {
    let [en, fr] = ["Start the program:", "Démarrez le programme avec museum start --now :"];
    let code = "\n\n```\nmuseum start --now\n```";
    let pairs = aligned_endings(&format!("{en}{code}"), fr);
    assert!(pairs.iter().all(|[src, _]| src == en), "{pairs:?}");
}

#[test]
fn hindi_in_a_latin_font_encoding_is_not_hindi() {
    let right = ["The library has 3 rooms.", "पुस्तकालय में 3 कमरे हैं।"];
    let folder = Folder::new();
    folder.write("in.tsv", format!("{}\nContact us\tgels laidZ djsa\n", right.join("\t")));
    assert_eq!(folder.run("score in.tsv --langs en,hi --min-score 0").pairs(), [right]);
}
