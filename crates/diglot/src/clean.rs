//! Taking the bad units out of a memory, and changing nothing else.

use std::io::{self, Write};
use std::path::Path;

use diglot_core::{Flags, Lang, Reason, SentencePair, text_length};
use diglot_extract::langid::{identify, knows};
use diglot_ingest::memory::{Content, Memory, Piece};
use diglot_ingest::pairs::{are_swapped, is_key, language_of};
use diglot_job::accounts::Dropped;
use diglot_job::pairing::Pairing;
use diglot_job::{At, Error, Event, Result, Settings};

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
/// The flags that a unit's own two texts can raise. The others need its page, or other units.
const OWN_FLAGS: Flags =
    Flags::NUMBERS_DIFFER.union(Flags::CODE_DIFFERS).union(Flags::PERSONAL_DATA);

/// If one unit in so many looks wrong, the fault may be that a side is not in its language.
const SUSPECT: usize = 5;

/// What [`clean`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cleaned {
    /// The units that were kept.
    pub kept: u64,
    /// Those of them that have no pair in the two languages to judge.
    pub unjudged: u64,
    /// Those of them that were too short to be judged by their meaning.
    pub short: u64,
    /// The units that were taken out, by reason.
    pub rejected: Dropped,
}

/// Writes the good units of a TMX, XLIFF or PO file or of a table to `kept`, byte for byte, and the
/// others to `rejects`, in the same format and each with its reason.
///
/// It fails if many units would go because a side holds keys, or another language.
pub fn clean(
    path: &Path,
    settings: &Settings,
    mut files: [&mut dyn Write; 2],
    notify: &(dyn Fn(Event) + Sync),
) -> Result<Cleaned> {
    let mut pairing = Pairing::load(settings, notify)?;
    if let Some(flag) = pairing.filter.dropped.difference(OWN_FLAGS).names().next() {
        let own = Vec::from_iter(OWN_FLAGS.names()).join(", ");
        return Err(Error::Settings(format!(
            "clean judges each unit by its own two texts, so it cannot drop {flag}; it takes {own}. \
             `diglot score` drops near-duplicates, and pairs by the flags of diglot's own files"
        )));
    }
    pairing.options.keep.extend(LENIENT);
    let langs = pairing.options.langs;
    let mut memory = Memory::open(path, langs, identify).at(path)?;
    // The languages of the two sides, as the first pairs show them.
    let (mut cleaned, mut found) = (Cleaned::default(), None);
    while let pieces = batch(&mut memory).at(path)?
        && !pieces.is_empty()
    {
        settings.hooks.check()?;
        let mut texts: Vec<[&str; 2]> = pieces.iter().flat_map(pairs).collect();
        let is_first = found.is_none() && !texts.is_empty();
        if is_first {
            found = Some([0, 1].map(|side| language_of(&column(&texts, side), identify)));
        }
        let mut sides = found.unwrap_or_default();
        if are_swapped(sides, langs) {
            sides.reverse();
            texts.iter_mut().for_each(|pair| pair.reverse());
        }
        let verdicts = verdicts(&pieces, &texts, &pairing)?;
        if is_first {
            let weak = verdicts.iter().flatten().filter(|it| is_weak(it.0)).count();
            check_sides(&texts, weak, sides, langs).at(path)?;
        }
        for (piece, verdict) in pieces.into_iter().zip(verdicts) {
            if let Some((reason, score)) = verdict {
                cleaned.rejected.add_one(reason);
                let remark = format!("{} (score {score:.3})", reason.name());
                memory.reject(piece, &remark, &mut files).at(path)?;
                continue;
            } else if let Content::Unit(pairs) = &piece.content {
                cleaned.kept += 1;
                let mut finished = pairs.iter().filter(|it| is_translated(it)).peekable();
                match finished.peek() {
                    None => cleaned.unjudged += 1,
                    _ => cleaned.short += u64::from(!finished.flatten().any(|it| is_long(it))),
                }
            }
            memory.keep(piece, &mut files).at(path)?;
        }
    }
    memory.finish(&mut files).at(path)?;
    let weak =
        cleaned.rejected.count(Reason::LowScore) + cleaned.rejected.count(Reason::LengthRatio);
    if weak > cleaned.kept - cleaned.unjudged {
        notify(Event::Warning(&format!(
            "{}: most units look wrong; see whether its two sides are out of step",
            path.display()
        )));
    }
    pairing.conclude([&cleaned.rejected], notify);
    Ok(cleaned)
}

