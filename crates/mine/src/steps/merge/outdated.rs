//! Translations that have fallen behind their source, told from the text alone.
//!
//! When a source page changes, its new sentences are left without a counterpart, and so are the
//! translations of those that it has lost. Headings, labels and menus come and go for other reasons,
//! so only prose and whole passages count.

use diglot_align::DEFAULT_MIN_SCORE;
use diglot_core::{
    AlignedPages, Flags, Lang, PlacedBead, Reason, ends_sentence, has_stops, text_length,
};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::steps::settle::{JudgedPair, Settled};

/// A sentence of prose has about six words or more.
const PROSE_LETTERS: u32 = 30;
/// A translator may drop or add one short sentence at will. A page lags once its stray sentences have
/// this many letters, or this share of its prose.
const STRAY_LETTERS: u64 = 100;
const STRAY_SHARE: f32 = 0.05;
/// So many stray rows in a run, with as many letters, are a passage of any kind: a list or a listing.
const PASSAGE_ROWS: isize = 3;
/// A free translation scores low, and a quotation is left as it is, so it takes more of those.
const UNLIKE_SHARE: f32 = 0.1;

/// A page pair whose translation lags.
#[derive(Serialize, Deserialize)]
pub(super) struct Lag {
    pub urls: [String; 2],
    /// The share of the source's prose that is translated.
    pub coverage: f32,
    pub gaps: Vec<Gap>,
}

/// A row that the owner should look at.
#[derive(Serialize, Deserialize)]
pub(super) struct Gap {
    pub fault: Fault,
    pub texts: [String; 2],
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Fault {
    /// The source has it, and the translation does not.
    Missing,
    /// It stands in the translation in the source's language.
    Untranslated,
    /// The translation has it, and the source does not.
    Extra,
    /// What stands in its place says something else.
    Reworded,
    NumbersDiffer,
    CodeDiffers,
}

impl Fault {
    pub fn name(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Untranslated => "untranslated",
            Self::Extra => "extra",
            Self::Reworded => "reworded",
            Self::NumbersDiffer => "numbers-differ",
            Self::CodeDiffers => "code-differs",
        }
    }
}

/// How many sentences lack a translation, how many lack a source, and how many differ from theirs.
pub(super) fn counts(gaps: &[Gap]) -> [usize; 3] {
    let mut counts = [0; 3];
    for gap in gaps {
        counts[match gap.fault {
            Fault::Missing | Fault::Untranslated => 0,
            Fault::Extra => 1,
            Fault::Reworded | Fault::NumbersDiffer | Fault::CodeDiffers => 2,
        }] += 1;
    }
    counts
}

pub(super) fn lags(site: &Settled, langs: [Lang; 2]) -> impl Iterator<Item = Lag> {
    let verdict = |found: &JudgedPair| match (found.fate.dropped, found.fate.undecided) {
        (Some(Reason::Rejected), _) => Some((found.unit, false)),
        (None, Some(_)) => Some((found.unit, true)),
        _ => None,
    };
    let verdicts = site.pairs.iter().filter_map(verdict).collect();
    site.kept().filter_map(move |pages| lag(site, &verdicts, pages, langs))
}

/// Whether each unit is a translation, where a reviewer has overruled the run.
type Verdicts = HashMap<usize, bool>;

/// A row of a page's own text.
struct Line<'a> {
    fault: Option<Fault>,
    texts: &'a [String; 2],
    /// The letters of each side that is prose.
    prose: [u64; 2],
    is_code: bool,
}

impl Line<'_> {
    fn is_stray(&self) -> bool {
        matches!(self.fault, Some(Fault::Missing | Fault::Extra))
    }
}

