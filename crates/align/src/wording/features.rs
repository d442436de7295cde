//! A pair of texts as the numbers that the wording network reads.

use diglot_core::{ends_sentence, find_byte, find_char};

use super::matches::Match;
use crate::literals::Agreement;
use crate::models::flag;
use crate::odds::ln;

/// One side of a pair.
pub struct Side<'a> {
    pub text: &'a str,
    pub matches: &'a [Match],
    /// Its length, on a scale on which translations are equally long.
    pub length: f32,
    /// How well the word table knows its language.
    pub strength: f32,
    /// Whether its language ends sentences with a mark.
    pub has_stops: bool,
}

/// Writes the features of a pair. The longer side goes first, so the languages may be either way.
pub fn features(sides: [Side; 2], numbers: Agreement, code: Agreement, out: &mut Vec<f32>) {
    let order = if sides[0].length >= sides[1].length { [0, 1] } else { [1, 0] };
    let has_stops = sides.iter().all(|side| side.has_stops);
    let asks = sides.each_ref().map(|side| {
        let openers = [b'?'..=b'?', 0xd8..=0xd8, 0xef..=0xef];
        find_char(side.text, &openers, |c| matches!(c, '?' | '؟' | '？')).is_some()
    });
    let [long, short] = order.map(|side| sides[side].length + 3.0);
    out.clear();
    out.extend([ln(long / short), long.sqrt() - short.sqrt(), ln(short)]);
    out.push(flag(has_stops && asks[0] != asks[1]));
    for Agreement { shared, lacking, differs } in [numbers, code] {
        let count = |count: u8| f32::from(count.min(6)).sqrt();
        out.extend([count(shared), count(lacking[order[0]]), count(lacking[order[1]])]);
        out.push(flag(differs));
    }
    for Side { text, matches, strength, .. } in order.map(|side| &sides[side]) {
        out.push(*strength);
        out.extend(coverage(matches, *strength));
        out.extend(marks(text, has_stops));
    }
}

/// How much of a side has a counterpart, of each kind, and where the rest lies.
fn coverage(matches: &[Match], strength: f32) -> [f32; 17] {
    /// A word that is matched better than this shortens a stretch that has no counterpart.
    const NEUTRAL: f32 = 0.4;
    let (mut total, mut shares) = (0.0f32, [0.0f32; 11]);
    let (mut unmatched, mut unmatched_rare) = (0.0f32, 0.0f32);
    let (mut stretch, mut worst_stretch, mut so_far, mut head) = (0.0f32, 0.0f32, 0.0f32, 0.0f32);
    for found @ &Match { weight, known, spelled, linked, expected, .. } in matches {
        let best = found.best(strength);
        let values = [
            found.within(26.0, 14.0),
            found.within(38.0, 26.0),
            found.within(50.0, 38.0),
            flag(spelled == 1.0),
            spelled,
            linked,
            expected,
            expected * (1.0 - best),
            best,
            flag(known == 1.0),
            known,
        ];
        shares.iter_mut().zip(values).for_each(|(share, value)| *share += weight * value);
        total += weight;
        unmatched += weight * (1.0 - best);
        unmatched_rare += flag(weight > 0.8 && best < 0.2);
        so_far += weight * (NEUTRAL - best);
        stretch = (stretch + weight * (NEUTRAL - best)).max(0.0);
        (worst_stretch, head) = (worst_stretch.max(stretch), head.max(so_far));
    }
    let mut features = [0.0; 17];
    features[..11].copy_from_slice(&shares.map(|share| share / (total + 0.1)));
    let amounts = [total, unmatched, unmatched_rare, worst_stretch, head, stretch];
    features[11..].copy_from_slice(&amounts.map(|amount| amount.min(40.0).sqrt()));
    features
}

/// The signs that a text is whole, or is a part of a longer one.
fn marks(text: &str, has_stops: bool) -> [f32; 5] {
    let (mut brackets, mut pauses, mut stops) = (0i32, 0.0f32, 0.0f32);
    let may_be_marks = [b'!'..=b'.', b':'..=b'?', 0xd8..=0xd8, 0xe0..=0xef];
    let mut rest = text;
    while let Some(at) = find_byte(rest.as_bytes(), &may_be_marks) {
        let mut chars = rest[at..].chars();
        match (chars.next(), chars.as_str()) {
            (Some('(' | '（'), _) => brackets += 1,
            (Some(')' | '）'), _) => brackets -= 1,
            (Some(',' | ';' | ':' | '，' | '、' | '：' | '،'), _) => pauses += 1.0,
            (Some('.' | '!' | '?' | '।'), next) => stops += flag(next.starts_with(' ')),
            (Some('。'), next) => stops += flag(!next.is_empty()),
            _ => {}
        }
        rest = chars.as_str();
    }
    [
        flag(!has_stops || ends_sentence(text)),
        flag(text.starts_with(char::is_lowercase)),
        flag(brackets != 0),
        pauses.min(9.0).sqrt(),
        stops.min(4.0).sqrt(),
    ]
}
