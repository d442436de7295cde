//! The part of the grid of all alignments that is searched.

use std::ops::Range;

/// How far the path may stray from the diagonal between two distant anchors, for each unit of slack.
const DRIFT: usize = 24;
/// The most slack between two posts on neighbouring lines, where the documents keep in step.
const SLACK_IN_STEP: usize = 2;

/// For each number of source lines consumed, the numbers of target lines that may have been.
pub struct Band {
    rows: Vec<Range<usize>>,
    /// The number of each row's first cell.
    firsts: Vec<usize>,
}

impl Band {
    /// The band along a rising `chain` of anchors, from corner to corner of a grid of `size`.
    ///
    /// It spans each anchor's two neighbours, so one false anchor cannot hold the path, unless all
    /// three are on one diagonal. A gap of any size is a thin rectangle, which costs only its length.
    pub fn around(chain: &[[usize; 2]], size: [usize; 2], slack: usize) -> Self {
        let mut rows = vec![Range { start: usize::MAX, end: 0 }; size[0] + 1];
        let posts: Vec<[usize; 2]> = [&[[0, 0]; 2], chain, &[size; 2]].concat();
        let is_doubted = |three: &&[[usize; 2]]| {
            three.windows(2).any(|two| two[1][0] - two[0][0] != two[1][1] - two[0][1])
        };
        for span in posts.windows(2).chain(posts.windows(3).filter(is_doubted)) {
            let ([top, left], [bottom, right]) = (span[0], span[span.len() - 1]);
            let (height, width) = (bottom - top, right - left);
            let slack = if height.max(width) <= 1 { slack.min(SLACK_IN_STEP) } else { slack };
            let reach = DRIFT * slack * width.max(height) / height.max(1);
            let first = top.saturating_sub(slack - 1);
            for (i, row) in (first..bottom + slack).zip(&mut rows[first..]) {
                let diagonal = left + (i.clamp(top, bottom) - top) * width / height.max(1);
                let start = diagonal.saturating_sub(reach).max(left).saturating_sub(slack - 1);
                let end = ((diagonal + reach).min(right) + slack).min(size[1] + 1);
                *row = row.start.min(start)..row.end.max(end);
            }
        }
        let mut firsts = vec![0];
        rows.iter().for_each(|row| firsts.push(firsts[firsts.len() - 1] + row.len()));
        Self { rows, firsts }
    }

    pub fn rows(&self) -> &[Range<usize>] {
        &self.rows
    }

    pub fn cell_count(&self) -> usize {
        self.firsts[self.rows.len()]
    }

    /// The number of a cell, if it is in the band.
    #[inline]
    pub fn cell(&self, i: usize, j: usize) -> Option<usize> {
        let row = self.rows.get(i)?;
        row.contains(&j).then(|| self.firsts[i] + j - row.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_band_is_connected_and_linear_in_size() {
        for size in [[0, 0], [0, 9], [9, 0], [3, 90_000], [90_000, 3], [50_000, 70_000]] {
            let band = Band::around(&[], size, 1);
            assert!(band.cell(0, 0).is_some() && band.cell(size[0], size[1]).is_some());
            assert!(band.rows.windows(2).all(|rows| rows[1].start < rows[0].end));
            assert!(band.cell_count() <= 60 * (size[0] + size[1] + 1));
        }
    }
}
