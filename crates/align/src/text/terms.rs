//! Terms: the keys under which a word can meet its translation.
//!
//! A word has up to three, from exact to loose: itself, its stem and its sound. Common words are
//! matched by the first, rare inflected forms by the second, and names and loan words across
//! scripts by the third. A comparison credits a word once, for its best term.

use any_ascii::{any_ascii, any_ascii_char};
use foldhash::HashMap;

use super::senses::Sense;
use super::tokens::normalise;

pub type TermId = u32;
pub type WordId = u32;

/// Stands in where a word has fewer than three terms, and matches nothing.
pub const NO_TERM: TermId = 0;

/// Letters in a stem. Cutting needs no knowledge of the language, and also finds cognates.
const STEM_LETTERS: usize = 5;
/// Consonants in a sound. Fewer than the least would match by chance.
const SOUND_LENGTH: std::ops::RangeInclusive<usize> = 3..=5;

/// What a term is. Its spelling tells, so a stored lexicon needs only spellings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TermKind {
    Word,
    /// Spelled `stem-`.
    Stem,
    /// Spelled `~snt`.
    Sound,
    Number,
    Mark,
}

impl TermKind {
    pub fn of(term: &str) -> Self {
        if term.starts_with('~') {
            Self::Sound
        } else if term.ends_with('-') {
            Self::Stem
        } else if term.bytes().all(|byte| byte.is_ascii_digit()) {
            Self::Number
        } else if term.chars().any(char::is_alphanumeric) {
            Self::Word
        } else {
            Self::Mark
        }
    }
}

/// The terms of a word, spelled out. This is most of the work of adding it, and any thread can do it.
pub struct Spelled {
    word: String,
    looser: [Option<String>; 2],
    sense: Sense,
}

impl Spelled {
    pub fn new(token: &str) -> Self {
        let word = normalise(token);
        Self { looser: looser_terms(&word), sense: Sense::of(&word), word }
    }
}

/// The words and terms of both languages, numbered together so that what they share is equal.
pub struct Vocabulary {
    ids: HashMap<Box<str>, TermId>,
    spellings: Vec<Box<str>>,
    kinds: Vec<TermKind>,
    word_of_term: HashMap<TermId, WordId>,
    words: Vec<[TermId; 3]>,
    word_kinds: Vec<TermKind>,
    senses: Vec<Sense>,
}

impl Vocabulary {
    pub fn new() -> Self {
        Self {
            ids: HashMap::default(),
            spellings: vec!["".into()],
            kinds: vec![TermKind::Mark],
            word_of_term: HashMap::default(),
            words: Vec::new(),
            word_kinds: Vec::new(),
            senses: Vec::new(),
        }
    }

    /// The number of the word that `token` spells, added if new.
    pub fn add_word(&mut self, token: &str) -> WordId {
        self.add(&Spelled::new(token))
    }

    /// The number of a word, added if new.
    pub fn add(&mut self, Spelled { word, looser, sense }: &Spelled) -> WordId {
        let exact = self.add_term(word);
        if let Some(&id) = self.word_of_term.get(&exact) {
            return id;
        }
        let [stem, sound] =
            looser.each_ref().map(|t| t.as_ref().map_or(NO_TERM, |t| self.add_term(t)));
        let id = self.words.len() as WordId;
        self.words.push([exact, stem, sound]);
        self.word_kinds.push(self.kind(exact));
        self.senses.push(*sense);
        self.word_of_term.insert(exact, id);
        id
    }

    fn add_term(&mut self, spelling: &str) -> TermId {
        self.term(spelling).unwrap_or_else(|| {
            let id = self.spellings.len() as TermId;
            self.ids.insert(spelling.into(), id);
            self.spellings.push(spelling.into());
            self.kinds.push(TermKind::of(spelling));
            id
        })
    }

    pub fn term(&self, spelling: &str) -> Option<TermId> {
        self.ids.get(spelling).copied()
    }

    /// The number of the word that `token` spells, if it has one.
    pub fn word(&self, token: &str) -> Option<WordId> {
        self.word_of_term.get(&self.term(&normalise(token))?).copied()
    }

