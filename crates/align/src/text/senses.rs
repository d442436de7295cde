//! What the built-in word table says of a word.

use diglot_core::text_length;
use diglot_words::{Code, Piece, TABLE};

/// A piece with fewer Latin letters' worth than this is an ending, unless it is the whole word.
const MIN_LETTERS: u32 = 3;
/// The weight of a word in a script that the table lacks.
const UNKNOWN_WEIGHT: f32 = 0.6;

/// The meanings of a word's two longest pieces, in their order. A compound needs both.
#[derive(Clone, Copy, Default)]
pub struct Sense {
    pub codes: [Code; 2],
    /// How much each says, from next to nothing for an article to 1; 0 where there is no piece.
    pub weights: [f32; 2],
    /// The share of the word that its longest piece spells: 1 if the table has it whole, and 0 if
    /// it knows nothing of it.
    pub known: f32,
}

impl Sense {
    /// The sense of a normalised word.
    pub fn of(word: &str) -> Self {
        let mut kept: [Option<(&str, Piece)>; 2] = [None; 2];
        let length = |piece: Option<(&str, Piece)>| piece.map_or(0, |(text, _)| text.len());
        for (text, piece) in TABLE.pieces(word) {
            let is_telling = text.len() == word.len() || text_length(text) >= MIN_LETTERS;
            if is_telling && text.len() > length(kept[0]).min(length(kept[1])) {
                let longer = if length(kept[0]) >= length(kept[1]) { kept[0] } else { kept[1] };
                kept = [longer.or(Some((text, piece))), longer.and(Some((text, piece)))];
            }
        }
        let weight = |(_, piece): (&str, Piece)| ((piece.rarity - 3.5) / 7.0).clamp(0.05, 1.0);
        Self {
            codes: kept.map(|piece| piece.map_or(Code::default(), |(_, piece)| piece.code)),
            weights: [kept[0].map_or(UNKNOWN_WEIGHT, weight), 0.6 * kept[1].map_or(0.0, weight)],
            known: length(kept[0]).max(length(kept[1])) as f32 / word.len().max(1) as f32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compound_has_the_sense_of_both_its_parts() {
        let [compound, head] = ["regierungwasser", "water"].map(Sense::of);
        assert!(compound.known < 1.0 && head.known == 1.0 && head.weights[1] == 0.0);
        assert!(compound.codes[1].distance(head.codes[0]) < 30);
    }
}
