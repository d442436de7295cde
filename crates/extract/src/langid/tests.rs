use diglot_core::{Block, Document, Lang};
use proptest::prelude::*;

use super::*;

const ENGLISH: &str = "The museum is open every day except on public holidays.";
const FRENCH: &str = "Le musée est ouvert tous les jours, sauf pendant les fêtes de fin d'année.";
const JAPANESE: &str = "博物館は祝日を除いて毎日開いています。入場は無料です。";
const PORTUGUESE: &str = "O museu está aberto todos os dias, mas não abre nos feriados nacionais.";
const TETUM: &str = "Muzeu ne'e loke loroloron, maibé taka iha loron feriadu nasionál sira.";

fn lang(tag: &str) -> Lang {
    tag.parse().unwrap()
}

fn page(declared: &str, texts: &[&str]) -> Document {
    let blocks = texts.iter().map(|&text| Block { text: text.into(), ..Block::default() });
    Document { declared: declared.parse().ok(), blocks: blocks.collect(), ..Document::default() }
}

/// The page's language, a colon, and the blocks' languages.
fn labels(wanted: &[&str], declared: &str, texts: &[&str]) -> String {
    let mut page = page(declared, texts);
    Labeller::new(&wanted.iter().map(|tag| lang(tag)).collect::<Vec<_>>()).label(&mut page);
    let blocks: Vec<_> = page.blocks.iter().map(|block| block.lang.to_string()).collect();
    format!("{}: {}", page.lang, blocks.join(" "))
}

#[test]
fn identifies_sentences() {
    for (tag, text) in [
        ("en", ENGLISH),
        ("fr", FRENCH),
        ("ja", JAPANESE),
        ("pt", PORTUGUESE),
        ("zh-Hans", "这个博物馆每天都开放，节假日除外。"),
        ("ja", "apt-get install libreoffice-writer を実行します。"),
        ("ru", "Затем выполните dpkg-reconfigure --priority=low keyboard-configuration ещё раз."),
        ("en", "The name of the city is written 東京 and means the eastern capital."),
    ] {
        let (found, probability) = identify(text);
        assert_eq!(found, lang(tag), "{text}");
        assert!((0.5..=1.0).contains(&probability), "{text}: {probability}");
    }
    assert_eq!(identify("12 + 3.5 — ©"), (Lang::UND, 0.0));
}

#[test]
fn the_model_is_small_and_broad() {
    assert!(FILE.0.len() <= 6_000_000 && MODEL.langs.len() >= 130);
    assert!(["pt-BR", "zh", "zh-TW", "no", "sr", "tl"].map(lang).into_iter().all(knows));
    assert!(!knows(lang("tet")) && !knows(Lang::UND));
}

#[test]
fn a_model_of_another_version_is_refused() {
    let mut file = FILE.0.to_vec();
    file[features::BUCKETS * model::WIDTH + model::MAGIC.len() - 2] += 1;
    assert!(Model::parse(&file).is_none());
    assert!(Model::parse(&FILE.0[..1000]).is_none());
}

#[test]
fn short_blocks_follow_their_page() {
    let texts = ["OK", "Menu principal", FRENCH, "42"];
    assert_eq!(labels(&["en", "fr"], "fr", &texts), "fr: fr fr fr und");
    assert_eq!(labels(&[], "", &texts), "fr: fr fr fr und");
    assert_eq!(labels(&["en", "ja"], "", &["目次", "関連項目", JAPANESE]), "ja: ja ja ja");
}

#[test]
fn untranslated_text_is_english_whatever_the_page_says() {
    assert_eq!(labels(&["en", "fr"], "fr", &[FRENCH, ENGLISH]), "fr: fr en");
    assert_eq!(labels(&["en", "ja"], "ja", &[JAPANESE, JAPANESE, ENGLISH]), "ja: ja ja en");
    assert_eq!(labels(&["en", "fr"], "fr", &["Opening hours", ENGLISH]), "en: en en");
}

#[test]
fn skimming_gives_the_language_of_most_of_the_text_or_none() {
    let skim = |texts: &[&str]| Labeller::new(&[]).skim(&page("en", texts));
    assert_eq!(skim(&[FRENCH, "Home", FRENCH, ENGLISH]), Some(lang("fr")));
    assert_eq!(skim(&[FRENCH, ENGLISH, ENGLISH, ENGLISH]), None);
    assert_eq!([skim(&[]), skim(&["1874"])], [None; 2]);
}

#[test]
fn an_unwanted_language_keeps_its_label() {
    assert_eq!(labels(&["en", "es"], "pt", &[PORTUGUESE, "Museu"]), "pt: pt pt");
    assert_eq!(labels(&["en", "es"], "", &[PORTUGUESE]), "pt: pt");
}

#[test]
fn an_unknown_language_is_taken_on_trust() {
    let wanted = ["en", "tet"];
    assert_eq!(labels(&wanted, "tet", &["Uma", TETUM, ENGLISH]), "tet: tet tet en");
    assert_eq!(labels(&wanted, "tet", &["Home", ENGLISH]), "en: en en");
    assert_eq!(labels(&wanted, "pt", &[PORTUGUESE]), "pt: pt");
    // Sites write the country's code by mistake.
    assert_eq!(labels(&[], "jp", &["目次", JAPANESE]), "ja: ja ja");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn earlier_pages_change_nothing(text in "\\PC{0,300}") {
        let wanted = [lang("en"), lang("fr")];
        let mut used = Labeller::new(&wanted);
        used.label(&mut page("ja", &[&text, JAPANESE]));
        let [mut first, mut second] = [(); 2].map(|()| page("fr", &[&text, FRENCH]));
        used.label(&mut first);
        Labeller::new(&wanted).label(&mut second);
        prop_assert_eq!(first, second);
        prop_assert!((0.0..=1.0).contains(&identify(&text).1));
    }
}
