//! What is measured of each script and language, on FLORES, which has the same text in all of them.

use std::collections::BTreeMap;

use diglot_align::models::{Language, Languages};
use diglot_core::{Lang, SCRIPTS, for_each_word, script_counts, text_length};
use diglot_words::{Code, TABLE, nearest};

use crate::documents::{Collection, Unit};

/// Codes this near are taken for translations.
const NEAR: u8 = 30;
/// Commoner pieces than this are found in any sentence.
const MIN_RARITY: f32 = 6.0;
/// In the languages that the table knows best, this many more words are found in the translation
/// than in the next sentence.
const BEST_LEAD: f32 = 0.55;

fn flores(collections: &[Collection]) -> impl Iterator<Item = (Lang, Vec<&Unit>)> {
    let flores = collections.iter().filter(|collection| collection.source == "flores");
    flores.map(|it| (it.langs[1], it.documents.iter().flatten().collect()))
}

/// For each script, the tenths of a Latin letter that make its languages as long as English.
///
/// Japanese mixes two scripts, so the weights are fitted together: by least squares, one at a time.
pub fn scripts(collections: &[Collection]) -> [usize; SCRIPTS] {
    let total = |units: &[&Unit], side: usize| -> [f64; SCRIPTS] {
        let counts: Vec<_> = units.iter().map(|unit| script_counts(&unit.texts[side])).collect();
        std::array::from_fn(|script| counts.iter().map(|it| it[script] as f64).sum())
    };
    let totals = flores(collections).map(|(_, units)| (total(&units, 0)[0], total(&units, 1)));
    let totals: Vec<(f64, [f64; SCRIPTS])> = totals.collect();
    let mut weights = [1.0; SCRIPTS];
    for script in (1..SCRIPTS).cycle().take(100 * SCRIPTS) {
        let (mut slope, mut curvature) = (0.0, 1.0);
        for (english, counts) in &totals {
            let length: f64 = counts.iter().zip(weights).map(|(count, it)| count * it).sum();
            slope += (english - length) * counts[script];
            curvature += counts[script] * counts[script];
        }
        weights[script] += slope / curvature;
    }
    weights.map(|weight| (10.0 * weight).round() as usize)
}

/// Each language, with its scripts together.
pub fn measure(collections: &[Collection]) -> Languages {
    let mut by_language: BTreeMap<Lang, Vec<&Unit>> = BTreeMap::new();
    for (lang, units) in flores(collections) {
        by_language.entry(lang.primary()).or_default().extend(units);
    }
    let english = collections.iter().find(|it| it.source == "flores").map(|it| it.langs[0]);
    let english = english.map(|lang| (lang, Language { strength: 1.0, length: 1.0 }));
    let others = by_language.into_iter().map(|(lang, units)| (lang, language(&units)));
    Languages(english.into_iter().chain(others).collect())
}

fn language(units: &[&Unit]) -> Language {
    let codes: Vec<_> =
        units.iter().map(|unit| unit.texts.each_ref().map(|it| codes(it))).collect();
    // Names are found whether the table knows the language or not, so copies do not count.
    let found = |shift: usize| {
        let (mut found, mut all, mut distances) = (0, 0, Default::default());
        for ([english, _], [_, other]) in codes.iter().zip(codes.iter().cycle().skip(shift)) {
            nearest([english, other], &mut distances);
            found += distances[0].iter().filter(|bits| (1..=NEAR).contains(*bits)).count();
            all += distances[0].iter().filter(|&&bits| bits > 0).count();
        }
        found as f32 / all as f32
    };
    let length =
        |side: usize| units.iter().map(|it| text_length(&it.texts[side])).sum::<u32>() as f32;
    let strength = ((found(0) - found(1)) / BEST_LEAD).clamp(0.0, 1.0);
    Language { strength, length: length(1) / length(0) }
}

fn codes(text: &str) -> Vec<Code> {
    let mut codes = Vec::new();
    for_each_word(&text.to_lowercase(), |word| {
        let pieces = TABLE.pieces(word).map(|(_, piece)| piece);
        codes.extend(pieces.filter(|piece| piece.rarity >= MIN_RARITY).map(|piece| piece.code));
    });
    codes
}
