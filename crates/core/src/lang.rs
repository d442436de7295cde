//! BCP 47 language tags, cut down to the three subtags that tell translations apart.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A language with an optional script and region, such as `pt-BR` or `zh-Hant`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Lang {
    language: [u8; 3],
    script: Option<[u8; 4]>,
    region: Option<[u8; 3]>,
}

/// A string that is not a language tag.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a language tag such as en, pt-BR or zh-Hant")]
pub struct ParseLangError(String);

impl Lang {
    /// No language, or none that can be told.
    pub const UND: Self = Self { language: *b"und", script: None, region: None };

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

    /// Whether both name one language, whatever their scripts and regions.
    pub fn same_language(self, other: Self) -> bool {
        self.language == other.language
    }

    /// Whether text tagged `other` can serve where `self` is wanted: the language is the same, and
    /// no script or region that both state differs.
    pub fn accepts(self, other: Self) -> bool {
        self.same_language(other)
            && self.script.zip(other.script).is_none_or(|(a, b)| a == b)
            && self.region.zip(other.region).is_none_or(|(a, b)| a == b)
    }
}

fn subtag(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default().trim_end_matches('\0')
}

fn padded<const N: usize>(subtag: &str) -> [u8; N] {
    std::array::from_fn(|i| subtag.as_bytes().get(i).copied().unwrap_or(0))
}

impl Default for Lang {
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
        let mut parts = lower.split(['-', '_']).peekable();
        let language = parts
            .next_if(|part| matches!(part.len(), 2 | 3) && letters(part))
            .ok_or_else(|| ParseLangError(tag.to_owned()))?;
        let script = parts.next_if(|part| part.len() == 4 && letters(part)).map(|part| {
            let mut script = padded(part);
            script[0].make_ascii_uppercase();
            script
        });
        let region = parts
            .next_if(|part| (part.len() == 2 && letters(part)) || (part.len() == 3 && digits(part)))
            .map(|part| padded(&part.to_ascii_uppercase()));
        Ok(Self { language: padded(language), script, region })
    }
}

impl fmt::Display for Lang {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.language())?;
        [self.script(), self.region()].iter().flatten().try_for_each(|part| write!(f, "-{part}"))
    }
}

impl fmt::Debug for Lang {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
