//! A record's fingerprint, as a line of text.

use std::fmt;

/// One record of a crawl. It displays as the line `hash team url`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fingerprint {
    /// What its near-duplicates share: a SHA-256 in hexadecimal.
    pub hash: String,
    /// Who crawled it.
    pub team: String,
    /// Its address, spelled as the input gave it.
    pub url: String,
}

impl Fingerprint {
    /// The fingerprint that a record came with.
    pub fn new(hash: String, team: String, url: String) -> Self {
        Self { hash, team, url }
    }
}

impl fmt::Display for Fingerprint {
    /// Whatever the fields hold, the line stays one line, and splits at its first two spaces.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let url = self.url.replace(char::is_control, " ");
        write!(f, "{} {} {url}", one_word(&self.hash), one_word(&self.team))
    }
}

/// A hash or a team as a cell of a line that splits at its spaces.
pub fn one_word(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c.is_control(), "_")
}
