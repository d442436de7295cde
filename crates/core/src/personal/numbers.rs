//! Telephone, card and account numbers, by their shapes and by the words before them.
//!
//! A library of numbering plans can say whether a number exists in a given country. But a page does
//! not say its country, and the trouble here is to tell such numbers from years, prices and versions.

use std::collections::BTreeMap;
use std::ops::Range;

use super::cues::{self, Cue};
use super::{Found, Kind};
use crate::digits::{digit, find_digit, integer, is_digit, split_digits};

const MIN_DIGITS: usize = 7;
/// Two telephone numbers with only a space between. More make a row of figures.
const MAX_RUN: usize = 26;
const CURRENCIES: &str = "$€£¥₹₽₩₺₪₫%‰°";

pub fn may_be_in(text: &str) -> bool {
    // Counting the bytes that may open a digit takes many at a time.
    let may_open = |byte: &u8| byte.is_ascii_digit() | matches!(byte, 0xd9..=0xe1 | 0xea | 0xef..);
    text.as_bytes().iter().filter(|byte| may_open(byte)).count() >= MIN_DIGITS
}

/// The last digits of a number.
pub fn ending(number: &str) -> u32 {
    number.chars().filter_map(digit).fold(0, |sum, n| (sum * 10 + n) % 10u32.pow(MIN_DIGITS as u32))
}

/// Some digits, and how they are joined to those before.
struct Group {
    /// With any plus sign or brackets.
    range: Range<usize>,
    digits: usize,
    /// How many of them open it as zeros.
    zeros: usize,
    first: u32,
    value: i64,
    joint: char,
    is_bracketed: bool,
}

pub fn find(text: &str, known: &BTreeMap<u32, Kind>, found: &mut Vec<Found>) {
    let mut from = 0;
    while let Some(at) = find_digit(&text[from..]) {
        let run = run(text, from + at);
        from = run.last().map_or(text.len(), |group| group.range.end);
        if !(MIN_DIGITS..=MAX_RUN).contains(&run.iter().map(|group| group.digits).sum()) {
            continue;
        }
        // A space may part two numbers as well as the groups of one.
        let may_part = |at: usize| run.get(at).is_none_or(|group| group.joint == ' ');
        let mut start = 0;
        while start < run.len() {
            let mut ends = (start + 1..=run.len()).rev().filter(|&end| may_part(end));
            let is_amount = Number { text, groups: &run[start..] }.is_in_thousands();
            let longest = ends.find_map(|end| {
                let number = Number { text, groups: &run[start..end] };
                let kind = number.kind(known).filter(|_| end == run.len() || !is_amount)?;
                Some((end, (number.range(), kind)))
            });
            let opens = |&at: &usize| {
                may_part(at)
                    && (run[at].is_bracketed || run.get(at + 1).is_some_and(|it| it.joint == '-'))
            };
            let next = || (start + 1..run.len()).find(opens).unwrap_or(run.len());
            start = longest.as_ref().map_or_else(next, |it| it.0);
            found.extend(longest.map(|it| it.1));
        }
    }
}

/// The groups of digits that follow each other from `at`.
fn run(text: &str, mut at: usize) -> Vec<Group> {
    let (mut groups, mut joint) = (Vec::new(), ' ');
    loop {
        let (digits, rest) = split_digits(&text[at..]);
        let before = text[..at].strip_suffix(['+', '＋']).unwrap_or(&text[..at]);
        let brackets = before.strip_suffix(['(', '（']).zip(rest.strip_prefix([')', '）']));
        let brackets = brackets.filter(|_| digits.chars().count() <= 5);
        let (before, rest) = brackets.unwrap_or((before, rest));
        let values = || digits.chars().filter_map(digit);
        groups.push(Group {
            range: before.len()..text.len() - rest.len(),
            digits: values().count(),
            zeros: values().take_while(|&n| n == 0).count(),
            first: values().next().unwrap_or_default(),
            value: integer(digits),
            joint,
            is_bracketed: brackets.is_some(),
        });
        let (sign, length) = match rest.chars().next() {
            _ if rest.starts_with(" / ") => ('/', 3),
            Some(c @ (' ' | '\u{a0}' | '\u{2009}' | '\u{202f}')) => (' ', c.len_utf8()),
            Some(c @ ('-' | '\u{2010}'..='\u{2013}' | '－')) => ('-', c.len_utf8()),
            Some(c @ ('.' | '/')) => (c, 1),
            _ => (' ', 0),
        };
        let is_area = |it: &&str| split_digits(it).1.starts_with([')', '）']);
        let next =
            rest[length..].strip_prefix(['(', '（']).filter(is_area).unwrap_or(&rest[length..]);
        if !next.starts_with(is_digit) {
            return groups;
        }
        (at, joint) = (text.len() - next.len(), sign);
    }
}

