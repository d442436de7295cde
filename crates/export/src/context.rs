//! Whole page pairs as JSON Lines, in order and with their gaps.

use std::io::{self, Write};

use diglot_core::{Flags, PagePair, Reason, round_score, text_id};
use serde::Serialize;

use crate::escape::clean;
use crate::tsv::list;

/// Two pages and all their beads, in the order of the source.
#[derive(Clone, Debug)]
pub struct Context {
    /// The pages.
    pub pair: PagePair,
    /// The licence that both state.
    pub licence: Option<String>,
    /// The beads.
    pub beads: Vec<ContextBead>,
}

/// A bead in its place.
#[derive(Clone, Debug)]
pub struct ContextBead {
    /// One is empty where a sentence has no counterpart.
    pub texts: [String; 2],
    /// The probability that it is right there.
    pub score: f32,
    /// What to know before relying on it.
    pub flags: Flags,
    /// Whether it is the first of a paragraph.
    pub opens: bool,
    /// Why it is not in the corpus, if it is not.
    pub dropped: Option<Reason>,
}

#[derive(Serialize)]
struct Line<'a> {
    src_url: String,
    trg_url: String,
    src_lang: &'a str,
    trg_lang: &'a str,
    score: f64,
    licence: &'a str,
    beads: Vec<Bead>,
}

#[derive(Serialize)]
struct Bead {
    src_text: String,
    trg_text: String,
    score: f64,
    id: String,
    flags: String,
    paragraph: u32,
    dropped: Option<&'static str>,
}

pub(crate) fn write(out: &mut impl Write, langs: &[String; 2], pages: &Context) -> io::Result<()> {
    let mut paragraph = 0;
    let bead = |(position, bead): (usize, &ContextBead)| {
        let [src, trg] = &bead.texts;
        paragraph += u32::from(bead.opens && position > 0);
        Bead {
            src_text: clean(src),
            trg_text: clean(trg),
            score: round_score(bead.score),
            id: format!("{:016x}", text_id([src, trg])),
            flags: list(bead.flags.names()),
            paragraph,
            dropped: bead.dropped.map(Reason::name),
        }
    };
    let line = Line {
        src_url: clean(&pages.pair.src_url),
        trg_url: clean(&pages.pair.trg_url),
        src_lang: &langs[0],
        trg_lang: &langs[1],
        score: round_score(pages.pair.score),
        licence: pages.licence.as_deref().unwrap_or_default(),
        beads: pages.beads.iter().enumerate().map(bead).collect(),
    };
    serde_json::to_writer(&mut *out, &line)?;
    out.write_all(b"\n")
}
