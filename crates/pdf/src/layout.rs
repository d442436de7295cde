//! From the lines of all pages to the blocks of the document.

use std::collections::BTreeSet;

use diglot_core::{Block, BlockKind};

use crate::columns::columns;
use crate::joining::Spellings;
use crate::lines::{BULLETS, Line};
use crate::margins;
use crate::paragraphs::{Paragraph, paragraphs};
use crate::style::Style;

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
pub(crate) fn blocks(mut pages: Vec<Vec<Line>>) -> Vec<Block> {
    let style = Style::of(&pages);
    let spellings = Spellings::of(pages.iter().flatten());
    let running = margins::take(&mut pages, style);
    let (mut body, mut notes) = (Vec::<Paragraph>::new(), Vec::new());
    for column in pages.into_iter().flat_map(columns) {
        let mut column = paragraphs(column, style);
        notes.extend(column.drain(first_note(&column, style)..));
        let mut column = column.into_iter().peekable();
        if let Some(last) = body.last_mut()
            && style.heading_size(last).is_none()
            && let Some(rest) = column.next_if(|first| last.runs_into(first))
        {
            last.append(rest);
        }
        body.extend(column);
    }
    let sizes: BTreeSet<_> = body.iter().filter_map(|p| style.heading_size(p)).collect();
    let text = body.iter().chain(&notes).map(|paragraph| {
        let kind = match style.heading_size(paragraph) {
            Some(size) => BlockKind::Heading(sizes.range(size..).take(6).count() as u8),
            None if paragraph.is_cell => BlockKind::Cell,
            None if paragraph.is_item() => BlockKind::ListItem,
            None => BlockKind::Paragraph,
        };
        let text = spellings.join(&paragraph.lines);
        let dashed = ["- ", "– ", "— ", "* ", "· "].iter().find_map(|dash| text.strip_prefix(dash));
        let text = dashed.unwrap_or(&text).trim_start_matches(BULLETS).to_owned();
        Block { text, kind, ..Block::default() }
    });
    let mut seen = BTreeSet::new();
    let running = running.into_iter().filter(|line| seen.insert(line.text.clone())).map(|line| {
        Block { text: line.text, kind: BlockKind::Other, boilerplate: 1.0, ..Block::default() }
    });
    text.chain(running).collect()
}

/// Where the footnotes begin: at the first number in the small type that ends the column.
fn first_note(column: &[Paragraph], style: Style) -> usize {
    let is_marked = |paragraph: &Paragraph| paragraph.first().opens_note;
    let Some(last) = column.iter().rposition(|p| !style.is_small(p) && !is_marked(p)) else {
        return column.len();
    };
    let small = &column[last + 1..];
    let is_numbered =
        |p: &Paragraph| p.first().text.starts_with(|c: char| c.is_numeric() || "*†".contains(c));
    let first = small.iter().position(is_marked).or_else(|| small.iter().position(is_numbered));
    last + 1 + first.unwrap_or(small.len())
}
