//! What the user may have meant.

use std::fs;
use std::path::Path;

use diglot_core::Lang;
use diglot_extract::langid;

/// Countries whose codes are often given for their languages.
const COUNTRIES: &str = "at:de cn:zh cz:cs dk:da gb:en gr:el il:he ir:fa jp:ja kz:kk mx:es rs:sr sp:es ua:uk us:en vn:vi";

/// The nearest of the `known` words, if it is near enough to be what was meant.
pub fn nearest<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let word = word.to_lowercase();
    let distances = known
        .into_iter()
        .map(|it| (strsim::damerau_levenshtein(&word, &it.as_ref().to_lowercase()), it));
    let near =
        distances.filter(|(distance, _)| *distance <= (word.chars().count() / 4).clamp(1, 3));
    near.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref()))).map(|(_, it)| it)
}

/// The end of a message that offers a `guess`, if there is one.
pub fn offer(guess: Option<impl std::fmt::Display>) -> String {
    guess.map_or(String::new(), |guess| format!("; did you mean {guess}?"))
}

/// Tags for what is no language's tag: a name, a country, or a slip of the finger.
pub fn language(word: &str) -> Option<String> {
    let word = word.trim().to_lowercase();
    let by_country = COUNTRIES.split(' ').find_map(|it| it.strip_prefix(&word)?.strip_prefix(':'));
    if let Some(tag) =
        Lang::from_name(&word).map(|it| it.to_string()).or(by_country.map(str::to_owned))
    {
        return Some(tag);
    }
    let first = word.chars().next()?;
    let alike = ('a'..='z').map(|second| format!("{first}{second}"));
    let known: Vec<String> = alike.filter(|tag| tag.parse().is_ok_and(langid::knows)).collect();
    (!known.is_empty()).then(|| format!("one of {}", known.join(", ")))
}

/// Tags for one of three letters that is no language's.
pub fn nearer_language(lang: Lang) -> Option<String> {
    let code = Some(lang.language()).filter(|code| code.len() == 3 && !lang.is_known_code())?;
    language(code)
}

/// Something that exists and is spelled nearly like a `missing` path, or the address that it may be.
pub fn path(missing: &Path) -> Option<String> {
    let wrong =
        missing.ancestors().take_while(|it| !it.as_os_str().is_empty() && !it.exists()).last()?;
    let (folder, name) = (wrong.parent()?, wrong.file_name()?.to_str()?);
    let listed = fs::read_dir(Path::new(".").join(folder)).ok()?.flatten();
    let names: Vec<String> =
        listed.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    // The user may have left out an extension.
    let longer = names
        .iter()
        .filter(|it| it.strip_prefix(name).is_some_and(|rest| rest.starts_with('.')))
        .min();
    match nearest(name, &names).or(longer) {
        Some(found) => Some(
            folder
                .join(found)
                .iter()
                .chain(missing.strip_prefix(wrong).ok()?)
                .collect::<std::path::PathBuf>()
                .display()
                .to_string(),
        ),
        None => (folder.as_os_str().is_empty() && diglot_address::is_host(name))
            .then(|| format!("https://{}", missing.display())),
    }
}
