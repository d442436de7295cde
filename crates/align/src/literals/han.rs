//! Chinese and Japanese numerals.

use super::value::{Sum, Value};

fn digit(c: char) -> Option<i64> {
    let forms = [
        "〇零",
        "一壹壱",
        "二两兩贰貳弐",
        "三叁參",
        "四肆",
        "五伍",
        "六陆陸",
        "七柒",
        "八捌",
        "九玖",
    ];
    (0..).zip(forms).find(|(_, forms)| forms.contains(c)).map(|(value, _)| value)
}

/// The power of ten that `c` multiplies by. Korean uses the same ones after digits.
pub fn power(c: char) -> Option<i32> {
    Some(match c {
        '十' | '拾' | '십' => 1,
        '百' | '佰' | '백' => 2,
        '千' | '仟' | '천' => 3,
        '万' | '萬' | '만' => 4,
        '亿' | '億' | '억' => 8,
        '兆' => 12,
        _ => return None,
    })
}

pub fn is_numeral(c: char) -> bool {
    ('〇'..='\u{9fff}').contains(&c) && (digit(c).is_some() || power(c).is_some())
}

/// The values of the numerals in `text`.
pub fn numerals(text: &str) -> impl Iterator<Item = Value> {
    let runs = text.split(|c| !is_numeral(c) && c != '点' && c != '點');
    runs.filter(|run| !run.is_empty()).flat_map(|run| {
        // 三点五 is 3.5, but 三点十五 is a quarter past three.
        let parts = run.split(['点', '點']).filter(|part| !part.is_empty());
        parts.filter_map(integer).map(Value::whole).chain(decimal(run))
    })
}

fn decimal(run: &str) -> Option<Value> {
    let (whole, rest) = run.split_once(['点', '點'])?;
    let (mut digits, mut exponent) = (integer(whole)?, 0_i32);
    for c in rest.chars() {
        match digit(c) {
            Some(n) => (digits, exponent) = (digits.checked_mul(10)?.checked_add(n)?, exponent - 1),
            None => exponent = exponent.checked_add(power(c)?)?,
        }
    }
    Some(Value::new(digits, exponent))
}

/// Reads both 二千二十 and 二〇二〇.
fn integer(run: &str) -> Option<i64> {
    let mut sum = Sum::default();
    let mut pending = 0_i64;
    for c in run.chars() {
        if let Some(n) = digit(c) {
            pending = pending.checked_mul(10)?.checked_add(n)?;
            continue;
        }
        sum.add(std::mem::take(&mut pending))?;
        sum.multiply(power(c)?)?;
    }
    sum.add(pending)?;
    sum.total()
}
