//! Letters that look the same and are encoded otherwise, and text that has lost its letters.

use std::borrow::Cow;

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::props::Script;
use icu_properties::{CodePointMapData, PropertyNamesShort};

use crate::{find_byte, find_char, is_letter};

/// Latin letters, and under each the letter of another alphabet that looks the same.
const CYRILLIC_TWINS: [&str; 2] = ["aceijopsxyABCEHIKMOPTX", "асеіјорѕхуАВСЕНІКМОРТХ"];
const GREEK_TWINS: [&str; 2] = ["oABEHIKMNOPTXYZ", "οΑΒΕΗΙΚΜΝΟΡΤΧΥΖ"];

/// What Vietnamese in the VNI fonts is full of, and no language spells.
const VNI_PAIRS: [&str; 9] = ["aø", "aù", "aû", "aâ", "eâ", "oâ", "öô", "öø", "öù"];

/// Signs of the Indic scripts and Burmese that are drawn before their consonant, and stored after it.
const LEFT_SIGNS: [char; 12] = [
    '\u{93f}', '\u{9bf}', '\u{9c7}', '\u{a3f}', '\u{abf}', '\u{b47}', '\u{bc6}', '\u{bc8}',
    '\u{d46}', '\u{dd9}', '\u{1031}', '\u{103b}',
];

/// The text with its accents composed (NFC).
pub fn compose(text: &str) -> Cow<'_, str> {
    if is_simple(text) {
        text.into()
    } else {
        ComposingNormalizerBorrowed::new_nfc().normalize(text)
    }
}

/// The text with its accents apart from their letters (NFD).
pub fn decompose(text: &str) -> Cow<'_, str> {
    DecomposingNormalizerBorrowed::new_nfd().normalize(text)
}

/// The same with ligatures and wide or raised letters as plain ones (NFKD).
pub(crate) fn decompose_fully(text: &str) -> Cow<'_, str> {
    DecomposingNormalizerBorrowed::new_nfkd().normalize(text)
}

/// Whether every character comes before the combining marks or is general punctuation, as those of
/// most Latin text are.
#[inline]
fn is_simple(text: &str) -> bool {
    let is_other = |c| !matches!(c, ..'\u{300}' | '\u{2002}'..='\u{2064}');
    find_char(text, &[0xcc..=0xff], is_other).is_none()
}

/// The text composed, and with each word in one alphabet where only look-alikes were mixed in.
/// It looks as it did.
pub fn mend_letters(text: &str) -> Cow<'_, str> {
    let text = compose(text);
    if !mixes_alphabets(text.as_bytes()) {
        return text;
    }
    let count = |script| text.chars().filter(|&c| script_of(c) == script).count();
    let scripts = [Script::Latin, Script::Cyrillic, Script::Greek];
    let main = scripts.into_iter().max_by_key(|&script| count(script)).unwrap_or(Script::Latin);
    let words = text.split_inclusive(|c| !is_letter(c));
    words
        .map(|word| in_alphabet(word, main).unwrap_or_else(|| word.to_owned()))
        .collect::<String>()
        .into()
}

/// Whether an ASCII letter touches a Greek or Cyrillic one.
fn mixes_alphabets(text: &[u8]) -> bool {
    find_byte(text, &[0xce..=0xd1]).is_some()
        && text.windows(3).any(|three| match three {
            [letter, 0xce..=0xd1, _] | [0xce..=0xd1, _, letter] => letter.is_ascii_alphabetic(),
            _ => false,
        })
}

