//! Tesseract's words and their boxes, as glyphs for the layout.

use diglot_core::is_unspaced;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::layout::{Glyph, visual};

/// Points to the pixel at the usual resolution. Only running heads are found by a distance in points.
const SCALE: f32 = 72.0 / 300.0;
/// A page on which Tesseract is less sure of its letters, of 100, is not read rightly.
const MIN_CONFIDENCE: f32 = 60.0;

pub(super) fn is_whole(hocr: &str) -> bool {
    hocr.trim_end().ends_with("</html>")
}

/// A line's baseline, at its left end and by its slope, and the size of its type.
#[derive(Clone, Copy, Default)]
struct Baseline {
    x: f32,
    y: f32,
    slope: f32,
    size: f32,
}

struct Word {
    text: String,
    left: f32,
    right: f32,
    line: Baseline,
    confidence: f32,
}

/// None if the page could not be read with any confidence.
pub(crate) fn glyphs(hocr: &str) -> Option<Vec<Glyph>> {
    let words = words(hocr)?;
    let letters = |word: &Word| word.text.chars().count() as f32;
    let sure: f32 = words.iter().map(|word| letters(word) * word.confidence).sum();
    // Tesseract reads some sideways lines, but gives no baseline for them.
    let is_sideways = 2 * hocr.matches("textangle").count() > hocr.matches("x_size").count();
    if is_sideways || sure < MIN_CONFIDENCE * words.iter().map(letters).sum::<f32>() {
        return None;
    }
    let median = |of: fn(&Baseline) -> f32| {
        let mut values: Vec<f32> = words.iter().map(|word| of(&word.line)).collect();
        values.sort_by(f32::total_cmp);
        values.get(values.len() / 2).copied().unwrap_or_default()
    };
    let (skew, usual) = (median(|line| line.slope), median(|line| line.size));
    let glyph = |Word { text, left, right, line, .. }: Word| {
        // Sizes are measured from ink, and so vary with the letters of a line.
        let size = if (0.7..1.2).contains(&(line.size / usual)) { usual } else { line.size };
        // The page is turned straight.
        let (y, shift) = (line.y - skew * line.x, skew * line.y);
        // Ink is narrower than the type that it stands for.
        let [left, right] = [left + shift - 0.04 * size, right + shift + 0.04 * size];
        let space = if text.ends_with(|c| is_unspaced(c) && c >= '\u{2e80}') { "" } else { " " };
        let [left, right, y, size] = [left, right, y, size].map(|pixels| SCALE * pixels);
        Glyph { text: visual(text) + space, left, right, y, size, font: 0 }
    };
    Some(words.into_iter().map(glyph).filter(|glyph| glyph.size > 0.0).collect())
}

/// The words of a page, in no certain order.
pub(super) fn texts(hocr: &str) -> Vec<String> {
    words(hocr).into_iter().flatten().map(|word| word.text).collect()
}

fn words(hocr: &str) -> Option<Vec<Word>> {
    let (mut xml, mut words, mut line) = (Reader::from_str(hocr), Vec::new(), Baseline::default());
    loop {
        let span = match xml.read_event().ok()? {
            Event::Start(span) => span,
            Event::Eof => return Some(words),
            _ => continue,
        };
        let Some([left, _, right, bottom]) = property(&span, "bbox") else { continue };
        if let Some([size]) = property(&span, "x_size") {
            let [slope, rise] = property(&span, "baseline").unwrap_or_default();
            line = Baseline { x: left, y: bottom + rise, slope, size };
        } else if let Some([confidence]) = property(&span, "x_wconf") {
            let text = unescape(&xml.read_text(span.name()).ok()?).ok()?.trim().to_owned();
            words.extend((!text.is_empty()).then_some(Word {
                text,
                left,
                right,
                line,
                confidence,
            }));
        }
    }
}

/// The numbers of a property in a title such as `bbox 1 2 3 4; x_wconf 96`.
fn property<const N: usize>(element: &BytesStart, name: &str) -> Option<[f32; N]> {
    let title = element.try_get_attribute("title").ok()??.value;
    let numbers = title.split(';').find_map(|property| property.trim().strip_prefix(name))?;
    let numbers = numbers
        .split_whitespace()
        .map_while(|it| it.parse().ok().filter(|it: &f32| it.is_finite()));
    Vec::from_iter(numbers).try_into().ok()
}
