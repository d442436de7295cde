//! Many short lists in one allocation.

use std::ops::Index;

/// A list of lists, stored end to end (compressed sparse rows).
#[derive(Clone)]
pub struct Rows<T> {
    bounds: Vec<usize>,
    items: Vec<T>,
}

impl<T> Rows<T> {
    pub fn new() -> Self {
        Self::with_capacity(0)
    }

    pub fn with_capacity(items: usize) -> Self {
        Self { bounds: vec![0], items: Vec::with_capacity(items) }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.bounds.push(self.items.len());
    }

    pub fn clear(&mut self) {
        self.bounds.truncate(1);
        self.items.clear();
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        self.bounds.windows(2).map(|bounds| &self.items[bounds[0]..bounds[1]])
    }
}

impl<T: Copy> Rows<T> {
    /// The rows of all the `parts`, in order.
    pub fn concat(parts: Vec<Self>) -> Self {
        let mut all = Self::with_capacity(parts.iter().map(Self::item_count).sum());
        for part in parts {
            all.bounds.extend(part.bounds[1..].iter().map(|bound| all.items.len() + bound));
            all.items.extend(part.items);
        }
        all
    }
}

impl<T: Copy + Default> Rows<T> {
    /// Sorts `(row, item)` pairs into `rows` rows, keeping their order within each.
    pub fn grouped(rows: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut bounds = vec![0; rows + 1];
        pairs.clone().for_each(|(row, _)| bounds[row as usize + 1] += 1);
        (0..rows).for_each(|row| bounds[row + 1] += bounds[row]);
        let mut items = vec![T::default(); bounds[rows]];
        let mut next = bounds.clone();
        pairs.for_each(|(row, item)| {
            items[next[row as usize]] = item;
            next[row as usize] += 1;
        });
        Self { bounds, items }
    }
}

impl<T, R: IntoIterator<Item = T>> FromIterator<R> for Rows<T> {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        let mut all = Self::new();
        rows.into_iter().for_each(|row| all.push(row));
        all
    }
}

impl<T> Index<u32> for Rows<T> {
    type Output = [T];

    fn index(&self, row: u32) -> &[T] {
        &self.items[self.bounds[row as usize]..self.bounds[row as usize + 1]]
    }
}
