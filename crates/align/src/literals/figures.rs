//! Figures: numbers in digits, each with what its surroundings allow it to mean.

use diglot_core::digits::{find_digit, integer, is_digit};

use super::calendar::{is_in_date, other_years, time};
use super::notation::{Notation, length};
use super::value::Value;
use super::words::{IMPERIAL, MINUS, first_word, has, is_spaced_letter, multiplier};

const DASHES: [char; 4] = ['-', '–', '‑', '－'];

/// What a figure is, as far as that changes how it is compared.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Plain,
    /// Part of a date in digits, whose month the other side may name.
    Date,
    Hour,
    /// Has a multiplier of this power of ten.
    Scaled(i32),
    /// In a unit that translators convert.
    Imperial,
    /// Part of a name such as `B12`, or minutes, which are often spelled out.
    Minor,
}

/// A number written in digits.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    /// The bytes of the text that it takes.
    pub start: usize,
    pub end: usize,
    pub role: Role,
    /// What it says, the likeliest first.
    pub values: Vec<Value>,
    /// What a translator may make of it. These match only the other side's `values`, so that
    /// `40 billion` matches 40 before an unknown word, but not `40亿`.
    pub loose: Vec<Value>,
    /// The numbers that it may fall into, as `15.3` may be a day and a month.
    pub parts: Vec<Value>,
}

/// The figures of `text`, in order.
pub fn figures(text: &str, language: &str) -> Vec<Figure> {
    let (mut found, mut at) = (Vec::<Figure>::new(), 0);
    while let Some(offset) = find_digit(&text[at..]) {
        let start = at + offset;
        let (before, notation) = (&text[..start], Notation::read(&text[start..]));
        at = text.len() - notation.rest.len();
        if is_notation_only(before, &text[start..at], notation.rest) {
            continue;
        }
        let new = |role, number| {
            let (values, loose) = (vec![Value::whole(number)], other_years(number, before));
            Figure { start, end: at, role, values, loose, parts: Vec::new() }
        };
        if notation.is_date() {
            found.extend(notation.parts().map(|part| new(Role::Date, part)));
        } else if let Some((hour, minutes, rest)) = time(&notation, language) {
            let end = text.len() - rest.len();
            let minutes = (minutes != 0).then(|| new(Role::Minor, minutes));
            push(&mut found, Figure { start, end, ..hour }, text);
            found.extend(minutes);
            at = end;
        } else {
            let (figure, rest) = amount(before, &notation, language);
            at = text.len() - rest.len();
            push(&mut found, Figure { start, end: at, ..figure }, text);
        }
    }
    mark_telephones(&mut found, text);
    found
}

/// Whether the digits are no number at all: those of `%1$s`, `m2` or `&#39;`.
fn is_notation_only(before: &str, digits: &str, rest: &str) -> bool {
    (before.ends_with(['%', '*']) && rest.starts_with('$'))
        || (before.ends_with(['m', 'м']) && matches!(digits, "2" | "3"))
        || before.ends_with("&#")
}

/// Adds a figure, which may complete the last (`3万5000`) or lend it a meaning (`2 to 6 pm`).
fn push(found: &mut Vec<Figure>, figure: Figure, text: &str) {
    if let Some(last) = found.last_mut()
        && let Some(gap) = text.get(last.end..figure.start).filter(|gap| gap.len() <= 10)
    {
        let wholes = last.values[0].as_whole().zip(figure.values[0].as_whole());
        match (last.role, figure.role, wholes) {
            (Role::Scaled(power), role, Some((high, low)))
                if (gap.is_empty() || (gap == " " && matches!(role, Role::Scaled(_))))
                    && low.checked_ilog10().is_some_and(|log| log.cast_signed() < power) =>
            {
                last.values = vec![Value::whole(high.saturating_add(low))];
                last.end = figure.end;
                return;
            }
            (Role::Plain, Role::Scaled(power), _) => {
                last.values.push(last.values[0].times(1, power));
            }
            (Role::Plain, Role::Hour, Some((hour @ 1..=23, _))) => {
                last.loose.push(Value::whole((hour + 12) % 24));
            }
            (Role::Plain, Role::Imperial, _) => last.role = Role::Imperial,
            _ => {}
        }
    }
    found.push(figure);
}

