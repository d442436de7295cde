//! The few that are shown of the many that a run finds.

/// The items with the lowest keys of all that were offered. With hashes for keys, it is a random
/// sample that does not depend on their order.
pub(super) struct Sample<T> {
    items: Vec<(u64, T)>,
    capacity: usize,
    /// No item with this key or a higher one can be among the lowest.
    cutoff: u64,
    /// How many were offered.
    pub offered: u64,
}

impl<T> Sample<T> {
    pub fn new(capacity: usize) -> Self {
        Self { items: Vec::new(), capacity: capacity.max(1), cutoff: u64::MAX, offered: 0 }
    }

    /// Offers an item, which is made only if it may be kept.
    pub fn offer(&mut self, key: u64, make: impl FnOnce() -> T) {
        self.offered += 1;
        if key < self.cutoff {
            self.items.push((key, make()));
            if self.items.len() == 2 * self.capacity {
                self.settle();
            }
        }
    }

    /// Offers many, and makes no more of them than can be kept.
    pub fn offer_all<S>(&mut self, mut sources: Vec<(u64, S)>, mut make: impl FnMut(S) -> T) {
        let mut order: Vec<(u64, usize)> = sources.iter().map(|source| source.0).zip(0..).collect();
        if order.len() > self.capacity {
            let (_, &mut first_left_out, _) = order.select_nth_unstable(self.capacity);
            let mut positions = 0..;
            sources.retain(|&(key, _)| (key, positions.next().unwrap_or(0)) < first_left_out);
            self.offered += (order.len() - self.capacity) as u64;
        }
        sources.into_iter().for_each(|(key, source)| self.offer(key, || make(source)));
    }

    /// Puts the items in order, and drops those that are too many.
    pub fn settle(&mut self) {
        self.items.sort_by_cached_key(|&(key, _)| key);
        if let Some(&(key, _)) = self.items.get(self.capacity) {
            self.cutoff = key;
            self.items.truncate(self.capacity);
        }
    }

    /// Settles on three quarters of the items.
    pub fn shrink(&mut self) {
        self.capacity = self.items.len().min(self.capacity) * 3 / 4;
        self.settle();
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        self.items.iter().map(|(_, item)| item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_keys_are_kept_however_they_come() {
        let mut sample = Sample::new(3);
        (0..100).map(|n| n * 37 % 100 + 1).for_each(|key| sample.offer(key, || key));
        sample.offer_all(vec![(9, 9), (0, 0), (8, 8), (7, 7)], |item| item);
        sample.settle();
        assert_eq!(
            (sample.iter().copied().collect::<Vec<_>>(), sample.offered),
            (vec![0, 1, 2], 104)
        );
    }
}
