//! Which beads and page pairs of a made-up site are right.

use std::collections::{HashMap, HashSet};

use diglot_core::Lang;

use crate::documents::{Unit, sentences};

/// Places in a text and in its translation that differ by less than this share are the same.
const NEAR: f32 = 0.12;

/// Where a sentence stands in a unit.
#[derive(Clone, Copy)]
struct Place {
    unit: usize,
    /// The shares of the unit's text that come before its start and before its end.
    extent: [f32; 2],
}

#[derive(Default)]
pub struct Truth {
    /// The addresses of twins.
    pub twins: HashSet<[String; 2]>,
    /// Pairs of sentences. The same sentence may have other translations elsewhere.
    pairs: HashSet<[String; 2]>,
    places: [HashMap<String, Place>; 2],
    units: usize,
}

impl Truth {
    /// Notes that the two texts of a unit translate each other.
    pub fn add_pair(&mut self, unit: &Unit, langs: [Lang; 2]) {
        self.pairs.insert(unit.texts.clone());
        self.pairs.extend(unit.sentences(langs).into_iter().map(|pair| pair.map(str::to_owned)));
        self.units += 1;
        (0..2).for_each(|side| self.place(side, &unit.texts[side], langs[side]));
    }

    /// Notes a text that has no translation, unless it is known to have one.
    pub fn add_stray(&mut self, side: usize, text: &str, lang: Lang) {
        self.units += 1;
        self.place(side, text, lang);
    }

    fn place(&mut self, side: usize, text: &str, lang: Lang) {
        let (all, mut before) = (sentences(text, lang), 0);
        let total: usize = all.iter().map(|sentence| sentence.len()).sum();
        for sentence in all {
            let extent = [before, before + sentence.len()].map(|at| at as f32 / total as f32);
            self.places[side]
                .entry(sentence.to_owned())
                .or_insert(Place { unit: self.units, extent });
            before += sentence.len();
        }
    }

    /// Whether a bead is right. Within a unit, it is if both sides start and end at about the same
    /// places. That is not known of sentences that were split in another way.
    pub fn is_right(&self, bead: &[Vec<&str>; 2]) -> Option<bool> {
        if self.pairs.contains(&bead.each_ref().map(|sentences| sentences.join(" "))) {
            return Some(true);
        }
        let places = |side: usize| -> Option<Vec<Place>> {
            bead[side].iter().map(|&sentence| self.places[side].get(sentence).copied()).collect()
        };
        let (src, trg) = (places(0)?, places(1)?);
        let [src, trg] =
            [&src, &trg].map(|it| Vec::from_iter(it.chunk_by(|a, b| a.unit == b.unit)));
        let agree = |(src, trg): (&&[Place], &&[Place])| {
            let [a, b] = [src, trg].map(|part| [part[0].extent[0], part[part.len() - 1].extent[1]]);
            let is_near = |end: usize| {
                let is_edge = [a[end], b[end]].map(|share| share == end as f32);
                is_edge[0] == is_edge[1] && (a[end] - b[end]).abs() < NEAR
            };
            src[0].unit == trg[0].unit && is_near(0) && is_near(1)
        };
        Some(src.len() == trg.len() && src.iter().zip(&trg).all(agree))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bead_is_right_if_both_sides_hold_the_same_text() {
        let langs = ["en", "fr"].map(|tag| tag.parse().unwrap());
        let mut truth = Truth::default();
        for texts in [["He came. He saw.", "Il vint et vit."], ["He won.", "Il gagna."]] {
            truth.add_pair(&Unit { kind: Default::default(), texts: texts.map(Into::into) }, langs);
        }
        let is_right = |src: &[&str], trg: &[&str]| truth.is_right(&[src.to_vec(), trg.to_vec()]);
        let all = ["He came.", "He saw.", "He won."];
        assert_eq!(is_right(&all, &["Il vint et vit.", "Il gagna."]), Some(true));
        assert_eq!(is_right(&all[..1], &["Il vint et vit."]), Some(false));
        assert_eq!(is_right(&all[1..], &["Il gagna."]), Some(false));
        assert_eq!(is_right(&["Unseen."], &["Il gagna."]), None);
    }
}
