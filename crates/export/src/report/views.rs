//! Rows and page pairs as the script is given them, by a report or by `diglot review`.
//!
//! They are as the run would have left them without any decision. The script lays those over them.
//! A step file keeps them too, field by field.

use std::borrow::Cow;
use std::sync::Arc;

use diglot_core::{Evidence, Flags, PagePair, Reason};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::findings::cut;
use crate::decisions::page_key;
use crate::figures::thousandths;
use crate::tsv::list;

/// A sentence pair, or a sentence without a counterpart.
#[derive(Clone, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Row<'a> {
    /// The id of its texts.
    pub id: u64,
    /// The texts, of which one may be empty.
    pub texts: [Cow<'a, str>; 2],
    /// The probability that they translate each other.
    pub score: f32,
    /// What to know before relying on it.
    pub flags: Flags,
    /// Why it is not written even from a page pair that is kept.
    pub dropped: Option<Reason>,
    /// What merging, splitting and pairing have done to it.
    pub state: State,
}

/// What merging, splitting and pairing have done to a [`Row`].
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum State {
    /// Nothing.
    #[serde(rename = "")]
    Aligned,
    /// They made it.
    #[serde(rename = "made")]
    Made,
    /// No page has it any longer.
    #[serde(rename = "replaced")]
    Replaced,
}

impl<'a> Row<'a> {
    /// A row that a reviewer made.
    pub fn made(id: u64, texts: [Cow<'a, str>; 2], flags: Flags) -> Self {
        let dropped = texts.iter().any(|text| text.is_empty()).then_some(Reason::Unmatched);
        Self { id, texts, score: f32::from(dropped.is_none()), flags, dropped, state: State::Made }
    }

    pub(super) fn into_owned(self) -> Row<'static> {
        Row { texts: self.texts.map(|text| Cow::Owned(text.into_owned())), ..self }
    }

    /// About how many bytes it takes in a report.
    pub(super) fn weight(&self) -> usize {
        self.texts[0].len() + self.texts[1].len() + 50
    }
}

/// An array, since there are many thousands.
impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if !to.is_human_readable() {
            return Self::serialize(self, to);
        }
        let Self { id, texts: [src, trg], score, flags, dropped, state } = self;
        let (id, flags) = (format!("{id:016x}"), list(flags.names()));
        (id, src, trg, thousandths(*score), flags, name(*dropped), state).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Row<'_> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::deserialize(from)
    }
}

fn name(dropped: Option<Reason>) -> &'static str {
    dropped.map_or("", Reason::name)
}

/// A page pair, without its rows.
#[derive(Clone, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct PageHead {
    /// The name of its site.
    pub site: String,
    /// The two addresses.
    pub urls: [String; 2],
    /// The probability that they are twins.
    pub score: f32,
    /// What speaks for them.
    pub evidence: Evidence,
    /// Why they are not kept as a pair, if they are not.
    pub dropped: Option<Reason>,
    titles: [String; 2],
    rows: usize,
    strays: usize,
}

impl PageHead {
    /// The head of a page pair that has `rows` of these texts.
    pub fn new<'a>(
        site: &str,
        pair: &PagePair,
        dropped: Option<Reason>,
        rows: impl ExactSizeIterator<Item = [&'a str; 2]> + Clone,
    ) -> Self {
        let title = |side: usize| rows.clone().map(|texts| texts[side]).find(|it| !it.is_empty());
        Self {
            site: site.to_owned(),
            urls: [pair.src_url.clone(), pair.trg_url.clone()],
            score: pair.score,
            evidence: pair.evidence,
            dropped,
            titles: [0, 1].map(|side| cut(title(side).unwrap_or_default())),
            rows: rows.len(),
            strays: rows.filter(|texts| texts.contains(&"")).count(),
        }
    }

    /// What a decision knows it by.
    pub fn key(&self) -> u64 {
        page_key([&self.urls[0], &self.urls[1]])
    }

    /// How sure the run is of its fate, from 0 to a billion. Where all scores are high, the pairs that
    /// line up least are the ones to look at.
    pub fn sureness(&self) -> u32 {
        let unmatched = self.strays as f32 / self.rows.max(1) as f32;
        let fit = if self.score < 0.5 { 1.0 } else { 1.0 - 0.5 * unmatched };
        ((2.0 * self.score - 1.0).abs() * fit * 1e9) as u32
    }
}

impl Serialize for PageHead {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if !to.is_human_readable() {
            return Self::serialize(self, to);
        }
        let Self { site, urls, score, evidence, dropped, titles, rows, strays } = self;
        let (key, evidence) = (format!("{:016x}", self.key()), list(evidence.names()));
        (key, site, urls, titles, thousandths(*score), evidence, name(*dropped), rows, strays)
            .serialize(to)
    }
}

impl<'de> Deserialize<'de> for PageHead {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::deserialize(from)
    }
}

/// The head of a page pair, which all its sampled rows have.
pub(super) struct SharedHead(pub Arc<PageHead>);

impl Serialize for SharedHead {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        PageHead::serialize(&self.0, to)
    }
}

impl<'de> Deserialize<'de> for SharedHead {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        PageHead::deserialize(from).map(|head| Self(head.into()))
    }
}