/// Reads any other figure, with its sign and its multipliers, and returns the text after it.
fn amount<'a>(before: &str, notation: &Notation<'a>, language: &str) -> (Figure, &'a str) {
    let mut figure = Figure { values: notation.amounts(language), ..Figure::default() };
    let (mut rest, mut power) = (notation.rest, 0);
    while let Some((more, after)) = multiplier(rest, language).filter(|_| power < 12) {
        (rest, power) = (after, power + more);
    }
    let word = first_word(rest.trim_start());
    let ends_in_three = notation.runs.last().is_some_and(|&(_, run)| length(run) == 3);
    if notation.runs.len() > 1 && power == 0 {
        // Neither 0.5 nor 1,500 is two numbers, but 1 500 may be.
        let is_spaced = notation.runs[1].0 == ' ';
        if figure.values.is_empty() || is_spaced || !(ends_in_three || notation.runs[0].1 == "0") {
            figure.parts = notation.parts().map(Value::whole).collect();
        }
        let previous = before.trim_end().rsplit(|c: char| !c.is_alphabetic()).next();
        if previous.is_some_and(|word| has("v version Version", word)) {
            figure.values.clear();
        }
        // It may be a version, and sites copy 90.000 into languages that would not write it so.
        if figure.values.is_empty() || !ends_in_three || notation.runs[1].0 == '.' {
            figure.values.push(notation.spelling());
        }
    } else if figure.values.is_empty() {
        figure.values.push(notation.spelling());
    }
    if power > 0 {
        figure.role = Role::Scaled(power);
        figure.loose = figure.values.clone();
        figure.values.iter_mut().for_each(|value| *value = value.times(1, power));
    } else if has(IMPERIAL, &word) || rest.trim_start().starts_with("°F") {
        figure.role = Role::Imperial;
    } else if before.ends_with(|c: char| c.is_ascii_alphabetic()) {
        figure.role = Role::Minor;
    } else if rest.starts_with(['月', '월']) || is_in_date(before, rest) {
        figure.role = Role::Date;
    }
    if has("m b bn k", &word) {
        // These are units as often as multipliers.
        let power = if word == "k" {
            3
        } else if word == "m" {
            6
        } else {
            9
        };
        figure.values.push(figure.values[0].times(1, power));
    }
    if let Some(number) = figure.values[0].as_whole().filter(|_| notation.runs.len() == 1) {
        figure.loose.extend(other_years(number, before));
    }
    let negated = || figure.values.iter().map(|value| value.times(-1, 0)).collect::<Vec<_>>();
    match is_negative(before, rest) {
        Some(true) => figure.values = negated(),
        Some(false) => {}
        None => figure.values.extend(negated()),
    }
    (figure, rest)
}

/// Whether a minus sign comes before the figure, or `None` if it may be one.
fn is_negative(before: &str, rest: &str) -> Option<bool> {
    let trimmed = before.trim_end();
    let Some(earlier) = trimmed.strip_suffix(|c| c == '−' || DASHES.contains(&c)) else {
        let is_said = MINUS.iter().any(|it| trimmed.ends_with(it));
        return (!is_said).then_some(false);
    };
    let is_hyphen = earlier.ends_with(|c| is_spaced_letter(c) || ".,%°)-/€$".contains(c));
    if is_hyphen || earlier.ends_with(is_digit) {
        return Some(false);
    }
    // A dash may also open an item or close a range, and -5% is a fall "by 5%".
    let is_sure =
        before.ends_with('−') || (before.ends_with('-') && !earlier.trim_end().ends_with(is_digit));
    // Chinese puts no space before a sign, nor before the hyphen of a name.
    let is_glued = earlier.ends_with(char::is_alphabetic) && !rest.starts_with(['°', '℃', '度']);
    (is_sure && !is_glued && !rest.trim_start().starts_with('%')).then_some(true)
}

/// Lets telephone numbers agree whatever their groups and prefixes.
fn mark_telephones(figures: &mut [Figure], text: &str) {
    let joins = |a: &Figure, b: &Figure| {
        let gap = text.get(a.end..b.start);
        gap.is_some_and(|gap| gap.len() <= 3 && gap.chars().all(|c| " \u{a0}-–/()".contains(c)))
    };
    for run in figures.chunk_by_mut(joins) {
        let (start, end) = (run[0].start, run[run.len() - 1].end);
        let written = &text[start..end];
        if (7..=15).contains(&length(written)) && !written.contains(['.', ',']) {
            let is_split = run.len() > 2 && length(written) > 8 && run[0].end - start < 4;
            let is_sure = run[0].role != Role::Date
                && (is_split || written.starts_with('0') || text[..start].ends_with('+'));
            for figure in run {
                let values = if is_sure { &mut figure.values } else { &mut figure.loose };
                values.push(Value::Telephone(integer(written) % 10_000_000));
            }
        }
    }
}
