//! The columns of all pages become one text, in which paragraphs run on across their ends.

use super::lines::Line;
use super::paragraphs::{Paragraph, paragraphs};
use super::style::Style;

/// How many paragraphs at the end of a page, and at the top of the next, may be cells of one row.
const CELLS: usize = 16;

/// The running text, and then the footnotes.
pub(super) fn flow(columns: impl Iterator<Item = Vec<Line>>, style: Style) -> Vec<Paragraph> {
    let (mut body, mut notes) = (Vec::<Paragraph>::new(), Vec::new());
    // The last paragraphs of the column before.
    let mut before = 0..0;
    for column in columns {
        let mut column = paragraphs(column, style);
        notes.extend(column.drain(first_note(&column, style)..));
        let is_top = |at: usize| {
            at < CELLS && !column[..at].iter().any(|it| it.first().overlaps(column[at].first()))
        };
        let tops: Vec<bool> = (0..column.len()).map(is_top).collect();
        let start = body.len();
        for (at, paragraph) in column.into_iter().enumerate() {
            // The rest of a cell stands under it, and the rest of a text wherever its column does.
            let is_over = |&at: &usize| body[at].last().overlaps(paragraph.first());
            let text = before.clone().next_back().filter(|&last| at == 0 && !body[last].is_cell);
            let earlier = text.or_else(|| before.clone().rev().find(is_over)).filter(|_| tops[at]);
            let goes_on =
                |it: &&mut Paragraph| style.heading_size(it).is_none() && it.runs_into(&paragraph);
            match earlier.map(|at| &mut body[at]).filter(goes_on) {
                Some(earlier) => earlier.append(paragraph),
                None => body.push(paragraph),
            }
        }
        // A column may be all the rest of one paragraph.
        if body.len() > start {
            before = start.max(body.len().saturating_sub(CELLS))..body.len();
        }
    }
    body.extend(notes);
    let small = body.iter_mut().filter(|it| style.is_small(it));
    small.for_each(|note| drop_glued_mark(&mut note.lines[0].text));
    body
}

/// Some fonts have raised figures of their own, which stand on the line and read as plain ones.
fn drop_glued_mark(note: &mut String) {
    let text = note.trim_start_matches(char::is_numeric);
    let mut letters = text.chars();
    let is_word = letters.next().is_some_and(char::is_uppercase)
        && letters.next().is_some_and(char::is_lowercase);
    if is_word {
        note.drain(..note.len() - text.len());
    }
}

/// Where the footnotes begin: at the first number in the small type that ends the column.
fn first_note(column: &[Paragraph], style: Style) -> usize {
    let is_marked = |paragraph: &Paragraph| paragraph.first().opens_note;
    let Some(last) = column.iter().rposition(|p| !style.is_small(p) && !is_marked(p)) else {
        return column.len();
    };
    let small = &column[last + 1..];
    let is_numbered = |paragraph: &Paragraph| {
        let text = &paragraph.first().text;
        let rest = text.trim_start_matches(char::is_numeric);
        // Neither a year nor the number of a clause.
        let is_number = (1..=3).contains(&(text.chars().count() - rest.chars().count()))
            && !rest.trim_start_matches('.').starts_with(char::is_numeric);
        let is_mark = is_number || text.starts_with(['*', '†']);
        is_mark && !paragraph.is_cell
    };
    let first = small.iter().position(is_marked).or_else(|| small.iter().position(is_numbered));
    last + 1 + first.unwrap_or(small.len())
}
