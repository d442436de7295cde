//! Two languages side by side, as in a statute, are two texts that each run through all pages.

use foldhash::HashMap;

use super::columns::main_gutter;
use super::lines::Line;

/// How many times more like itself than like the other each side is, if their languages differ.
const CONTRAST: f32 = 1.3;
/// The lines of each side that are compared, at least and at most.
const SAMPLE: [usize; 2] = [4, 2000];

/// The pages of each text: what crosses the page, the left side and the right. Most documents have
/// only the first.
pub(super) fn texts(pages: Vec<Vec<Line>>) -> [Vec<Vec<Line>>; 3] {
    let gutters: Vec<Option<f32>> = pages.iter().map(|page| main_gutter(page)).collect();
    let mut usual: Vec<f32> = gutters.iter().flatten().copied().collect();
    usual.sort_by(f32::total_cmp);
    let usual = usual.get(usual.len() / 2).filter(|_| 2 * usual.len() >= pages.len());
    let mut texts: [Vec<Vec<Line>>; 3] = Default::default();
    let sides: Vec<Vec<usize>> = usual.map_or(Vec::new(), |&usual| {
        // The margins of facing pages differ a little. A gutter further off is within one side.
        let own = gutters.iter().map(|x| x.filter(|x| (x - usual).abs() < 40.0).unwrap_or(usual));
        pages.iter().zip(own).map(|(page, x)| sides(page, x)).collect()
    });
    if !differ(pages.iter().flatten().zip(sides.iter().flatten())) {
        texts[0] = pages;
        return texts;
    }
    for (page, sides) in pages.into_iter().zip(sides) {
        let mut parts: [Vec<Line>; 3] = Default::default();
        page.into_iter().zip(sides).for_each(|(line, side)| parts[side].push(line));
        texts.iter_mut().zip(parts).for_each(|(text, part)| text.push(part));
    }
    texts
}

/// The text to which each line belongs, on a page that is parted at about `x`.
fn sides(page: &[Line], x: f32) -> Vec<usize> {
    let crosses = |row: &[Line]| row.iter().any(|line| line.left < x - line.size && x < line.right);
    let rows: Vec<&[Line]> = page.chunk_by(|a, b| a.row == b.row).collect();
    let bands = rows.chunk_by(|a, b| crosses(a) == crosses(b));
    let sides = bands.flat_map(|band| {
        let lines = || band.iter().copied().flatten();
        let is_parted = !crosses(band[0]) && lines().any(|line| line.right > x);
        lines().map(move |line| if is_parted { 1 + usize::from(line.right > x) } else { 0 })
    });
    sides.collect()
}

/// Whether most lines stand side by side, and the two sides are written with other letters.
fn differ<'a>(lines: impl Iterator<Item = (&'a Line, &'a usize)>) -> bool {
    let mut texts: [Vec<&Line>; 3] = Default::default();
    lines.for_each(|(line, &side)| texts[side].push(line));
    let [across, left, right] = texts;
    let fewer = left.len().min(right.len());
    if fewer < SAMPLE[0].max(across.len()) {
        return false;
    }
    let [left, right] = [left, right].map(|lines| {
        let lines = &lines[..lines.len().min(SAMPLE[1])];
        let (first, second) = lines.split_at(lines.len() / 2);
        [trigrams(first), trigrams(second)]
    });
    let likeness = |a: &Trigrams, b: &Trigrams| -> f32 {
        a.iter().filter_map(|(key, count)| Some(count * b.get(key)?)).sum::<u64>() as f32
            / (length(a) * length(b)).max(1.0)
    };
    let own = likeness(&left[0], &left[1]) + likeness(&right[0], &right[1]);
    own > CONTRAST * (likeness(&left[0], &right[1]) + likeness(&left[1], &right[0]))
}

/// How often each three bytes follow each other.
type Trigrams<'a> = HashMap<&'a [u8], u64>;

fn trigrams<'a>(lines: &[&'a Line]) -> Trigrams<'a> {
    let mut counts = Trigrams::default();
    let all = lines.iter().flat_map(|line| line.text.as_bytes().windows(3));
    all.for_each(|three| *counts.entry(three).or_default() += 1);
    counts
}

fn length(trigrams: &Trigrams) -> f32 {
    (trigrams.values().map(|count| count * count).sum::<u64>() as f32).sqrt()
}
