//! Which side of the language pair a page is on.
//!
//! Half-translated pages are common, so the commonest language of a page does not tell: a page
//! that is one third Japanese and otherwise English is a Japanese page.

use std::collections::BTreeMap;

use diglot_core::{Block, BlockKind, Document, Lang, text_length};
use rayon::prelude::*;

use super::hashed::{Hashed, count_holders};
use crate::text::{SRC, TRG};

/// The share of a page's own text that makes a language count as present.
const PRESENT: f32 = 0.12;
/// On a bilingual page, the share that each language has of what the two have and no other page has.
const HALF: f32 = 0.33;
/// The fewest letters that each has there. A foreign name in a title is not a translation.
const HALF_LETTERS: f32 = 50.0;
/// A block of this size is no mere label.
const PROSE_BYTES: f32 = 60.0;
/// A block on this many pages is furniture, whose language is the template's.
pub const FURNITURE_PAGES: u32 = 8;

/// How much of some text is in the source language, the target language and any other.
#[derive(Clone, Copy, Default)]
struct Shares([f32; 3]);

const OTHER: usize = 2;

impl Shares {
    fn of(self, side: usize) -> f32 {
        self.0[side] / self.0.iter().sum::<f32>().max(f32::MIN_POSITIVE)
    }

    /// The side that has most of the text by far.
    fn mostly(self) -> Option<usize> {
        [SRC, TRG].into_iter().find(|&side| self.of(side) > 0.75)
    }
}

/// Where a page belongs.
#[derive(Clone, Copy)]
pub struct Placement {
    pub side: usize,
    /// Whether it has about as much text of its own in each language, and so may translate itself.
    pub bilingual: bool,
}

/// The place of each page, or `None` for one in another language.
pub fn sides(pages: &[&Hashed], langs: [Lang; 2]) -> Vec<Option<Placement>> {
    let holders = count_holders(pages.iter().map(|page| &page.hashes));
    let profile =
        |page: &&Hashed| shares(page.document, langs, page.hashes.iter().map(|hash| holders[hash]));
    let profiles: Vec<[Shares; 3]> = pages.par_iter().map(profile).collect();
    let present = |own: Shares| [SRC, TRG].map(|side| own.of(side) >= PRESENT);
    let pure = [[true, false], [false, true]]
        .map(|only| profiles.iter().filter(|[own, ..]| present(*own) == only).count() as f32);
    let side = |(page, &[own, furniture, unique]): (&Document, &[Shares; 3])| {
        if is_catalogue(page) {
            return place_catalogue(page, langs);
        }
        let [src, trg] = [SRC, TRG].map(|side| unique.of(side));
        let bilingual = present(own) == [true; 2]
            && src.min(trg) >= (HALF * (src + trg)).max(PRESENT / 2.0)
            && unique.0[SRC].min(unique.0[TRG]) >= HALF_LETTERS;
        if own.of(OTHER) > own.of(SRC) + own.of(TRG) && !bilingual {
            return None;
        }
        let side = match present(own) {
            [false, false] => return None,
            [true, false] => SRC,
            [false, true] => TRG,
            [true, true] => declared_side(page, langs)
                // What was left untranslated also stands on the original page.
                .or(unique.mostly())
                // Translations lag behind, so mixed pages are on the side that is short of pages.
                .or([SRC, TRG].into_iter().find(|&side| 1.25 * pure[side] + 2.0 < pure[1 - side]))
                .or(furniture.mostly())
                .unwrap_or(if own.of(SRC) >= own.of(TRG) { SRC } else { TRG }),
        };
        let wanted = langs[side];
        let other_variant =
            page.declared.is_some_and(|l| wanted.same_language(l) && !wanted.accepts(l));
        (!other_variant || (bilingual && wanted.script().is_some()))
            .then_some(Placement { side, bilingual })
    };
    pages.iter().map(|page| page.document).zip(&profiles).map(side).collect()
}

