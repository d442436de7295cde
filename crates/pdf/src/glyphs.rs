//! The glyphs of a page, as hayro places them.

use diglot_core::{is_mark, is_unspaced};
use hayro::hayro_interpret::font::{self, GlyphRun, PositionedGlyph};
use hayro::hayro_interpret::hayro_cmap::WritingMode;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, RenderContent, SoftMask, TransformExt, interpret_page,
};
use hayro::hayro_syntax::object::{self, Dict, Name};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, Point, Rect, Shape, Vec2};
use unicode_normalization::UnicodeNormalization;

use crate::fonts::Fonts;
use crate::layout::{Glyph, visual};

/// The size of an em in hayro's glyphs.
const EM: f64 = 1000.0;
/// Text that slants more, as a tangent, is a watermark or a stamp. A scan's text may slant a little.
const MAX_SLANT: f64 = 0.18;

/// What is drawn on a page.
pub(crate) struct Drawing<'f> {
    /// Glyphs that run right, down, left and up, each turned upright.
    pub by_direction: [Vec<Glyph>; 4],
    /// The share of the page that pictures cover.
    pub pictured: f64,
    page: Rect,
    fonts: &'f mut Fonts,
    /// The marked content that is open, innermost last.
    spans: Vec<Span>,
}

enum Span {
    Plain,
    Watermark,
    /// The text that stands for all glyphs since there were so many in each direction.
    Replaced(String, [usize; 4]),
}

pub(crate) fn settings() -> InterpreterSettings {
    // Annotations are comments, stamps and what was typed into forms.
    InterpreterSettings { render_content: RenderContent::PAGE, ..InterpreterSettings::default() }
}

impl<'f> Drawing<'f> {
    pub fn of<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>, fonts: &'f mut Fonts) -> Self {
        let (width, height) = page.render_dimensions();
        let area = Rect::new(0.0, 0.0, width.into(), height.into());
        let transform = page.initial_transform(true).to_kurbo();
        let mut drawing = Self {
            by_direction: Default::default(),
            pictured: 0.0,
            page: area,
            fonts,
            spans: Vec::new(),
        };
        let mut context = Context::new(transform, area, cache, page.xref(), settings());
        interpret_page(page, &mut context, &mut drawing);
        drawing.turn_vertical_writing();
        drawing
    }

    /// Some programs write downwards by placing each glyph under the last, and do not say so.
    fn turn_vertical_writing(&mut self) {
        let [across, down, ..] = &mut self.by_direction;
        let is_under = |two: &&[Glyph]| {
            let [x, y] =
                [two[1].left - two[0].left, two[1].y - two[0].y].map(|it| it / two[0].size);
            x.abs() < 0.1 && (0.9..1.3).contains(&y) && two[0].text.starts_with(is_unspaced)
        };
        if 2 * across.windows(2).filter(is_under).count() > across.len() {
            let turned = |it: Glyph| Glyph {
                left: it.y - 0.9 * it.size,
                right: it.y + 0.1 * it.size,
                y: -it.left,
                ..it
            };
            down.extend(across.drain(..).map(turned));
        }
    }

    fn add(&mut self, glyph: &PositionedGlyph, transform: Affine, is_vertical: bool) {
        let [a, b, c, d, x, y] = (transform * glyph.transform()).as_coeffs();
        let (advance, font) = match &**glyph {
            font::Glyph::Outline(it) => (it.advance_width(), it.identifier().font_key()),
            font::Glyph::Type3(it) => (it.advance_width(), 0),
        };
        let (across, up) = (Vec2::new(a, b), Vec2::new(c, d));
        let size = EM * across.cross(up).abs() / across.length();
        let (along, advance) =
            if is_vertical { (-up, EM) } else { (across, advance.map_or(EM / 2.0, f64::from)) };
        let (major, minor) = (along.x.abs().max(along.y.abs()), along.x.abs().min(along.y.abs()));
        // A line that runs off the page is still read to its end.
        let goes_on = |last: &Glyph| {
            (y as f32 - last.y).abs() < 0.1 && (x as f32 - last.right).abs() < last.size
        };
        let is_seen = self.page.inflate(size, size).contains(Point::new(x, y))
            || self.by_direction[0].last().is_some_and(goes_on);
        if !is_seen || minor > MAX_SLANT * major {
            return;
        }
        let (direction, left, y) = match (along.x.abs() == major, along.x + along.y > 0.0) {
            (true, true) => (0, x, y),
            (false, true) => (1, y, -x),
            (true, false) => (2, -x, -y),
            (false, false) => (3, -y, x),
        };
        let (mut text, mut y, mut size) = (visual(self.fonts.text(glyph)), y, size);
        if let font::Glyph::Outline(it) = &**glyph
            && text.starts_with(char::is_numeric)
            && self.fonts.is_raised(it)
        {
            (text, y, size) = (text.nfkc().collect(), y - 0.35 * size, 0.7 * size);
        }
        let span = match &**glyph {
            // A mark has no width, and only its ink shows which letter it stands over.
            font::Glyph::Outline(it) if advance == 0.0 && text.starts_with(is_mark) => {
                let ink = it.outline().bounding_box();
                [ink.center().x; 2]
            }
            _ => [0.0, advance.max(0.0)],
        };
        let place = [left + span[0] * major, left + span[1] * major, y, size].map(|n| n as f32);
        let [left, right, y, size] = place;
        if size > 0.0 && place.iter().all(|n| n.is_finite()) {
            let font = 1 << (font % 64);
            self.by_direction[direction].push(Glyph { text, left, right, y, size, font });
        }
    }
}

