//! Which of Tesseract's models reads a language.

use std::collections::BTreeSet;

use diglot_core::Lang;

/// A language needs one part in so many of a page for its model to be used.
const MIN_SHARE: usize = 8;
/// The words by which a language is told.
const STRETCH: usize = 12;

/// The models of a run's languages.
pub(super) struct Models {
    all: Vec<(Lang, String)>,
    identify: fn(&str) -> Lang,
}

impl Models {
    /// Checks that each is among the `installed`, which are named a line each.
    pub fn new(
        langs: &[Lang],
        installed: &str,
        identify: fn(&str) -> Lang,
    ) -> Result<Self, String> {
        let all: Vec<_> = langs.iter().map(|&lang| (lang, name(lang))).collect();
        let is_missing =
            |(_, model): &&(_, String)| !installed.lines().any(|it| it.trim() == model);
        match all.iter().find(is_missing) {
            _ if all.is_empty() => Err("--ocr needs --langs, to know what to read".to_owned()),
            None => Ok(Self { all, identify }),
            Some((lang, model)) => Err(format!(
                "--ocr needs Tesseract's model `{model}` for {lang}; on Debian, install tesseract-ocr-{}",
                model.replace('_', "-")
            )),
        }
    }

    /// All of them, as `-l` takes them.
    pub fn all(&self) -> String {
        self.list(|_| true)
    }

    /// Those for a page with these words. Given several, Tesseract takes each word from the model
    /// that is surest of it, and English is very sure of `modéle`.
    pub fn fitting(&self, words: &[String]) -> String {
        let found: Vec<Lang> =
            words.chunks(STRETCH).map(|it| (self.identify)(&it.join(" "))).collect();
        let is_found = |lang: Lang| {
            MIN_SHARE * found.iter().filter(|it| it.same_language(lang)).count() > found.len()
        };
        // Text in other scripts has Latin words in it.
        let is_latin = |word: &&String| word.chars().all(|c| c < '\u{370}' || !c.is_alphabetic());
        let needs_latin =
            MIN_SHARE * words.iter().filter(|word| !is_latin(word)).count() > words.len();
        if !self.all.iter().any(|&(lang, _)| is_found(lang)) || needs_latin {
            return self.all();
        }
        self.list(is_found)
    }

    fn list(&self, is_wanted: impl Fn(Lang) -> bool) -> String {
        let wanted = self.all.iter().filter(|(lang, _)| is_wanted(*lang));
        let models: BTreeSet<&str> = wanted.map(|(_, model)| model.as_str()).collect();
        Vec::from_iter(models).join("+")
    }
}

/// Most are named by the language's code of three letters.
fn name(lang: Lang) -> String {
    let name = match (lang.language(), lang.script(), lang.region()) {
        ("zh", Some("Hant"), _) | ("zh", None, Some("TW" | "HK" | "MO")) | ("yue", ..) => "chi_tra",
        ("zh", ..) => "chi_sim",
        ("sr", Some("Latn"), _) => "srp_latn",
        ("az", Some("Cyrl"), _) => "aze_cyrl",
        ("uz", Some("Cyrl"), _) => "uzb_cyrl",
        ("nb" | "nn", ..) => "nor",
        ("tl", ..) => "fil",
        ("ku", ..) => "kmr",
        (code, ..) => isolang::Language::from_639_1(code).map_or(code, |it| it.to_639_3()),
    };
    name.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_needs_its_model() {
        let langs = ["de", "zh-TW", "de-CH"].map(|tag| tag.parse().unwrap());
        let models = |installed| Models::new(&langs, installed, |_| "de".parse().unwrap());
        let both = models("List (2):\nchi_tra\ndeu\n").unwrap();
        assert_eq!([both.all(), both.fitting(&["Haus".into()])], ["chi_tra+deu", "deu"]);
        assert!(models("deu\nchi_sim").err().unwrap().ends_with("tesseract-ocr-chi-tra"));
    }
}
