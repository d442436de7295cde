//! Whether mined text holds the fragments of a key.

use diglot_core::is_mark;
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

/// Text without case, spacing or punctuation, in which a concordancer and a page often differ.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bare(String);

impl Bare {
    /// Strips `text`.
    pub fn new(text: &str) -> Self {
        let kept = text.nfc().filter(|&c| c.is_alphanumeric() || is_mark(c));
        // Upper case has one sigma and no sharp s, so it unites more spellings than lower case does.
        Self(kept.flat_map(char::to_uppercase).collect())
    }

    /// What is left of the text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn holds(&self, part: &Self) -> bool {
        self.0.contains(&part.0)
    }
}

/// How a pair of fragments was found. Each way earns full credit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// They are a mined pair.
    Exact,
    /// They lie within a mined pair.
    Contained,
    /// Several mined pairs make them up.
    Split,
}

impl Credit {
    /// The best way in which `fragments` are among the `mined` pairs, if there is one.
    pub fn of<'a>(
        fragments: &[Bare; 2],
        mined: impl Iterator<Item = &'a [Bare; 2]>,
    ) -> Option<Self> {
        let mut covered = fragments.each_ref().map(|fragment| vec![false; fragment.0.len()]);
        let mut is_contained = false;
        for pair in mined {
            if pair == fragments {
                return Some(Self::Exact);
            }
            is_contained |= (0..2).all(|side| pair[side].holds(&fragments[side]));
            if (0..2).all(|side| fragments[side].holds(&pair[side])) {
                for (side, covered) in covered.iter_mut().enumerate() {
                    let places = fragments[side].0.match_indices(&pair[side].0);
                    places.for_each(|(at, part)| covered[at..at + part.len()].fill(true));
                }
            }
        }
        let is_split = covered.iter().flatten().all(|&byte| byte);
        is_contained.then_some(Self::Contained).or(is_split.then_some(Self::Split))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fragments_earn_credit_only_when_both_are_found_together() {
        let mined = [["It rains.", "Il pleut."], ["We stay in, alas.", "Nous restons, hélas."]];
        let mined = mined.map(|pair| pair.map(Bare::new));
        let credit = |src, trg| Credit::of(&[src, trg].map(Bare::new), mined.iter());
        assert_eq!(credit("it rains", "IL PLEUT !"), Some(Credit::Exact));
        assert_eq!(credit("We stay in, alas", "Nous restons, he\u{301}las"), Some(Credit::Exact));
        assert_eq!(credit("We stay in", "Nous restons"), Some(Credit::Contained));
        let both = ["It rains; we stay in, alas.", "Il pleut ; nous restons, hélas."];
        assert_eq!(credit(both[0], both[1]), Some(Credit::Split));
        assert_eq!(credit("It rains", "Nous restons"), None);
        assert_eq!(credit("It rains today", "Il pleut"), None);
    }
}
