//! Which sentence pairs are written.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{EN, FR, Folder, page, twin, twins};

/// English and French twins with one more paragraph or several on each side.
fn mined_with(en: &[&str], fr: &[&str]) -> Folder {
    let (en, fr) = ([&EN[..1], en, &EN[1..]].concat(), [&FR[..1], fr, &FR[1..]].concat());
    Folder::mined(&[twin("a.example", "en", &en), twin("a.example", "fr", &fr)], "--langs en,fr")
}

#[test]
fn a_unit_is_one_whole_sentence_wherever_the_source_wraps() {
    let en = twin("a.example", "en", &["We open at nine. We close at five."]);
    let de = twin("a.example", "de", &["Wir öffnen um\nneun. Wir schließen um fünf."]);
    let folder = Folder::mined(&[en, de], "--langs en,de");
    let expected = [
        ["We open at nine.", "Wir öffnen um neun."],
        ["We close at five.", "Wir schließen um fünf."],
    ];
    assert_eq!(folder.sentence_pairs("en-de"), expected);
    assert!(folder.rows("en-de.tsv").iter().all(|row| row[6] == "1:1"));
}

#[test]
fn a_merge_is_labelled_as_one() {
    let en = "The tower has 132 steps. It is 40 metres high.";
    let fr = "La tour compte 132 marches et mesure 40 mètres de haut.";
    let rows = mined_with(&[en], &[fr]).rows("en-fr.tsv");
    assert_eq!([&rows[1][2], &rows[1][3], &rows[1][6]], [en, fr, "2:1"]);
}

#[test]
fn short_segments_are_kept() {
    let pairs =
        mined_with(&["Sign in", "Thank you."], &["Se connecter", "Merci."]).sentence_pairs("en-fr");
    assert_eq!(pairs[1..3], [["Sign in", "Se connecter"], ["Thank you.", "Merci."]]);
}

#[test]
fn pairs_that_differ_only_in_a_number_are_both_kept() {
    let folder = mined_with(&["Take 5 mg.", "Take 50 mg."], &["Prenez 5 mg.", "Prenez 50 mg."]);
    let expected = [["Take 5 mg.", "Prenez 5 mg."], ["Take 50 mg.", "Prenez 50 mg."]];
    assert_eq!(folder.sentence_pairs("en-fr")[1..3], expected);
}

#[test]
fn a_repeated_pair_stands_once_with_both_sources_within_a_site_and_across_sites() {
    let en = [EN[0], "Bus 27 leaves the station every 30 minutes during the summer."];
    let spaced = FR[0].replace("9 ", "9\u{a0}");
    let fr = [&spaced, "Le bus 27 part de la gare toutes les 30 minutes pendant l’été."];
    for host in ["a.example", "b.example"] {
        let (en_url, fr_url) = (format!("http://{host}/en/b"), format!("http://{host}/fr/b"));
        let mut pages = twins("a.example");
        pages.extend([page(&en_url, "en", "", &en), page(&fr_url, "fr", "", &fr)]);
        let folder = Folder::mined(&pages, "--langs en,fr");
        let rows = folder.rows("en-fr.tsv");
        let counts: Vec<_> = rows.iter().filter(|row| row[2] == EN[0]).map(|row| &row[8]).collect();
        assert_eq!(counts, ["2"]);
        assert_eq!(rows.len(), 4);
        let tmx = folder.output("en-fr.tmx");
        let unit = tmx.split("<tu ").find(|unit| unit.contains(EN[0])).unwrap();
        assert!(unit.contains("http://a.example/en/a") && unit.contains(&en_url), "{unit}");
        assert_eq!(folder.summary()["corpora"][0]["dropped"]["sentence_pairs"]["repeat"], 1);
    }
}

#[test]
fn a_list_sorted_in_each_language_gives_its_right_pairs() {
    let en = ["Austria has 3 offices.", "Germany has 12 offices.", "Spain has 7 offices."];
    let fr = [
        "L'Allemagne compte 12 bureaux.",
        "L'Autriche compte 3 bureaux.",
        "L'Espagne compte 7 bureaux.",
    ];
    let pairs = mined_with(&en, &fr).sentence_pairs("en-fr");
    for right in [[en[0], fr[1]], [en[1], fr[0]], [en[2], fr[2]]] {
        assert!(pairs.iter().any(|pair| *pair == right), "{pairs:?}");
    }
}

/// A paragraph of a page of the [`large_site`].
fn line(sentences: [&str; 3], page: usize, i: usize) -> String {
    format!("{} {}.", sentences[i % 3].trim_end_matches('.'), 100_000 + 100 * page + i)
}

/// Twins of 40 paragraphs, which each French page has in an `order` of its own.
fn large_site(order: fn(usize) -> Vec<usize>) -> Vec<Value> {
    let mut records = Vec::new();
    for n in 0..150 {
        for (lang, sentences, order) in [("en", EN, Vec::from_iter(0..40)), ("fr", FR, order(n))] {
            let text = Vec::from_iter(order.into_iter().map(|i| line(sentences, n, i)));
            let text = Vec::from_iter(text.iter().map(String::as_str));
            records.push(page(&format!("http://a.example/{lang}/{n}"), lang, "", &text));
        }
    }
    records
}

#[test]
fn on_a_large_site_the_same_blocks_in_both_pages_hide_no_omission_and_no_new_order() {
    let order = |page| match page {
        0 => Vec::from_iter(6..46),
        1 => (0..5).chain([29]).chain(6..29).chain([5]).chain(30..40).collect(),
        _ => Vec::from_iter(0..40),
    };
    let shared =
        (0..150).flat_map(|n| order(n).into_iter().filter(|&i| i < 40).map(move |i| (n, i)));
    let right = BTreeSet::from_iter(shared.map(|(n, i)| [line(EN, n, i), line(FR, n, i)]));
    let found = Folder::mined(&large_site(order), "--langs en,fr").sentence_pairs("en-fr");
    assert_eq!(BTreeSet::from_iter(found).symmetric_difference(&right).next(), None);
}

#[test]
fn nor_do_they_hide_a_list_of_like_sentences_that_each_language_sorts_its_own_way() {
    let countries = [
        ["Austria", "Autriche"],
        ["Belgium", "Belgique"],
        ["England", "Angleterre"],
        ["Germany", "Allemagne"],
        ["Ireland", "Irlande"],
        ["Norway", "Norvège"],
        ["Poland", "Pologne"],
        ["Russia", "Russie"],
    ];
    let mut rows = countries.map(|[en, fr]| {
        [
            format!("{en}: orders are delivered within 3 working days, and shipping is free."),
            format!(
                "{fr} : les commandes sont livrées sous 3 jours ouvrables, et le port est gratuit."
            ),
        ]
    });
    let mut records = large_site(|_| Vec::from_iter(0..40));
    for (side, lang) in ["en", "fr"].into_iter().enumerate() {
        rows.sort_by(|a, b| a[side].cmp(&b[side]));
        records.push(twin("a.example", lang, &rows.each_ref().map(|row| &*row[side])));
    }
    let mut found = Folder::mined(&records, "--langs en,fr").sentence_pairs("en-fr");
    found.retain(|[en, _]| en.contains("orders"));
    assert_eq!(BTreeSet::from_iter(found), BTreeSet::from(rows));
}
