//! The types of version 1, field for field. Its chunks name no fields, so nothing here may change.

use std::collections::BTreeMap;

use diglot_core::{self as today, Cause, Evidence, Reason};
use foldhash::HashSet;
use serde::Deserialize;

use crate::chunk::Span;

#[derive(Deserialize)]
pub struct Manifest {
    /// As JSON.
    pub settings: String,
    pub filter: Filter,
    /// The names of the mined shards.
    pub shards: Vec<String>,
}

#[derive(Deserialize)]
pub struct Filter {
    pub excluded: HashSet<u64>,
    pub dropped_flags: u8,
    pub min_score: f32,
    pub min_page_score: f32,
    /// Whether each pair that was judged was accepted: by id, and by sorted canonical addresses.
    pub sentence_decisions: BTreeMap<u64, bool>,
    pub page_decisions: BTreeMap<[String; 2], bool>,
}

/// A site in the index of a shard.
#[derive(Deserialize)]
pub struct Entry {
    _key: u128,
    pub domains: Vec<String>,
    /// Each with the key of its spill.
    pub parts: Vec<(u128, Part)>,
    _given: Vec<[String; 2]>,
    _limit: Option<u64>,
    /// For each piece and then each corpus: a [`Yield`], the ids, a [`Lexicon`] and the contenders.
    pub pieces: Vec<Vec<Span>>,
}

#[derive(Deserialize)]
pub struct Part {
    _pages_and_weight: [u64; 2],
    pub documents: Option<Span>,
    pub losses: Option<Span>,
    _listings: Option<Span>,
}

#[derive(Deserialize)]
pub struct Yield {
    _pages: u64,
    pub units: Vec<Unit>,
    pub pages: Vec<AlignedPages>,
    _recapture: [u32; 2],
    pub losses: Vec<Loss>,
}

#[derive(Deserialize)]
pub struct Unit {
    pub texts: [String; 2],
    pub sizes: (u8, u8),
    pub broken: Option<ReasonNumber>,
}

#[derive(Deserialize)]
pub struct AlignedPages {
    pub urls: [String; 2],
    pub score: f32,
    pub evidence: u8,
    _dates: [Option<String>; 2],
    /// Each bead's position among the units, its log odds and its flags.
    pub beads: Vec<(u32, f32, u8)>,
    /// What becomes of the pages if they are not kept as a pair.
    pub apart: Vec<Loss>,
}

/// The links of two terms, and how often each was seen.
pub type Lexicon = Vec<([String; 2], (u32, [u32; 2]))>;

#[derive(Deserialize)]
pub struct Contender([String; 2], Option<f32>, Option<f32>, u8);

impl From<Contender> for today::Contender {
    fn from(Contender([src_url, trg_url], score, cosine, bits): Contender) -> Self {
        Self { src_url, trg_url, score, cosine, evidence: evidence(bits) }
    }
}

/// The set that has each of `members` whose bit is on.
fn set<T: FromIterator<T>>(bits: u8, members: [T; 4]) -> T {
    members.into_iter().zip(0..).filter(|(_, bit)| bits >> bit & 1 == 1).map(|it| it.0).collect()
}

pub fn evidence(bits: u8) -> Evidence {
    set(bits, [Evidence::GIVEN, Evidence::URL, Evidence::LINKS, Evidence::CONTENT])
}

pub fn flags(bits: u8) -> today::Flags {
    use today::Flags;
    set(bits, [Flags::MOVED, Flags::NUMBERS_DIFFER, Flags::MACHINE_TRANSLATED, Flags::BOILERPLATE])
}

#[derive(Clone, Copy, Deserialize)]
pub struct ReasonNumber(u32);

impl ReasonNumber {
    pub fn reason(self) -> Reason {
        use Reason::*;
        #[rustfmt::skip]
        const REASONS: [Reason; 28] = [
            Damaged, OverLimit, Redirect, HttpError, Revisit, NotText, Scan, Encrypted, Empty,
            Duplicate, OtherLanguage, Untranslated, NoTwin, WeakTwin, Unmatched, Copy, NoWords,
            WrongLanguage, Garbled, TooLong, LengthRatio, Outscored, Flagged, Excluded, Repeat,
            LowScore, RejectedTwin, Rejected,
        ];
        REASONS.get(self.0 as usize).copied().unwrap_or(Damaged)
    }
}

