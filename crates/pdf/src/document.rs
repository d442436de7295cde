//! A whole PDF: which of its pages have text, and which are scans or cannot be read.

use std::panic::{AssertUnwindSafe, catch_unwind};

use diglot_core::Reason;
use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};

use crate::fonts::Fonts;
use crate::glyphs::{self, Drawing};
use crate::layout::{self, Line};
use crate::legible::is_legible;
use crate::ocr::hocr;
use crate::protocol::{Failure, Picture, Recognised, Text};

/// The resolution for which Tesseract was made, in dots to the inch.
const DPI: f32 = 300.0;
/// A larger page is drawn at a lower resolution.
const MAX_SIDE: f32 = 6000.0;
/// A page is a scan if pictures cover this share of it, and it has next to no text but stamps, which
/// stand in the top or bottom eighth.
const SCANNED_SHARE: f64 = 0.5;
const STAMP_BYTES: usize = 20;

/// The text of a PDF, parsed in this process. A [`Reader`](crate::Reader) is the safe way.
pub fn read(pdf: Vec<u8>) -> Result<Text, Failure> {
    Ok(text(&open(pdf)?, &[]))
}

pub(crate) fn open(pdf: Vec<u8>) -> Result<Pdf, Failure> {
    match Pdf::new(pdf) {
        Ok(pdf) if !pdf.pages().is_empty() => Ok(pdf),
        // The empty password has been tried.
        Err(LoadPdfError::Decryption(_)) => {
            Err(Failure::new(Reason::Encrypted, "the PDF needs a password"))
        }
        _ => Err(Failure::new(Reason::Damaged, "unreadable PDF: no page was found")),
    }
}

/// The text of all pages. What was `recognised` on one takes the place of its glyphs.
pub(crate) fn text(pdf: &Pdf, recognised: &[Recognised]) -> Text {
    let (cache, mut fonts) = (InterpreterCache::new(), Fonts::default());
    let (mut bad_pages, mut scans) = (Vec::new(), Vec::new());
    // Text that runs across the rest of its page comes last, as pages of its own.
    let (mut pages, mut turned) = (Vec::new(), Vec::new());
    for (number, page) in (1..).zip(pdf.pages().iter()) {
        if let Ok(at) = recognised.binary_search_by_key(&number, |it| it.page) {
            let glyphs = hocr::glyphs(&recognised[at].hocr);
            bad_pages.extend(glyphs.is_none().then_some(number));
            pages.extend(glyphs.map(layout::lines));
            continue;
        }
        let draw = || {
            let drawing = Drawing::of(page, &cache, &mut fonts);
            (drawing.by_direction, drawing.pictured)
        };
        let Ok((mut by_direction, pictured)) = catch_unwind(AssertUnwindSafe(draw)) else {
            bad_pages.push(number);
            continue;
        };
        let height = page.render_dimensions().1;
        let inner = by_direction[0].iter().filter(|glyph| (glyph.y / height - 0.5).abs() < 0.375);
        let bytes: usize = inner.map(|glyph| glyph.text.len()).sum();
        by_direction.sort_by_key(Vec::len);
        let [others @ .., main] = by_direction.map(layout::lines);
        if pictured > SCANNED_SHARE && bytes < STAMP_BYTES && main.len() < 8 {
            scans.push(number);
        }
        if is_legible(main.iter().map(|line| &*line.text)) {
            pages.push(main);
            turned.extend(others.into_iter().filter(|lines: &Vec<Line>| !lines.is_empty()));
        } else {
            bad_pages.push(number);
        }
    }
    pages.append(&mut turned);
    Text { bad_pages, scans, page_count: pdf.pages().len() as u32, ..layout::text(pages) }
}

/// A page in shades of grey.
pub(crate) fn picture(page: &Page) -> Option<Picture> {
    let (width, height) = page.render_dimensions();
    let scale = (DPI / 72.0).min(MAX_SIDE / width.max(height));
    let pixmap = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let smooth = RenderSettings { force_image_interpolation: true, ..RenderSettings::default() };
    let draw = || hayro::render(page, &RenderCache::new(), &glyphs::settings(), &smooth, &pixmap);
    let pixmap = catch_unwind(AssertUnwindSafe(draw)).ok()?;
    let grey = |[r, g, b]: [u8; 3]| (u16::from(r) + 2 * u16::from(g) + u16::from(b)) / 4;
    let pixels =
        pixmap.data().iter().map(|pixel| grey([pixel.r, pixel.g, pixel.b]) as u8).collect();
    Some(Picture { pixels, width: pixmap.width().max(1).into(), dpi: (72.0 * scale) as u32 })
}