    pub fn spelling(&self, term: TermId) -> &str {
        &self.spellings[term as usize]
    }

    pub fn kind(&self, term: TermId) -> TermKind {
        self.kinds[term as usize]
    }

    /// A word's three terms, the exact one first, padded with [`NO_TERM`].
    #[inline]
    pub fn keys(&self, word: WordId) -> [TermId; 3] {
        self.words[word as usize]
    }

    /// A word's terms, without padding.
    #[inline]
    pub fn terms(&self, word: WordId) -> impl Iterator<Item = TermId> + Clone + use<> {
        self.keys(word).into_iter().filter(|&term| term != NO_TERM)
    }

    #[inline]
    pub fn sense(&self, word: WordId) -> &Sense {
        &self.senses[word as usize]
    }

    /// Whether a word has letters, unlike a number or a mark.
    pub fn is_lexical(&self, word: WordId) -> bool {
        self.word_kinds[word as usize] == TermKind::Word
    }

    pub fn is_number(&self, word: WordId) -> bool {
        self.word_kinds[word as usize] == TermKind::Number
    }

    pub fn term_count(&self) -> usize {
        self.spellings.len()
    }

    pub fn word_count(&self) -> usize {
        self.words.len()
    }
}

/// The stem and sound of a normalised word; for a Han word, its first and last character, which
/// carry meaning of their own.
fn looser_terms(word: &str) -> [Option<String>; 2] {
    let mut han = word.chars().filter(|c| matches!(c, '\u{3400}'..='\u{9fff}'));
    match han.next() {
        Some(first) => {
            let last = han.next_back().filter(|&last| last != first);
            [Some(first), last].map(|c| c.map(|c| format!("{c}-")))
        }
        None if TermKind::of(word) == TermKind::Word => [stem(word), sound(word)],
        None => [None, None],
    }
}

fn stem(word: &str) -> Option<String> {
    let letters = if matches!(word.chars().next()?, '\u{ac00}'..='\u{d7a3}') {
        2 // A Hangul character is a whole syllable.
    } else {
        STEM_LETTERS
    };
    word.chars().nth(letters - 1)?;
    let mut stem = String::new();
    for c in word.chars().take(letters) {
        match c {
            '\u{c0}'..='\u{24f}' | '\u{1e00}'..='\u{1eff}' => stem.push_str(any_ascii_char(c)),
            _ => stem.push(c),
        }
    }
    Some(stem + "-")
}

/// The word's first consonants once romanised, with those that scripts confuse made one.
fn sound(word: &str) -> Option<String> {
    let roman = any_ascii(word).to_ascii_lowercase().into_bytes();
    let mut sound = String::from("~");
    for (i, &letter) in roman.iter().enumerate() {
        let next = roman.get(i + 1).copied().unwrap_or(b' ');
        let class = match letter {
            b'b' | b'p' | b'f' => "p",
            b'd' | b't' => "t",
            b'c' if !word.is_ascii() || matches!(next, b'e' | b'i' | b'y' | b'h') => "s",
            b'c' | b'g' | b'k' | b'q' => "k",
            b'j' | b's' | b'z' => "s",
            b'x' => "ks",
            b'l' => "l",
            b'r' => "r",
            b'm' => "m",
            b'n' => "n",
            b'v' | b'w' => "v",
            _ => "",
        };
        if !sound.ends_with(class) {
            sound.push_str(class);
        }
    }
    sound.truncate(1 + SOUND_LENGTH.end());
    SOUND_LENGTH.contains(&(sound.len() - 1)).then_some(sound)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inflections_and_cognates_share_a_stem() {
        assert_eq!(stem("expéditions"), stem("expedition"));
        assert_eq!(stem("the"), None);
    }

    #[test]
    fn a_name_sounds_alike_in_other_scripts() {
        let latin = sound("kilinochchi");
        assert!(latin.is_some());
        assert_eq!(latin, sound("килиноччи"));
        assert_eq!(latin, sound("கிளிநொச்சி"));
        assert_ne!(latin, sound("colombo"));
    }
}
