//! Sums over a large index space of which each use touches little.

/// A sparse accumulator: as fast as an array to add to, and emptied in the time it took to fill.
pub struct Sums {
    values: Vec<f32>,
    touched: Vec<u32>,
    used: usize,
}

impl Sums {
    pub fn new(size: usize) -> Self {
        Self { values: vec![0.0; size], touched: vec![0; size + 1], used: 0 }
    }

    /// Adds `amount`, which must be above zero.
    #[inline]
    pub fn add(&mut self, index: u32, amount: f32) {
        debug_assert!(amount > 0.0);
        let value = &mut self.values[index as usize];
        // Written either way and kept only if new, since a branch here cannot be predicted.
        self.touched[self.used] = index;
        self.used += usize::from(value.to_bits() == 0);
        *value += amount;
    }

    /// Hands over every sum, in the order first added to, and starts afresh.
    pub fn drain(&mut self, mut each: impl FnMut(u32, f32)) {
        for &index in &self.touched[..std::mem::take(&mut self.used)] {
            each(index, std::mem::take(&mut self.values[index as usize]));
        }
    }

    /// The `count` greatest sums, as [`keep_best`] orders them. It starts afresh.
    pub fn take_best(&mut self, count: usize) -> Vec<(u32, f32)> {
        let (mut best, mut least) = (Vec::with_capacity(4 * count), 0.0);
        self.drain(|index, sum| {
            best.extend((sum >= least).then_some((index, sum)));
            if best.len() == 4 * count {
                keep_best(&mut best, count);
                least = best[count - 1].1;
            }
        });
        keep_best(&mut best, count);
        best
    }
}

/// Keeps the `count` highest-scored items, best first. Ties go to the lower index.
pub fn keep_best(scored: &mut Vec<(u32, f32)>, count: usize) {
    // One integer compares much sooner. The bits of a number rise with its distance from zero.
    let key = |&(index, score): &(u32, f32)| {
        let flipped = if score.is_sign_positive() { u32::MAX >> 1 } else { 0 };
        u64::from(score.to_bits() ^ flipped) << u32::BITS | u64::from(index)
    };
    if scored.len() > count {
        scored.select_nth_unstable_by_key(count, key);
        scored.truncate(count);
    }
    scored.sort_unstable_by_key(key);
}

/// A sort key in the order of its `parts`, which compares with no branch.
#[inline]
pub fn packed(parts: [u32; 3]) -> u128 {
    parts.into_iter().fold(0, |key, part| key << u32::BITS | u128::from(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_come_first_whatever_their_signs() {
        let mut scored = Vec::from_iter((0..).zip([-3.0, 0.5, -0.25, 2.0, 0.0, 0.5, -7.0]));
        keep_best(&mut scored, 6);
        assert_eq!(Vec::from_iter(scored.iter().map(|it| it.0)), [3, 1, 5, 4, 2, 0]);
    }

    #[test]
    fn the_best_sums_are_those_that_sorting_all_gives() {
        let mut all = Vec::from_iter((0..500).rev().map(|it| (it, (it * it % 61 + 1) as f32)));
        let mut sums = Sums::new(all.len());
        all.iter().for_each(|&(index, amount)| sums.add(index, amount));
        keep_best(&mut all, 12);
        assert_eq!(sums.take_best(12), all);
        assert_eq!(sums.take_best(12), []);
    }
}