fn in_alphabet(word: &str, main: Script) -> Option<String> {
    let letters = || word.chars().filter(|&c| is_letter(c));
    // `PCы` and `ΔT` mix alphabets on purpose, and in the Caucasus `I` within a word is a letter.
    let is_meant = letters().take(2).filter(char::is_ascii_uppercase).count() == 2
        || (main != Script::Cyrillic && letters().count() < 3)
        || (main == Script::Cyrillic && letters().skip(1).any(|c| c == 'I'));
    if is_meant || !letters().any(|c| script_of(c) == main) {
        return None;
    }
    let swap = |c: char| {
        let across = |from: &str, to: &str| from.chars().zip(to.chars()).find(|it| it.0 == c);
        let [cyrillic, greek] = [CYRILLIC_TWINS, GREEK_TWINS];
        let twins = match main {
            _ if !is_letter(c) || script_of(c) == main => return Some(c),
            Script::Cyrillic => across(cyrillic[0], cyrillic[1]),
            Script::Greek => across(greek[0], greek[1]),
            _ => across(cyrillic[1], cyrillic[0]).or_else(|| across(greek[1], greek[0])),
        };
        twins.map(|(_, twin)| twin)
    };
    word.chars().map(swap).collect()
}

fn script_of(c: char) -> Script {
    CodePointMapData::<Script>::new().get(c)
}

/// The ISO 15924 code of a letter's script, such as `Cyrl`.
pub fn script_code(letter: char) -> &'static str {
    PropertyNamesShort::<Script>::new().get(script_of(letter)).unwrap_or("Zzzz")
}

