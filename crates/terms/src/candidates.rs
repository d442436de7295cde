//! The phrases of the source that behave like terms.
//!
//! A term stands as a whole noun phrase, often, and its words are commoner here than elsewhere.

use foldhash::HashMap;

use crate::grammar::Role;
use crate::side::{Joint, Side, Use, Word};

const MAX_LENGTH: usize = 4;
/// The phrases that are translated, and so the most terms in a glossary.
const MAX_TERMS: usize = 10_000;
/// A phrase is likelier to be a term than a word is.
const PHRASE_WEIGHT: f32 = 2.1;
/// The uses that any phrase may owe to chance.
const CHANCE: f32 = 0.75;

/// What is left of the termhood of a piece of a longer phrase.
const FRAGMENT_WEIGHT: f32 = 0.6;

#[derive(Default)]
struct Tally {
    count: f32,
    /// Its uses, each weighed by how much it looks like a whole noun phrase.
    whole: f32,
    /// Those of its uses in which it looks like a verb.
    verbal: f32,
    /// Those in which it is a label.
    labels: f32,
}

/// The likeliest terms, each with its termhood and its uses.
pub fn best(side: &Side) -> impl Iterator<Item = (f32, Vec<Use>)> {
    let phrases = || {
        let all = (0..side.sentences.len()).flat_map(|at| side.phrases(at, MAX_LENGTH));
        all.filter(|&at| is_shaped(side, at)).map(|at| (side.key(side.words(at)), at))
    };
    let mut tallies = HashMap::<u64, (Use, Tally)>::default();
    for (key, at) in phrases() {
        let (_, tally) = tallies.entry(key).or_insert((at, Tally::default()));
        tally.count += 1.0;
        tally.whole += wholeness(side, at);
        let [before, after] = neighbours(side, at).map(|word| word.map(|word| word.role));
        tally.verbal += f32::from(before == Some(Role::Verbal) || after == Some(Role::Determiner));
        tally.labels += f32::from(side.is_label(at));
    }
    let total = side.sentences.iter().map(Vec::len).sum::<usize>() as f32;
    let alone = |word| tallies.get(&side.key(std::slice::from_ref(word))).map(|(_, tally)| tally);
    let mut ranked = Vec::from_iter(tallies.iter().map(|(&key, &(at, ref tally))| {
        let words = side.words(at);
        let keyness = words
            .iter()
            .filter_map(|word| Some((alone(word)?.count / total).ln() + side.form(word).rarity));
        let keyness = (keyness.fold(0.0, f32::max) / 5.0).clamp(0.2, 1.0);
        let verbal = words.iter().filter_map(alone).map(|word| word.verbal / word.count);
        let nominal = (1.2 - 1.5 * verbal.fold(0.0, f32::max)).clamp(0.4, 1.0);
        let weight = match words.len() {
            1 => 1.0,
            _ => PHRASE_WEIGHT * (1.0 - CHANCE / tally.count),
        };
        let labels = tally.labels / tally.count;
        let termhood = (tally.whole * tally.count).sqrt().ln_1p()
            * (tally.whole / tally.count).powf(0.4)
            * if words.len() > 1 { keyness.sqrt().max(labels) } else { keyness }
            * nominal.max(labels)
            * weight;
        (termhood, at, key)
    }));
    let place = |at: Use| (at.sentence, at.start, at.end);
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(place(a.1).cmp(&place(b.1))));
    ranked.truncate(MAX_TERMS);
    let mut uses: HashMap<_, _> = ranked.iter().map(|it| (it.2, Vec::new())).collect();
    phrases().for_each(|(key, at)| uses.get_mut(&key).into_iter().for_each(|uses| uses.push(at)));
    ranked.into_iter().filter_map(move |(termhood, _, key)| {
        let uses = uses.remove(&key)?;
        Some((termhood * if is_fragment(side, &uses) { FRAGMENT_WEIGHT } else { 1.0 }, uses))
    })
}

