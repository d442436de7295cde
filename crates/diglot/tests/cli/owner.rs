//! The lists for a site's owner.

use serde_json::{Value, json};

use crate::support::{EN, FR, Folder, page, twins};

fn at(lang: &str, name: &str, text: &[&str]) -> Value {
    page(&format!("http://a.example/{lang}/{name}"), lang, "", text)
}

#[test]
fn the_owners_lists_name_what_is_wrong_with_the_site() {
    let other_way = "Les enfants de moins de 12 ans entrent sans payer de billet.";
    let wrong_year = FR[2].replace("1874", "1847");
    let left = ["Nobody has yet translated this page about the old harbour and its boats."];
    let records = [
        at("en", "a", &EN),
        at("fr", "a", &[FR[0], FR[1], &wrong_year]),
        at("en", "b", &EN[..2]),
        at("fr", "b", &[FR[0], other_way]),
        at("en", "c", &left),
        at("fr", "c", &left),
        at("de", "a", &crate::support::DE),
        at("de", "d", &["The German part has a page about the ferry, which is still in English."]),
    ];
    let folder = Folder::mined(&records, "--langs en,fr --min-score 0.1");
    let column = |list: &str, at: usize| {
        Vec::from_iter(
            folder.rows(&format!("lists/en-fr.{list}.tsv")).into_iter().map(|row| row[at].clone()),
        )
    };
    assert_eq!(column("no-translation", 0), ["http://a.example/en/c"]);
    assert_eq!(column("untranslated", 0), ["http://a.example/fr/c"]);
    assert_eq!(column("figures", 1), [wrong_year]);
    assert_eq!(column("two-ways", 1), [FR[1], other_way]);
}

#[test]
fn translations_that_lag_are_listed_worst_first_with_their_sentences() {
    let new = [
        "A new wing for modern paintings will open to visitors next spring.",
        "Guided tours in sign language can now be booked at the front desk.",
    ];
    let gone = "Les chiens sont les bienvenus sur la terrasse du café, même pendant l'hiver.";
    let records = [
        at("en", "whole", &EN),
        at("fr", "whole", &FR),
        at("en", "behind", &["Visits", EN[0], EN[1], new[0], EN[2]]),
        at("fr", "behind", &["Visites", FR[0], FR[1], FR[2]]),
        at("en", "far", &["Hours", EN[0], new[0], new[1], EN[1], EN[2]]),
        at("fr", "far", &["Horaires", FR[0], FR[1], FR[2]]),
        at("en", "cut", &["Garden", EN[0], EN[1], EN[2]]),
        at("fr", "cut", &["Jardin", FR[0], gone, FR[1], FR[2]]),
        at("en", "label", &["Tickets", EN[0], "Share", EN[1], EN[2], "Price list (PDF, 51 KB)"]),
        at("fr", "label", &["Billets", FR[0], FR[1], FR[2], "Liste des prix (PDF, 53 ko)"]),
    ];
    let folder = Folder::mined(&records, "--langs en,fr");
    let pages = folder.rows("lists/en-fr.outdated.tsv");
    let pages = Vec::from_iter(
        pages.iter().map(|row| row[1..].join(" ").replace("http://a.example/fr/", "")),
    );
    assert_eq!(pages, ["far 0.538 2 0 0", "behind 0.700 1 0 0", "cut 1.000 0 1 0"]);
    let gaps = folder.rows("lists/en-fr.outdated-sentences.tsv");
    let gaps = Vec::from_iter(gaps.iter().map(|row| [&*row[2], &row[3], &row[4]]));
    let missing = |text| ["missing", text, ""];
    assert_eq!(gaps, [missing(new[0]), missing(new[1]), missing(new[0]), ["extra", "", gone]]);
}

#[test]
fn feeds_and_the_choice_of_language_need_no_translation() {
    let mut records = twins("a.example");
    let choice = "<p>Welcome to the museum. Please choose your language.<p><a href=/en/a>English</a> <a href=/fr/a>Français</a>";
    let feed = format!(
        "<?xml version='1.0'?><rss><channel><item><title>{}</title></item></channel></rss>",
        EN[0]
    );
    records.extend([
        json!({"url": "http://a.example/", "html": choice}),
        page(
            "http://a.example/ferry",
            "en",
            "",
            &["Nobody has yet translated this page about the ferry."],
        ),
    ]);
    let folder = Folder::with(&records);
    folder.write("mirror/a.example/en/feed/index.html", feed);
    folder.mine("in.jsonl mirror --langs en,fr");
    assert!(folder.lost("no-twin").contains(&"http://a.example/".to_owned()));
    let listed = folder.rows("lists/en-fr.no-translation.tsv");
    assert_eq!(Vec::from_iter(listed.iter().map(|row| &row[0])), ["http://a.example/ferry"]);
}

#[test]
fn a_machine_translation_is_listed_with_the_markup_that_says_so() {
    let records = [at("en", "a", &EN), page("http://a.example/fr/a", "fr-x-mtfrom-en", "", &FR)];
    let listed =
        Folder::mined(&records, "--langs en,fr").rows("lists/en-fr.machine-translated.tsv");
    assert_eq!(listed, [["http://a.example/fr/a", r#"<html lang="fr-x-mtfrom-en">"#]]);
}

#[test]
fn a_copy_whose_twin_has_a_translated_address_lacks_no_translation() {
    let mut records =
        vec![at("en", "12", &EN), at("fr", "12", &FR), at("en", "opening-hours", &EN)];
    let listed = |records: &[Value]| {
        Folder::mined(records, "--langs en,fr").rows("lists/en-fr.no-translation.tsv").len()
    };
    assert_eq!(listed(&records), 1);
    for name in ["heures-d-ouverture", "h"] {
        records.truncate(3);
        records.push(at("fr", name, &FR));
        assert_eq!(listed(&records), 0, "{name}");
    }
}
