//! Cuts a page at its gutters, into columns in reading order.

use super::lines::{Line, face_right};

/// Narrower lines, in ems, are cells or labels rather than a column's text.
const PROSE_WIDTH: f32 = 9.0;
const MAX_GUTTERS: usize = 64;
const MAX_DEPTH: usize = 12;

/// White space to the left of `x`, from row `first` to row `last`.
struct Gutter {
    x: f32,
    first: usize,
    last: usize,
    /// The lines of text on its poorer side.
    support: usize,
    is_in_table: bool,
}

/// The columns of a page. Text above or below a set of columns is a column too.
pub(super) fn columns(mut page: Vec<Line>) -> Vec<Vec<Line>> {
    face_right(&mut page);
    cut(page, 0)
}

/// Where a page is parted, whether into columns or into the cells of a table.
pub(super) fn main_gutter(page: &[Line]) -> Option<f32> {
    gutters(page).into_iter().max_by_key(|gutter| gutter.support).map(|gutter| gutter.x)
}

fn cut(lines: Vec<Line>, depth: usize) -> Vec<Vec<Line>> {
    let gutters = gutters(&lines).into_iter().filter(|gutter| !gutter.is_in_table);
    let Some(gutter) = gutters.max_by_key(|gutter| gutter.support).filter(|_| depth < MAX_DEPTH)
    else {
        return if lines.is_empty() { vec![] } else { vec![lines] };
    };
    let mut parts: [Vec<Line>; 4] = Default::default();
    for line in lines {
        let part = match line.row {
            row if row < gutter.first => 0,
            row if row > gutter.last => 3,
            _ => 1 + usize::from(line.left >= gutter.x),
        };
        parts[part].push(line);
    }
    parts.into_iter().flat_map(|part| cut(part, depth + 1)).collect()
}

fn is_prose(line: &Line) -> bool {
    line.width() > PROSE_WIDTH * line.size
}

fn gutters(lines: &[Line]) -> Vec<Gutter> {
    let rows: Vec<_> = lines.chunk_by(|a, b| a.row == b.row).collect();
    let mut edges: Vec<_> = lines.iter().filter(|l| is_prose(l)).map(|l| l.left - 2.0).collect();
    edges.sort_by(f32::total_cmp);
    edges.dedup_by(|next, edge| *next - *edge < 2.0);
    let gutters = edges.into_iter().take(MAX_GUTTERS).flat_map(|x| {
        let crosses = move |row: &&[Line]| row.iter().any(|line| line.left < x && x < line.right);
        rows.split(crosses).filter_map(move |rows| gutter(rows, x))
    });
    gutters.filter(|gutter| gutter.support >= 2).collect()
}

/// The gutter at `x` within `rows`, none of which crosses it.
fn gutter(rows: &[&[Line]], x: f32) -> Option<Gutter> {
    let has_right = |row: &&[Line]| row.iter().any(|line| line.left >= x);
    let rows = &rows[rows.iter().position(has_right)?..];
    // The first column may run on below the second, but not past a gap.
    let end = rows.iter().rposition(has_right)?;
    let is_close = |pair: &&[&[Line]]| pair[1][0].y - pair[0][0].y < 3.0 * pair[0][0].size;
    let rows = &rows[..=end + rows[end..].windows(2).take_while(is_close).count()];
    let prose = rows.iter().flat_map(|row| row.iter()).filter(|line| is_prose(line));
    let (left, right): (Vec<&Line>, Vec<&Line>) = prose.partition(|line| line.left < x);
    let support = left.len().min(right.len());
    let is_in_table = support >= 2 && is_table(rows, x);
    Some(Gutter { x, first: rows[0][0].row, last: rows.last()?[0].row, support, is_in_table })
}

/// Whether the paragraphs on the two sides of `x` begin level with each other, as cells do.
fn is_table(rows: &[&[Line]], x: f32) -> bool {
    let [left, right] = [false, true].map(|side| {
        let lines = rows.iter().filter_map(|row| row.iter().find(|line| (line.left >= x) == side));
        let lines: Vec<&Line> = lines.collect();
        let steps = || lines.windows(2).map(|two| (two[1].y - two[0].y, two[1]));
        let least =
            steps().map(|it| it.0).filter(|&it| it > lines[0].size).fold(f32::MAX, f32::min);
        Vec::from_iter(steps().filter(|it| it.0 > 1.15 * least).map(|it| it.1.row))
    });
    let level = left.iter().filter(|row| right.binary_search(row).is_ok()).count();
    level >= 2 && 4 * level >= 3 * left.len().max(right.len())
}
