//! Twins that only a site's own habits reveal.
//!
//! Addresses that share a rare key are candidates, so none is compared with all the others. An edit
//! that recurs among the candidates, between words that each keep to one side, is a habit.

use std::hash::{BuildHasher, Hash};

use diglot_core::Lang;
use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

use crate::pattern::{Edit, Pattern, Word, split};
use crate::twin::Twin;

/// A key that more addresses than this have on either side tells nothing.
const MAX_SHARERS: usize = 4;
/// How often something must recur to be a habit.
const MIN_SUPPORT: u32 = 3;
/// The least [`Side::likeness`] of translated slugs, and the least lead over a rival.
const MIN_LIKENESS: f32 = 0.5;
const MIN_LEAD: f32 = 0.1;

/// The strengths of a habit seen without end, of a shared number and of alike slugs.
const HABIT: f32 = -0.5;
const NUMBER: f32 = -1.6;
const SLUG: f32 = -2.5;
/// What it costs to be one of several equally good candidates.
const TIE: f32 = 2.5;

/// The twins among the `open` addresses, which are canonical and in lower case.
pub(crate) fn learn(
    addresses: [&[String]; 2],
    open: [Vec<usize>; 2],
    langs: [Lang; 2],
) -> Vec<Twin> {
    let sides = [0, 1].map(|side| Side::new(addresses[side], &open[side], langs[side]));
    let pairs = candidates(&sides);
    let pattern = |&[i, j]: &[usize; 2]| Pattern::between(&sides[0].words[i], &sides[1].words[j]);
    let patterns: Vec<_> = pairs.iter().map(pattern).collect();
    let habits = habits(&sides, &pairs, &patterns);

    // Where markers explain nearly every page, what is left has no twin rather than a renamed one.
    let room = open[0].len().min(open[1].len());
    let may_rename = 4 * room > addresses[0].len().min(addresses[1].len());
    let mut found = Vec::new();
    for (&pair, Pattern { edits }) in pairs.iter().zip(&patterns) {
        let support = edits.iter().map(|edit| habits.get(edit).copied().unwrap_or(0)).min();
        let strength = match support {
            Some(0) if may_rename => renamed(&sides, pair, edits, &habits),
            Some(0) | None => None,
            Some(support) => Some(HABIT - 3.0 / support as f32),
        };
        found.extend(strength.map(|strength| (pair, strength)));
    }
    let mut found = strongest(found);
    let is_slug = |&(_, strength): &Found| (SLUG..NUMBER).contains(&strength);
    if found.iter().filter(|it| is_slug(it)).count() < (room / 10).max(MIN_SUPPORT as usize) {
        found.retain(|it| !is_slug(it));
    }
    let twin =
        |([i, j], strength): Found| Twin { source: open[0][i], target: open[1][j], strength };
    found.into_iter().map(twin).collect()
}

/// Positions among the open addresses, and a strength.
type Found = ([usize; 2], f32);

/// How many sources show each habit.
type Habits<'p, 'a> = HashMap<&'p Edit<'a>, u32>;

/// The addresses of one language.
struct Side<'a> {
    /// The words of each open address.
    words: Vec<Vec<Word<'a>>>,
    /// How many addresses hold each word, open or not.
    counts: HashMap<&'a str, u32>,
    size: u32,
}

impl<'a> Side<'a> {
    fn new(addresses: &'a [String], open: &[usize], lang: Lang) -> Self {
        let (mut counts, mut seen) = (HashMap::default(), HashSet::default());
        for address in addresses {
            seen.clear();
            for word in split(address).filter(|&word| seen.insert(word)) {
                *counts.entry(word).or_default() += 1;
            }
        }
        let words = open.iter().map(|&at| Word::all(&addresses[at], lang)).collect();
        Self { words, counts, size: addresses.len() as u32 }
    }

    fn count(&self, word: &str) -> u32 {
        self.counts.get(word).copied().unwrap_or(0)
    }

