//! Searching, by the same rules as `front/search.js` in the export crate.

use std::sync::LazyLock;

use diglot_core::compose;
use icu_normalizer::DecomposingNormalizerBorrowed;
use memchr::memmem::Finder;

/// Letters that people type as others when they search.
const TYPED: [(&str, &str); 15] = [
    ("‘’‚ʼ′`", "'"),
    ("“”„«»", "\""),
    ("‐‑‒–—−־", "-"),
    ("œ", "oe"),
    ("æ", "ae"),
    ("ß", "ss"),
    ("ø", "o"),
    ("ł", "l"),
    ("đ", "d"),
    ("ı", "i"),
    ("ς", "σ"),
    ("ٱ", "ا"),
    ("ىی", "ي"),
    ("ة", "ه"),
    ("ک", "ك"),
];

/// The folded form of each of the common characters, or none if it is the character itself.
static FOLDED: LazyLock<Vec<Option<Box<str>>>> = LazyLock::new(|| {
    let other = |c: char| Some(fold_letter(c)).filter(|it| !it.chars().eq([c])).map(Into::into);
    (0..=0xffff).map(|code| char::from_u32(code).and_then(other)).collect()
});

/// Accents, vowel points, hamzas, the tatweel and invisible characters.
fn is_unseen(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5bd}' | '\u{5bf}'..='\u{5c7}'
        | '\u{640}' | '\u{64b}'..='\u{65f}' | '\u{670}' | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

/// Korean syllables stay whole.
fn fold_letter(letter: char) -> String {
    if ('\u{ac00}'..='\u{d7af}').contains(&letter) {
        return letter.into();
    }
    let parts = DecomposingNormalizerBorrowed::new_nfkd().normalize_iter([letter].into_iter());
    let mut folded = String::new();
    for part in parts.flat_map(char::to_lowercase).filter(|&part| !is_unseen(part)) {
        match TYPED.iter().find(|(all, _)| all.contains(part)) {
            Some((_, typed)) => folded += typed,
            None => folded.push(part),
        }
    }
    folded
}

/// Some texts as people type them when they search, a line each.
pub fn fold(texts: &[impl AsRef<str>]) -> String {
    let mut folded = String::with_capacity(texts.iter().map(|it| it.as_ref().len() + 1).sum());
    for mut rest in texts.iter().map(AsRef::as_ref) {
        while let Some(at) = diglot_core::find_byte(rest.as_bytes(), &[b'`'..=b'`', 0x80..=0xff])
            && let Some(letter) = rest[at..].chars().next()
        {
            folded += &rest[..at];
            match FOLDED.get(letter as usize) {
                Some(Some(known)) => folded += known,
                Some(None) => folded.push(letter),
                None => folded += &fold_letter(letter),
            }
            rest = &rest[at + letter.len_utf8()..];
        }
        folded.extend([rest, "\n"]);
    }
    folded.make_ascii_lowercase();
    folded
}

/// A word, or a phrase that stood in quotation marks.
pub struct Term {
    finder: Finder<'static>,
    /// The row that it names, if it is an id.
    id: Option<u64>,
    /// Only such a term is looked for in addresses, or every page under `/news/` would be about news.
    is_address: bool,
}

impl Term {
    /// The terms of a query. A row must have them all.
    pub fn all(query: &str) -> Vec<Self> {
        let mut terms = Vec::new();
        for (position, part) in fold(&[compose(query)]).split('"').enumerate() {
            let words = Vec::from_iter(part.split_whitespace());
            match position % 2 {
                1 if !words.is_empty() => terms.push(Self::new(&words.join(" "))),
                _ => terms.extend(words.into_iter().map(Self::new)),
            }
        }
        terms
    }

    fn new(text: &str) -> Self {
        let digits = Some(text.trim_start_matches("id:")).filter(|digits| digits.len() == 16);
        let is_dotted = |three: &[u8]| {
            three[1] == b'.' && [three[0], three[2]].iter().all(|it| !b". ".contains(it))
        };
        Self {
            finder: Finder::new(text).into_owned(),
            id: digits.and_then(|digits| u64::from_str_radix(digits, 16).ok()),
            is_address: text.contains('/') || text.as_bytes().windows(3).any(is_dotted),
        }
    }

    /// Whether the row with this id and these [`fold`]ed texts has it.
    pub fn is_in_row(&self, id: u64, folded: &str) -> bool {
        self.finder.find(folded.as_bytes()).is_some() || self.id == Some(id)
    }

    pub fn is_in_addresses(&self, urls: &[String; 2]) -> bool {
        self.is_address && self.finder.find(fold(urls).as_bytes()).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(query: &str, text: &str) -> bool {
        Term::all(query).iter().all(|term| term.is_in_row(0, &fold(&[text])))
    }

    #[test]
    fn a_search_finds_what_people_type() {
        assert!(finds("L'ESPACE manoeuvrable", "Manœuvrable dans l’espace"));
        assert!(finds("الاطفال صباحا", "الأطفال صباحًا"));
        assert!(
            finds("«cafe noir»", "Un café\u{a0}noir") && !finds("\"noir cafe\"", "Un café noir")
        );
        assert!(finds("strasse abc", "Straße ＡＢＣ") && !finds("하", "한국"));
    }
}
