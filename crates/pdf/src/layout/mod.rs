//! From the glyphs of all pages to the blocks of the document.
//!
//! Distances are in ems, that is, in units of the font size. `y` is a baseline and grows downwards.

mod bidi;
mod cells;
mod columns;
mod flow;
mod joining;
mod lines;
mod margins;
mod marks;
mod ornaments;
mod paragraphs;
mod parallel;
mod rows;
mod shifted;
mod spacing;
mod spellings;
mod style;
mod words;

use std::collections::BTreeSet;

use diglot_core::{Block, BlockKind};

pub(crate) use self::bidi::visual;
use self::lines::{BULLETS, DASHES};
pub(crate) use self::lines::{Line, lines};
use self::paragraphs::Paragraph;
use self::spacing::Spacing;
use self::spellings::Spellings;
use self::style::Style;
pub(crate) use self::words::Glyph;
use crate::protocol::Text;

impl Style {
    fn is_small(self, paragraph: &Paragraph) -> bool {
        paragraph.first().size < 0.93 * self.size
    }

    /// The size of a heading, in half points.
    fn heading_size(self, paragraph: &Paragraph) -> Option<u32> {
        let size = paragraph.first().size;
        (size > 1.12 * self.size && paragraph.lines.len() <= 4).then(|| (2.0 * size).round() as u32)
    }
}

/// Footnotes and running heads come last. Pages break at other places in a translation, so only
/// then are both in the same order.
pub(crate) fn text(mut pages: Vec<Vec<Line>>) -> Text {
    let (style, spellings, spacing) =
        (Style::of(&pages), Spellings::of(&pages), Spacing::of(&pages));
    for page in &mut pages {
        ornaments::drop_line_numbers(page);
        ornaments::join_initials(page, style, &spellings);
    }
    let mut seen = BTreeSet::new();
    let running =
        margins::take(&mut pages, style).into_iter().filter(|it| seen.insert(it.text.clone()));
    let running =
        running.map(|line| Block { text: line.text, kind: BlockKind::Other, ..Block::default() });
    let [body, left, right] = parallel::texts(pages).map(|pages| {
        let paragraphs = flow::flow(pages.into_iter().flat_map(columns::columns), style);
        blocks(&paragraphs, style, |lines| joining::join(lines, &spellings, &spacing))
    });
    Text { body, sides: [left, right], running: running.collect(), ..Text::default() }
}

fn blocks(paragraphs: &[Paragraph], style: Style, join: impl Fn(&[Line]) -> String) -> Vec<Block> {
    let sizes: BTreeSet<_> = paragraphs.iter().filter_map(|it| style.heading_size(it)).collect();
    let block = |paragraph: &Paragraph| {
        let kind = match style.heading_size(paragraph) {
            Some(size) => BlockKind::Heading(sizes.range(size..).take(6).count() as u8),
            None if paragraph.is_cell => BlockKind::Cell,
            None if paragraph.is_item() => BlockKind::ListItem,
            None => BlockKind::Paragraph,
        };
        let text = join(&paragraph.lines);
        let dashed = text.strip_prefix(DASHES).filter(|it| it.is_empty() || it.starts_with(' '));
        let text = dashed.unwrap_or(&text).trim_start_matches(BULLETS).to_owned();
        Block { text, kind, ..Block::default() }
    };
    paragraphs.iter().map(block).collect()
}
