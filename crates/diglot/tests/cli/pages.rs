//! Which pages are paired.

use serde_json::{Value, json};

use crate::support::{DE, EN, FR, Folder, PT, alternate, page, twin, twins, zipped};

const FLU: &str = "http://health.example/flu";
const GRIPPE: &str = "http://sante.example/grippe";

fn on_two_domains(en_head: &str, fr_head: &str) -> [Value; 2] {
    [page(FLU, "en", en_head, &EN), page(GRIPPE, "fr", fr_head, &FR)]
}

#[test]
fn a_language_that_the_identifier_lacks_is_mined_by_the_sites_labels() {
    let tetum = [
        "Muzeu loke loron-loron hahú husi tuku 9 dadeer.",
        "Labarik sira ho tinan menus husi 12 la selu sira-nia billete.",
        "Jardín iha uma boot nia kotuk kuda iha tinan 1874.",
    ];
    let host = "a.example";
    let folder =
        Folder::with(&[twin(host, "en", &EN), twin(host, "tet", &tetum), twin(host, "pt", &PT)]);
    let stderr = folder.mine("in.jsonl --langs en,tet");
    assert!(stderr.contains("does not know tet, so the site's own labels are trusted"), "{stderr}");
    assert_eq!(folder.sentence_pairs("en-tet"), zipped(&EN, &tetum));
}

#[test]
fn a_large_script_on_one_side_does_not_part_twins() {
    let script = format!("<script>{}</script>", "var a = 1;".repeat(5000));
    let padded = page("http://a.example/fr/a", "fr", &script, &FR);
    let folder = Folder::mined(&[twin("a.example", "en", &EN), padded], "--langs en,fr");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
}

#[test]
fn reciprocal_alternates_join_two_domains_whatever_the_shards() {
    for shards in [1, 4] {
        let pages = on_two_domains(&alternate("fr", GRIPPE), &alternate("en", FLU));
        let folder = Folder::mined(&pages, &format!("--langs en,fr --shards {shards}"));
        assert_eq!(folder.page_pairs("en-fr"), [[FLU, GRIPPE]]);
    }
}

#[test]
fn a_one_way_alternate_leaves_domains_apart_until_the_user_joins_them() {
    let folder = Folder::with(&on_two_domains("", &alternate("en", FLU)));
    assert!(folder.mine("in.jsonl --langs en,fr").contains("join the hosts with --site"));
    folder.mine("in.jsonl --langs en,fr --site www.health.example,sante.example");
    assert_eq!(folder.page_pairs("en-fr"), [[FLU, GRIPPE]]);
}

#[test]
fn given_pairs_are_used_across_domains_and_missing_ones_are_reported() {
    let folder = Folder::with(&on_two_domains("", ""));
    folder.write("known.tsv", format!("src_url\ttrg_url\n{FLU}\t{GRIPPE}\n{FLU}/x\t{GRIPPE}/x\n"));
    let stderr = folder.mine("in.jsonl --langs en,fr --match url --pairs known.tsv");
    assert!(stderr.contains("1 of the given pairs were not made"), "{stderr}");
    assert!(folder.rows("en-fr.pages.tsv")[0][3].contains("given"));
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
}

#[test]
fn only_the_allowed_evidence_pairs_pages() {
    let folder = Folder::mined(&twins("a.example"), "--langs en,fr --match url");
    assert_eq!(folder.rows("en-fr.pages.tsv")[0][3], "url");
    folder.mine("in.jsonl --langs en,fr --match links");
    assert!(folder.page_pairs("en-fr").is_empty());
}

#[test]
fn the_first_language_is_paired_with_each_of_the_others() {
    let mut pages = twins("a.example");
    pages.extend([twin("a.example", "de", &DE), twin("a.example", "pt", &PT)]);
    let folder = Folder::mined(&pages, "--langs en,fr,de");
    assert_eq!(folder.sentence_pairs("en-fr"), zipped(&EN, &FR));
    assert_eq!(folder.sentence_pairs("en-de"), zipped(&EN, &DE));
    assert_eq!(folder.lost("other-language"), ["http://a.example/pt/a"; 2]);
}

#[test]
fn a_declared_alternate_that_was_never_translated_is_listed_as_such() {
    let (de, fr) = ("http://a.example/de/a", "http://a.example/fr/a");
    let german = [&["Startseite", "Über uns"][..], &DE].concat();
    let french = [&["Page d’accueil", "Qui sommes-nous"][..], &DE].concat();
    let pages = [
        page(de, "de", &alternate("fr", fr), &german),
        page(fr, "fr", &alternate("de", de), &french),
    ];
    let folder = Folder::mined(&pages, "--langs de,fr");
    assert!(DE.iter().all(|body| !folder.output("de-fr.tsv").contains(body)));
    assert_eq!(folder.lost("untranslated"), [fr]);
}

#[test]
fn a_page_with_a_language_in_two_scripts_gives_one_of_them() {
    let simplified =
        ["博物馆每天上午9点开门。", "12岁以下的儿童不用买门票。", "主楼后面的花园建于1874年。"];
    let traditional =
        ["博物館每天上午9點開門。", "12歲以下的兒童不用買門票。", "主樓後面的花園建於1874年。"];
    let rows = (0..3).map(|at| {
        let (en, hans, hant) = (EN[at], simplified[at], traditional[at]);
        format!("<p lang=en>{en}<p lang=zh-Hans>{hans}<p lang=zh-Hant>{hant}")
    });
    let page = json!({"url": "http://a.example/", "html": String::from_iter(rows)});
    let folder = Folder::mined(&[page], "--langs en,zh");
    assert_eq!(folder.sentence_pairs("en-zh"), zipped(&EN, &simplified));
}