fn lag(site: &Settled, verdicts: &Verdicts, pages: &AlignedPages, langs: [Lang; 2]) -> Option<Lag> {
    let line = |bead: &PlacedBead| {
        let texts = &site.harvest.units[bead.unit as usize].texts;
        let is_code = site.remarks.code.binary_search(&bead.unit).is_ok();
        let prose =
            [0, 1].map(|side| if is_code { 0 } else { prose_letters(&texts[side], langs[side]) });
        Line { fault: fault(site, verdicts, bead), texts, prose, is_code }
    };
    let own = pages.beads.iter().filter(|bead| !bead.flags.contains(Flags::BOILERPLATE));
    own.clone().find_map(|bead| fault(site, verdicts, bead))?;
    let lines = Vec::from_iter(own.map(line));
    let runs = Vec::from_iter(lines.chunk_by(|a, b| a.is_stray() && b.is_stray()));
    let [mut lacking, mut stray, mut unlike] = [0; 3];
    let (mut gaps, mut lags) = (Vec::new(), false);
    for (at, run) in runs.iter().enumerate() {
        // A lone stray is often part of a doubtful pair beside it, or a lead-in that was left out.
        let is_doubtful =
            |at: usize| runs.get(at).is_some_and(|it| it[0].fault == Some(Fault::Reworded));
        let leads_in = run[0].texts.iter().any(|text| text.ends_with([':', '：']));
        let is_sure =
            run.len() > 1 || !(leads_in || is_doubtful(at.wrapping_sub(1)) || is_doubtful(at + 1));
        let is_passage = is_missing_passage(run);
        for &Line { fault, texts, prose, is_code } in *run {
            let (Some(fault), letters) = (fault, prose[0].max(prose[1])) else { continue };
            match fault {
                Fault::NumbersDiffer => lags |= !is_code && (letters > 0 || !has_size(&texts[0])),
                Fault::CodeDiffers => {}
                Fault::Missing if is_passage => lags = true,
                _ if letters == 0 => continue,
                Fault::Missing | Fault::Extra => stray += if is_sure { letters } else { 0 },
                Fault::Untranslated | Fault::Reworded => unlike += letters,
            }
            if matches!(fault, Fault::Missing | Fault::Untranslated | Fault::Reworded) {
                lacking += prose[0];
            }
            gaps.push((fault, texts));
        }
    }
    let prose: u64 = lines.iter().map(|line| line.prose[0]).sum();
    let share = |letters: u64| letters as f32 / prose.max(1) as f32;
    lags |= stray >= STRAY_LETTERS || share(stray) >= STRAY_SHARE || share(unlike) >= UNLIKE_SHARE;
    lags.then(|| Lag {
        urls: [pages.pair.src_url.clone(), pages.pair.trg_url.clone()],
        coverage: 1.0 - share(lacking),
        gaps: gaps.into_iter().map(|(fault, texts)| Gap { fault, texts: texts.clone() }).collect(),
    })
}

/// Whether a label gives the size of a file, which rightly differs from that of its translation.
fn has_size(label: &str) -> bool {
    let is_unit =
        |word: &str| ["kb", "mb", "ko", "mo"].iter().any(|it| it.eq_ignore_ascii_case(word));
    label.split(|c: char| !c.is_alphabetic()).any(is_unit)
}

/// Whether a run of strays has much more of the source than of the translation.
fn is_missing_passage(run: &[Line]) -> bool {
    let rows: isize = run.iter().map(|it| if it.texts[1].is_empty() { 1 } else { -1 }).sum();
    let letters =
        |side: usize| run.iter().map(|it| u64::from(text_length(&it.texts[side]))).sum::<u64>();
    rows >= PASSAGE_ROWS && letters(0) >= letters(1) + STRAY_LETTERS
}

/// The length of a text, or nothing unless it is prose.
fn prose_letters(text: &str, lang: Lang) -> u64 {
    let letters = text_length(text);
    let is_prose = letters >= PROSE_LETTERS && (ends_sentence(text) || !has_stops(lang));
    if is_prose { letters.into() } else { 0 }
}

fn fault(site: &Settled, verdicts: &Verdicts, bead: &PlacedBead) -> Option<Fault> {
    let unit = &site.harvest.units[bead.unit as usize];
    let is_sound =
        verdicts.get(&(bead.unit as usize)).copied().unwrap_or(bead.score >= DEFAULT_MIN_SCORE);
    Some(match unit.broken {
        Some(Reason::Unmatched) if unit.texts[1].is_empty() => Fault::Missing,
        Some(Reason::Unmatched) => Fault::Extra,
        Some(Reason::Copy | Reason::WrongLanguage) => Fault::Untranslated,
        Some(Reason::Code | Reason::NoWords) => return None,
        _ if !is_sound => Fault::Reworded,
        _ if bead.flags.contains(Flags::NUMBERS_DIFFER) => Fault::NumbersDiffer,
        _ if bead.flags.contains(Flags::CODE_DIFFERS) => Fault::CodeDiffers,
        _ => return None,
    })
}
