//! The few that are shown of the many that a run finds.

use serde::{Deserialize, Serialize};

/// The items with the lowest keys of all that were offered, up to some weight. With hashes for keys,
/// it is a random sample that does not depend on their order.
#[derive(Serialize, Deserialize)]
pub(super) struct Sample<T> {
    /// Each after its key and its weight.
    items: Vec<(u64, usize, T)>,
    capacity: usize,
    weight: usize,
    /// No item with this key or a higher one can be among the lowest.
    cutoff: u64,
    /// How many were offered.
    pub offered: u64,
}

impl<T> Sample<T> {
    pub fn new(capacity: usize) -> Self {
        Self { items: Vec::new(), capacity, weight: 0, cutoff: u64::MAX, offered: 0 }
    }

    /// Offers an item, which is made only if it may be kept. One that outweighs the whole is not.
    pub fn offer(&mut self, key: u64, weight: usize, make: impl FnOnce() -> T) {
        self.offered += 1;
        if key < self.cutoff && weight <= self.capacity {
            self.items.push((key, weight, make()));
            self.weight += weight;
            if self.weight >= 2 * self.capacity {
                self.settle();
            }
        }
    }

    /// Offers many, each after its key and its weight, and makes no more of them than can be kept.
    pub fn offer_all<S>(
        &mut self,
        mut sources: Vec<(u64, usize, S)>,
        mut make: impl FnMut(S) -> T,
    ) {
        let (capacity, all) = (self.capacity, sources.len());
        sources.retain(|&(key, weight, _)| key < self.cutoff && weight <= capacity);
        let mut order = Vec::from_iter(sources.iter().map(|&(key, weight, _)| (key, weight)));
        order.sort_unstable();
        let mut sum = 0;
        let last = order.iter().find(|(_, weight)| {
            sum += weight;
            sum > capacity
        });
        // The first that does not fit is offered too, so that it sets the cutoff.
        sources.retain(|(key, ..)| last.is_none_or(|last| *key <= last.0));
        self.offered += (all - sources.len()) as u64;
        sources.into_iter().for_each(|(key, weight, it)| self.offer(key, weight, || make(it)));
    }

    /// An empty sample for later offers, which turns down at once what this one would.
    pub fn sequel(&self) -> Self {
        Self { cutoff: self.cutoff, ..Self::new(self.capacity) }
    }

    /// Becomes what it would be, had it been offered all that a `later` one was.
    pub fn add(&mut self, later: Self) {
        let offered = self.offered + later.offered;
        later.items.into_iter().for_each(|(key, weight, item)| self.offer(key, weight, || item));
        self.offered = offered;
        if later.cutoff < self.cutoff {
            self.cutoff = later.cutoff;
            self.items.retain(|&(key, ..)| key <= later.cutoff);
            self.weight = self.items.iter().map(|(_, weight, _)| weight).sum();
        }
    }

    /// Puts the items in order, and drops those that are too many.
    pub fn settle(&mut self) {
        self.items.sort_by_cached_key(|&(key, ..)| key);
        while self.weight > self.capacity
            && let Some((key, weight, _)) = self.items.pop()
        {
            (self.cutoff, self.weight) = (key, self.weight - weight);
        }
    }

    /// Settles on this share of what it holds.
    pub fn shrink(&mut self, share: f64) {
        self.capacity = (self.weight.min(self.capacity) as f64 * share) as usize;
        self.settle();
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        self.items.iter().map(|(.., item)| item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_keys_are_kept_however_they_come() {
        let mut sample = Sample::new(4);
        (0..100).map(|n| n * 37 % 100 + 2).for_each(|key| sample.offer(key, 1, || key));
        sample.offer_all(vec![(9, 1, 9), (1, 2, 1), (0, 5, 0), (7, 1, 7)], |item| item);
        sample.settle();
        assert_eq!((Vec::from_iter(sample.iter().copied()), sample.offered), (vec![1, 2, 3], 104));
    }

    #[test]
    fn samples_of_the_parts_add_up_to_that_of_the_whole() {
        let offer = |sample: &mut Sample<u64>, n: u64| {
            sample.offer(n * 7919 % 61, (n * n % 11) as usize, || n);
        };
        let kept = |mut sample: Sample<u64>| {
            sample.settle();
            (Vec::from_iter(sample.iter().copied()), sample.offered)
        };
        let numbers = Vec::from_iter(0..300);
        for (capacity, size) in (5..90).flat_map(|it| [1, 7, 40, 170].map(|size| (it, size))) {
            let [mut whole, mut sum] = [capacity; 2].map(Sample::new);
            numbers.iter().for_each(|&n| offer(&mut whole, n));
            for (position, part) in numbers.chunks(size).enumerate() {
                let mut own = if position % 2 == 0 { sum.sequel() } else { Sample::new(capacity) };
                part.iter().for_each(|&n| offer(&mut own, n));
                sum.add(own);
            }
            assert_eq!(kept(sum), kept(whole), "{capacity} {size}");
        }
    }
}
