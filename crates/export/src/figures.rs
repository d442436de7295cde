//! The figures of a sentence pair as text. `write!` spent longer on them than on all the rest of a pair.

use std::io::{self, Write};

use diglot_core::round_score;

/// Writes `{id:016x}`.
pub(crate) fn id(out: &mut impl Write, id: u64) -> io::Result<()> {
    let digit = |place: usize| b"0123456789abcdef"[(id >> (60 - 4 * place)) as usize & 0xf];
    out.write_all(&std::array::from_fn::<u8, 16, _>(digit))
}

/// A score from 0 to 1 as a whole number.
pub(crate) fn thousandths(score: f32) -> u16 {
    (round_score(score) * 1000.0).round() as u16
}

/// Writes `{score:.3}`.
pub(crate) fn score(out: &mut impl Write, score: f32) -> io::Result<()> {
    if score.is_sign_negative() || !(0.0..=1.0).contains(&score) {
        return write!(out, "{score:.3}");
    }
    let thousandths = thousandths(score);
    let [one, tenth, hundredth, thousandth] =
        [1000, 100, 10, 1].map(|unit| b'0' + (thousandths / unit % 10) as u8);
    out.write_all(&[one, b'.', tenth, hundredth, thousandth])
}

/// Writes `{count}`.
pub(crate) fn count(out: &mut impl Write, count: u32) -> io::Result<()> {
    if count < 10 { out.write_all(&[b'0' + count as u8]) } else { write!(out, "{count}") }
}

/// Writes how many sentences each side holds, as in `2:1`.
pub(crate) fn bead(out: &mut impl Write, (src, trg): (u8, u8)) -> io::Result<()> {
    count(out, src.into())?;
    out.write_all(b":")?;
    count(out, trg.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_spelled_as_the_standard_library_spells_them() {
        for n in 0..20_000u32 {
            let (number, share) =
                (u64::from(n).wrapping_mul(0x9e37_79b9_7f4a_7c15), n as f32 / 16e3);
            let mut out = Vec::new();
            id(&mut out, number).and(score(&mut out, share)).and(count(&mut out, n)).unwrap();
            assert_eq!(String::from_utf8(out).unwrap(), format!("{number:016x}{share:.3}{n}"));
        }
    }
}
