//! The names by which language switchers and addresses call languages.

use std::sync::LazyLock;

use foldhash::HashMap;
use icu_normalizer::DecomposingNormalizerBorrowed;

use crate::Lang;

/// No name is longer, so most link texts are turned away unread.
const MAX_NAME_BYTES: usize = 48;

static BY_NAME: LazyLock<HashMap<String, Lang>> = LazyLock::new(|| {
    rows().flat_map(|(lang, names)| names.split(',').map(move |name| (fold(name), lang))).collect()
});

fn rows() -> impl Iterator<Item = (Lang, &'static str)> {
    include_str!("lang_names.txt").lines().filter_map(|line| {
        let (tag, names) = line.split_once(' ')?;
        Some((tag.parse().ok()?, names))
    })
}

/// The letters and digits of `name` in lower case, without accents.
fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    if name.is_ascii() {
        let letters = name.bytes().filter(u8::is_ascii_alphanumeric);
        letters.for_each(|letter| folded.push(char::from(letter.to_ascii_lowercase())));
    } else {
        let decomposed = DecomposingNormalizerBorrowed::new_nfd().normalize_iter(name.chars());
        folded.extend(decomposed.filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase));
    }
    folded
}

impl Lang {
    /// The language with this English or native name. Case, accents, spaces and punctuation do
    /// not matter: `Français`, `francais` and `French` are all `fr`.
    pub fn from_name(name: &str) -> Option<Self> {
        (name.len() <= MAX_NAME_BYTES).then(|| BY_NAME.get(&fold(name)).copied()).flatten()
    }
}
