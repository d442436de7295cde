//! The words that stand beside figures.
//!
//! Lists are split at spaces, and a final `*` stands for any ending.

use super::han;

/// Words after an hour. Those that mostly give a duration are left out.
pub const CLOCK: &str = "h uhr uur heures horas hod* godz* óra* val ч час* o 点 點 時 时 시";
pub const IMPERIAL: &str = "mile miles mi mph ft feet foot inch* yard* yd* lb* oz ounce* acre* \
    gallon* sq fahrenheit";
pub const MINUS: &str = "minus negative moins menos meno min минус 零下 负 負 マイナス 氷点下 영하";

/// Multipliers by power of ten, in all languages at once: they hardly clash after a figure.
const MULTIPLIERS: [(i32, &str); 7] = [
    (2, "hundred सौ"),
    (
        3,
        "thousand* tausend tsd mille mila mil duizend tusen tusind tuhat* tuhan* tys tysi* tis \
        tisíc* tisuć* tisoč ezer tūkst* mii тыс* тис тисяч* хил* χιλ χιλιάδ* ribu nghìn ngàn \
        हज़ार हजार হাজার ألف آلاف هزار אלף",
    ),
    (5, "lakh* lac lacs लाख লাখ লক্ষ"),
    (
        6,
        "million* millon* millón milion* milión* milij* miljo* milju* milhão milhões milioane \
        millió* milyon* milliún mhilliún mio mill milj mln mn млн миллион* мільйон* милион* \
        εκατ εκατομμ* juta triệu मिलियन مليون ملايين میلیون מיליון",
    ),
    (7, "crore* करोड़ কোটি"),
    (
        9,
        "billion* billiún bhilliún biljun* bilhão bilhões milliard* milliárd* miliard* miljard* \
        milijard* milyar* miliar mrd mld mlrd mdr mia млрд миллиард* мільярд* милиард* δισ \
        δισεκατομμ* tỷ अरब बिलियन مليار* میلیارد מיליארד",
    ),
    (12, "trillion* trilhão trilhões billón billones biljoen bilion* трлн триллион*"),
];

/// Whether `list` has `word`.
pub fn has(list: &str, word: &str) -> bool {
    // No stem is shorter than two letters, and a search for those is quicker than a split.
    let start = word.char_indices().nth(2).map_or(word, |(at, _)| &word[..at]);
    !word.is_empty() && list.contains(start) && list.split(' ').any(|entry| fits(entry, word))
}

pub fn fits(entry: &str, word: &str) -> bool {
    entry.strip_suffix('*').map_or(entry == word, |stem| word.starts_with(stem))
}

/// Whether `c` is part of a word in a script that sets figures off with spaces.
pub fn is_spaced_letter(c: char) -> bool {
    // The Indic nuktas and viramas are not alphabetic.
    (c.is_alphabetic() && c < '\u{2e80}')
        || matches!(c, '\u{93c}' | '\u{94d}' | '\u{9bc}' | '\u{9cd}')
}

/// The word that `text` opens with, and the rest. An ideograph is a word.
fn split_word(text: &str) -> (&str, &str) {
    let end = match text.chars().next() {
        Some(c) if c.is_alphabetic() && !is_spaced_letter(c) => c.len_utf8(),
        _ => text.find(|c| !is_spaced_letter(c)).unwrap_or(text.len()),
    };
    text.split_at(end)
}

/// The word that `text` opens with, in lower case.
pub fn first_word(text: &str) -> String {
    split_word(text).0.to_lowercase()
}

/// The power of ten of a multiplier in lower case.
pub fn power(word: &str, language: &str) -> Option<i32> {
    match word {
        "billion" | "billions" | "billionen" if has("de fr da no nb", language) => Some(12),
        "mil" if has("cs sk ro hr sl", language) => Some(6),
        "bin" if language == "tr" => Some(3),
        "mila" | "mille" | "mia" if !has("it fr da", language) => None,
        _ => MULTIPLIERS.iter().find(|(_, list)| has(list, word)).map(|&(power, _)| power),
    }
}

/// The power of ten of the multiplier that `text` opens with, and the text after it.
pub fn multiplier<'a>(text: &'a str, language: &str) -> Option<(i32, &'a str)> {
    let text =
        text.strip_prefix([' ', '\u{a0}', '\u{202f}', '-', '多', '余', '餘']).unwrap_or(text);
    // Romanian says "20 de milioane".
    let text = text.strip_prefix("de ").filter(|_| language == "ro").unwrap_or(text);
    let (word, rest) = split_word(text);
    let power = match word.chars().next()? {
        // 千克 is a kilogram, and 百分 opens a percentage.
        '千' | '百' | '兆'
            if rest.starts_with(['克', '米', '瓦', '卡', '字', '分', '赫', '帕']) =>
        {
            None
        }
        '조' if rest.trim_start().starts_with(['원', '달']) => Some(12),
        c => han::power(c).or_else(|| power(&word.to_lowercase(), language)),
    };
    Some((power?, rest))
}
