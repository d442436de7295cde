//! The target phrases that a source phrase is translated by.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::completion::complete;
use crate::grammar::Role;
use crate::side::{Side, Use, Word};
use crate::{Bitext, Term};

pub const MAX_LENGTH: usize = 8;
/// The target phrases that are weighed for each use.
const RIVALS: usize = 6;
/// A phrase that fits worse is no translation.
const MIN_FIT: f32 = 0.03;
/// A further translation needs this many sentence pairs, this share of the first's, and this fit.
const VARIANT: (usize, f32, f32) = (3, 0.15, 0.5);
/// A phrase with more uses than this for each that translates the term is a chance neighbour.
const MAX_DILUTION: u32 = 20;
/// The words of an example that shows enough and is quickly read.
const EXAMPLE_WORDS: usize = 12;

/// A use of a term, and a phrase across from it.
#[derive(Clone, Copy)]
pub struct Match {
    pub uses: [Use; 2],
    key: u64,
    fit: f32,
}

/// How a word of the target is tied to one use of a term.
#[derive(Clone, Copy, Default)]
struct Ties {
    /// The share of the term that it translates.
    covers: f32,
    /// The probability that it comes from the term.
    own: f32,
    /// The probability that a word outside the term needs it.
    claimed: f32,
}

/// For the uses of each term, its translations, best first. They agree with the form in which a
/// term was `asked` for, if it was.
pub fn translate(bitext: &Bitext, terms: &[Vec<Use>], asked: &[String]) -> Vec<Vec<Term>> {
    let matches = |uses: &Vec<Use>| Vec::from_iter(uses.iter().map(|&at| matches(bitext, at)));
    let matches: Vec<_> = terms.par_iter().map(matches).collect();
    let mut counts: HashMap<_, _> =
        matches.iter().flatten().flatten().map(|it| (it.key, 0)).collect();
    let trg = &bitext.sides[1];
    for at in (0..trg.sentences.len()).flat_map(|sentence| trg.phrases(sentence, MAX_LENGTH)) {
        counts.entry(trg.key(trg.words(at))).and_modify(|count| *count += 1);
    }
    let choose = |(at, matches): (usize, &Vec<_>)| {
        choose(bitext, matches, asked.get(at).map(String::as_str), &counts)
    };
    matches.par_iter().enumerate().map(choose).collect()
}

/// The phrases that fit one use best: those that hold its words' links, and few others.
fn matches(bitext: &Bitext, at: Use) -> Vec<Match> {
    let [src, trg] = &bitext.sides;
    let (words, across) = (src.words(at), trg.sentence(at));
    let weight = |word: &Word| if word.role == Role::Content { 1.0 } else { 0.15 };
    let whole: f32 = words.iter().map(weight).sum();
    let mut ties = vec![Ties::default(); across.len()];
    for link in &bitext.links[at.sentence as usize] {
        let [from, to] = link.words.map(usize::from);
        let (word, ties) = (&src.sentence(at)[from], &mut ties[to]);
        if at.range().contains(&from) {
            ties.covers += link.shares[0] * weight(word) / whole;
            ties.own += link.shares[1];
        } else {
            ties.claimed = (ties.claimed + link.shares[0] * weight(word)).min(1.0);
        }
    }
    let owed = |phrase: Range<usize>| -> f32 {
        let words = across[phrase.clone()].iter().zip(&ties[phrase]);
        words.map(|(word, ties)| weight(word) * ties.own * (1.0 - ties.claimed)).sum()
    };
    let is_function = |word: &Word| word.role != Role::Content && src.form(word).text != "of";
    let (is_label, stands_apart) = (src.is_label(at), src.stands_apart(at));
    let may_be_loose = words.iter().any(is_function);
    let most = MAX_LENGTH.min(2 * words.len() + 3);
    let mut found = Vec::from_iter(trg.phrases(at.sentence as usize, most).filter_map(|phrase| {
        let (range, words) = (phrase.range(), trg.words(phrase));
        let covered: f32 = ties[range.clone()].iter().map(|it| it.covers).sum();
        if covered < MIN_FIT {
            return None;
        }
        let pure =
            words.iter().zip(&ties[range.clone()]).enumerate().map(|(position, (word, it))| {
                let own = it.own.max(it.covers).min(1.0);
                match word.role {
                    Role::Content => own + (1.0 - own) * (0.6 - 0.5 * it.claimed),
                    _ if position > 0 && position < words.len() - 1 => 0.88 + 0.12 * own,
                    _ if is_label && word.is_capital && phrase.start > 0 => 0.8 + 0.2 * own,
                    _ if may_be_loose => 0.25 + 0.75 * own,
                    _ => 0.4 * own,
                }
            });
        // Words close by that only the term explains, as `boîte` in `boîte à outils`.
        let left_out = owed(range.start.saturating_sub(3)..range.start)
            + owed(range.end..across.len().min(range.end + 3));
        let cut = if trg.splits_compound(phrase) { 0.5 } else { 1.0 };
        // What capitals or punctuation set off in one language, they mostly do in the other.
        let loses_capital = is_label && words[0].is_lower;
        let unlike = [loses_capital, stands_apart && !trg.stands_apart(phrase)];
        let cut =
            cut * unlike.map(|is_unlike| if is_unlike { 0.7 } else { 1.0 }).iter().product::<f32>();
        let fit = covered * covered.sqrt() * pure.product::<f32>() * cut / (1.0 + 0.5 * left_out);
        (fit >= MIN_FIT).then(|| Match { uses: [at, phrase], key: trg.key(words), fit })
    }));
    found.sort_by(|a, b| b.fit.total_cmp(&a.fit));
    let mut best = Vec::<Match>::new();
    for rival in found {
        if best.len() < RIVALS && best.iter().all(|it| it.key != rival.key) {
            best.push(rival);
        }
    }
    best
}

