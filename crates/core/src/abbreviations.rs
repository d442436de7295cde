//! The words that decide whether a full stop ends a sentence.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::Lang;

/// A list of `abbreviations.txt`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum List {
    /// Abbreviations that lead on to something, such as `Dr.` and `e.g.`.
    Leading,
    /// Abbreviations only when a number follows, such as `No.` and `fig.`.
    Numbering,
    /// Capitalised words that show a new sentence after a doubtful stop, such as `The`.
    Opening,
}

static ENTRIES: LazyLock<HashSet<(&str, List, &str)>> = LazyLock::new(|| {
    let mut entries = HashSet::default();
    for line in include_str!("abbreviations.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut fields = line.split(' ');
        let languages = fields.next().unwrap_or_default();
        let list = match fields.next() {
            Some("leading") => List::Leading,
            Some("numbering") => List::Numbering,
            Some("opening") => List::Opening,
            _ => unreachable!("abbreviations.txt names no list in `{line}`"),
        };
        for word in fields {
            entries.extend(languages.split(',').map(|language| (language, list, word)));
        }
    }
    entries
});

impl List {
    /// Whether the list holds `word` for `lang`. An entry in lower case matches any case.
    pub(crate) fn holds(self, word: &str, lang: Lang) -> bool {
        let listed = |word: &str| {
            [lang.language(), "*"].iter().any(|&language| ENTRIES.contains(&(language, self, word)))
        };
        listed(word) || (word.starts_with(char::is_uppercase) && listed(&word.to_lowercase()))
    }
}
