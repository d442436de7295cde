//! Digits and the separators between them: groups, decimals, dates and versions.

use diglot_core::digits::{integer, is_digit, split_digits};

use super::value::Value;
use super::words::has;

/// Languages that write 1,500 for fifteen hundred, and nothing else.
const POINT: &str = "en zh ja ko hi bn ta te mr gu kn ml pa ur ne th he ga mt cy ms tl fil sw yue";
/// Languages in which 1,500 is one and a half. The rest, such as Spanish, leave it open.
const COMMA: &str = "de fr it nl pt ru uk be pl cs sk sl hr sr bs bg mk ro hu el tr sv da no nb nn \
    fi et lv lt is ca gl eu id vi";

/// Runs of digits with one separator between each two.
pub struct Notation<'a> {
    /// Each run, after its separator. The first has `'\0'`.
    pub runs: Vec<(char, &'a str)>,
    pub rest: &'a str,
}

impl<'a> Notation<'a> {
    /// Reads the notation that `text` opens with.
    pub fn read(text: &'a str) -> Self {
        let (first, mut rest) = split_digits(text);
        let mut runs = vec![('\0', first)];
        let mut may_group = length(first) <= 3 && integer(first) != 0;
        while let Some(mark) = rest.chars().next()
            && let (run, after) = split_digits(&rest[mark.len_utf8()..])
            && !run.is_empty()
        {
            let separator = match mark {
                '.' | '．' | '٫' => '.',
                ',' => ',',
                ' ' | '\u{a0}' | '\u{2009}' | '\u{202f}' | '\'' | '’' | '٬' | '，'
                    if may_group && length(run) == 3 =>
                {
                    ' '
                }
                _ => break,
            };
            may_group &= separator == ' ';
            runs.push((separator, run));
            rest = after;
        }
        Self { runs, rest }
    }

    pub fn parts(&self) -> impl Iterator<Item = i64> {
        self.runs.iter().map(|&(_, run)| integer(run))
    }

    /// The amounts that it can stand for, the likelier first. A version or a list has none.
    pub fn amounts(&self, language: &str) -> Vec<Value> {
        let Some((&(last, fraction), before)) = self.runs.split_last() else { return Vec::new() };
        let digits = integer(&self.runs.iter().map(|&(_, run)| run).collect::<String>());
        let whole = is_grouped(&self.runs).then(|| Value::whole(digits));
        let is_decimal = matches!(last, '.' | ',')
            && is_grouped(before)
            && before.iter().all(|&(separator, _)| separator != last);
        let places = i32::try_from(length(fraction)).unwrap_or(i32::MAX);
        let decimal = is_decimal.then(|| Value::new(digits, -places));
        let readings = match last {
            ',' if has(POINT, language) => [whole.or(decimal), None],
            '.' if has(POINT, language) => [decimal.or(whole), None],
            ',' if has(COMMA, language) => [decimal.or(whole), None],
            '.' if has(COMMA, language) => [whole.or(decimal), None],
            _ => [whole, decimal],
        };
        readings.into_iter().flatten().collect()
    }

    /// The runs as they are spelled, whatever their script and their separators.
    pub fn spelling(&self) -> Value {
        let mix = |hash: i64, &(_, run): &(char, &str)| {
            let hash = hash.wrapping_mul(131).wrapping_add(length(run) as i64);
            hash.wrapping_mul(1_000_003).wrapping_add(integer(run))
        };
        Value::Spelling(self.runs.iter().fold(1, mix))
    }

    /// Whether it reads as a day, a month and a year, in any usual order.
    pub fn is_date(&self) -> bool {
        let [(_, first), ('.', second), ('.', third)] = self.runs[..] else { return false };
        let lengths = [first, second, third].map(length);
        matches!(lengths, [4, 1..=2, 1..=2] | [1..=2, 1..=2, 4] | [2, 2, 2]) && integer(second) != 0
    }
}

/// Whether the runs are the groups of one integer: threes, or in India twos before the last three.
fn is_grouped(runs: &[(char, &str)]) -> bool {
    let [(_, first), middle @ .., (separator, last)] = runs else { return true };
    let all = |size| middle.iter().all(|(other, run)| other == separator && length(run) == size);
    (length(first) <= 3 && integer(first) != 0 && length(last) == 3)
        && (all(3) || (*separator == ',' && all(2)))
}

pub fn length(run: &str) -> usize {
    run.chars().filter(|&c| is_digit(c)).count()
}
