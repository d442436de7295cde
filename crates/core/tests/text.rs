//! Words, sentences, lengths and language tags, through the public interface.

use diglot_core::{
    Lang, find_byte, find_byte_or_spaces, find_char, for_each_word, split_sentences, text_length,
};
use proptest::prelude::*;

fn lang(tag: &str) -> Lang {
    tag.parse().unwrap()
}

fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for_each_word(text, |word| words.push(word));
    words
}

#[test]
fn finds_words() {
    for (text, expected) in [
        ("L'eau-de-vie: 3.14, 1,000 mp3.", "L eau de vie 3.14 1,000 mp3"),
        (
            "e\u{301}te\u{301} Stra\u{ad}ße می\u{200c}رود",
            "e\u{301}te\u{301} Stra\u{ad}ße می\u{200c}رود",
        ),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
        ("東京でLinuxを使う。", "東京 で Linux を 使う"),
        ("ภาษาไทยง่าย", "ภาษา ไทย ง่าย"),
        ("… \u{301} !", ""),
    ] {
        assert_eq!(words(text).join(" "), expected);
    }
}

#[test]
fn a_bar_is_a_danda_after_a_clause() {
    let count = |text| split_sentences(text, lang("hi")).count();
    assert_eq!([count("वे कल आए थे | हम आज जाएँगे|"), count("होम | संपर्क करें | खोज")], [2, 1]);
}

#[test]
fn an_emoji_after_the_last_stop_stays_with_its_sentence() {
    for (tag, text) in [("en", "It works. 😎"), ("ko", "잘 됩니다. 😎"), ("ja", "動きます。🎉")]
    {
        assert_eq!(split_sentences(text, lang(tag)).count(), 1, "{text}");
    }
}

#[test]
fn doubtful_ends_are_offered_and_marked() {
    let parts = |text: &'static str| -> Vec<_> {
        let parts = diglot_core::split_at_doubts(text, lang("en"));
        parts.map(|(range, is_doubtful)| (&text[range], is_doubtful)).collect()
    };
    let expected = [("We chose plan B.", true), ("Tickets are free.", true), ("Dogs pay.", false)];
    assert_eq!(parts("We chose plan B. Tickets are free.Dogs pay."), expected);
    assert_eq!(parts("It is by J. R. Smith.").len(), 1);
}

/// Each `|` marks a boundary.
#[test]
fn splits_sentences() {
    for (tag, marked) in [
        ("en", "We open at nine.| We close\nat five!| Why?"),
        ("en", "Answer what you receive.| @keeper made a list."),
        (
            "en",
            "Dr. J. R. Smith left the U.S. Army, e.g. Fort Bragg.| See fig. 3 or say no.| Fine.",
        ),
        ("en", "He moved to the U.S.| The rest stayed.[2]| \"Go!\" he said.| \"Now.\"| We went."),
        ("en", "5.2. Get v1.2.3 from example.org/a.Html?q=B into main.c.| Build it."),
        ("en", "Table 3. Prices"),
        ("en", "Roy et al. [2004] and Li et al. (2010) agree.[1, 3–5]| So do we.²| Yes. [7]| No."),
        ("en", "“Is it open?” Anna asked.| Ben said: “Who knows?”| Nobody did."),
        ("zh", "“有票吗？”安娜问道。|“有。”他说。|我们走了.|他们来了。"),
        ("en", "We are open.|The shop is not!|Call fmt.Println to print."),
        ("am", "ሙዚየሙ፡በየቀኑ ይከፈታል፡፡| ዋጋው 50 ብር ነው::| በ2:30 ዝግ ነው።"),
        ("he", "המוזיאון פתוח\u{200f}.\u{202c}| \u{202b}הכניסה חינם. \u{200f}"),
        ("en", "Update the index.| apt-get does the rest."),
        (
            "de",
            "Am 3. Oktober kamen z. B. Prof. Lenz und ca. 20 Gäste.| „Gut.“| Er wurde 3.| Dann ging er.",
        ),
        ("fr", "M. Roy dit : « Entrez ! »| Vraiment ?| Oui, p. ex. Paris."),
        ("es", "La Sra. Gil llegó.| ¿Cuándo?| ¡Ayer!"),
        ("ru", "А. С. Пушкин жил на ул. Мойки.| См. рис. 2."),
        ("ja", "「行こう。」と言った。|「はい。」|本当？|値は３．５です。"),
        ("zh", "他说：“好。”|“走吧！”|我们走了。"),
        ("ko", "문을 엽니다.| apt 명령을 씁니다."),
        ("hi", "डॉ. राम आए।| वे गए।"),
        ("km", "ខ្ញុំទៅ។| មានត្រី សាច់ ។ល។ នៅផ្សារ។"),
        ("ar", "هل وصل؟| نعم وصل.| شكرا."),
        ("hy", "Նա եկավ։| Մենք գնացինք:| Լավ։"),
        ("am", "መጣ።| ሄደ።"),
        ("el", "Ήρθε ο κ. Νίκος;| Ναι."),
        ("ka", "ის მოვიდა.| ჩვენ წავედით."),
        (
            "th",
            "พิพิธภัณฑ์เปิดให้เข้าชมทุกวันยกเว้นวันหยุด และปิดตอนห้าโมงเย็นของทุกวัน| ผู้เข้าชมต้องซื้อบัตรล่วงหน้าทางเว็บไซต์",
        ),
    ] {
        let text = marked.replace('|', "");
        let found: Vec<_> = split_sentences(&text, lang(tag)).map(|range| &text[range]).collect();
        assert_eq!(found, marked.split('|').map(str::trim).collect::<Vec<_>>());
    }
}

