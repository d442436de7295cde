//! Pages that should be in one piece.

use foldhash::HashMap;

/// Disjoint sets of pages (union-find).
#[derive(Default)]
pub struct Groups<'a> {
    numbers: HashMap<&'a str, usize>,
    /// Each page's address and a page that is nearer to the head of its group, or else itself.
    pages: Vec<(&'a str, usize)>,
    /// For a head, the distinct pages of its group, and the weight of all.
    sizes: Vec<(usize, u64)>,
}

impl<'a> Groups<'a> {
    /// Adds a page as a group of its own. Captures of one address are one page.
    pub fn add(&mut self, url: &'a str, weight: u64) {
        let number = *self.numbers.entry(url).or_insert(self.pages.len());
        if number == self.pages.len() {
            self.pages.push((url, number));
            self.sizes.push((1, 0));
        }
        self.sizes[number].1 += weight;
    }

    fn head(&mut self, mut page: usize) -> usize {
        while self.pages[page].1 != page {
            self.pages[page].1 = self.pages[self.pages[page].1].1;
            page = self.pages[page].1;
        }
        page
    }

    /// Makes a duplicate and its original one page.
    pub fn identify(&mut self, urls: [&String; 2]) {
        let [a, b] = urls.map(|url| self.head(self.numbers[&**url]));
        if a != b {
            self.pages[a].1 = b;
            self.sizes[b].1 += self.sizes[a].1;
        }
    }

    /// Joins the groups of two pages, unless they would weigh more than `limit`. A page that is still
    /// alone joins in any case, since two long books must meet too.
    pub fn join(&mut self, urls: [&String; 2], limit: u64) {
        let [a, b] = urls.map(|url| self.head(self.numbers[&**url]));
        let [(first, one), (second, other)] = [self.sizes[a], self.sizes[b]];
        if a != b && (one + other <= limit || first.min(second) == 1) {
            (self.pages[a].1, self.sizes[b]) = (b, (first + second, one + other));
        }
    }

    /// The addresses of each group in their order, and its weight.
    pub fn finish(mut self) -> Vec<(Vec<&'a str>, u64)> {
        let mut members = vec![Vec::new(); self.pages.len()];
        for page in 0..self.pages.len() {
            members[self.head(page)].push(self.pages[page].0);
        }
        members.iter_mut().for_each(|urls| urls.sort_unstable());
        let weights = self.sizes.into_iter().map(|(_, weight)| weight);
        members.into_iter().zip(weights).filter(|(urls, _)| !urls.is_empty()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_page_always_joins_and_groups_do_so_up_to_their_limit() {
        let (urls, mut groups) =
            (["a", "b", "c", "d", "e", "f"].map(String::from), Groups::default());
        urls.iter().zip([1, 2, 1, 3, 8, 9]).for_each(|(url, weight)| groups.add(url, weight));
        for pages in [[1, 0], [0, 1], [2, 3], [4, 5], [4, 0], [3, 0]] {
            groups.join(pages.map(|at| &urls[at]), 7);
        }
        assert_eq!(groups.finish(), [(vec!["a", "b", "c", "d"], 7), (vec!["e", "f"], 17)]);
    }

    #[test]
    fn a_page_with_its_duplicates_is_still_alone() {
        let ([a, b, c, d], mut groups) =
            (&["a", "b", "c", "d"].map(String::from), Groups::default());
        [a, b, c, d].into_iter().for_each(|url| groups.add(url, 5));
        groups.identify([b, a]);
        groups.identify([d, c]);
        groups.join([c, a], 1);
        assert_eq!(groups.finish(), [(vec!["a", "b", "c", "d"], 20)]);
    }
}