/// Lets each use of a term vote for the phrase that fits both it and the term's other uses.
fn choose(
    bitext: &Bitext,
    uses: &[Vec<Match>],
    asked: Option<&str>,
    counts: &HashMap<u64, u32>,
) -> Vec<Term> {
    let sides = &bitext.sides;
    let mut sums = HashMap::<u64, (f32, f32)>::default();
    for it in uses.iter().flatten() {
        let (fit, together) = sums.entry(it.key).or_default();
        (*fit, *together) = (*fit + it.fit, *together + 1.0);
    }
    let all = uses.len() as f32;
    let strength = |it: &Match| {
        let (fit, together) = sums[&it.key];
        let dice = 2.0 * together / (all + counts[&it.key] as f32);
        fit / all * dice.sqrt()
    };
    let mut votes = BTreeMap::<u64, Vec<Match>>::new();
    for rivals in uses {
        let worth = |it: &&Match| it.fit * strength(it);
        if let Some(best) = rivals.iter().max_by(|a, b| worth(a).total_cmp(&worth(b))) {
            votes.entry(best.key).or_default().push(*best);
        }
    }
    let fit = |votes: &[Match]| votes.iter().map(|it| it.fit).sum::<f32>();
    let mut ranked: Vec<_> = votes.into_values().collect();
    ranked.sort_by_key(|votes| (votes[0].uses[0].sentence, votes[0].uses[0].start));
    // A label is translated as a term, where running text may say it in other words.
    let asked = asked.map(str::to_lowercase);
    let is_asked = |it: &Match| asked.as_ref() == Some(&sides[0].text(it.uses[0]).to_lowercase());
    let weight = |it: &Match| {
        let label = if sides[0].is_label(it.uses[0]) { 2.0 } else { 1.0 };
        it.fit * label * if is_asked(it) { 4.0 } else { 1.0 }
    };
    let support = |votes: &[Match]| votes.iter().map(weight).sum::<f32>();
    ranked.sort_by(|a, b| support(b).total_cmp(&support(a)));
    let Some(first) = ranked.first() else { return Vec::new() };

    let has_asked = first.iter().any(is_asked);
    let forms = first.iter().filter(|it| !has_asked || is_asked(it)).map(|it| it.uses[0]);
    let src = usual(&sides[0], &Vec::from_iter(forms));
    let mut rows = Vec::<Term>::new();
    for votes in &ranked {
        let count = votes.chunk_by(|a, b| a.uses[0].sentence == b.uses[0].sentence).count();
        let is_variant = count >= VARIANT.0
            && votes.len() as f32 >= VARIANT.1 * first.len() as f32
            && fit(votes) >= VARIANT.2 * votes.len() as f32
            && votes.len() as u32 * MAX_DILUTION >= counts[&votes[0].key];
        if rows.is_empty() || is_variant {
            let row = row(sides, src, &complete(bitext, votes.clone()));
            // A longer or shorter cut of a translation is no other, and nor is the term left as it was.
            let is_cut = |it: &Term| {
                let [a, b] = [&it.trg, &row.trg].map(|text| text.to_lowercase());
                a.contains(&b) || b.contains(&a)
            };
            let is_left = !rows.is_empty() && row.trg.eq_ignore_ascii_case(src);
            if !is_left && !rows.iter().any(is_cut) {
                rows.push(Term { score: (fit(votes) / all).min(1.0), count: count as u32, ..row });
            }
        }
    }
    rows
}

/// The translation in the form that goes with `src`, and an example.
fn row(sides: &[Side; 2], src: &str, votes: &[Match]) -> Term {
    let shows = |it: &Match, side: usize, text: &str| {
        sides[side].text(it.uses[side]).to_lowercase() == text.to_lowercase()
    };
    let agreeing: Vec<_> = votes.iter().filter(|it| shows(it, 0, src)).copied().collect();
    let votes = if agreeing.is_empty() { votes } else { &agreeing };
    let trg = usual(&sides[1], &Vec::from_iter(votes.iter().map(|it| it.uses[1])));
    let example = votes.iter().filter(|it| shows(it, 1, trg)).min_by_key(|it| {
        (it.fit < VARIANT.2, sides[0].sentence(it.uses[0]).len().abs_diff(EXAMPLE_WORDS))
    });
    let sentence = example.unwrap_or(&votes[0]).uses[0].sentence as usize;
    let example = sides.each_ref().map(|side| side.texts[sentence].to_owned());
    Term { src: src.into(), trg: trg.into(), example, ..Term::default() }
}

/// The form for a glossary: the commonest, in the case that it has within a sentence. The shortest,
/// which is mostly the singular, has a head start, but not over a label, whose form is fixed.
fn usual<'a>(side: &Side<'a>, uses: &[Use]) -> &'a str {
    let mut forms = BTreeMap::<String, (usize, BTreeMap<&str, usize>)>::new();
    let shortest = uses.iter().map(|&at| side.text(at).chars().count()).min();
    for &at in uses {
        let text = side.text(at);
        let (weight, cases) = forms.entry(text.to_lowercase()).or_default();
        *weight += if side.is_label(at) { 4 } else { 2 };
        *weight += usize::from(Some(text.chars().count()) == shortest);
        *cases.entry(text).or_default() += usize::from(at.start > 0);
    }
    let form = forms.values().max_by_key(|(weight, _)| weight);
    let case = form.and_then(|(_, cases)| cases.iter().max_by_key(|(_, count)| **count));
    case.map_or("", |(text, _)| text)
}