    /// The share of an address, weighing rare words most, that has a cognate in `other`.
    fn likeness(&self, at: usize, other: &[Word]) -> f32 {
        let stems: Vec<_> = other.iter().map(|word| stem(word.text)).collect();
        let (mut shared, mut all) = (0.0, f32::EPSILON);
        for word in self.words[at].iter().filter(|word| !word.is_marker) {
            let rarity = (self.size as f32 / self.count(word.text) as f32).ln();
            let weight = rarity * word.text.len().min(6) as f32;
            all += weight;
            shared += if stems.contains(&stem(word.text)) { weight } else { 0.0 };
        }
        shared / all
    }
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

fn has_digit(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_digit())
}

fn is_year(word: &str) -> bool {
    word.parse().is_ok_and(|year: u32| (1900..2100).contains(&year))
}

/// A hash of what cognates share: their first letters, without the commonest accents.
fn stem(word: &str) -> u64 {
    if has_digit(word) {
        return hash(word);
    }
    let mut letters = ['\0'; 6];
    for (letter, c) in letters.iter_mut().zip(word.chars()) {
        *letter = match c {
            'à'..='å' => 'a',
            'è'..='ë' => 'e',
            'ì'..='ï' => 'i',
            'ò'..='ö' => 'o',
            'ù'..='ü' => 'u',
            _ => c,
        };
    }
    hash(letters)
}

/// What an address may share with its twin: a word, its numbers, an ending, or all but a few words.
fn keys(words: &[Word]) -> Vec<u64> {
    let words: Vec<_> = words.iter().filter(|word| !word.is_marker).collect();
    let hashes: Vec<u64> = words.iter().map(|word| hash(word.text)).collect();
    let sum = |hashes: &[u64]| hashes.iter().copied().fold(0, u64::wrapping_add);
    let whole = sum(&hashes);
    let numbers: Vec<_> = words.iter().map(|w| w.text).filter(|text| has_digit(text)).collect();
    let mut keys = vec![whole, hash(numbers)];
    keys.extend(words.iter().map(|word| stem(word.text)));
    keys.extend(words.iter().filter_map(|word| word.trimmed()).flatten().map(|rest| !hash(rest)));
    for width in 1..=hashes.len().min(3) {
        keys.push(sum(&hashes[hashes.len() - width..]));
        keys.extend(hashes.windows(width).map(|left_out| whole.wrapping_sub(sum(left_out))));
    }
    keys
}

