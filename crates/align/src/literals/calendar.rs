//! Times of day, dates and years.

use diglot_core::digits::{integer, is_digit, split_digits};

use super::figures::{Figure, Role};
use super::notation::{Notation, length};
use super::value::Value;
use super::words::{CLOCK, first_word, has, is_spaced_letter};

/// Eras of Japan and Taiwan, with the year before their first.
const ERAS: [(&str, i64); 4] = [("令和", 2018), ("平成", 1988), ("昭和", 1925), ("民國", 1911)];

/// Reads a time of day: its hour, its minutes and the text after it.
pub fn time<'a>(notation: &Notation<'a>, language: &str) -> Option<(Figure, i64, &'a str)> {
    let mut rest = notation.rest;
    let (hour, mut minutes) = match notation.runs[..] {
        [(_, hour)] => (integer(hour), None),
        [(_, hour), ('.', minutes)] if length(minutes) == 2 => (integer(hour), Some(minutes)),
        _ => return None,
    };
    let mut is_time = false;
    if let Some((run, after)) = rest.strip_prefix([':', '：', 'h', 'u']).map(split_digits)
        && length(run) == 2
        && minutes.is_none()
    {
        (minutes, rest, is_time) = (Some(run), after, true);
    }
    let next = rest.trim_start();
    let says = |forms: [&str; 3]| {
        forms.iter().any(|form| {
            next.split_at_checked(form.len()).is_some_and(|(word, after)| {
                word.eq_ignore_ascii_case(form) && !after.starts_with(is_spaced_letter)
            })
        })
    };
    // In German, "am" is a preposition.
    let is_morning = language != "de" && says(["am", "a.m", "a. m"]);
    let (value, loose) = match hour {
        1..=12 if says(["pm", "p.m", "p. m"]) => (Value::whole(hour % 12 + 12), vec![hour]),
        1..=12 if is_morning => {
            (Value::Morning(hour), vec![hour, hour % 12, hour / 12 * 12 + hour])
        }
        1..=11 if next.starts_with("o'c") || next.starts_with("o’c") => {
            (Value::whole(hour), vec![hour + 12])
        }
        0..=24 if is_time || has(CLOCK, &first_word(next)) => {
            (Value::whole(hour), Vec::from_iter((13..24).contains(&hour).then_some(hour - 12)))
        }
        _ => return None,
    };
    let (values, loose) = (vec![value], loose.into_iter().map(Value::whole).collect());
    let hour = Figure { role: Role::Hour, values, loose, ..Figure::default() };
    Some((hour, minutes.map_or(0, integer), rest))
}

/// Whether the figure is the first or the second of three that slashes or hyphens join.
pub fn is_in_date(before: &str, rest: &str) -> bool {
    let step = |text: &str| -> Option<usize> {
        let (run, _) = split_digits(text.strip_prefix(['/', '-'])?);
        (!run.is_empty()).then_some(run.len() + 1)
    };
    let follows = before.strip_suffix(['/', '-']).is_some_and(|text| text.ends_with(is_digit));
    step(rest).is_some_and(|at| follows || step(&rest[at..]).is_some())
}

/// Other ways to give a year: in two digits, as a century, or in another calendar.
pub fn other_years(year: i64, before: &str) -> Vec<Value> {
    let era = ERAS.iter().find(|(name, _)| year < 200 && before.trim_end().ends_with(name));
    let others = [
        (1900..2100).contains(&year).then_some(year % 100),
        ((1000..2100).contains(&year) && year % 100 == 0).then(|| year / 100 + 1),
        (2400..2700).contains(&year).then(|| year - 543),
        era.map(|(_, start)| start + year),
    ];
    others.into_iter().flatten().map(Value::whole).collect()
}
