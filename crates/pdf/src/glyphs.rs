//! The built-in parser: the glyphs of each page, from pdf-extract.

use std::panic::{AssertUnwindSafe, catch_unwind};

use diglot_core::Reason;
use pdf_extract::content::Content;
use pdf_extract::{
    Dictionary, Document, MediaBox, Object, OutputDev, OutputError, Stream, Transform,
};

use crate::content::TextContent;
use crate::lines::{Glyph, Line, lines};
use crate::protocol::Failure;

/// The lines of each page, and the numbers of the pages that failed. Text that runs across the
/// rest of its page, such as a stamp in the margin, comes last, as pages of its own.
pub(crate) fn parse(pdf: &[u8]) -> Result<(Vec<Vec<Line>>, Vec<u32>), Failure> {
    let damaged = |detail: &str| Failure::new(Reason::Damaged, format!("unreadable PDF: {detail}"));
    let mut document = Document::load_mem(pdf).map_err(|error| damaged(&error.to_string()))?;
    // Loading has already tried the empty password.
    if document.is_encrypted() {
        return Err(Failure::new(Reason::Encrypted, "the PDF needs a password"));
    }
    let (mut pages, mut turned, mut bad_pages, mut has_image) = (vec![], vec![], vec![], false);
    for (number, id) in document.get_pages() {
        let mut page = GlyphCollector::default();
        let read = catch_unwind(AssertUnwindSafe(|| {
            let content = TextContent::of_page(&document, id)?;
            has_image |= content.has_image;
            if content.shows_text { page.draw(&mut document, content) } else { Some(()) }
        }));
        let known: usize = page.by_direction.iter().map(Vec::len).sum();
        if !matches!(read, Ok(Some(()))) || page.unknown > known {
            bad_pages.push(number);
        }
        page.by_direction.sort_by_key(Vec::len);
        let [others @ .., main] = page.by_direction.map(lines);
        pages.push(main);
        turned.extend(others.into_iter().filter(|lines| !lines.is_empty()));
    }
    if pages.is_empty() {
        return Err(damaged("no pages"));
    } else if pages.iter().all(Vec::is_empty) {
        if !bad_pages.is_empty() {
            return Err(damaged("its fonts or pages could not be decoded; pdftotext may help"));
        } else if has_image {
            return Err(Failure::new(Reason::Scan, "the PDF has images but no text"));
        }
    }
    pages.append(&mut turned);
    Ok((pages, bad_pages))
}

#[derive(Default)]
struct GlyphCollector {
    /// Glyphs that run right, up, left and down, each turned upright.
    by_direction: [Vec<Glyph>; 4],
    /// How many glyphs stand for no known character.
    unknown: usize,
}

impl GlyphCollector {
    /// Makes `content` the document's only page, and collects its glyphs.
    fn draw(&mut self, document: &mut Document, content: TextContent) -> Option<()> {
        // Generation 1 of object 0 cannot be in use, and the same holds for those after it.
        let [stream, page, tree, root] = [1, 2, 3, 4].map(|generation| (0, generation));
        let bytes = Content { operations: content.operations }.encode().ok()?;
        let node = |entries: Vec<(&str, Object)>| Object::from(Dictionary::from_iter(entries));
        let page_entries = vec![
            ("Type", "Page".into()),
            ("MediaBox", vec![Object::Integer(0); 4].into()),
            ("Resources", node(vec![("Font", content.fonts.into())])),
            ("Contents", stream.into()),
        ];
        document.objects.extend([
            (stream, Stream::new(Dictionary::new(), bytes).into()),
            (page, node(page_entries)),
            (tree, node(vec![("Type", "Pages".into()), ("Kids", vec![page.into()].into())])),
            (root, node(vec![("Pages", tree.into())])),
        ]);
        document.trailer.set("Root", root);
        pdf_extract::output_doc_page(document, self, 1).ok()
    }
}

type Done = Result<(), OutputError>;

impl OutputDev for GlyphCollector {
    fn output_character(
        &mut self,
        m: &Transform,
        width: f64,
        spacing: f64,
        size: f64,
        text: &str,
    ) -> Done {
        if text.chars().all(|c| c == '\u{fffd}' || (c.is_control() && !c.is_whitespace())) {
            self.unknown += 1;
            return Ok(());
        }
        let (x, y) = (m.m31, m.m32);
        let (direction, left, y) = match (m.m11.abs() >= m.m12.abs(), m.m11 + m.m12 > 0.0) {
            (true, true) => (0, x, -y),
            (false, true) => (1, y, x),
            (true, false) => (2, -x, y),
            (false, false) => (3, -y, -x),
        };
        // Slight letter spacing is part of a glyph; more of it is how some programs part words.
        let tracking = if spacing.abs() < 0.15 * size { spacing } else { 0.0 };
        let right = left + (width * size + tracking).max(0.0) * m.m11.hypot(m.m12);
        let place = [left, right, y, size.abs() * m.m21.hypot(m.m22)].map(|n| n as f32);
        let [left, right, y, size] = place;
        if size > 0.0 && place.iter().all(|n| n.is_finite()) {
            self.by_direction[direction].push(Glyph { text: text.into(), left, right, y, size });
        }
        Ok(())
    }

    fn begin_page(&mut self, _: u32, _: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Done {
        Ok(())
    }

    fn end_page(&mut self) -> Done {
        Ok(())
    }

    fn begin_word(&mut self) -> Done {
        Ok(())
    }

    fn end_word(&mut self) -> Done {
        Ok(())
    }

    fn end_line(&mut self) -> Done {
        Ok(())
    }
}