/// Whether one word nearly always carries a phrase on, as `Employment and` does `Social Development`.
fn is_fragment(side: &Side, uses: &[Use]) -> bool {
    let mut counts = HashMap::<(usize, u64), usize>::default();
    for &at in uses {
        let (words, range) = (side.sentence(at), at.range());
        let is_joined = |&position: &usize| words[position].joint != Joint::Break;
        let before = (1..=range.start).rev().take_while(is_joined).map(|position| position - 1);
        let after = (range.end..words.len()).take_while(is_joined);
        let is_content = |&position: &usize| words[position].role == Role::Content;
        let nearest = [before.take(2).find(is_content), after.take(2).find(is_content)];
        for (end, position) in nearest.into_iter().enumerate() {
            // A label goes on only in capitals, which say nothing at the start of a sentence.
            let goes_on = |&it: &usize| !side.is_label(at) || words[it].is_capital && it > 0;
            if let Some(position) = position.filter(goes_on) {
                *counts.entry((end, side.form(&words[position]).lemma)).or_default() += 1;
            }
        }
    }
    counts.into_values().any(|count| count >= 3 && 4 * count >= 3 * uses.len())
}

/// Whether a phrase has content at both ends, and between them only what joins nouns.
/// A label such as `Select All` may have any words.
fn is_shaped(side: &Side, at: Use) -> bool {
    let words = side.words(at);
    let joins = |word: &Word| {
        let text = &side.form(word).text;
        word.role == Role::Content
            || word.joint == Joint::Hyphen
            || if side.grammar.is_english {
                text == "of"
            } else {
                text.chars().count() <= 3 && !text.contains(char::is_numeric)
            }
    };
    let edges = [&words[0], &words[words.len() - 1]];
    let is_plain = edges.iter().all(|edge| edge.role == Role::Content) && words.iter().all(joins);
    let is_label = side.is_label(at)
        && side.grammar.is_english
        && edges[0].role == Role::Content
        // An acronym has its capitals anywhere.
        && side.text(at).chars().nth(1).is_some_and(char::is_lowercase)
        && side.form(edges[1]).text.len() > 1
        && words
            .iter()
            .all(|word| word.is_capital || matches!(word.role, Role::Other | Role::Verbal))
        && words.iter().all(|word| !side.form(word).text.starts_with(char::is_numeric));
    (is_plain || is_label) && !side.splits_compound(at)
}

/// The words before and after a phrase, unless punctuation parts them from it.
fn neighbours<'a>(side: &'a Side, at: Use) -> [Option<&'a Word>; 2] {
    let (words, range) = (side.sentence(at), at.range());
    let before = (words[range.start].joint != Joint::Break).then(|| &words[range.start - 1]);
    [before, words.get(range.end).filter(|word| word.joint != Joint::Break)]
}

/// From 0 to 1, how much one use looks like a whole noun phrase.
fn wholeness(side: &Side, at: Use) -> f32 {
    let (words, [before, after]) = (side.words(at), neighbours(side, at));
    let (first, last) = (&words[0], &words[words.len() - 1]);
    let is_label = side.is_label(at);
    let opens = match before.map(|word| (word.role, word.is_capital && at.start > 1)) {
        Some((Role::Determiner, _)) => 1.0,
        None | Some((_, false)) if is_label => 1.0,
        None | Some((Role::Other, _)) => 0.5,
        Some((Role::Content, true)) if is_label => 0.05,
        Some((Role::Content, _)) => 0.15,
        Some((Role::Verbal, _)) => 0.05,
    };
    let closes = match after.map(|word| (word.role, word.is_capital)) {
        Some((_, false)) if is_label => 1.0,
        None | Some((Role::Other | Role::Verbal, _)) => 1.0,
        Some((Role::Content, true)) if is_label => 0.05,
        Some((Role::Content, _)) => 0.15,
        Some((Role::Determiner, _)) => 0.05,
    };
    let ends = |word, ending| side.grammar.is_english && side.form(word).text.ends_with(ending);
    let is_no_noun = ends(last, "ed") && !ends(last, "eed") || ends(last, "ly");
    let is_described = side.form(first).is_general || ends(first, "ed");
    let is_mixed = at.start > 0 && first.is_capital != last.is_capital;
    let shape = match (is_label && words.len() > 1, is_no_noun, is_described || is_mixed) {
        (false, true, _) => 0.1,
        (false, _, true) => 0.25,
        _ => 1.0,
    };
    opens * closes * shape
}
