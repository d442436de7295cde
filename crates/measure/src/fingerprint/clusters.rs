//! From sketches to clusters.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::sketch::{BANDS, Sketch};

/// How many of its neighbours in a bucket a text is checked against. A site's template can put all
/// its pages in one bucket, and checking every pair of them would never end.
const NEIGHBOURS: usize = 16;

/// For each text, the number of the first text in its cluster.
///
/// A cluster is what chains of `alike` pairs connect. `load` fetches what `alike` needs of a text.
/// If `alike` looks only at the shingles, the clusters do not depend on the order of the texts.
pub fn clusters<T, E>(
    sketches: &[Sketch],
    load: impl FnMut(usize) -> Result<T, E>,
    alike: impl Fn(&T, &T) -> bool,
) -> Result<Vec<u32>, E> {
    let count = u32::try_from(sketches.len()).expect("memory runs out before numbers do");
    let mut forest = Forest { parents: (0..count).collect(), load, alike };
    let sketch = |text: u32| &sketches[text as usize];

    // Copies go first, or those of one text would crowd out its other neighbours.
    let mut keyed: Vec<(u64, u32)> = (0..count).map(|text| (sketch(text).digest, text)).collect();
    keyed.par_sort_unstable();
    keyed.chunk_by(|a, b| a.0 == b.0).try_for_each(|copies| forest.join_alike(copies))?;
    keyed.retain(|&(_, text)| forest.root(text) == text);

    for band in 0..BANDS {
        keyed.par_iter_mut().for_each(|(key, text)| *key = sketch(*text).bands[band].into());
        keyed.par_sort_unstable();
        for bucket in keyed.chunk_by_mut(|a, b| a.0 == b.0) {
            // Texts that agree on the following bands too become neighbours.
            bucket.sort_unstable_by_key(|&(_, text)| {
                let Sketch { bands, digest } = sketch(text);
                (&bands[band..], &bands[..band], digest, text)
            });
            forest.join_alike(bucket)?;
        }
    }
    Ok((0..count).map(|text| forest.root(text)).collect())
}

/// Disjoint sets of texts.
struct Forest<L, A> {
    parents: Vec<u32>,
    load: L,
    alike: A,
}

impl<T, E, L: FnMut(usize) -> Result<T, E>, A: Fn(&T, &T) -> bool> Forest<L, A> {
    fn root(&mut self, mut text: u32) -> u32 {
        while self.parents[text as usize] != text {
            let grandparent = self.parents[self.parents[text as usize] as usize];
            self.parents[text as usize] = grandparent;
            text = grandparent;
        }
        text
    }

    fn join_alike(&mut self, bucket: &[(u64, u32)]) -> Result<(), E> {
        if bucket.windows(2).all(|pair| self.root(pair[0].1) == self.root(pair[1].1)) {
            return Ok(());
        }
        let mut neighbours: VecDeque<(u32, T)> = VecDeque::new();
        for &(_, text) in bucket {
            let loaded = (self.load)(text as usize)?;
            for (neighbour, other) in &neighbours {
                let (a, b) = (self.root(text), self.root(*neighbour));
                if a != b && (self.alike)(&loaded, other) {
                    self.parents[a.max(b) as usize] = a.min(b);
                }
            }
            neighbours.truncate(NEIGHBOURS - 1);
            neighbours.push_front((text, loaded));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::super::{MinHash, Shingles};
    use super::clusters;

    fn cluster(sets: &[Shingles]) -> Vec<u32> {
        let minhash = MinHash::new(0.9, 0);
        let sketches: Vec<_> = sets.iter().map(|set| minhash.sketch(set)).collect();
        let load = |text| Ok::<_, Infallible>(&sets[text]);
        clusters(&sketches, load, |a: &&Shingles, b| a.resembles(b, 0.9)).unwrap()
    }

    /// Pairs of pages that share a template with all the others, and lie about the threshold.
    fn pairs() -> Vec<Shingles> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut draw = |count| (0..count).map(|_| random.u32(..)).collect::<Vec<_>>();
        let (template, mut sets) = (draw(300), Vec::new());
        for pair in 0..1000 {
            let own = draw(60);
            for _ in 0..2 {
                let mut hashes = [&template[..], &own, &draw(10 + pair % 20)].concat();
                hashes.sort_unstable();
                sets.push(Shingles(hashes));
            }
        }
        sets
    }

    #[test]
    fn finds_the_pairs_over_the_threshold_and_no_others() {
        let sets = pairs();
        let roots = cluster(&sets);
        let alike = sets.chunks(2).filter(|pair| pair[0].resembles(&pair[1], 0.9)).count();
        let joined: Vec<_> = (0..sets.len()).filter(|&text| roots[text] as usize != text).collect();
        assert!(joined.iter().all(|&text| sets[text].resembles(&sets[roots[text] as usize], 0.9)));
        assert!(alike == 550 && joined.len() * 100 >= alike * 97, "{} of {alike}", joined.len());
    }

    #[test]
    fn order_does_not_matter() {
        let sets = pairs();
        let mut order: Vec<usize> = (0..sets.len()).collect();
        fastrand::Rng::with_seed(2).shuffle(&mut order);
        let shuffled: Vec<_> = order.iter().map(|&text| sets[text].clone()).collect();
        let mut roots = vec![0; sets.len()];
        order.iter().zip(cluster(&shuffled)).for_each(|(&text, root)| roots[text] = root);
        let joined = |roots: &[u32]| roots.chunks(2).map(|it| it[0] == it[1]).collect::<Vec<_>>();
        assert_eq!(joined(&roots), joined(&cluster(&sets)));
    }
}
