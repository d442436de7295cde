//! The ways in which a text stops being the translation of another, and some in which it does not.

use diglot_core::{ends_sentence, for_each_word, is_unspaced, text_length};
use fastrand::Rng;

/// A shorter text than this cannot be cut into a part that is plainly less than the whole.
pub const CUTTABLE: u32 = 40;

pub fn pick<T: Copy>(dice: &mut Rng, choices: &[T]) -> T {
    choices[dice.usize(..choices.len())]
}

pub fn chance(dice: &mut Rng, probability: f32) -> bool {
    dice.f32() < probability
}

/// Two texts as running text.
pub fn join(first: &str, second: &str) -> String {
    format!("{first}{}{second}", if first.ends_with(['。', '！', '？']) { "" } else { " " })
}

/// The text before and after a point near its middle: between words, as a rule.
pub fn halves<'a>(dice: &mut Rng, text: &'a str) -> [&'a str; 2] {
    let middle = text.floor_char_boundary((text.len() as f32 * (0.3 + 0.35 * dice.f32())) as usize);
    let space = text[..middle].rfind(' ').filter(|space| middle - space < 20 && *space > 0);
    let (head, tail) = text.split_at(space.filter(|_| chance(dice, 0.8)).unwrap_or(middle));
    [head.trim(), tail.trim()]
}

/// A part of a text, which may be dressed as a whole sentence.
pub fn truncated(dice: &mut Rng, text: &str) -> String {
    let [head, tail] = halves(dice, text);
    let stop = text.chars().last().filter(|_| ends_sentence(text));
    let mut rest = tail.chars();
    match dice.u8(..6) {
        0..3 => head.to_owned(),
        3 => head.trim_end_matches(',').chars().chain(stop).collect(),
        4 => tail.to_owned(),
        _ => rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect(),
    }
}

/// The start of one text with the end of another.
pub fn spliced(dice: &mut Rng, start: &str, end: &str) -> String {
    let [head, tail] = [halves(dice, start)[0], halves(dice, end)[1]];
    format!("{head}{}{tail}", if head.ends_with(is_unspaced) { "" } else { " " })
}

/// The text with one of its digits changed, if it has any that `other` has too.
pub fn with_another_number(dice: &mut Rng, text: &str, other: &str) -> Option<String> {
    let shared = |&(_, c): &(usize, char)| c.is_ascii_digit() && other.contains(c);
    let (at, digit) = dice.choice(text.char_indices().filter(shared).collect::<Vec<_>>())?;
    let changed = (digit.to_digit(10)? + dice.u32(1..9)) % 10;
    Some(format!("{}{changed}{}", &text[..at], &text[at + 1..]))
}

/// The text with the numbers and names of `other` among its words.
pub fn with_names_of(dice: &mut Rng, text: &str, other: &str) -> String {
    let is_name = |word: &&str| word.starts_with(|c: char| c.is_uppercase() || c.is_numeric());
    let mut words: Vec<&str> = text.split(' ').collect();
    for name in other.split(' ').skip(1).filter(is_name).take(3) {
        words.insert(dice.usize(..words.len()), name.trim_end_matches(['.', ',']));
    }
    words.join(" ")
}

/// The head of the clause at `position`, in one of several styles.
pub fn clause_number(style: usize, position: usize) -> String {
    match style % 4 {
        3 => format!("{}.", position + 1),
        0 => format!("({})", position + 1),
        1 => format!("{}.{}", 1 + position / 4, 1 + position % 4),
        _ => format!("{})", position + 1),
    }
}

/// Of a few texts drawn from `texts`, the position of the one nearest in length to `text`.
pub fn of_like_length(dice: &mut Rng, text: &str, texts: &[&str]) -> usize {
    let drawn = (0..30).map(|_| dice.usize(..texts.len())).filter(|&at| texts[at] != text);
    drawn.min_by_key(|&at| text_length(texts[at]).abs_diff(text_length(text))).unwrap_or(0)
}

/// The text with some of its words lost or changed for others, as a free translation seems to one who
/// goes by single words.
pub fn freer(dice: &mut Rng, text: &str, other: &str) -> String {
    let [words, others] = [text, other].map(|text| {
        let mut words = Vec::new();
        for_each_word(text, |word| {
            words.extend(word.chars().all(char::is_alphabetic).then_some(word))
        });
        words
    });
    let (share, mut freer) = (0.6 * dice.f32(), text.to_owned());
    for &word in words.iter().skip(1).filter(|word| text_length(word) > 3) {
        if let Some(other) = dice.choice(&others).filter(|_| chance(dice, share)) {
            let instead = pick(dice, &["", other, other]).to_lowercase();
            freer = freer.replacen(word, &instead, 1).replace("  ", " ");
        }
    }
    freer
}

/// Two sentences as one.
pub fn fused(first: &str, second: &str) -> String {
    let mut rest = second.chars();
    let second: String = rest.next().into_iter().flat_map(char::to_lowercase).chain(rest).collect();
    match first.strip_suffix('。') {
        Some(first) => format!("{first}，{second}"),
        None => format!("{}, {second}", first.trim_end_matches(['.', '।'])),
    }
}
