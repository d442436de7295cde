//! Taking the bad units out of a memory, and changing nothing else.

use std::io::Write;
use std::path::Path;

use diglot_core::{Reason, SentencePair, text_length};
use diglot_ingest::memory::{Content, Memory, Piece};
use diglot_job::accounts::Dropped;
use diglot_job::pairing::Pairing;
use diglot_job::{At, Event, Result, Settings};

use crate::score::judge;

/// The usual `min_score` for [`clean`]. A memory's units were once approved, so only those go that
/// are very likely wrong.
pub const CLEAN_MIN_SCORE: f32 = 0.02;

/// Units that are learned from together, and the most text that they may have.
const BATCH: usize = 20_000;
const BATCH_BYTES: usize = 4 << 20;
/// A shorter text, in Latin letters, has too few words to be judged by.
const MIN_LENGTH: u32 = 30;
/// The rules for a corpus that say nothing against a unit of a memory.
const LENIENT: [Reason; 6] = [
    Reason::NoWords,
    Reason::Copy,
    Reason::Code,
    Reason::WrongLanguage,
    Reason::TooLong,
    Reason::Outscored,
];

/// What [`clean`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cleaned {
    /// The units that were kept.
    pub kept: u64,
    /// Those of them that have no pair in the two languages to judge.
    pub unjudged: u64,
    /// The units that were taken out, by reason.
    pub rejected: Dropped,
}

/// Writes the good units of a TMX, XLIFF or PO file or of a table to `kept`, byte for byte, and the
/// others to `rejects`, in the same format and each with its reason.
pub fn clean(
    path: &Path,
    settings: &Settings,
    [kept, rejects]: [&mut dyn Write; 2],
    notify: &(dyn Fn(Event) + Sync),
) -> Result<Cleaned> {
    let mut pairing = Pairing::load(settings, notify)?;
    pairing.options.keep.extend(LENIENT);
    let (mut memory, mut cleaned) =
        (Memory::open(path, pairing.options.langs).at(path)?, Cleaned::default());
    loop {
        settings.hooks.check()?;
        let pieces = batch(&mut memory).at(path)?;
        if pieces.is_empty() {
            pairing.conclude([&cleaned.rejected], notify);
            return Ok(cleaned);
        }
        let verdicts = verdicts(&pieces, &pairing)?;
        for (piece, verdict) in pieces.into_iter().zip(verdicts) {
            if let Some((reason, score)) = verdict {
                cleaned.rejected.add_one(reason);
                let remark = format!("{} (score {score:.3})", reason.name());
                rejects.write_all(&memory.rejected(&piece, &remark)).at(path)?;
                continue;
            } else if let Content::Unit(pairs) = &piece.content {
                cleaned.kept += 1;
                cleaned.unjudged += u64::from(!pairs.iter().any(is_translated));
            } else {
                rejects.write_all(&memory.rejected(&piece, "")).at(path)?;
            }
            kept.write_all(&memory.unchanged(piece)).at(path)?;
        }
    }
}

fn batch(memory: &mut Memory) -> std::io::Result<Vec<Piece>> {
    let (mut pieces, mut units, mut bytes) = (Vec::new(), 0, 0);
    while units < BATCH
        && bytes < BATCH_BYTES
        && let Some(piece) = memory.read()?
    {
        units += usize::from(matches!(piece.content, Content::Unit(_)));
        // Markup weighs less than text, which is taken apart into words.
        bytes +=
            piece.size() / 8 + pairs(&piece).map(|[src, trg]| src.len() + trg.len()).sum::<usize>();
        pieces.push(piece);
    }
    Ok(pieces)
}

fn is_translated(texts: &[String; 2]) -> bool {
    texts.iter().all(|text| !text.is_empty())
}

fn pairs(piece: &Piece) -> impl Iterator<Item = [&str; 2]> {
    let all = if let Content::Unit(pairs) = &piece.content { &pairs[..] } else { &[] };
    all.iter().filter(|it| is_translated(it)).map(|[src, trg]| [src.as_str(), trg])
}

/// For each piece that is to go, why, and its score. A unit stays if any of its forms is right.
fn verdicts(pieces: &[Piece], pairing: &Pairing) -> Result<Vec<Option<(Reason, f32)>>> {
    let texts: Vec<[&str; 2]> = pieces.iter().flat_map(pairs).collect();
    let scored = if texts.is_empty() { Vec::new() } else { judge(&texts, pairing)? };
    let mut found = texts.iter().zip(scored).map(|(&[src, trg], scored)| {
        let (score, flags) = (scored.score, scored.flags);
        let pair = SentencePair {
            src: src.into(),
            trg: trg.into(),
            score,
            flags,
            ..SentencePair::default()
        };
        // A copy is a choice, and one long word is a name or an address.
        let is_telling = src != trg
            && [src, trg].iter().any(|it| {
                text_length(it) >= MIN_LENGTH && !it.chars().all(|c| c.is_ascii_graphic())
            });
        let reason = pairing.filter.rejects(&pair, pairing.options.langs);
        let reason =
            scored.broken.filter(|&it| it == Reason::Garbled || reason.is_some()).or(reason);
        let is_weak = |it: &Reason| matches!(it, Reason::LowScore | Reason::LengthRatio);
        reason.filter(|it| is_telling || !is_weak(it)).map(|reason| (reason, score))
    });
    let verdict = |piece| {
        let own: Vec<_> = found.by_ref().take(pairs(piece).count()).collect();
        own.iter().all(Option::is_some).then(|| own.first().copied().flatten())?
    };
    Ok(pieces.iter().map(verdict).collect())
}
