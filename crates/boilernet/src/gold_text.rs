//! Labels for the pieces of a page, from its main text alone.

use diglot_core::for_each_word;
use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A piece with fewer words could match the text by chance.
const TELLING_WORDS: usize = 6;
/// How many pieces away a short one may find the content that vouches for it.
const SUPPORT_REACH: usize = 3;

fn words(text: &str) -> Vec<u64> {
    let mut words = Vec::new();
    for_each_word(text, |word| words.push(xxh3_64_with_seed(word.to_lowercase().as_bytes(), 0)));
    words
}

/// Whether each piece is part of `gold`: most of its word triples are, and a short one also has
/// content beside it. Text that the page has twice counts only as often as `gold` has it.
pub fn labels<'t>(pieces: impl Iterator<Item = &'t str>, gold: &str) -> Vec<bool> {
    let all = words(gold);
    let lines: HashSet<Vec<u64>> = gold.lines().map(words).collect();
    let short_runs: HashSet<&[u64]> =
        (1..TELLING_WORDS).flat_map(|length| all.windows(length)).collect();
    let mut unclaimed: HashMap<&[u64], u32> = HashMap::default();
    all.windows(3).for_each(|triple| *unclaimed.entry(triple).or_default() += 1);

    let pieces: Vec<Vec<u64>> = pieces.map(words).collect();
    let mut labels = vec![false; pieces.len()];
    // The longest first, so that a teaser cannot take the words of the paragraph that it quotes.
    let mut telling: Vec<usize> =
        (0..pieces.len()).filter(|&n| pieces[n].len() >= TELLING_WORDS).collect();
    telling.sort_by_key(|&number| std::cmp::Reverse((pieces[number].len(), number)));
    for number in telling {
        let triples = || pieces[number].windows(3);
        let found = triples().filter(|triple| unclaimed.get(triple).is_some_and(|&left| left > 0));
        labels[number] = 2 * found.count() > triples().len();
        for triple in triples().filter(|_| labels[number]) {
            unclaimed.get_mut(triple).into_iter().for_each(|left| *left = left.saturating_sub(1));
        }
    }
    let forwards: Vec<usize> = (0..pieces.len()).collect();
    let backwards = forwards.iter().rev().copied().collect();
    for order in [forwards, backwards] {
        let mut distance = usize::MAX;
        for number in order {
            let piece = &pieces[number];
            let reach = if lines.contains(piece) {
                SUPPORT_REACH * piece.len()
            } else {
                piece.len().min(SUPPORT_REACH)
            };
            labels[number] |= distance < reach && short_runs.contains(&piece[..]);
            distance = if labels[number] {
                0
            } else {
                distance.saturating_add(usize::from(!piece.is_empty()))
            };
        }
    }
    labels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_piece_is_content_only_beside_content() {
        let body = "The museum is open on every day of the week.";
        let pieces = [
            "Hours",
            "Home",
            "Shop",
            "News",
            "Contact",
            "Hours",
            body,
            "The museum is open on every day",
            "Top",
        ];
        let expected = [false, false, false, false, false, true, true, false, false];
        assert_eq!(labels(pieces.into_iter(), &format!("Hours\n{body}")), expected);
    }
}