#[test]
fn translations_are_about_as_long() {
    let english = text_length("The museum is open every day except Monday.");
    for text in [
        "博物馆除星期一外每天都开放。",
        "博物館は月曜日を除いて毎日開いています。",
        "박물관은 월요일을 제외하고 매일 엽니다.",
    ] {
        assert!(text_length(text).abs_diff(english) < english / 3, "{text}");
    }
    assert_eq!(text_length("e\u{301}"), text_length("é"));
}

#[test]
fn tags_take_their_shortest_form() {
    for (given, tag) in
        [("eng", "en"), ("FRE_ca", "fr-CA"), ("iw", "he"), ("tl", "fil"), ("tet", "tet")]
    {
        assert_eq!(lang(given).to_string(), tag);
    }
    assert!(
        lang("tet").is_known_code() && !lang("jp").is_known_code() && !Lang::UND.is_known_code()
    );
    assert!(lang("doc").is_known_code());
}

#[test]
fn only_registered_subtags_extend_a_language_or_name_a_variant() {
    for (given, tag) in [
        ("zh-cmn-Hant-TW", "zh-Hant-TW"),
        ("zh-yue-HK", "yue-HK"),
        ("zh-min-nan", "nan"),
        ("zh-CHT", "zh-Hant"),
        ("no-nyn", "nn"),
        ("en-USA", "en"),
        ("ca_ES_VALENCIA", "ca-ES-valencia"),
        ("de-CH-1901", "de-CH-1901"),
        ("sl-rozaj-biske", "sl-rozaj"),
        ("eo-xsistemo", "eo-xsistemo"),
        ("fr_backup", "fr"),
        ("ca-x-valencia", "ca"),
        ("de-DE-u-co-phonebk", "de-DE"),
    ] {
        assert_eq!(lang(given).to_string(), tag);
    }
}

#[test]
fn tags_accept_their_variants() {
    for (a, b, accepted) in [
        ("no", "nb", true),
        ("nb", "nn", false),
        ("zh-CN", "zh-Hans", true),
        ("zh-TW", "zh-Hans", false),
        ("pt-BR", "pt", true),
        ("pt-BR", "pt-PT", false),
        ("es-419", "es-MX", true),
        ("es-419", "es-005", true),
        ("es-419", "es-ES", false),
        ("en-001", "en-IN", true),
        ("en-150", "en-US", false),
        ("ca-valencia", "ca", true),
        ("de-1901", "de-CH-1996", false),
    ] {
        assert_eq!((lang(a).accepts(lang(b)), lang(b).accepts(lang(a))), (accepted, accepted));
    }
}

#[test]
fn knows_languages_by_name() {
    for (name, tag) in [
        ("Français", "fr"),
        ("francais", "fr"),
        (" FRENCH ", "fr"),
        ("日本語", "ja"),
        ("中文 (简体)", "zh-Hans"),
        ("Português (Brasil)", "pt-BR"),
    ] {
        assert_eq!(Lang::from_name(name), Some(lang(tag)));
    }
    assert_eq!(["French fries", "", "→"].map(Lang::from_name), [None; 3]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_text_is_lost(text in "([ .!?;:\"«»\\[\\]。」។\n1aAก日]|\\PC){0,80}", tag in "en|de|el|hy|th|ja") {
        let sentences: Vec<_> = split_sentences(&text, lang(&tag)).map(|range| &text[range]).collect();
        prop_assert!(sentences.iter().all(|sentence| !sentence.is_empty() && *sentence == sentence.trim()));
        let solid = |text: &str| text.replace(char::is_whitespace, "");
        prop_assert_eq!(solid(&sentences.concat()), solid(&text));
        let letters = |text: &str| text.replace(|c| !diglot_core::is_letter(c), "");
        prop_assert_eq!(letters(&words(&text).concat()), letters(&text));
    }

    #[test]
    fn searches_agree_with_plain_loops(text in "[a-z]{0,20}[a-z é’\t]{0,40}") {
        let (bytes, ranges) = (text.as_bytes(), [0..=0x1f, 0xe2..=0xff]);
        let is_in = |at: usize| ranges.iter().any(|range| range.contains(&bytes[at]));
        prop_assert_eq!(find_byte(bytes, &ranges), (0..bytes.len()).find(|&at| is_in(at)));
        let stops = |&at: &usize| is_in(at) || bytes[..=at].ends_with(b"  ");
        prop_assert_eq!(find_byte_or_spaces(bytes, &ranges), (0..bytes.len()).find(stops));
        prop_assert_eq!(find_char(&text, &[0xc3..=0xff], |c| c == '’'), text.find('’'));
    }
}
