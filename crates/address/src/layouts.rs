//! Where programs and site generators keep the files of each language.

use diglot_core::Lang;

use crate::canonical::is_listed;
use crate::marker::language_code;

/// Folders that hold a file or a folder for each language.
const LOCALE_FOLDERS: &str =
    "i18n _i18n l10n intl lang langs languages locale locales _locales messages translations";

/// Whether an address is that of a file of strings, which a program shows by their keys. Other
/// JSON and YAML is data, even in a language's folder.
pub fn is_locale_file(url: &str) -> bool {
    let path = url.split('?').next().unwrap_or_default();
    let Some((path, extension)) = path.rsplit_once('.') else { return false };
    let mut names = path.rsplit('/');
    let stem = names.next().unwrap_or_default();
    match extension {
        "po" | "arb" | "properties" => true,
        "xml" => names.next().is_some_and(|folder| folder.starts_with("values")),
        "json" | "yml" | "yaml" | "toml" => {
            let is_for_locales = |name| is_listed(LOCALE_FOLDERS, name);
            is_for_locales(stem) || names.take(4).any(is_for_locales) || of_stem(stem).is_some()
        }
        _ => false,
    }
}

/// The language in `fr`, `app.fr` and `messages_pt_BR`.
fn of_stem(stem: &str) -> Option<Lang> {
    let tails = stem.match_indices(['.', '_']).map(|(at, _)| &stem[at + 1..]);
    [stem].into_iter().chain(tails).find_map(|tail| language_code(tail, &[]))
}

/// The language that a path names where nothing else stands, however rare it is: `i18n/ms/`,
/// `locales/id.json` and Android's `values-pt-rBR/`.
pub(crate) fn locale(segments: &[String]) -> Option<Lang> {
    segments.windows(2).find_map(|pair| match android(&pair[0]) {
        None if is_listed(LOCALE_FOLDERS, &pair[0]) => {
            let name = pair[1].split('.').next()?;
            // Most words of three letters are the code of some language.
            let lang = name.parse::<Lang>().ok().filter(|it| it.language().len() == 2)?;
            language_code(name, &[lang]).filter(|lang| lang.is_known_code())
        }
        lang => lang,
    })
}

fn android(folder: &str) -> Option<Lang> {
    let tag = folder.strip_prefix("values-")?.trim_start_matches("b+").replace('+', "-");
    let lang: Lang = tag.replace("-r", "-").parse().ok()?;
    lang.is_known_code().then_some(lang)
}

/// Moves a translation to where its original stands, if its layout is one in which the two paths
/// differ by more than a marker.
pub(crate) fn to_original(segments: &mut Vec<String>) {
    const PLUGIN: &str = "docusaurus-plugin-content-";
    segments.iter_mut().filter(|it| android(it).is_some()).for_each(|it| *it = "values".to_owned());
    let is_start = |three: &[String]| three[0] == "i18n" && three[2].starts_with(PLUGIN);
    let Some(at) = segments.windows(3).position(is_start) else { return };
    let plugin = segments[at + 2][PLUGIN.len()..].to_owned();
    let instance = plugin.split_once('-').map(|(_, instance)| instance);
    let (length, home) = match segments.get(at + 3).map(String::as_str) {
        Some("current") => (4, instance.unwrap_or("docs").to_owned()),
        Some(next) if next.starts_with("version-") => {
            (3, instance.map_or(String::new(), |it| format!("{it}_")) + "versioned_docs")
        }
        _ if plugin == "pages" => (3, "src/pages".to_owned()),
        _ => (3, instance.unwrap_or(&plugin).to_owned()),
    };
    segments.splice(at..at + length, home.split('/').map(str::to_owned));
}
