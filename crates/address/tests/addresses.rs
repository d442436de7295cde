//! What addresses say of pages, sites and languages.

use diglot_address::{canonical, is_host, marked_language, resolve, site, twins};
use diglot_core::Lang;

fn lang(tag: &str) -> Lang {
    tag.parse().unwrap()
}

fn are_twins(a: &str, b: &str, tags: [&str; 2]) -> bool {
    twins(&[a], &[b], tags.map(lang)).len() == 1
}

#[test]
fn spellings_of_one_page_agree() {
    let expected = "http://town.example/été?a=1&b=x%20y";
    for url in [
        expected,
        "https://WWW.Town.example:443/%c3%a9t%C3%A9/?b=x+y&a=1#top",
        "town.example//été/index.html?utm_source=mail&a=%31&b=x y",
        "http://town.example/x/../été;jsessionid=A1?a=1&PHPSESSID=9&b=x%20y",
    ] {
        assert_eq!(canonical(url), expected, "{url}");
    }
}

#[test]
fn different_pages_stay_apart() {
    for (a, b) in [("/a%2Fb", "/a/b"), ("/?sid=1", "/?sid=2"), ("/A", "/a"), ("/%E9", "/%E8")] {
        let [a, b] = [a, b].map(|path| canonical(&format!("http://town.example{path}")));
        assert_ne!(a, b);
    }
}

#[test]
fn links_resolve_against_their_page() {
    let base = "http://town.example/en/a/b.html";
    assert_eq!(resolve(base, " ../../fr/é#x").unwrap(), "http://town.example/fr/%C3%A9");
    assert_eq!(resolve("file://docs/en/a.html", "/fr/a.html").unwrap(), "file://docs/fr/a.html");
    assert_eq!(resolve(base, "mailto:clerk@town.example"), None);
}

#[test]
fn a_site_is_a_registrable_domain() {
    for (url, expected) in [
        ("https://fr.shop.example.co.uk:8443/a", "example.co.uk"),
        ("http://www.health.example/flu", "health.example"),
        ("https://one.github.io/", "one.github.io"),
        ("http://127.0.0.1:8080/a", "127.0.0.1:8080"),
        ("localhost:81/a", "localhost:81"),
        ("file://docs/a.html", "local"),
        ("", "local"),
    ] {
        assert_eq!(site(url), expected);
    }
    assert!(["example.org", "town.example", "127.0.0.1:80"].into_iter().all(is_host));
    assert!(!["docs", "docs.old", "v1.2", ".org"].into_iter().any(is_host));
}

#[test]
fn plain_markers_name_a_language() {
    let wanted = ["en", "fr", "tet"].map(lang);
    for (url, expected) in [
        ("town.example/fr/a", Some("fr")),
        ("town.example/tet/a", Some("tet")),
        ("town.example/pt-pt/a", Some("pt-PT")),
        ("town.example/be-fr/a", Some("fr-BE")),
        ("town.example/ca/en/a", Some("en")),
        ("town.example/fr/it/a", Some("fr")),
        ("town.example/Fran%C3%A7ais/a", Some("fr")),
        ("town.example/en/a?lang=fr", Some("fr")),
        ("town.example/a.html.de", Some("de")),
        ("town.example/a_pt_BR.pdf", Some("pt-BR")),
        ("fr.town.example/a", Some("fr")),
        ("town.example/api/my/to-do", None),
        ("town.example/courses/french", None),
        ("town.example/try-it.html?country=de", None),
        ("town.example/form.pl", None),
        ("french.example/", None),
    ] {
        assert_eq!(marked_language(url, &wanted), expected.map(lang), "{url}");
    }
}

#[test]
fn twins_differ_only_in_their_markers() {
    for (en, fr, expected) in [
        ("a.example/x", "a.example/fr/x/", true),
        ("a.example/", "a.example/index.fr.html", true),
        ("a.example/en/learn/english", "a.example/fr/learn/english", true),
        ("a.example/en/x_en.pdf", "a.example/fr/x_fr.pdf", true),
        ("www.a.example/x", "fr.a.example/x", true),
        ("a.example/x?n=1", "a.example/x?L=2&n=1", true),
        ("a.example/x-e.htm", "a.example/x-f.htm", true),
        ("file://en/x.txt", "file://fr/x.txt", true),
        ("a.example/x-e", "a.example/fr/x", false),
        ("a.example/en/1", "a.example/fr/2", false),
        ("a.example/en/x", "b.example/fr/x", false),
        ("a.example/x", "a.example/de/x", false),
        ("a.example/x", "a.example/x", false),
    ] {
        assert_eq!(are_twins(en, fr, ["en", "fr"]), expected, "{en} {fr}");
    }
    assert!(!are_twins("a.example/en/x", "a.example/pt-pt/x", ["en", "pt-BR"]));
}

#[test]
#[ignore = "needs the benchmark data"]
fn known_patterns_are_found() {
    let data = std::env::var_os("DIGLOT_BENCH_DATA").expect("DIGLOT_BENCH_DATA is not set");
    let table = std::fs::read_to_string(std::path::Path::new(&data).join("urls/patterns.tsv"));
    let (mut found, mut wrong) = (0, 0);
    for row in table.unwrap().lines().skip(1) {
        let [a, lang_a, b, lang_b, twin, pattern] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("bad row: {row}")
        };
        if !pattern.starts_with("needs-page") && lang_a != lang_b {
            match (are_twins(a, b, [lang_a, lang_b]), twin == "yes") {
                (true, true) => found += 1,
                (true, false) => wrong += 1,
                (false, true) => eprintln!("missed: {pattern}"),
                (false, false) => {}
            }
        }
    }
    assert!(found >= 38 && wrong == 0, "{found} found, {wrong} wrong");
}

#[test]
fn translations_are_found_where_generators_and_programs_keep_them() {
    let plugin = "i18n/fr/docusaurus-plugin-content";
    for (original, translation) in [
        ("docs/a/b.md", format!("{plugin}-docs/current/a/b.mdx")),
        ("versioned_docs/version-2/b.md", format!("{plugin}-docs/version-2/b.md")),
        ("community/b.md", format!("{plugin}-docs-community/current/b.md")),
        ("blog/b.md", format!("{plugin}-blog/b.md")),
        ("src/pages/b.md", format!("{plugin}-pages/b.md")),
        ("res/values/strings.xml", "res/values-fr-rCA/strings.xml".into()),
        ("locales/en.yml", "locales/fr.yml".into()),
        ("app/messages.properties", "app/messages_fr.properties".into()),
    ] {
        let [source, target] = [original, &translation].map(|path| format!("file://site/{path}"));
        let langs = ["en", "fr"].map(|tag| tag.parse().unwrap());
        let found = diglot_address::twins(&[&source], &[&target], langs);
        assert_eq!(Vec::from_iter(found.iter().map(|twin| twin.strength)), [0.0], "{target}");
        let marked = diglot_address::marked_language(&target, &[]);
        assert_eq!(marked.map(|lang| lang.primary()), Some(langs[1]), "{target}");
    }
}
