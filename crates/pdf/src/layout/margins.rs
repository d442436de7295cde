//! Finds running heads, running feet and page numbers.

use diglot_core::ends_sentence;
use foldhash::HashMap;

use super::lines::Line;
use super::style::Style;

/// How many rows a head or a foot can have.
const ROWS: usize = 5;

/// Heights are compared in steps of so many points.
const STEP: f32 = 4.0;

/// A row at the edge of a page, set apart from the text.
struct Candidate {
    page: usize,
    row: usize,
    height: i32,
    /// Its text without numbers, which change from page to page.
    words: String,
    is_number: bool,
    is_sentence: bool,
}

/// Takes the running heads and feet off the pages.
pub(super) fn take(pages: &mut [Vec<Line>], style: Style) -> Vec<Line> {
    let mut candidates = Vec::new();
    for (page, lines) in pages.iter().enumerate() {
        let mut rows: Vec<_> = lines.chunk_by(|a, b| a.row == b.row).collect();
        let head = edge(page, &rows, style);
        rows.drain(..head.len());
        rows.reverse();
        candidates.extend(head.into_iter().chain(edge(page, &rows, style)));
    }
    // Nothing is in the margin at a height where other pages have their text.
    let mut texts = HashMap::<_, usize>::default();
    let lines = pages.iter().flat_map(|lines| lines.chunk_by(|a, b| a.row == b.row));
    lines.for_each(|row| *texts.entry(height(row)).or_default() += 1);
    let mut apart = HashMap::<_, usize>::default();
    candidates.iter().for_each(|row| *apart.entry(row.height).or_default() += 1);
    candidates.retain(|row| row.is_number || 3 * apart[&row.height] > 2 * texts[&row.height]);
    let mut repeats = HashMap::<_, usize>::default();
    for row in &candidates {
        *repeats.entry((row.height, &row.words)).or_default() += 1;
    }
    let enough = pages.len().div_ceil(2).clamp(2, 3);
    // The pages of a scan lie a little higher or lower.
    let runs = |row: &Candidate| {
        let near = (-1..=1).filter_map(|step| repeats.get(&(row.height + step, &row.words)));
        row.is_number || near.sum::<usize>() >= enough
    };
    // The head of a short chapter is not repeated, but it stands where the others do.
    let mut heights = HashMap::<_, usize>::default();
    for row in candidates.iter().filter(|row| runs(row)) {
        *heights.entry(row.height).or_default() += 1;
    }
    let is_usual = |height| heights.get(height).is_some_and(|&n| n >= enough.max(pages.len() / 3));
    let running: Vec<_> =
        candidates.iter().filter(|r| runs(r) || (is_usual(&r.height) && !r.is_sentence)).collect();
    let mut taken = Vec::new();
    for row in running {
        taken.extend(pages[row.page].extract_if(.., |line| line.row == row.row));
    }
    taken
}

/// The first of `rows` up to a gap, if they are few and in no large type.
fn edge(page: usize, rows: &[&[Line]], style: Style) -> Vec<Candidate> {
    let is_gap = |pair: &[&[Line]]| (pair[0][0].y - pair[1][0].y).abs() > 1.8 * style.size;
    let count = rows.windows(2).take(ROWS).position(is_gap).map_or(0, |at| at + 1);
    let small = rows[..count].iter().take_while(|row| row[0].size < 1.15 * style.size);
    let candidate = |row: &&[Line]| {
        let text: String = row.iter().map(|line| &*line.text).collect();
        let mut words: String = text.chars().filter(|c| c.is_alphabetic()).collect();
        let is_number = text.len() < 12 && words.chars().all(|c| "ivx".contains(c));
        if is_number {
            words.clear();
        }
        Candidate {
            page,
            row: row[0].row,
            height: height(row),
            words,
            is_number,
            is_sentence: ends_sentence(&text),
        }
    };
    small.map(candidate).collect()
}

fn height(row: &[Line]) -> i32 {
    (row[0].y / STEP).round() as i32
}
