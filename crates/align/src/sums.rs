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
        self.used += usize::from(*value == 0.0);
        *value += amount;
    }

    /// Hands over every sum, in the order first added to, and starts afresh.
    pub fn drain(&mut self, mut each: impl FnMut(u32, f32)) {
        for &index in &self.touched[..std::mem::take(&mut self.used)] {
            each(index, std::mem::take(&mut self.values[index as usize]));
        }
    }
}

/// Keeps the `count` highest-scored items, best first. Ties go to the lower index.
pub fn keep_best(scored: &mut Vec<(u32, f32)>, count: usize) {
    let order = |a: &(u32, f32), b: &(u32, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    if scored.len() > count {
        scored.select_nth_unstable_by(count, order);
        scored.truncate(count);
    }
    scored.sort_unstable_by(order);
}