fn column<'a>(texts: &[[&'a str; 2]], side: usize) -> Vec<&'a str> {
    texts.iter().map(|pair| pair[side]).collect()
}

/// Fails if one side of the `texts` holds keys, or if so many are `weak` because it is in another
/// language, as the one that was `found` shows.
fn check_sides(
    texts: &[[&str; 2]],
    weak: usize,
    found: [Option<Lang>; 2],
    langs: [Lang; 2],
) -> io::Result<()> {
    for (side, lang) in langs.into_iter().enumerate() {
        let keyed = texts.iter().filter(|it| is_key(it[side]) && !is_key(it[1 - side]));
        let keys: Vec<&str> = keyed.map(|pair| pair[side]).collect();
        let other = found[side].filter(|it| !it.same_language(lang) && knows(lang));
        let cause = match other {
            _ if 2 * keys.len() > texts.len() => format!("keys such as `{:.60}`", keys[0]),
            Some(other) if SUSPECT * weak > texts.len() => format!("text in {other}"),
            _ => continue,
        };
        return Err(io::Error::other(format!(
            "it has {cause} where {lang} should be, so its units cannot be judged"
        )));
    }
    Ok(())
}

/// Whether a unit goes for what it says, and not for how it is written or at the user's word.
fn is_weak(reason: Reason) -> bool {
    matches!(reason, Reason::LowScore | Reason::LengthRatio)
}

fn batch(memory: &mut Memory) -> io::Result<Vec<Piece>> {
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

/// One long word is a name or an address.
fn is_long(text: &str) -> bool {
    text_length(text) >= MIN_LENGTH && !text.chars().all(|c| c.is_ascii_graphic())
}

fn is_translated(texts: &[String; 2]) -> bool {
    texts.iter().all(|text| !text.is_empty())
}

fn pairs(piece: &Piece) -> impl Iterator<Item = [&str; 2]> {
    let all = if let Content::Unit(pairs) = &piece.content { &pairs[..] } else { &[] };
    all.iter().filter(|it| is_translated(it)).map(|[src, trg]| [src.as_str(), trg])
}

/// For each piece that is to go, why, and its score. A unit stays if any of its forms is right.
fn verdicts(
    pieces: &[Piece],
    texts: &[[&str; 2]],
    pairing: &Pairing,
) -> Result<Vec<Option<(Reason, f32)>>> {
    let scored = if texts.is_empty() { Vec::new() } else { judge(texts, pairing)? };
    let mut found = texts.iter().zip(scored).map(|(&[src, trg], scored)| {
        let (score, flags) = (scored.score, scored.flags);
        let pair = SentencePair {
            src: src.into(),
            trg: trg.into(),
            score,
            flags,
            ..SentencePair::default()
        };
        // A copy is a choice, and a key says nothing.
        let is_telling =
            src != trg && !(is_key(src) || is_key(trg)) && (is_long(src) || is_long(trg));
        let reason = pairing.filter.rejects(&pair, pairing.options.langs);
        let reason =
            scored.broken.filter(|&it| it == Reason::Garbled || reason.is_some()).or(reason);
        reason.filter(|&it| is_telling || !is_weak(it)).map(|reason| (reason, score))
    });
    let verdict = |piece| {
        let own: Vec<_> = found.by_ref().take(pairs(piece).count()).collect();
        own.iter().all(Option::is_some).then(|| own.first().copied().flatten())?
    };
    Ok(pieces.iter().map(verdict).collect())
}
