//! What the block model sees of a page: numbers that mean the same in any language.
//!
//! A change here needs a new model, and a new version of its format.

use diglot_core::{Block, BlockKind, find_byte};
use foldhash::HashMap;

use super::containers::{Containers, LEVELS, Mass};
use super::cues::Sums;
use super::layout::{Layout, Place};
use super::scaling::{scale, share};

/// Numbers for each block. The first [`CUE_FEATURES`] are left for [`fill_cues`].
pub const FEATURES: usize = CUE_FEATURES + 21 + 9 + 14 + 4 * LEVELS;
const CUE_FEATURES: usize = 4;

/// Puts a block's cue sums into its row.
pub fn fill_cues(row: &mut [f32], [inherited, own, words]: Sums) {
    let total = inherited + own + words;
    row[..CUE_FEATURES]
        .copy_from_slice(&[inherited, own, words, total].map(|sum| sum.clamp(-6.0, 6.0) / 2.0));
}

/// What a block's characters show.
#[derive(Default)]
struct Texture {
    /// In Latin letters: a Chinese, Japanese or Korean character counts three.
    length: u32,
    capitals: u32,
    digits: u32,
    commas: u32,
    stops: u32,
    separators: u32,
}

/// What each byte adds to the counts of a [`Texture`]. Each has eight bits, so one sum makes them all.
static COUNTS: [u64; 256] = {
    let (mut counts, mut at) = ([0; 256], 0);
    while at < counts.len() {
        let byte = at as u8;
        counts[at] = u64::from_le_bytes([
            (byte & 0xc0 != 0x80) as u8,
            matches!(byte, 0xe3..=0xed) as u8,
            byte.is_ascii_uppercase() as u8,
            byte.is_ascii_digit() as u8,
            (byte == b',') as u8,
            (byte == b'.') as u8,
            matches!(byte, b'|' | b'/' | b'>') as u8,
            0,
        ]);
        at += 1;
    }
    counts
};

impl Texture {
    fn of(text: &str) -> Self {
        let mut texture = Self::default();
        for run in text.as_bytes().chunks(u8::MAX.into()) {
            let counts: u64 = run.iter().map(|&byte| COUNTS[usize::from(byte)]).sum();
            let [characters, wide, capitals, digits, commas, stops, separators, _] =
                counts.to_le_bytes().map(u32::from);
            texture.length += characters + 2 * wide;
            texture.capitals += capitals;
            texture.digits += digits;
            texture.commas += commas;
            texture.stops += stops;
            texture.separators += separators;
        }
        let may_be_marks = [0xd8..=0xe0, 0xe3..=0xe3, 0xef..=0xef];
        if (text.len() as u32 > texture.length + 4 || text.ends_with('。'))
            && find_byte(text.as_bytes(), &may_be_marks).is_some()
        {
            texture.commas += text.matches(['，', '、', '،']).count() as u32;
            texture.stops += text.matches(['。', '।', '۔']).count() as u32;
        }
        texture
    }
}

