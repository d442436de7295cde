//! A text as a set of overlapping runs of words.

use diglot_core::{compose, for_each_word};

use super::mix;

/// The words in a shingle.
const WIDTH: usize = 5;

/// The hashes of a text's runs of five words, in any case. Numbers are words.
///
/// The text's first words end shorter runs, so that the shortest text has some.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shingles(pub(super) Vec<u32>);

impl Shingles {
    /// The shingles of the text that `parts` make up.
    pub fn new<'a>(parts: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut hashes, mut window) = (Vec::new(), [0; WIDTH]);
        for part in parts {
            hashes.reserve(part.len() / 5);
            for_each_word(&compose(part), |word| {
                window = std::array::from_fn(|i| if i + 1 < WIDTH { window[i + 1] } else { 0 });
                window[WIDTH - 1] = hash_word(word);
                let run = window.iter().fold(0, |run: u64, word| run.rotate_left(11) ^ word);
                hashes.push(mix(run) as u32);
            });
        }
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    /// Whether the text has no words.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the Jaccard similarity of the two sets is `threshold` or more.
    pub fn resembles(&self, other: &Self, threshold: f64) -> bool {
        let (a, b) = (&self.0, &other.0);
        let total = (a.len() + b.len()) as f64;
        // The margin keeps a similarity of just the threshold from being lost to rounding.
        let needed = (total * threshold / (1.0 + threshold) - 1e-9).ceil() as usize;
        let (mut i, mut j, mut shared) = (0, 0, 0);
        while shared < needed && shared + (a.len() - i).min(b.len() - j) >= needed {
            let (x, y) = (a[i], b[j]);
            shared += usize::from(x == y);
            i += usize::from(x <= y);
            j += usize::from(y <= x);
        }
        shared >= needed
    }

    /// A form for a temporary file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|hash| hash.to_le_bytes()).collect()
    }

    /// The reverse of [`Self::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.as_chunks().0.iter().map(|&hash| u32::from_le_bytes(hash)).collect())
    }
}

fn hash_word(word: &str) -> u64 {
    let add = |hash: u64, c: char| (hash ^ u64::from(c)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    word.chars().fold(1, |hash, c| match c {
        _ if c.is_ascii() => add(hash, c.to_ascii_lowercase()),
        // From Hebrew to Burmese, and from kana to Han, no script has capitals to look up.
        '\u{590}'..='\u{109f}' | '\u{3000}'..='\u{9fff}' => add(hash, c),
        _ => c.to_lowercase().fold(hash, add),
    })
}

#[cfg(test)]
mod tests {
    use super::Shingles;

    #[test]
    fn case_and_punctuation_do_not_count_but_digits_and_order_do() {
        let of = |text| Shingles::new([text]);
        assert_eq!(of("Été: open, 9 to 5!"), Shingles::new(["été OPEN", "9 to 5"]));
        assert_ne!(of("open 9 to 5"), of("open 9 to 6"));
        assert_ne!(of("open 9 to 5"), of("open 5 to 9"));
        assert!(of(" -- ").is_empty());
    }

    #[test]
    fn the_threshold_is_exact() {
        let (a, b) = (Shingles((0..95).collect()), Shingles((5..100).collect()));
        assert!(a.resembles(&b, 0.9) && !a.resembles(&b, 0.901));
        assert!(a.resembles(&a, 1.0) && !a.resembles(&Shingles::default(), 0.1));
    }
}