/// Some groups that may be one number.
struct Number<'a> {
    text: &'a str,
    groups: &'a [Group],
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
            || is_part_of_more(before, after)
            || self.is_date()
        {
            return None;
        }
        let is_version = self.has_joint('.')
            && (self.groups.len() == 2 || self.groups.iter().any(|group| group.digits == 1));
        let is_amount = self.is_in_thousands() && !self.groups.iter().all(|it| it.digits == 3);
        let is_social_security = self.has_shape(&[3, 2, 4]) && !self.has_joint(' ');
        match cues::last(before) {
            _ if self.is_international() => Some(Kind::Phone),
            Some(Cue::Other) => None,
            _ if self.is_card() || is_social_security => Some(Kind::Account),
            _ if is_version && !self.is_national() => None,
            Some(Cue::Of(Kind::Account)) if digits > MIN_DIGITS && !self.is_in_thousands() => {
                Some(Kind::Account)
            }
            Some(Cue::Of(Kind::Phone)) if digits <= 15 && !is_amount => Some(Kind::Phone),
            _ if self.is_national() => Some(Kind::Phone),
            _ => known.get(&ending(&self.text[range])).copied(),
        }
    }

    /// A date, or some years.
    fn is_date(&self) -> bool {
        let is_year = |it: &Group| it.digits == 4 && (1500..2100).contains(&it.value);
        let is_day = |it: &Group| it.digits <= 2 && (1..=31).contains(&it.value);
        match self.groups {
            _ if self.has_plus() => false,
            [first, ..] if first.is_bracketed => is_year(first),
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
        is_even
            && (((has_trunk || has_area) && (9..=12).contains(&digits))
                || self.has_shape(&[3, 3, 4])
                || (first.first == 1
                    && (self.has_shape(&[1, 3, 3, 4]) || self.has_shape(&[3, 4, 4]))))
    }

    /// With the first digit of a card's issuer, and the check digit of Luhn's formula.
    fn is_card(&self) -> bool {
        let shapes: [&[usize]; 4] = [&[4, 4, 4, 4], &[4, 6, 5], &[16], &[15]];
        let weigh = |(place, n): (usize, u32)| if place % 2 == 0 { n } else { n * 2 % 10 + n / 5 };
        let digits = self.text[self.range()].chars().rev().filter_map(digit);
        shapes.iter().any(|shape| self.has_shape(shape))
            && (3..=6).contains(&self.groups[0].first)
            && digits.enumerate().map(weigh).sum::<u32>() % 10 == 0
    }
}

/// Whether what stands around a number makes it a price, a measure, a time or a piece of a name.
fn is_part_of_more(before: &str, after: &str) -> bool {
    let is_currency = |c: char| CURRENCIES.contains(c);
    let is_word = |c: char| c.is_ascii_alphanumeric();
    let is_joined =
        before.strip_suffix(['-', '_', '/', '=']).is_some_and(|it| it.ends_with(is_word));
    let decimals = after.strip_prefix([',', ':']).map_or(0, |it| split_digits(it).0.len());
    before.ends_with(is_word)
        || is_joined
        || before.strip_suffix([',', ':']).is_some_and(|it| it.ends_with(is_digit))
        || before.trim_end().ends_with(is_currency)
        || after.starts_with(|c: char| is_word(c) || c == '_')
        || after.trim_start().starts_with(is_currency)
        || (1..=2).contains(&decimals)
}