/// A row of [`FEATURES`] for each block of the body, given the page's title.
pub fn describe(layout: &Layout, title: &str, blocks: &[Block], places: &[Place]) -> Vec<f32> {
    let textures: Vec<Texture> = blocks.iter().map(|block| Texture::of(&block.text)).collect();
    let masses: Vec<Mass> =
        textures.iter().zip(places).map(|(t, place)| Mass::of(t.length as f32, place)).collect();
    let containers = Containers::new(layout, places, &masses);
    let page = containers.page();
    let hashes: Vec<u64> = blocks.iter().map(Block::text_hash).collect();
    let mut repeats: HashMap<u64, (u32, bool)> =
        HashMap::with_capacity_and_hasher(blocks.len(), Default::default());
    hashes.iter().for_each(|&hash| repeats.entry(hash).or_default().0 += 1);
    let likenesses: Vec<f32> = blocks.iter().map(|block| likeness(&block.text, title)).collect();
    let headline = headline(blocks, places, &likenesses);
    let prose_before_headline: f32 =
        masses[..headline.unwrap_or(0)].iter().map(|mass| mass.prose).sum();

    let mut rows = Vec::with_capacity(blocks.len() * FEATURES);
    let mut prose_before = 0.0;
    let flag = f32::from;
    for (number, (block, place)) in blocks.iter().zip(places).enumerate() {
        let (texture, mass) = (&textures[number], masses[number]);
        let last =
            block.text.trim_end_matches(['"', '”', '“', '’', '»', ')', '」']).chars().next_back();
        let trails_off =
            block.text.ends_with("...") || block.text.ends_with(['…', ']', '»', '›', '→']);
        let (copies, was_seen) = repeats
            .get_mut(&hashes[number])
            .map_or((1, false), |(copies, seen)| (*copies, std::mem::replace(seen, true)));
        let after_headline = headline.map_or(0.0, |headline| number as f32 - headline as f32);
        rows.extend([0.0; CUE_FEATURES]);
        rows.extend([
            2.0 * scale(mass.length) - 1.0,
            (mass.length / 200.0).min(1.5),
            share(place.linked as f32, place.total as f32),
            share(place.emphasised as f32, place.total as f32),
            2.0 * scale(place.pieces as f32),
            share(texture.capitals as f32, mass.length),
            share(texture.digits as f32, mass.length),
            3.0 * scale(texture.commas as f32),
            3.0 * scale(texture.stops as f32),
            3.0 * scale(texture.separators as f32),
            flag(
                !trails_off
                    && matches!(last, Some('.' | '!' | '?' | '。' | '！' | '？' | '।' | '؟' | '۔')),
            ),
            flag(matches!(last, Some(':' | '：'))),
            flag(trails_off),
            3.0 * scale(copies as f32 - 1.0),
            flag(was_seen),
            likenesses[number],
            share(number as f32, blocks.len() as f32),
            share(prose_before, page.prose),
            scale(after_headline.abs()).copysign(after_headline),
            scale((prose_before - prose_before_headline).max(0.0)),
            scale(page.prose) - 1.0,
        ]);
        rows.extend(kind(block.kind));
        containers.describe(number, &mut rows);
        prose_before += mass.prose;
    }
    rows
}

fn kind(kind: BlockKind) -> [f32; 9] {
    let position = match kind {
        BlockKind::Title | BlockKind::Heading(1) => 0,
        BlockKind::Heading(2) => 1,
        BlockKind::Heading(_) => 2,
        BlockKind::Paragraph => 3,
        BlockKind::ListItem => 4,
        BlockKind::Cell => 5,
        BlockKind::Quote => 6,
        BlockKind::Code => 7,
        BlockKind::Other => 8,
    };
    std::array::from_fn(|other| f32::from(other == position))
}

/// How much of the title a block repeats.
fn likeness(text: &str, title: &str) -> f32 {
    let could_be =
        text.len() <= title.len() + 20 && 5 * text.len() >= title.len() && title.len() < 500;
    let opening = &text[..text.floor_char_boundary(24)];
    if could_be && title.contains(opening) {
        share(text.len() as f32, title.len() as f32).min(1.0)
    } else {
        0.0
    }
}

/// The block that most likely opens the content.
fn headline(blocks: &[Block], places: &[Place], likenesses: &[f32]) -> Option<usize> {
    let merit = |number: usize| {
        let rank = match blocks[number].kind {
            BlockKind::Heading(1) => 0.7,
            BlockKind::Heading(_) => 0.2,
            _ => 0.0,
        };
        likenesses[number] + rank - 0.2 * f32::from(places[number].linked > 0)
    };
    (0..blocks.len())
        .rev()
        .max_by(|&a, &b| merit(a).total_cmp(&merit(b)))
        .filter(|&best| merit(best) > 0.3)
}
