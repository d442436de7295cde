//! Whether two sides give the same numbers.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::Agreement;
use super::clause::without_clause_number;
use super::figures::{Figure, Role, figures};
use super::spelled::spelled;
use super::value::Value;

/// The numbers of one side.
#[derive(Clone, Debug)]
pub struct Numbers<'a> {
    text: &'a str,
    language: &'a str,
    figures: Vec<Figure>,
}

/// Reads the numbers of `text`, whose language is given as a BCP 47 tag.
pub fn numbers<'a>(text: &'a str, language: &'a str) -> Numbers<'a> {
    let language = language.split(['-', '_']).next().unwrap_or(language);
    Numbers { text, language, figures: figures(text, language) }
}

/// Compares numbers by value. They differ if a figure is changed, or a big or precise one dropped.
pub fn compare_numbers(sides: [&Numbers; 2]) -> Agreement {
    if sides.iter().all(|side| side.figures.is_empty()) {
        return Agreement::default();
    }
    let [a, b] = [look_for(sides[0], sides[1]), look_for(sides[1], sides[0])];
    let is_changed = (a.lacking > 0 && b.lacking > 0) || (a.lacks_head && b.lacks_head);
    let is_converted = a.is_converted || b.is_converted;
    let differs = !is_converted && (is_changed || a.is_dropped || b.is_dropped);
    let shared = a.in_digits.min(b.in_digits) + a.in_words + b.in_words;
    Agreement::new(shared, [a.lacking, b.lacking], differs)
}

/// How the figures of one side fare on the other.
#[derive(Default)]
struct Tally {
    in_digits: usize,
    in_words: usize,
    lacking: usize,
    /// The number of the clause is not there.
    lacks_head: bool,
    /// A figure is lacking that would not be spelled out.
    is_dropped: bool,
    /// A figure is lacking whose unit was probably converted.
    is_converted: bool,
}

fn look_for(side: &Numbers, other: &Numbers) -> Tally {
    let firm: HashSet<_> = other.figures.iter().flat_map(|figure| &figure.values).collect();
    let loose: HashSet<_> = other.figures.iter().flat_map(|figure| &figure.loose).collect();
    let parts: HashSet<_> = other.figures.iter().flat_map(|figure| &figure.parts).collect();
    let hours = other.figures.iter().filter(|figure| figure.role == Role::Hour);
    let hours: HashSet<_> = hours.flat_map(|figure| &figure.loose).collect();
    let words = LazyCell::new(|| spelled(other.text, other.language));
    let in_words = LazyCell::new(|| words.values.iter().copied().collect::<HashSet<_>>());
    let head = side.text.len() - without_clause_number(side.text).len();
    let (mut tally, mut seen, mut lacks_month) = (Tally::default(), HashSet::default(), false);
    for figure in &side.figures {
        let value = figure.values[0];
        let in_digits = is_among(figure, |value| firm.contains(value))
            || figure.values.iter().any(|value| loose.contains(value) || parts.contains(value))
            // 7.30 may be half past seven in the morning or the evening.
            || has_parts(figure, |part| firm.contains(part) || hours.contains(part))
            || (figure.role == Role::Hour && figure.loose.iter().any(|hour| parts.contains(hour)));
        if figure.start < head {
            tally.lacks_head |= !in_digits;
        } else if !seen.insert(value) {
            // A translation may say once what the original repeats.
        } else if in_digits {
            tally.in_digits += 1;
        } else if is_among(figure, |value| firm.contains(value) || in_words.contains(value)) {
            tally.in_words += 1;
        } else {
            tally.lacking += 1;
            let whole = value.as_whole();
            let is_big = whole.is_some_and(|number| number.unsigned_abs() > 1000);
            match figure.role {
                Role::Imperial => tally.is_converted |= !other.figures.is_empty(),
                Role::Minor => {}
                Role::Date if matches!(whole, Some(1..=12)) => lacks_month = true,
                _ => tally.is_dropped |= (value.is_precise() || is_big) && !words.has_multiplier,
            }
        }
    }
    if lacks_month {
        let own: HashSet<_> = side.figures.iter().flat_map(|figure| &figure.values).collect();
        tally.is_dropped |= words.months.iter().any(|month| !own.contains(month));
    }
    tally
}

/// Whether any reading of `figure` is among the values that `has` accepts.
fn is_among(figure: &Figure, has: impl Fn(&Value) -> bool) -> bool {
    figure.values.iter().chain(&figure.loose).any(&has) || has_parts(figure, has)
}

fn has_parts(figure: &Figure, has: impl Fn(&Value) -> bool) -> bool {
    // The zeros of 18.00 need no counterpart.
    let [first, rest @ ..] = &figure.parts[..] else { return false };
    has(first) && rest.iter().all(|part| has(part) || part.as_whole() == Some(0))
}
