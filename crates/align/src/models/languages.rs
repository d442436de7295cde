//! How far the word table can be trusted in each language, and how wordy the language is.

use std::fmt;

use diglot_core::Lang;

/// What was measured of a language, against English.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Language {
    /// How well the word table knows it, from not at all (0) to as well as any (1).
    pub strength: f32,
    /// The length of a text in it over the length in English.
    pub length: f32,
}

/// The languages that were measured.
#[derive(Clone, Debug, Default)]
pub struct Languages(pub Vec<(Lang, Language)>);

/// With this strength, the word table needs little help from a site.
const WELL_KNOWN: f32 = 0.75;

impl Languages {
    /// Whether the word table knows each of these well.
    pub fn are_well_known(&self, langs: &[Lang]) -> bool {
        langs.iter().all(|&lang| self.get(lang).strength >= WELL_KNOWN)
    }

    /// Reads what `Display` writes: a tag, a strength and a length on each line.
    pub fn parse(text: &str) -> Self {
        let parse = |line: &str| {
            let mut cells = line.split(' ');
            let lang = cells.next()?.parse().ok()?;
            let mut number = || cells.next()?.parse().ok();
            Some((lang, Language { strength: number()?, length: number()? }))
        };
        Self(text.lines().filter_map(parse).collect())
    }

    /// What is known of a language. The table is not trusted in one that was not measured.
    pub fn get(&self, lang: Lang) -> Language {
        let measured = self.0.iter().find(|(known, _)| known.same_language(lang));
        measured.map_or(Language { strength: 0.0, length: 1.05 }, |&(_, language)| language)
    }

    /// The usual length of a translation over that of its source.
    pub fn ratio(&self, [src, trg]: [Lang; 2]) -> f32 {
        self.get(trg).length / self.get(src).length
    }

    /// Whether the table is of little use in one of two languages.
    pub fn lacks(&self, langs: [Lang; 2]) -> bool {
        self.strength(langs) < 0.25
    }

    /// How well the table knows the less known of two languages.
    pub fn strength(&self, [src, trg]: [Lang; 2]) -> f32 {
        self.get(src).strength.min(self.get(trg).strength)
    }
}

impl fmt::Display for Languages {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(lang, Language { strength, length })| {
            writeln!(out, "{lang} {strength:.2} {length:.2}")
        })
    }
}