/// The pairs of open addresses that share a rare key, sorted.
fn candidates(sides: &[Side; 2]) -> Vec<[usize; 2]> {
    let mut entries = Vec::new();
    for (side, Side { words, .. }) in (0u8..).zip(sides) {
        for (at, words) in (0u32..).zip(words).filter(|(_, words)| !words.is_empty()) {
            entries.extend(keys(words).into_iter().map(|key| (key, side, at)));
        }
    }
    entries.sort_unstable();
    entries.dedup();
    let mut pairs = Vec::new();
    for sharers in entries.chunk_by(|a, b| a.0 == b.0) {
        let (sources, targets) = sharers.split_at(sharers.partition_point(|entry| entry.1 == 0));
        if sources.len().max(targets.len()) <= MAX_SHARERS {
            for source in sources {
                pairs.extend(targets.iter().map(|target| [source.2 as usize, target.2 as usize]));
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

fn habits<'p, 'a>(
    sides: &[Side; 2],
    pairs: &[[usize; 2]],
    patterns: &'p [Pattern<'a>],
) -> Habits<'p, 'a> {
    let mut shown = HashMap::<&Edit, Vec<[usize; 2]>>::default();
    for (&pair, pattern) in pairs.iter().zip(patterns) {
        pattern.edits.iter().for_each(|edit| shown.entry(edit).or_default().push(pair));
    }
    shown.retain(|_, pairs| pairs.len() >= MIN_SUPPORT as usize);
    let habit = |(edit, pairs): (&'p Edit<'a>, Vec<[usize; 2]>)| {
        let distinct = |side: usize| pairs.iter().map(|p| p[side]).collect::<HashSet<_>>().len();
        let support = distinct(0).min(distinct(1)) as u32;
        (support >= MIN_SUPPORT && marks_sides(sides, edit, support)).then_some((edit, support))
    };
    shown.into_iter().filter_map(habit).collect()
}

/// Whether a recurring edit tells languages apart, rather than two sections or two issues.
fn marks_sides(sides: &[Side; 2], edit: &Edit, support: u32) -> bool {
    let open = sides[0].words.len().min(sides[1].words.len()) as u32;
    let Edit::Words(words) = edit else { return 4 * support >= open };
    let keeps_to_side = |side: usize| {
        let (own, other) = (&sides[side], &sides[1 - side]);
        let is_own = |word: &&str| 4 * other.count(word) <= own.count(word);
        // A number can stand for a language only if most of that language's addresses have it.
        let may_mark = |word: &&str| {
            !has_digit(word) || (!is_year(word) && 4 * own.count(word) >= 3 * own.size)
        };
        words[side].is_empty()
            || (words[side].iter().any(is_own) && words[side].iter().all(may_mark))
    };
    let counts =
        (0..2).flat_map(|side| words[side].iter().map(move |word| sides[side].count(word)));
    let chances = counts.min().unwrap_or(0).min(open);
    keeps_to_side(0) && keeps_to_side(1) && 4 * support >= chances
}

/// The strength of a pair that differs in more than habits, as translated slugs do.
fn renamed(sides: &[Side; 2], pair: [usize; 2], edits: &[Edit], habits: &Habits) -> Option<f32> {
    let words = [0, 1].map(|side| &sides[side].words[pair[side]]);
    let is_in_both = |text: &str| words.iter().all(|words| words.iter().any(|w| w.text == text));
    let changes_number = |edit: &Edit| match edit {
        Edit::Words(changed) => changed.iter().flatten().any(|w| has_digit(w) && !is_in_both(w)),
        Edit::First(_) | Edit::Last(_) => false,
    };
    if edits.iter().any(|edit| !habits.contains_key(edit) && changes_number(edit)) {
        return None;
    }
    let is_id = |&Word { text, .. }: &Word| {
        let digits = text.bytes().filter(u8::is_ascii_digit).count();
        let is_unique = sides.iter().all(|side| side.count(text) == 1);
        digits >= 3 && !is_year(text) && is_unique && is_in_both(text)
    };
    if words[0].iter().any(is_id) {
        return Some(NUMBER);
    }
    let likeness =
        (sides[0].likeness(pair[0], words[1]) + sides[1].likeness(pair[1], words[0])) / 2.0;
    (likeness >= MIN_LIKENESS).then_some(SLUG + 0.8 * likeness)
}

/// Keeps the pairs that are the best of both their pages, and weakens those with a close rival.
fn strongest(mut found: Vec<Found>) -> Vec<Found> {
    let mut leaders = HashMap::<(usize, usize), [f32; 2]>::default();
    for &(pair, strength) in &found {
        for page in pair.into_iter().enumerate() {
            let [best, second] = leaders.entry(page).or_insert([f32::MIN; 2]);
            (*best, *second) = (best.max(strength), second.max(best.min(strength)));
        }
    }
    found.retain_mut(|(pair, strength)| {
        let [a, b] = [0, 1].map(|side| leaders[&(side, pair[side])]);
        let (best, second) = (a[0].max(b[0]), a[1].max(b[1]));
        let is_best = *strength >= best;
        if *strength < NUMBER {
            return is_best && best - second >= MIN_LEAD;
        }
        *strength -= if second >= best { TIE } else { 0.0 };
        is_best
    });
    found
}
