//! BCP 47 language tags, cut down to the subtags that tell translations apart.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::subtags;

/// A language with an optional script, region and variant, such as `pt-BR` or `zh-Hant`.
///
/// Parsing gives the shortest current code: `fra` and `fre` become `fr`, `iw` becomes `he`, and
/// `zh-cmn` becomes `zh`. It leaves out further variants, extensions and private subtags.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Lang {
    language: [u8; 3],
    script: Option<[u8; 4]>,
    region: Option<[u8; 3]>,
    variant: Option<u8>,
}

/// A string that is not a language tag.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a language tag such as en, pt-BR or zh-Hant")]
pub struct ParseLangError(String);

impl Lang {
    /// No language, or none that can be told.
    pub const UND: Self = Self { language: *b"und", script: None, region: None, variant: None };

    /// The primary subtag: `pt` of `pt-BR`.
    pub fn language(&self) -> &str {
        subtag(&self.language)
    }

    /// The script subtag: `Hant` of `zh-Hant`.
    pub fn script(&self) -> Option<&str> {
        self.script.as_ref().map(|script| subtag(script))
    }

    /// The region subtag: `BR` of `pt-BR`.
    pub fn region(&self) -> Option<&str> {
        self.region.as_ref().map(|region| subtag(region))
    }

    /// The variant subtag: `valencia` of `ca-valencia`.
    pub fn variant(&self) -> Option<&str> {
        subtags::variant_name(self.variant?)
    }

    /// The language alone, without script, region or variant.
    pub fn primary(self) -> Self {
        Self { language: self.language, ..Self::UND }
    }

    /// Whether it is written in other letters than Latin ones.
    pub fn has_other_script(self) -> bool {
        let by_default = || OTHER_SCRIPTS.split(' ').any(|code| code == self.language());
        self.script().map_or_else(by_default, |script| script != "Latn")
    }

    /// The same language in the script with this code, such as `Cyrl`.
    pub fn in_script(self, code: &str) -> Self {
        Self { script: Some(padded(code)), ..self }
    }

    /// Whether ISO 639 assigns the code to a language. Most short words are such codes.
    pub fn is_known_code(self) -> bool {
        match self.language() {
            "und" | "mul" | "mis" | "zxx" => false,
            code if code.len() == 2 => isolang::Language::from_639_1(code).is_some(),
            code => isolang::Language::from_639_3(code).is_some(),
        }
    }

    /// Whether both name one language, whatever their scripts and regions. Norwegian (`no`) is
    /// the same as either of its written forms.
    #[inline]
    pub fn same_language(self, other: Self) -> bool {
        // Most differ in their first letters, which is soon seen.
        self.language[0] == other.language[0]
            && (self.language == other.language
                || matches!(
                    (&self.language, &other.language),
                    (b"no\0", b"nb\0" | b"nn\0") | (b"nb\0" | b"nn\0", b"no\0")
                ))
    }

    /// Whether text tagged `other` can serve where `self` is wanted: the language is the same, and
    /// no script, region or variant that both state differs. A Chinese region implies its script,
    /// and a country does not differ from an area that it lies in.
    #[inline]
    pub fn accepts(self, other: Self) -> bool {
        self.same_language(other) && (self == other || self.agrees_with(other))
    }

    fn agrees_with(self, other: Self) -> bool {
        self.implied_script().zip(other.implied_script()).is_none_or(|(a, b)| a == b)
            && self.region.zip(other.region).is_none_or(|(a, b)| a == b || overlap(a, b))
            && self.variant.zip(other.variant).is_none_or(|(a, b)| a == b)
    }

    /// Whether it states a script, a region or a variant where `other` leaves that open.
    pub fn says_more_than(self, other: Self) -> bool {
        (self.script.is_some() && other.script.is_none())
            || (self.region.is_some() && other.region.is_none())
            || (self.variant.is_some() && other.variant.is_none())
    }

    fn implied_script(self) -> Option<[u8; 4]> {
        self.script.or_else(|| match (&self.language, &self.region?) {
            (b"zh\0", b"CN\0" | b"SG\0" | b"MY\0") => Some(*b"Hans"),
            (b"zh\0", b"TW\0" | b"HK\0" | b"MO\0") => Some(*b"Hant"),
            _ => None,
        })
    }
}

/// Languages that are not written in Latin letters, unless their tag says so.
const OTHER_SCRIPTS: &str = "ab am ar as ba be bg bn bo ckb dv dz el fa gu he hi hy ja ka kk km kn ko ks ky lo \
    mk ml mn mr my ne or pa ps ru sa sd si ta te tg th ti tt ug uk ur yi yue zh";

fn overlap(a: [u8; 3], b: [u8; 3]) -> bool {
    subtags::contains(subtag(&a), subtag(&b)) || subtags::contains(subtag(&b), subtag(&a))
}

fn subtag(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default().trim_end_matches('\0')
}

fn padded<const N: usize>(subtag: &str) -> [u8; N] {
    std::array::from_fn(|i| subtag.as_bytes().get(i).copied().unwrap_or(0))
}

impl Default for Lang {
    #[inline]
    fn default() -> Self {
        Self::UND
    }
}

impl FromStr for Lang {
    type Err = ParseLangError;

    fn from_str(tag: &str) -> Result<Self, Self::Err> {
        let letters = |part: &str| part.bytes().all(|byte| byte.is_ascii_alphabetic());
        let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        let lower = tag.trim().to_ascii_lowercase();
        let mut parts = subtags::modern(&lower).split(['-', '_']).peekable();
        let language = parts
            .next_if(|part| matches!(part.len(), 2 | 3) && letters(part))
            .ok_or_else(|| ParseLangError(tag.to_owned()))?;
        let language = parts.next_if(|part| subtags::extends(language, part)).unwrap_or(language);
        let script = parts.next_if(|part| part.len() == 4 && letters(part)).map(|part| {
            let mut script = padded(part);
            script[0].make_ascii_uppercase();
            script
        });
        let region = parts
            .next_if(|part| (part.len() == 2 && letters(part)) || (part.len() == 3 && digits(part)))
            .map(|part| padded(&part.to_ascii_uppercase()));
        let variant = parts.next().and_then(subtags::variant_number);
        Ok(Self { language: padded(subtags::shortest_code(language)), script, region, variant })
    }
}

impl fmt::Display for Lang {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.language())?;
        let parts = [self.script(), self.region(), self.variant()];
        parts.iter().flatten().try_for_each(|part| write!(f, "-{part}"))
    }
}

impl fmt::Debug for Lang {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