/// Whether only a font can say what `c` is: an icon, or a letter of a private encoding.
pub fn is_private(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

/// Whether question marks stand where letters were, as in `gr??ten` and `????? ???`. What its
/// `translation` has too is meant, as in `a?b:c`.
pub fn has_lost_letters(text: &str, translation: &str) -> bool {
    if !text.contains('?') {
        return false;
    }
    let goes_on = |rest: &str| rest.starts_with(char::is_lowercase);
    let is_spoilt =
        |word: &&str| !word.contains(['/', '=', '&']) && word.split('?').skip(1).any(goes_on);
    let mut spoilt = text.split(' ').filter(is_spoilt).take(8);
    let asks_nothing = || !translation.contains(['?', '？', '؟', ';', '՞', '፧']);
    let stops_short =
        |(at, _): (usize, _)| text[..at].ends_with(char::is_lowercase) && goes_on(&text[at + 2..]);
    spoilt.any(|word| !translation.contains(word.trim_matches(|c: char| !c.is_alphanumeric())))
        || (asks_nothing()
            && (text.match_indices("? ").any(stops_short)
                || text.split(' ').any(|it| it.starts_with("??"))))
}

/// Whether there is nothing beyond ASCII but what most sound Latin text has: some punctuation, and
/// accented letters that stand apart.
fn is_plain(text: &str) -> bool {
    let mut rest = text;
    while let Some(at) = find_byte(rest.as_bytes(), &[0x80..=0xff]) {
        let mut chars = rest[at..].chars();
        let is_plain = match chars.next() {
            Some('\u{a0}' | '«' | '»' | '\u{2010}'..='\u{202f}') => true,
            // Each of the `VNI_PAIRS` ends in one of these.
            Some('ø' | 'ù' | 'û' | 'â' | 'ô') => false,
            Some('ß'..='\u{24f}') => chars.as_str().as_bytes().first().is_none_or(u8::is_ascii),
            _ => false,
        };
        if !is_plain {
            return false;
        }
        rest = chars.as_str();
    }
    true
}

/// Whether the text was decoded wrongly, or needs a font that draws other letters than it encodes.
pub fn is_garbled(text: &str) -> bool {
    if is_plain(text) {
        return false;
    }
    let (mut before, mut last, mut oddities) = (' ', ' ', 0);
    for c in text.chars() {
        let is_wrong = match (last, c) {
            (_, '\u{fffd}') => true,
            ('\0'..='\x7f', '\0'..='\x7f') => false,
            // UTF-8 that was read as Windows-1252.
            ('Ã', '\u{a1}'..='\u{ba}' | '\u{bc}'..='\u{bf}') | ('â', '€') => true,
            // Zawgyi and its Indic kin store a vowel where it is drawn, before its consonant.
            (' ', '\u{900}'..='\u{109f}') => LEFT_SIGNS.contains(&c),
            // In Unicode this sign stacks two consonants. In Zawgyi it ends a syllable.
            ('\u{1039}', _) => !is_letter(c),
            _ => is_private(last) && is_letter(before) && is_letter(c),
        };
        if is_wrong {
            return true;
        }
        // Vietnamese in the TCVN3 fonts has signs and capitals for its vowels.
        let is_odd = matches!(c, '¨' | '©' | '¬' | 'µ' | '¶' | '¸' | 'Ð'..='Ö' | 'Ø'..='Þ');
        oddities += usize::from(is_odd && last.is_ascii_lowercase());
        (before, last) = (last, c);
    }
    // Cyrillic, Greek or Hebrew that was read as Latin-1.
    let is_all_accents =
        |word: &str| word.len() >= 12 && word.chars().all(|c| ('À'..='ÿ').contains(&c));
    let has_latin_1 = text.as_bytes().contains(&0xc3);
    oddities > 2
        || (has_latin_1
            && (text.split(' ').any(is_all_accents)
                || VNI_PAIRS.iter().filter(|pair| text.contains(**pair)).count() > 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn look_alikes_join_the_alphabet_of_their_text() {
        for (typed, mended) in [
            ("cafe\u{301} ferme\u{301}", "café fermé"),
            ("Cлово для вciх, Linux", "Слово для всіх, Linux"),
            ("The mus\u{435}um is \u{3bf}pen", "The museum is open"),
            ("Tο μουσείο", "Tο μουσείο"),
            ("Kαλημέρα σας", "Καλημέρα σας"),
        ] {
            assert_eq!(mend_letters(typed), mended);
        }
        for meant in ["Откройте PDFы и CDу здесь", "A gap of 5 μm, and ΔT", "Со кIант ву"]
        {
            assert_eq!(mend_letters(meant), meant);
        }
    }

    #[test]
    fn what_is_taken_for_simple_is_composed_already() {
        let texts = ('\0'..='\u{ffff}').map(|c| format!("e{c}{c}"));
        for text in texts.filter(|text| is_simple(text)) {
            assert!(ComposingNormalizerBorrowed::new_nfc().is_normalized(&text), "{text:?}");
        }
        assert!(is_simple("l’été — déjà…"));
    }

    #[test]
    fn lost_letters_are_told_from_questions() {
        for text in ["Die gr??ten R?ume", "Das ?ffnet nie", "????? ??? 5", "Il est ferm? le lundi"]
        {
            assert!(has_lost_letters(text, "It is closed."), "{text}");
        }
        assert!(has_lost_letters("Die R?ume", "Les pi?ces"));
        for text in ["Really? yes.", "Quoi ??", "See a.org/b?c=d", "Why?Because.", "Use a?b:c."] {
            assert!(!has_lost_letters(text, "Vraiment ? Utilisez a?b:c"), "{text}");
        }
    }

    #[test]
    fn wrong_decodings_and_font_encodings_are_garbled() {
        for text in [
            "Le cafÃ© ferme",
            "Ïðèâåò ìèð",
            "ေက်ာင္း သြားမယ္။",
            "यह िकताब है",
            "Vieät Nam laø moät quoác gia ôû Ñoâng Nam AÙ",
            "ViÖt Nam lµ mét quèc gia cã nhiÒu d©n téc",
            "o\u{e001}ce hours",
        ] {
            assert!(is_garbled(text), "{text}");
        }
        for text in [
            "SÃO PAULO, “IRMÃ”, 1ª e Sra.ª",
            "Hyvää päivää, þýðú",
            "ကျောင်း သွားမယ်။ ကမ္ဘာ",
            "यह किताब है",
            "Việt Nam là một quốc gia",
        ] {
            assert!(!is_garbled(text), "{text}");
        }
    }
}
