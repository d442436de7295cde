//! Which characters a glyph stands for.
//!
//! A PDF says so in a map beside each font. Where that is missing, the font's own map is read
//! backwards. So it is for Arabic and Korean, some of whose glyphs Word maps to the wrong letters.

use foldhash::HashMap;
use hayro::hayro_interpret::font::{Glyph, OutlineGlyph};
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::kurbo::Shape;
use skrifa::{FontRef, MetadataProvider};
use unicode_normalization::UnicodeNormalization;

/// It stands for unknown characters, so that their sentence is not trusted.
const UNKNOWN: &str = "\u{fffd}";
/// Letters that share glyphs, which only the PDF can tell apart.
const ALIKE: [&str; 3] = ["يىی", "كک", "هھہە"];

/// What has been found out about the fonts of a document, each known by its key.
#[derive(Default)]
pub(crate) struct Fonts {
    /// The characters of each glyph.
    maps: HashMap<u128, HashMap<u32, Vec<char>>>,
    /// Whether the glyph of a figure is drawn above the line.
    raised: HashMap<(u128, u32), bool>,
}

impl Fonts {
    pub fn text(&mut self, glyph: &Glyph) -> String {
        let stated = glyph.as_unicode().map(|text| match text {
            BfString::Char(c) => c.into(),
            BfString::String(text) => text,
        });
        let is_sound =
            |text: &String| !text.contains(|c: char| c.is_control() && !c.is_whitespace());
        match (stated.filter(is_sound), glyph) {
            (Some(text), Glyph::Outline(glyph)) if text.contains(is_mapped_badly) => {
                let own = self.own(glyph).iter().filter(|&&c| is_mapped_badly(c));
                let own: Vec<String> = own.map(|&c| letters(c.to_string())).collect();
                let is_right = own.is_empty() || own.contains(&letters(text.clone()));
                if is_right { text } else { self.first(glyph, is_mapped_badly).unwrap_or(text) }
            }
            (Some(text), _) => text,
            // TeX's bitmap fonts do not name their glyphs, but keep to its codes.
            (None, Glyph::Type3(glyph)) => match glyph.char_code() as u8 {
                code @ (0x0b..=0x0f | 0x1b..=0x1f) => {
                    ["ff", "fi", "fl", "ffi", "ffl"][usize::from(code % 16 - 11)].into()
                }
                code @ (b' '..=b'~' | 0xc0..) => char::from(code).into(),
                _ => UNKNOWN.into(),
            },
            (None, Glyph::Outline(glyph)) => self
                .first(glyph, |c| !c.is_control())
                .unwrap_or_else(|| if glyph.outline().is_empty() { " " } else { UNKNOWN }.into()),
        }
    }

    /// Fine fonts have small raised figures of their own, which are set like any other glyph.
    pub fn is_raised(&mut self, figure: &OutlineGlyph) -> bool {
        let key = (figure.identifier().font_key(), figure.glyph_id().to_u32());
        *self.raised.entry(key).or_insert_with(|| figure.outline().bounding_box().y0 > 200.0)
    }

    fn first(&mut self, glyph: &OutlineGlyph, is_wanted: fn(char) -> bool) -> Option<String> {
        self.own(glyph).iter().find(|&&c| is_wanted(c)).map(char::to_string)
    }

    fn own(&mut self, glyph: &OutlineGlyph) -> &[char] {
        let read = || {
            let (data, mut map) = (glyph.font_data()?.data, HashMap::<_, Vec<_>>::default());
            let charmap = FontRef::new((*data).as_ref()).ok()?.charmap();
            // The codes of a symbol font are no characters.
            for (code, id) in charmap.mappings().take(1 << 17).filter(|_| !charmap.is_symbol()) {
                map.entry(id.to_u32()).or_default().extend(char::from_u32(code));
            }
            Some(map)
        };
        let map = self
            .maps
            .entry(glyph.identifier().font_key())
            .or_insert_with(|| read().unwrap_or_default());
        map.get(&glyph.glyph_id().to_u32()).map_or(&[], Vec::as_slice)
    }
}

fn is_mapped_badly(c: char) -> bool {
    matches!(c, '\u{621}'..='\u{64a}' | '\u{ac00}'..='\u{d7a3}' | '\u{fb50}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

/// A text in plain letters, with one for all that are alike.
fn letters(text: String) -> String {
    let one =
        |c| ALIKE.iter().find(|it| it.contains(c)).and_then(|it| it.chars().next()).unwrap_or(c);
    text.nfkc().map(one).collect()
}
