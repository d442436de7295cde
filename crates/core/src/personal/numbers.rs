//! Telephone, card and account numbers, by their shapes and by the words before them.
//!
//! A library of numbering plans can say whether a number exists in a given country. But a page does
//! not say its country, and the trouble here is to tell such numbers from years, prices and versions.

use std::collections::BTreeMap;
use std::ops::Range;

use super::cues::{self, Cue};
use super::runs::{Group, MIN_DIGITS, run};
use super::{Found, Kind};
use crate::digits::{digit, find_digit, is_digit, split_digits};
use crate::{find_byte, is_unspaced};

/// The most groups of one number.
const MAX_GROUPS: usize = 8;
/// Two telephone numbers with only spaces in and between them. More make a row of figures.
const MAX_SPACED_DIGITS: usize = 26;
const CURRENCIES: &str = "$€£¥₹₽₩₺₪₫元円원%‰°";

pub fn may_be_in(text: &str) -> bool {
    let openers = [b'0'..=b'9', 0xd9..=0xe1, 0xea..=0xea, 0xef..=0xff];
    let after_next =
        |from: usize, _| Some(from + find_byte(&text.as_bytes()[from..], &openers)? + 1);
    (0..MIN_DIGITS).try_fold(0, after_next).is_some()
}

/// The last digits of a number, unless they are as round as an amount's.
pub fn ending(number: &str) -> Option<u32> {
    let add = |sum: u32, n: u32| (sum * 10 + n) % 10u32.pow(MIN_DIGITS as u32);
    Some(number.chars().filter_map(digit).fold(0, add)).filter(|it| it % 1000 > 0)
}

/// Adds the numbers of a text. In the address of a page, they may be joined to anything.
pub fn find(text: &str, known: &BTreeMap<u32, Kind>, is_address: bool, found: &mut Vec<Found>) {
    let (mut from, mut last) = (0, None::<Found>);
    while let Some(at) = find_digit(&text[from..]) {
        let run = run(text, from + at);
        from = run.last().map_or(text.len(), |group| group.range.end);
        let digits: usize = run.iter().map(|group| group.digits).sum();
        let is_spaced = run.iter().all(|it| it.joint == ' ' && !it.is_bracketed);
        if digits < MIN_DIGITS || (digits > MAX_SPACED_DIGITS && is_spaced) {
            continue;
        }
        // A space may part two numbers as well as the groups of one.
        let may_part = |at: usize| run.get(at).is_none_or(|group| group.joint == ' ');
        let mut start = 0;
        while start < run.len() {
            let is_listed = |it: &&Found| {
                let between = text.get(it.0.end..run[start].range.start);
                between.is_some_and(|it| it.len() <= 3 && it.chars().all(|c| " ,;/-、".contains(c)))
            };
            let follows = last.as_ref().filter(is_listed).map(|it| it.1);
            let number =
                |end: usize| Number { text, groups: &run[start..end], is_address, follows };
            let limit = run.len().min(start + MAX_GROUPS);
            let is_amount = number(limit).is_in_thousands();
            let ends = (start + 1..=limit).rev().filter(|&end| may_part(end));
            let mut ends = ends.filter(|&end| end == run.len() || !is_amount);
            let longest =
                ends.find_map(|end| Some((end, (number(end).range(), number(end).kind(known)?))));
            let opens = |&at: &usize| {
                may_part(at)
                    && (run[at].is_bracketed || run.get(at + 1).is_some_and(|it| it.joint == '-'))
            };
            let next = || (start + 1..run.len()).find(opens).unwrap_or(run.len());
            start = longest.as_ref().map_or_else(next, |it| it.0);
            last = longest.map(|it| it.1);
            found.extend(last.clone());
        }
    }
}

/// Some groups that may be one number.
struct Number<'a> {
    text: &'a str,
    groups: &'a [Group],
    is_address: bool,
    /// The kind of the number before it in a list.
    follows: Option<Kind>,
}

