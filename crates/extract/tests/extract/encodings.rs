//! Text comes out right whatever encoding it is in.

use encoding_rs::*;

use crate::{read, texts};

const FRENCH: &str = "Le musée est fermé le lundi, et l’entrée coûte très peu en été.";
const RUSSIAN: &str = "Музей закрыт по понедельникам. Летом вход стоит совсем недорого.";
const POLISH: &str =
    "Muzeum jest zamknięte w poniedziałki, a wejście było już bezpłatne dla młodzieży.";
const ARABIC: &str = "المتحف مغلق يوم الاثنين والدخول في فصل الصيف رخيص جدا لجميع الزوار.";
const GREEK: &str = "Το μουσείο είναι κλειστό τη Δευτέρα και η είσοδος το καλοκαίρι είναι φθηνή.";
const JAPANESE: &str = "博物館は月曜日が休みで、夏の入場料はとても安くなっています。";
const CHINESE: &str = "博物馆星期一不开放，夏天的门票非常便宜，欢迎大家前来参观。";
const KOREAN: &str = "박물관은 월요일에 문을 닫으며 여름에는 입장료가 매우 저렴합니다.";

fn decoded(content_type: &str, bytes: impl Into<Vec<u8>>) -> String {
    texts(&read("http://a.example/", content_type, bytes).unwrap()).join("|")
}

#[test]
fn a_right_label_a_missing_one_and_one_that_does_not_fit_give_the_same_text() {
    for (text, encoding, wrong) in [
        (FRENCH, WINDOWS_1252, &["utf-8"][..]),
        (RUSSIAN, WINDOWS_1251, &["utf-8", "iso-8859-1"]),
        (RUSSIAN, KOI8_R, &["utf-8"]),
        (POLISH, ISO_8859_2, &["utf-8"]),
        (ARABIC, WINDOWS_1256, &["utf-8"]),
        (ARABIC, ISO_8859_6, &["utf-8"]),
        (GREEK, ISO_8859_7, &["utf-8", "iso-8859-1"]),
        (JAPANESE, SHIFT_JIS, &["utf-8", "euc-jp"]),
        (JAPANESE, EUC_JP, &["utf-8"]),
        (JAPANESE, ISO_2022_JP, &[]),
        (CHINESE, GBK, &["utf-8", "iso-8859-1"]),
        (KOREAN, EUC_KR, &["utf-8"]),
        (RUSSIAN, UTF_8, &["iso-8859-1", "windows-1251"]),
    ] {
        for label in [encoding.name(), ""].iter().chain(wrong) {
            let page = encoding.encode(&format!("<p>{text}")).0.into_owned();
            let context = format!("{} labelled {label}", encoding.name());
            assert_eq!(decoded(&format!("text/html; charset={label}"), page), text, "{context}");
            let page =
                encoding.encode(&format!("<meta charset='{label}'><p>{text}")).0.into_owned();
            assert_eq!(decoded("text/html", page), text, "{context} in a meta tag");
        }
    }
}

#[test]
fn a_label_that_could_be_right_is_believed() {
    let page = ISO_8859_15.encode("<p>Un cœur à 5 €").0;
    assert_eq!(decoded("text/html; charset=iso-8859-15", page), "Un cœur à 5 €");
}

#[test]
fn utf_16_is_known_by_its_mark_or_its_header() {
    let little: fn(u16) -> [u8; 2] = u16::to_le_bytes;
    for (label, bytes) in [("utf-16le", little), ("utf-16be", u16::to_be_bytes)] {
        let page = |mark: &str| -> Vec<u8> {
            format!("{mark}<html><body><p>{RUSSIAN}").encode_utf16().flat_map(bytes).collect()
        };
        assert_eq!(decoded("", page("\u{feff}")), RUSSIAN);
        assert_eq!(decoded(&format!("text/html; charset={label}"), page("")), RUSSIAN);
    }
}

#[test]
fn a_stray_byte_spoils_nothing_else() {
    let page = [b"<p>\xa9<p>", RUSSIAN.as_bytes()].concat();
    assert_eq!(decoded("text/html; charset=iso-8859-1", page), format!("\u{fffd}|{RUSSIAN}"));
    let long = JAPANESE.repeat(5);
    let page = [b"<p>\xff<p>", &*SHIFT_JIS.encode(&long).0].concat();
    assert_eq!(decoded("text/html; charset=shift_jis", page), format!("\u{fffd}|{long}"));
}

#[test]
fn doubly_encoded_text_is_mended_and_sound_text_is_left() {
    let spoil = |text: &str| WINDOWS_1252.decode(text.as_bytes()).0.into_owned();
    for text in [FRENCH, RUSSIAN, POLISH, JAPANESE, "Voilà où il va à pied."] {
        for spoiled in [spoil(text), spoil(&spoil(text))] {
            assert_eq!(
                decoded("text/html", format!("<p>Déjà<p>{spoiled}")),
                format!("Déjà|{text}")
            );
        }
    }
    for sound in ["«\u{a0}en été\u{a0}» au «CAFÉ»", "“A MINHA IRMÃ” e NÃO", "Spaß“ und groß…"]
    {
        assert_eq!(decoded("text/html", format!("<p>{sound}")), sound);
    }
}