/// The language that keeps a page off both sides. It is never one of `langs`, though the page's
/// menus may make one of those its main language.
pub fn why_neither(page: &Document, langs: [Lang; 2]) -> String {
    let is_other = |&lang: &Lang| !langs.iter().any(|wanted| wanted.accepts(lang));
    let label = page.declared.filter(|it| it.same_language(page.lang)).unwrap_or(page.lang);
    let variant = page.declared.filter(|&it| langs.iter().any(|wanted| wanted.same_language(it)));
    if let Some(lang) = [label].into_iter().chain(variant).find(is_other) {
        return lang.to_string();
    }
    let mut weights = BTreeMap::<Lang, f32>::new();
    for block in page.blocks.iter().filter(|it| it.lang != Lang::UND && is_other(&it.lang)) {
        *weights.entry(block.lang).or_default() += prose_weight(block);
    }
    match weights.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((lang, _)) => {
            format!("its own text, apart from what other pages share, is mostly in {lang}")
        }
        None => "it has no text of its own in either".to_owned(),
    }
}

/// Whether a page is a locale file that has its strings in several languages.
pub fn is_catalogue(page: &Document) -> bool {
    let mut neighbours = page.blocks.windows(2).take_while(|two| two[0].key.is_some());
    neighbours.any(|two| two[0].key == two[1].key && two[0].lang != two[1].lang)
}

/// A catalogue's originals stand in that of every language, so its shares say nothing.
fn place_catalogue(page: &Document, langs: [Lang; 2]) -> Option<Placement> {
    let has = |side| page.blocks.iter().any(|block| side_of(block.lang, langs) == Some(side));
    let bilingual = has(SRC) && has(TRG);
    let side = side_of(page.lang, langs).or(bilingual.then_some(TRG))?;
    Some(Placement { side, bilingual })
}

/// A block's say in what its page is. Menus and titles are translated where the body is not, so
/// prose has the greater say.
pub fn prose_weight(block: &Block) -> f32 {
    size(block) * (size(block) / PROSE_BYTES).min(1.0)
}

/// Bytes are a fair enough measure: scripts that need more of them need fewer letters.
fn size(block: &Block) -> f32 {
    block.text.len() as f32 * if block.kind == BlockKind::Code { 0.05 } else { 1.0 }
}

/// The side that the site's own label puts a page on.
pub fn declared_side(page: &Document, langs: [Lang; 2]) -> Option<usize> {
    side_of(page.declared?, langs)
}

/// The one side that accepts `lang`. Between two variants of a language, the closer one.
fn side_of(lang: Lang, langs: [Lang; 2]) -> Option<usize> {
    match langs.map(|wanted| wanted.accepts(lang)) {
        [true, false] => Some(SRC),
        [false, true] => Some(TRG),
        [false, false] => None,
        // Of `es` and `es-419`, the narrower takes `es-MX`. Neither of two regions takes `es`.
        [true, true] => langs.iter().position(|&wanted| wanted == lang).or_else(|| {
            let fits = |side: usize| !langs[side].says_more_than(lang);
            let is_narrower = |side: usize| langs[side].says_more_than(langs[1 - side]);
            [SRC, TRG].into_iter().find(|&it| fits(it) && (!fits(1 - it) || is_narrower(it)))
        }),
    }
}

/// The languages of a page's own text, of its furniture, and of what no other page has, given
/// how many pages hold each block.
fn shares(page: &Document, langs: [Lang; 2], holders: impl Iterator<Item = u32>) -> [Shares; 3] {
    let [mut own, mut furniture, mut unique] = [Shares::default(); 3];
    for (block, pages) in page.blocks.iter().zip(holders).filter(|it| it.0.lang != Lang::UND) {
        // Only the site's label can tell pt-BR from pt-PT.
        let side = if langs.iter().all(|wanted| wanted.accepts(block.lang)) {
            declared_side(page, langs).or(side_of(block.lang, langs))
        } else {
            side_of(block.lang, langs)
        };
        let side = side.unwrap_or(OTHER);
        // An untranslated block stands on two pages, and still counts in full.
        own.0[side] += prose_weight(block) / (pages.max(2) - 1) as f32;
        if pages >= FURNITURE_PAGES {
            furniture.0[side] += size(block);
        } else if pages == 1 {
            unique.0[side] += text_length(&block.text) as f32;
        }
    }
    [own, furniture, unique]
}
