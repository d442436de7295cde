//! The words that stand beside figures.
//!
//! Lists are split at spaces, and a final `*` stands for any ending.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::han;

/// Words after an hour. Those that mostly give a duration are left out.
pub const CLOCK: &str = "h uhr uur heures horas hod* godz* óra* val ч час* o 点 點 時 时 시";
pub const IMPERIAL: &str = "mile miles mi mph ft feet foot inch* yard* yd* lb* oz ounce* acre* \
    gallon* sq fahrenheit";
pub const MINUS: [&str; 13] = [
    "minus",
    "negative",
    "moins",
    "menos",
    "meno",
    "min",
    "минус",
    "零下",
    "负",
    "負",
    "マイナス",
    "氷点下",
    "영하",
];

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

static POWERS: LazyLock<Index<i32>> = LazyLock::new(|| {
    Index::new(
        MULTIPLIERS.iter().flat_map(|&(power, list)| list.split(' ').map(move |it| (it, power))),
    )
});

/// The entries of long lists by their first two letters, for words that are looked up in bulk.
pub struct Index<T>(HashMap<&'static str, Vec<(&'static str, T)>>);

impl<T: Copy> Index<T> {
    pub fn new(entries: impl Iterator<Item = (&'static str, T)>) -> Self {
        let mut index = HashMap::<_, Vec<_>>::default();
        entries.for_each(|entry| index.entry(start(entry.0)).or_default().push(entry));
        Self(index)
    }

    /// The values of the entries that `word` fits, in their order.
    pub fn get(&self, word: &str) -> impl Iterator<Item = T> {
        let entries = self.0.get(start(word)).into_iter().flatten();
        entries.filter(move |(entry, _)| fits(entry, word)).map(|&(_, value)| value)
    }
}

/// The first two letters of a word. No stem is shorter.
fn start(word: &str) -> &str {
    word.char_indices().nth(2).map_or(word, |(at, _)| &word[..at])
}

/// Whether `list` has `word`.
pub fn has(list: &str, word: &str) -> bool {
    !word.is_empty() && list.contains(start(word)) && list.split(' ').any(|entry| fits(entry, word))
}

fn fits(entry: &str, word: &str) -> bool {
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
        _ => POWERS.get(word).next(),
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