/// A string outside a content stream, which is in UTF-16, UTF-8 or, near enough, Latin-1.
fn text_string(bytes: &[u8]) -> String {
    match bytes {
        [0xfe, 0xff, rest @ ..] => {
            let units = rest.as_chunks().0.iter().map(|&unit| u16::from_be_bytes(unit));
            String::from_utf16_lossy(&Vec::from_iter(units))
        }
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        _ => bytes.iter().copied().map(char::from).collect(),
    }
}

impl<'a> Device<'a> for Drawing<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        if !self.spans.iter().any(|span| matches!(span, Span::Watermark)) {
            let is_vertical = run.writing_mode() == WritingMode::Vertical;
            run.glyphs().iter().for_each(|glyph| self.add(glyph, props.transform, is_vertical));
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let covered = props.transform.transform_rect_bbox(pixels).intersect(self.page);
        self.pictured += covered.area() / self.page.area();
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let kind = properties.and_then(|it| it.get::<Name>(b"Subtype"));
        let text = properties.and_then(|it| it.get::<object::String>(b"ActualText"));
        self.spans.push(match text {
            _ if kind.is_some_and(|kind| &*kind == b"Watermark") => Span::Watermark,
            Some(text) => {
                let counts = self.by_direction.each_ref().map(Vec::len);
                Span::Replaced(text_string(text.as_bytes()), counts)
            }
            None => Span::Plain,
        });
    }

    fn end_marked_content(&mut self) {
        let Some(Span::Replaced(text, counts)) = self.spans.pop() else { return };
        for (glyphs, count) in self.by_direction.iter_mut().zip(counts) {
            let Some((first, rest)) = glyphs[count..].split_first_mut() else { continue };
            // The text of several lines has no one place, so their glyphs speak for themselves.
            if rest.iter().all(|glyph| (glyph.y - first.y).abs() < first.size) {
                rest.iter().for_each(|glyph| first.cover(glyph));
                first.text = visual(text);
                return glyphs.truncate(count + 1);
            }
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}

    fn draw_rect(&mut self, _: &Rect, _: DrawProps<'a>, _: &DrawMode) {}

    fn push_clip_path(&mut self, _: &ClipPath) {}

    fn pop_clip(&mut self) {}

    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }

    fn pop_transparency_group(&mut self) {}
}
