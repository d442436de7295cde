//! Made-up files for `score`: right pairs, and wrong ones of the kinds that occur.

use std::collections::HashSet;

use diglot_core::text_length;
use fastrand::Rng;

use crate::documents::{Collection, Rows};
use crate::spoil::{self, CUTTABLE, chance, join, pick};

/// The share of wrong rows. It sets the odds of a pair whose wording tells nothing.
const WRONG: f32 = 0.26;

/// About `size` rows from a stretch of a collection.
pub fn make(dice: &mut Rng, collection: &Collection, size: usize) -> Rows {
    let units = collection.documents.iter().flatten();
    let mut pairs: Vec<[&str; 2]> = units.flat_map(|it| it.sentences(collection.langs)).collect();
    pairs.retain(|[src, trg]| src != trg && text_length(src) < 600);
    let start = dice.usize(..pairs.len());
    pairs.rotate_left(start);
    pairs.truncate(size.max(40));
    let sides = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).collect::<Vec<_>>());
    let right: HashSet<[&str; 2]> = pairs.iter().copied().collect();

    let mut rows = Rows::new();
    for position in 0..size.min(pairs.len()) {
        let side = dice.usize(..2);
        let source = Source { texts: [&sides[side], &sides[1 - side]], position };
        let spoiled = chance(dice, WRONG).then(|| source.wrong(dice)).flatten();
        let is_right = spoiled.is_none();
        let mut texts = spoiled.unwrap_or_else(|| source.right(dice));
        texts.rotate_left(side);
        let is_right = is_right || right.contains(&[&*texts[0], &*texts[1]]);
        if chance(dice, 0.04) {
            let number = spoil::clause_number(dice.usize(..), dice.usize(..40));
            texts = texts.map(|text| format!("{number} {text}"));
        }
        rows.push((texts, is_right));
    }
    rows
}

/// A place in two lists of texts that translate each other. Only the second list is spoiled.
struct Source<'a> {
    texts: [&'a [&'a str]; 2],
    position: usize,
}

impl Source<'_> {
    fn ahead(&self, rows: usize) -> [&str; 2] {
        self.texts.map(|texts| texts[(self.position + rows) % texts.len()])
    }

    fn right(&self, dice: &mut Rng) -> [String; 2] {
        let ([own, theirs], next) = (self.ahead(0), self.ahead(1));
        match dice.u8(..40) {
            0 | 1 => [join(own, next[0]), join(theirs, next[1])],
            2 => [own, theirs.trim_end_matches(['.', '。', ':'])].map(Into::into),
            3 | 4 => [join(own, next[0]), spoil::fused(theirs, next[1])],
            5 => {
                let last = self.ahead(2);
                let fused = spoil::fused(&spoil::fused(theirs, next[1]), last[1]);
                [join(&join(own, next[0]), last[0]), fused]
            }
            6 | 7 if text_length(theirs) >= CUTTABLE => {
                [own.to_owned(), spoil::freer(dice, theirs, self.ahead(9)[1])]
            }
            _ => [own, theirs].map(Into::into),
        }
    }

    fn wrong(&self, dice: &mut Rng) -> Option<[String; 2]> {
        let ([own, theirs], next) = (self.ahead(0), self.ahead(1));
        let like_length = self.texts[1][spoil::of_like_length(dice, theirs, self.texts[1])];
        let is_long = text_length(theirs) >= CUTTABLE;
        let adds_much = 3 * text_length(next[1]) > text_length(theirs);
        let spoiled = match dice.u8(..27) {
            0..5 => next[1].to_owned(),
            5..7 => self.ahead(dice.usize(2..6))[1].to_owned(),
            7..11 if is_long => spoil::truncated(dice, theirs),
            11 if adds_much => join(theirs, next[1]),
            12 if adds_much => join(next[1], theirs),
            13 if adds_much => return Some([join(own, next[0]), join(next[1], self.ahead(2)[1])]),
            14 if is_long => {
                let end = pick(dice, &[own, next[1], like_length]);
                spoil::spliced(dice, theirs, end)
            }
            15 => spoil::with_names_of(dice, like_length, own),
            16 | 17 => self.of_one_template()?.to_owned(),
            18 | 19 => spoil::with_another_number(dice, theirs, own)?,
            // One target for many sources, as a notice or an error page gives.
            20 => self.texts[1][0].to_owned(),
            21 if adds_much => spoil::fused(theirs, next[1]),
            22 | 23 => {
                // One sentence against two, of which one is too many or too few.
                let (fused, last) = (spoil::fused(theirs, next[1]), self.ahead(2));
                let (two, three) = (join(own, next[0]), spoil::fused(&fused, last[1]));
                let adds_much = 4 * text_length(last[1]) > text_length(&fused);
                let choices = [[&join(&two, last[0]), &fused], [&two, &three]];
                return adds_much.then(|| pick(dice, &choices).map(String::clone));
            }
            _ => like_length.to_owned(),
        };
        Some([own.to_owned(), spoiled])
    }

    /// The translation of the text nearby that shares most words with this one, without being it.
    fn of_one_template(&self) -> Option<&str> {
        let words = |text: &str| -> HashSet<String> {
            let words = text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
            words.map(str::to_lowercase).collect()
        };
        let own = words(self.ahead(0)[0]);
        let overlap = |rows: &usize| {
            let other = words(self.ahead(*rows)[0]);
            let shared = own.intersection(&other).count();
            (100 * shared / (own.len() + other.len() - shared).max(1)) % 100
        };
        (1..30).max_by_key(overlap).map(|rows| self.ahead(rows)[1])
    }
}
