//! Scores as users see them.

/// A score to three decimals, the same in every format. A tie goes to the even digit, as it does
/// in `{:.3}`, so that messages agree with the corpus.
pub fn round_score(score: f32) -> f64 {
    (f64::from(score) * 1000.0).round_ties_even() / 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rounded_score_is_the_printed_one() {
        for score in (0..=16_000u16).map(|n| f32::from(n) / 16e3) {
            assert_eq!(Ok(round_score(score)), format!("{score:.3}").parse());
        }
    }
}