impl Number<'_> {
    fn last(&self) -> &Group {
        &self.groups[self.groups.len() - 1]
    }

    fn range(&self) -> Range<usize> {
        self.groups[0].range.start..self.last().range.end
    }

    fn digits(&self) -> usize {
        self.groups.iter().map(|group| group.digits).sum()
    }

    fn has_shape(&self, sizes: &[usize]) -> bool {
        self.groups.iter().map(|group| group.digits).eq(sizes.iter().copied())
    }

    fn has_joint(&self, joint: char) -> bool {
        self.groups[1..].iter().any(|group| group.joint == joint)
    }

    fn has_plus(&self) -> bool {
        self.text[self.groups[0].range.clone()].contains(['+', '＋'])
    }

    fn is_in_thousands(&self) -> bool {
        let Some((first, rest @ [_, ..])) = self.groups.split_first() else { return false };
        let is_thousand = |it: &Group| it.digits == 3 && matches!(it.joint, ' ' | '.');
        first.zeros == 0 && first.digits <= 3 && !first.is_bracketed && rest.iter().all(is_thousand)
    }

    fn kind(&self, known: &BTreeMap<u32, Kind>) -> Option<Kind> {
        let (range, digits) = (self.range(), self.digits());
        let (before, after) = (&self.text[..range.start], &self.text[range.end..]);
        if digits < MIN_DIGITS
            || self.last().is_bracketed
            || self.is_date()
            || is_measure(before, after)
        {
            return None;
        }
        let listed = self.follows.map(|it| Cue { kind: Some(it), is_label: true, has_colon: true });
        let cue = listed.or_else(|| cues::last(before));
        let is_amount = self.is_in_thousands() && !self.groups.iter().all(|it| it.digits == 3);
        let ending = ending(&self.text[range]);
        let known = ending.and_then(|it| known.get(&it)).copied().filter(|_| !is_amount);
        let is_labelled = cue.is_some_and(|it| it.is_label);
        let may_be_joined = is_labelled || (self.is_address && self.groups.len() > 2);
        if (is_joined_to(before) && !may_be_joined) || runs_on(after) {
            return known;
        }
        let is_version = self.has_joint('.')
            && (self.groups.len() == 2 || self.groups.iter().any(|group| group.digits == 1));
        let is_social_security = self.has_shape(&[3, 2, 4]) && !self.has_joint(' ');
        // A word that is only near may be about something else, such as the price of a telephone.
        let is_telling = ending.is_some() && (self.groups.len() > 1 || digits >= 9);
        match cue.filter(|it| it.is_label || is_telling) {
            _ if self.is_international() => Some(Kind::Phone),
            Some(Cue { kind: None, is_label: true, .. }) => None,
            _ if self.is_card() || is_social_security => Some(Kind::Account),
            _ if is_version && !self.is_national() => None,
            Some(Cue { kind: kind @ Some(Kind::Account), has_colon, .. })
                if has_colon || !self.is_in_thousands() =>
            {
                kind
            }
            Some(Cue { kind: kind @ Some(Kind::Phone), .. }) if digits <= 13 && !is_amount => kind,
            _ if self.is_national() => Some(Kind::Phone),
            _ => known,
        }
    }

    /// A date, or some years.
    fn is_date(&self) -> bool {
        let is_year = |it: &Group| it.digits == 4 && (1500..2100).contains(&it.value);
        let is_day = |it: &Group| it.digits <= 2 && (1..=31).contains(&it.value);
        match self.groups {
            _ if self.has_plus() => false,
            [first, ..] if first.is_bracketed => is_year(first),
            [year, next, ..] if is_year(year) && next.value == (year.value + 1) % 100 => true,
            [a, b, c, ..] if b.joint == c.joint && is_day(b) => {
                (is_year(a) && is_day(c)) || (is_day(a) && is_year(c))
            }
            groups => groups.iter().all(is_year),
        }
    }

    /// With the code of a country. Signed amounts and coordinates have fewer digits.
    fn is_international(&self) -> bool {
        let (first, digits) = (&self.groups[0], self.digits());
        let is_figure = self.is_in_thousands() || (self.groups.len() == 2 && self.has_joint('.'));
        match self.has_plus() {
            true => first.zeros == 0 && (if is_figure { 11 } else { 8 }..=15).contains(&digits),
            false => first.zeros == 2 && self.groups.len() > 2 && (11..=17).contains(&digits),
        }
    }

    /// With the zero of a trunk call or an area in brackets, or as in North America or China.
    fn is_national(&self) -> bool {
        let (first, digits) = (&self.groups[0], self.digits());
        // Hours mix their joints, as in 08.00-12.00.
        let is_even = !self.has_joint('.') || self.groups[1..].iter().all(|it| it.joint == '.');
        let has_trunk = first.zeros == 1 && first.digits > 1;
        let has_area = self.groups.iter().take(2).any(|it| it.is_bracketed && it.digits > 1);
        let is_by_han = self.text[..first.range.start].ends_with(is_unspaced);
        is_even
            && (((has_trunk || has_area) && (9..=12).contains(&digits))
                || self.has_shape(&[3, 3, 4])
                || (first.first == 1
                    && (self.has_shape(&[1, 3, 3, 4])
                        || self.has_shape(&[3, 4, 4])
                        || (is_by_han && self.has_shape(&[11])))))
    }

    /// With the first digit of a card's issuer, and the check digit of Luhn's formula.
    fn is_card(&self) -> bool {
        let shapes: [&[usize]; 6] =
            [&[4, 4, 4, 4], &[4, 6, 5], &[4, 4, 4, 4, 3], &[15], &[16], &[19]];
        let weigh = |(place, n): (usize, u32)| if place % 2 == 0 { n } else { n * 2 % 10 + n / 5 };
        let digits = self.text[self.range()].chars().rev().filter_map(digit);
        shapes.iter().any(|shape| self.has_shape(shape))
            && (3..=6).contains(&self.groups[0].first)
            && digits.enumerate().map(weigh).sum::<u32>() % 10 == 0
    }
}

/// Whether what stands around a number makes it a price, a measure or a time.
fn is_measure(before: &str, after: &str) -> bool {
    let is_currency = |c: char| CURRENCIES.contains(c);
    let decimals = after.strip_prefix([',', ':']).map_or(0, |it| split_digits(it).0.len());
    before.trim_end().ends_with(is_currency)
        || after.trim_start().starts_with(is_currency)
        || (1..=2).contains(&decimals)
}

/// Whether a number after this text is a piece of a name, or of a longer figure.
fn is_joined_to(before: &str) -> bool {
    before
        .strip_suffix(['-', '_', '/', '='])
        .unwrap_or(before)
        .ends_with(|c: char| c.is_ascii_alphanumeric())
        || before.strip_suffix([',', ':']).is_some_and(|it| it.ends_with(is_digit))
}

/// The same for a number before this text, unless that is the number of an extension.
fn runs_on(after: &str) -> bool {
    let extension = after.strip_prefix('x').or(after.strip_prefix("ext"));
    after.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && !extension.is_some_and(|it| it.starts_with(|c| is_digit(c) || c == '.'))
}
