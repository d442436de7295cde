//! Gettext's catalogues, which hold the originals beside their translations.

use diglot_core::Lang;
use diglot_core::po::entries;

use super::Column;
use crate::html::language;
use crate::langid::identify;

/// The originals and then the translations, whose language may be `marked` in the file's address.
pub(super) fn read(text: &str, marked: Option<Lang>) -> Result<Vec<Column>, String> {
    let (mut stated, mut originals, mut translations) = (None, Vec::new(), Vec::new());
    for entry in entries(text)? {
        if entry.is_header() {
            stated =
                entry.fields().lines().find_map(|line| language(line.strip_prefix("Language:")?));
            continue;
        }
        for (original, translation) in entry.forms() {
            let key = format!("{}\u{4}{original}", entry.context);
            translations.extend(translation.map(|it| (key.clone(), it)));
            originals.push((key, original));
        }
    }
    let lang = stated.or(marked).or_else(|| language_of(&translations));
    // Gettext asks for originals in English, and some projects write keys such as `menu.open`.
    let source = language_of(&originals).or("en".parse().ok());
    let is_key = |(_, original): &&(String, String)| {
        !original.contains(' ') && original.trim_end_matches('.').contains(['.', '_'])
    };
    let has_originals =
        source != lang && 2 * originals.iter().filter(is_key).count() <= originals.len();
    let originals = has_originals.then_some(Column { lang: source, strings: originals });
    Ok(originals.into_iter().chain([Column { lang, strings: translations }]).collect())
}

/// The language of some strings, if they are enough to be sure.
fn language_of(strings: &[(String, String)]) -> Option<Lang> {
    let phrases = strings.iter().map(|(_, string)| &**string).filter(|it| it.len() > 20);
    let sample = phrases.take(20).collect::<Vec<_>>().join(" ");
    let (lang, probability) = identify(&sample);
    (sample.len() > 100 && probability > 0.95).then_some(lang)
}
