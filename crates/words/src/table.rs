//! The table's format: a hash table that holds no spellings.
//!
//! It opens with the number of each bucket's first entry, and of all entries, as 32-bit integers.
//! An entry is three further bytes of its spelling's hash, its rarity and its code. Integers are
//! little-endian. About one in two million unknown spellings is taken for a known one.

use xxhash_rust::xxh3::xxh3_64;

use crate::Code;

const BUCKETS: usize = 1 << 16;
const ENTRY: usize = 20;
/// No piece has more bytes, which bounds the work on a long word.
const LONGEST: usize = 60;
/// Steps of stored rarity to the nat.
const STEPS: f32 = 4.0;

/// A word, or a part of one, that the table knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// What it means.
    pub code: Code,
    /// Minus the logarithm of its share of the text in the language that uses it most.
    pub rarity: f32,
}

/// Pieces by their lower-case spelling.
pub struct Table<'a>(&'a [u8]);

impl<'a> Table<'a> {
    /// Reads what [`Self::pack`] wrote.
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// The bytes of a table.
    pub fn pack<'s>(pieces: impl IntoIterator<Item = (&'s str, Piece)>) -> Vec<u8> {
        let mut pieces: Vec<_> = pieces.into_iter().map(|(text, it)| (key(text), it)).collect();
        pieces.sort_by_key(|&(key, _)| key);
        let first = |bucket| pieces.partition_point(|((own, _), _)| *own < bucket) as u32;
        let mut bytes: Vec<u8> = (0..=BUCKETS).map(first).flat_map(u32::to_le_bytes).collect();
        for ((_, fingerprint), Piece { code, rarity }) in &pieces {
            bytes.extend(fingerprint);
            bytes.push((rarity * STEPS).round() as u8);
            bytes.extend(code.0.map(u64::to_le_bytes).as_flattened());
        }
        bytes
    }

    /// The piece of exactly this spelling.
    pub fn get(&self, spelling: &str) -> Option<Piece> {
        let (bucket, fingerprint) = key(spelling);
        let (firsts, entries) = self.0.split_at_checked(4 * (BUCKETS + 1))?;
        let first = |bucket: usize| u32::from_le_bytes(firsts.as_chunks().0[bucket]) as usize;
        let entries = &entries.as_chunks::<ENTRY>().0[first(bucket)..first(bucket + 1)];
        let entry = entries.iter().find(|entry| entry[..3] == fingerprint)?;
        let halves = entry[4..].as_chunks().0;
        let code = Code([halves[0], halves[1]].map(u64::from_le_bytes));
        Some(Piece { code, rarity: f32::from(entry[3]) / STEPS })
    }

    /// A lower-case word as the longest pieces that spell it, up to a letter that none does.
    pub fn pieces<'w>(&self, mut word: &'w str) -> impl Iterator<Item = (&'w str, Piece)> {
        std::iter::from_fn(move || {
            let mut starts = (1..=word.len().min(LONGEST)).rev().filter_map(|end| word.get(..end));
            let (start, piece) = starts.find_map(|start| Some((start, self.get(start)?)))?;
            word = &word[start.len()..];
            Some((start, piece))
        })
    }
}

fn key(spelling: &str) -> (usize, [u8; 3]) {
    let [a, b, c, d, e, ..] = xxh3_64(spelling.as_bytes()).to_le_bytes();
    (u16::from_le_bytes([a, b]).into(), [c, d, e])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_cut_into_its_longest_pieces() {
        let piece = |number: u64| Piece { code: Code([number, !number]), rarity: 7.25 };
        let bytes = Table::pack(["tür", "haus", "hau", "t"].into_iter().zip((0..).map(piece)));
        let table = Table::new(&bytes);
        let pieces: Vec<_> = table.pieces("haustürx").collect();
        assert_eq!(pieces, [("haus", piece(1)), ("tür", piece(0))]);
        assert_eq!(table.get("ha"), None);
    }
}
