//! Gettext's catalogues, which hold the originals beside their translations.
//!
//! polib was weighed, but it panics on a line that is cut short.

use diglot_core::Lang;

use super::Column;
use super::escapes::unescape;
use crate::html::language;
use crate::langid::identify;

#[derive(Default)]
struct Entry {
    context: String,
    /// The singular, and the plural if there is one.
    originals: Vec<String>,
    translations: Vec<String>,
    /// Whether a program guessed the translation.
    is_fuzzy: bool,
}

/// The originals and then the translations, whose language may be `marked` in the file's address.
pub(super) fn read(text: &str, marked: Option<Lang>) -> Result<Vec<Column>, String> {
    let (mut stated, mut originals, mut translations) = (None, Vec::new(), Vec::new());
    for entry in entries(text)? {
        if entry.originals.first().is_none_or(String::is_empty) {
            let header = unescape(&entry.translations.concat());
            stated = header.lines().find_map(|line| language(line.strip_prefix("Language:")?));
            continue;
        }
        // Of six forms, as in Arabic, the first is for none and the third for two.
        let forms = if entry.translations.len() == 6 { [1, 3] } else { [0, 1] };
        for (original, form) in entry.originals.iter().map(|it| unescape(it)).zip(forms) {
            let key = format!("{}\u{4}{original}", entry.context);
            let translation = entry.translations.get(form).filter(|_| !entry.is_fuzzy);
            translations.extend(translation.map(|it| (key.clone(), unescape(it))));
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

/// The entries, with their strings still escaped.
fn entries(text: &str) -> Result<Vec<Entry>, String> {
    let (mut entries, mut entry) = (Vec::new(), Entry::default());
    for (line, number) in text.lines().map(str::trim).zip(1..).filter(|it| !it.0.is_empty()) {
        let goes_on = line.starts_with('"') || line.starts_with("msgstr");
        if !goes_on && !entry.translations.is_empty() {
            entries.push(std::mem::take(&mut entry));
        }
        if let Some(comment) = line.strip_prefix('#') {
            // The flags of an obsolete entry must not reach the next.
            entry.is_fuzzy &= !comment.starts_with('~');
            entry.is_fuzzy |= comment.starts_with(',') && comment.contains("fuzzy");
            continue;
        }
        let quoted =
            line.split_once('"').and_then(|(word, rest)| Some((word, rest.strip_suffix('"')?)));
        let (keyword, string) =
            quoted.ok_or_else(|| format!("line {number} has no quoted string"))?;
        match keyword.trim_end() {
            "msgctxt" => entry.context = string.to_owned(),
            "msgid" | "msgid_plural" => entry.originals.push(string.to_owned()),
            "" => {
                let last = entry.translations.last_mut().or(entry.originals.last_mut());
                last.unwrap_or(&mut entry.context).push_str(string);
            }
            other if other.starts_with("msgstr") => entry.translations.push(string.to_owned()),
            _ => return Err(format!("line {number} has no keyword of gettext's")),
        }
    }
    entries.extend(Some(entry).filter(|entry| !entry.translations.is_empty()));
    Ok(entries)
}