#[derive(Deserialize)]
pub struct Loss {
    reason: ReasonNumber,
    place: String,
    detail: String,
    count: u32,
}

impl From<Loss> for today::Loss {
    /// Version 1 kept a loss's cause only in its detail.
    fn from(Loss { reason, place, detail, count }: Loss) -> Self {
        let reason = reason.reason();
        let status = || detail.strip_prefix("status ")?.parse().ok().map(Cause::Status);
        let cause = match reason {
            Reason::Redirect => detail.split_once(" to ").map(|it| Cause::MovedTo(it.1.into())),
            Reason::Duplicate => Some(Cause::SameAs(detail.clone())),
            Reason::NoTwin => detail.parse().ok().map(Cause::Language),
            _ => None,
        };
        let cause = cause.or_else(status).unwrap_or_default();
        Self { reason, place, detail, count, cause }
    }
}

/// A language, a script and a region, padded with zeros.
#[derive(Deserialize)]
struct Lang([u8; 3], Option<[u8; 4]>, Option<[u8; 3]>);

impl From<Lang> for today::Lang {
    fn from(Lang(language, script, region): Lang) -> Self {
        let subtags = [
            Some(&language[..]),
            script.as_ref().map(|it| &it[..]),
            region.as_ref().map(|it| &it[..]),
        ];
        let tag = subtags.into_iter().flatten().collect::<Vec<_>>().join(&b'-');
        String::from_utf8_lossy(&tag).replace('\0', "").parse().unwrap_or_default()
    }
}

#[derive(Deserialize)]
pub struct Document {
    url: String,
    date: Option<String>,
    declared: Option<Lang>,
    lang: Lang,
    machine_translated: bool,
    /// Each with its probability of being boilerplate.
    blocks: Vec<(String, BlockKind, Lang, f32)>,
    base: Option<String>,
    links: Vec<(String, LinkKind, Option<Lang>)>,
}

#[derive(Deserialize)]
enum BlockKind {
    Title,
    Heading(u8),
    Paragraph,
    ListItem,
    Cell,
    Quote,
    Code,
    Other,
}

#[derive(Deserialize)]
enum LinkKind {
    Alternate,
    Anchor,
    Image,
}

impl From<Document> for today::Document {
    fn from(page: Document) -> Self {
        let block = |(text, kind, lang, boilerplate): (_, _, Lang, _)| {
            let kind = match kind {
                BlockKind::Title => today::BlockKind::Title,
                BlockKind::Heading(level) => today::BlockKind::Heading(level),
                BlockKind::Paragraph => today::BlockKind::Paragraph,
                BlockKind::ListItem => today::BlockKind::ListItem,
                BlockKind::Cell => today::BlockKind::Cell,
                BlockKind::Quote => today::BlockKind::Quote,
                BlockKind::Code => today::BlockKind::Code,
                BlockKind::Other => today::BlockKind::Other,
            };
            today::Block { text, kind, lang: lang.into(), boilerplate, key: None, time: None }
        };
        let link = |(href, kind, lang): (_, _, Option<Lang>)| {
            let kind = match kind {
                LinkKind::Alternate => today::LinkKind::Alternate,
                LinkKind::Anchor => today::LinkKind::Anchor,
                LinkKind::Image => today::LinkKind::Image,
            };
            today::Link { href, kind, lang: lang.map(Into::into) }
        };
        Self {
            url: page.url,
            date: page.date,
            declared: page.declared.map(Into::into),
            lang: page.lang.into(),
            machine_translated: page.machine_translated.then(String::new),
            blocks: page.blocks.into_iter().map(block).collect(),
            base: page.base,
            links: page.links.into_iter().map(link).collect(),
            ..Self::default()
        }
    }
}
