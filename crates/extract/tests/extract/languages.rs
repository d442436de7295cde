//! Pages and paragraphs in more than one language, and languages that are easily confused.

use diglot_core::{Body, Capture, Lang};
use diglot_extract::Extractor;

const EN: &str = "The museum opens every morning from April to October.";
const FR: &str = "Le musée ouvre tous les matins d'avril à octobre.";

/// Each block after its language, for a user who wants `langs`.
fn labelled(langs: &str, html: &str) -> Vec<String> {
    let wanted: Vec<Lang> = langs.split(',').map(|tag| tag.parse().unwrap()).collect();
    let capture = Capture { body: Body::Html(html.into()), ..Capture::default() };
    let blocks = Extractor::new(&wanted).extract(&capture).unwrap().blocks;
    blocks.iter().map(|block| format!("{} {}", block.lang, block.text)).collect()
}

#[test]
fn each_version_of_a_paragraph_is_a_block() {
    for html in [
        format!("<span lang=en>{EN}</span> / <span lang=fr>{FR}</span>"),
        format!("<span lang=en>{EN}</span><span lang=fr hidden>{FR}</span>"),
        format!("<b class=lang-en>{EN}</b><b class='fr hidden'>{FR}</b>"),
        format!("{EN} <i lang=fr>{FR}</i>"),
        format!("{EN}<i lang=fr> / {FR}</i>"),
        format!("{EN}<br>{FR}"),
    ] {
        assert_eq!(labelled("en,fr", &html), [format!("en {EN}"), format!("fr {FR}")], "{html}");
    }
}

#[test]
fn a_foreign_word_does_not_cut_its_sentence() {
    for html in [
        "We all read <i lang=fr>Le Monde</i>",
        "<span lang=en>The word </span><span lang=fr>Château</span><span lang=en> means castle.</span>",
    ] {
        assert_eq!(labelled("en,fr", html).len(), 1, "{html}");
    }
}

#[test]
fn stated_languages_settle_short_blocks_if_long_ones_bear_them_out() {
    let page = |long| format!("<p>{EN}<p>{EN}<p lang=fr>{long}<p lang=fr>Contact");
    assert_eq!(labelled("en,fr", &page(FR))[3], "fr Contact");
    assert_eq!(labelled("en,fr", &page(EN))[3], "en Contact");
}

#[test]
fn a_neighbour_or_another_script_is_not_taken_for_what_was_asked() {
    for (wanted, text, expected) in [
        ("uk", "Новые товары", "ru"),
        ("uk", "Дети младше 12 лет проходят бесплатно.", "ru"),
        ("uk", "Контакти", "uk"),
        ("zh-Hans", "圖書館", "zh-Hant"),
        ("zh-Hant", "图书馆", "zh-Hans"),
        ("zh-Hant", "中文", "zh-Hant"),
        ("kk-Latn", "Мұражай күн сайын таңертең ашылады.", "kk-Cyrl"),
    ] {
        let html = format!("<html lang={wanted}><p>{text}");
        assert_eq!(labelled(&format!("en,{wanted}"), &html), [format!("{expected} {text}")]);
    }
}

#[test]
fn a_neighbour_that_is_plainly_present_gets_the_doubtful_strings() {
    let own =
        "<p>O museu está aberto todos os dias, mas não abre nos feriados nacionais.".repeat(9);
    let other = "<p>El museo abre todos los días, pero cierra los días festivos.".repeat(3);
    let label = |other| {
        labelled("en,pt", &format!("<html lang=pt><p>Archivos favoritos{own}{other}")).remove(0)
    };
    assert_eq!([label(""), label(&other)], ["pt Archivos favoritos", "es Archivos favoritos"]);
}

#[test]
fn one_word_said_often_is_no_more_evidence_than_once() {
    let links: String = (0..150).map(|n| format!("Story {n} ")).collect();
    assert!(labelled("en,fr", &format!("<p>{EN}<p>{links}"))[1].starts_with("en "));
}
