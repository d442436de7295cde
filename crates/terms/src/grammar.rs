//! The little grammar that terms need: which words only hold a sentence together, and which are
//! forms of one word.
//!
//! The function words are listed in English, and the word table carries the list to other languages.

use diglot_core::{Lang, is_letter, text_length};
use diglot_words::{Code, TABLE};
use rust_stemmers::{Algorithm, Stemmer};

/// What a word says of its neighbours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It may be a term, or the edge of one.
    Content,
    /// A noun phrase follows it.
    Determiner,
    /// A verb or an adjective follows it.
    Verbal,
    /// Any other function word, or a number.
    Other,
}

const FUNCTION_WORDS: [(Role, &str); 3] = [
    (
        Role::Determiner,
        "the a an this these those each every any some no your its their our my his her another \
         other all both several many same following such various different certain whose",
    ),
    (
        Role::Verbal,
        "to is are was were be been being am can cannot could may might must shall should will \
         would do does did don doesn didn isn aren won not you we they it he she i who which that \
         also very too more most less please already always never often usually only just quite",
    ),
    (
        Role::Other,
        "of in on at by for from with without into onto about as than like via per between among \
         through during before after above below under over within across against along around \
         up down out off upon until and or but nor so if then else when while where whether \
         because since although though however therefore thus unless how what why there here now \
         again still even yet once has have had having them us me him itself yourself one ones two \
         three four much few either neither etc using used well instead rather something anything",
    ),
];

/// The function words that turn a phrase into its opposite.
const NEGATIONS: [&str; 4] = ["not", "no", "without", "never"];

/// English words that any text has, which seldom begin a term.
const GENERAL: &str = "new current existing whole entire resulting available applicable relevant \
    respective present specific given single separate next previous first second last good possible \
    additional appropriate particular corresponding example number note figure overview \
    introduction section type kind part way case use purpose";

/// A word that is commoner than this in some language is a function word, whatever it means.
const COMMON: f32 = 5.5;
/// A word that is rarer than this is none.
const RARE: f32 = 9.5;
/// The bits by which a function word may differ from an English one.
const REACH: u8 = 24;

/// The grammar of one language.
pub struct Grammar {
    pub is_english: bool,
    stemmer: Option<Stemmer>,
    function_words: Vec<(Role, &'static str, Option<Code>)>,
}

impl Grammar {
    pub fn of(lang: Lang) -> Self {
        let words = FUNCTION_WORDS.iter().flat_map(|&(role, words)| {
            words.split(' ').map(move |word| (role, word, TABLE.get(word).map(|it| it.code)))
        });
        Self {
            is_english: lang.language() == "en",
            stemmer: algorithm(lang).map(Stemmer::create),
            function_words: words.collect(),
        }
    }

    /// The role of a lower-case word.
    pub fn role(&self, word: &str) -> Role {
        if self.is_english {
            if let Some(listed) = self.function_words.iter().find(|it| it.1 == word) {
                return listed.0;
            }
        } else if let Some(piece) = TABLE.get(word).filter(|piece| piece.rarity < RARE) {
            let distances = self.function_words.iter();
            let distances = distances.filter_map(|it| Some((it.2?.distance(piece.code), it.0)));
            match distances.min_by_key(|it| it.0) {
                Some((distance, role)) if distance <= REACH => return role,
                _ if piece.rarity < COMMON || text_length(word) <= 2 => return Role::Other,
                _ => {}
            }
        }
        if text_length(word) > 1 && word.contains(is_letter) { Role::Content } else { Role::Other }
    }

    /// Whether a lower-case function word is a negation, as `non`, `sans` and `nicht` are.
    pub fn is_negation(&self, word: &str) -> bool {
        let nearest = || {
            let code = TABLE.get(word)?.code;
            let all =
                self.function_words.iter().filter_map(|it| Some((it.2?.distance(code), it.1)));
            all.min().filter(|it| it.0 <= REACH).map(|it| it.1)
        };
        let english = if self.is_english { Some(word) } else { nearest() };
        word == "non" || english.is_some_and(|it| NEGATIONS.contains(&it))
    }

    /// Whether a lower-case word says nothing of a domain.
    pub fn is_general(&self, word: &str) -> bool {
        self.is_english
            && GENERAL.split(' ').any(|it| it == word || Some(it) == word.strip_suffix('s'))
    }

    /// What the inflected and derived forms of a lower-case word share.
    pub fn root(&self, word: &str) -> String {
        match &self.stemmer {
            Some(stemmer) => stemmer.stem(word).into(),
            None if word.chars().count() < 5 => word.into(),
            None => word
                .strip_suffix(|c| "aeiouyáéíóúýąęěůаеиіоуыяюїє".contains(c))
                .unwrap_or(word)
                .into(),
        }
    }

    /// What the forms of one term share. In English `printing` and `prints` are different terms.
    pub fn lemma(&self, word: &str) -> String {
        let ends = |endings: &[&str]| endings.iter().any(|it| word.ends_with(it));
        match word.len() {
            _ if !self.is_english => self.root(word),
            end @ 5.. if ends(&["ies"]) => format!("{}y", &word[..end - 3]),
            end @ 5.. if ends(&["ie"]) => format!("{}y", &word[..end - 2]),
            end @ 5.. if ends(&["sses", "xes", "ches", "shes"]) => word[..end - 2].into(),
            end @ 5.. if ends(&["che"]) => word[..end - 1].into(),
            end @ 4.. if ends(&["s"]) && !ends(&["ss", "news"]) => word[..end - 1].into(),
            _ => word.into(),
        }
    }
}

fn algorithm(lang: Lang) -> Option<Algorithm> {
    Some(match lang.language() {
        "ar" => Algorithm::Arabic,
        "da" => Algorithm::Danish,
        "de" => Algorithm::German,
        "el" => Algorithm::Greek,
        "en" => Algorithm::English,
        "es" => Algorithm::Spanish,
        "fi" => Algorithm::Finnish,
        "fr" => Algorithm::French,
        "hu" => Algorithm::Hungarian,
        "it" => Algorithm::Italian,
        "nb" | "nn" | "no" => Algorithm::Norwegian,
        "nl" => Algorithm::Dutch,
        "pt" => Algorithm::Portuguese,
        "ro" => Algorithm::Romanian,
        "ru" => Algorithm::Russian,
        "sv" => Algorithm::Swedish,
        "ta" => Algorithm::Tamil,
        "tr" => Algorithm::Turkish,
        _ => return None,
    })
}
