//! The size and spacing of a document's body text.

use std::collections::BTreeMap;

use super::lines::Line;

/// That of double spacing, in a tall font.
pub(super) const MAX_LEADING: f32 = 3.0;

/// How the body text is set.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub size: f32,
    /// The distance between the baselines of a paragraph, in ems.
    pub leading: f32,
}

impl Style {
    pub fn of(pages: &[Vec<Line>]) -> Self {
        let size = mode(pages.iter().flatten().map(|line| (line.size, line.text.len())));
        let size = size.unwrap_or(10.0);
        let steps = pages.iter().flat_map(|lines| {
            lines.iter().enumerate().filter_map(move |(at, line)| {
                let is_under = |next: &&Line| next.row > line.row && next.overlaps(line);
                let step = (lines[at..].iter().take(8).find(is_under)?.y - line.y) / line.size;
                // A line that ends a sentence may end a paragraph, and then the step is larger.
                let goes_on =
                    !line.text.ends_with(['.', ':', '。']) && (line.size - size).abs() < 0.5;
                (goes_on && (0.9..MAX_LEADING).contains(&step)).then_some((step, line.text.len()))
            })
        });
        Self { size, leading: mode(steps).unwrap_or(1.25) }
    }
}

/// The value of greatest weight, to the nearest twentieth.
fn mode(values: impl Iterator<Item = (f32, usize)>) -> Option<f32> {
    let mut weights = BTreeMap::<u32, usize>::new();
    for (value, weight) in values {
        *weights.entry((20.0 * value).round() as u32).or_default() += weight;
    }
    weights.into_iter().max_by_key(|&(_, weight)| weight).map(|(value, _)| value as f32 / 20.0)
}
