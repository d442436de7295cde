//! What a number means, however it is written.

/// Exact rather than a float, so that 1.1 × 10⁵ is 110,000.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// `digits` × 10^`exponent`, where `digits` has no trailing zeros.
    Amount { digits: i64, exponent: i32 },
    /// An hour that is said to be before noon.
    Morning(i64),
    /// A hash of runs of digits, which is all that a version or a section number has.
    Spelling(i64),
    /// The last digits of a telephone number, which stay the same from abroad.
    Telephone(i64),
}

impl Value {
    pub fn new(mut digits: i64, mut exponent: i32) -> Self {
        while digits != 0 && digits % 10 == 0 {
            (digits, exponent) = (digits / 10, exponent.saturating_add(1));
        }
        Self::Amount { digits, exponent: if digits == 0 { 0 } else { exponent } }
    }

    pub fn whole(number: i64) -> Self {
        Self::new(number, 0)
    }

    /// The value times `factor` × 10^`power`.
    pub fn times(self, factor: i64, power: i32) -> Self {
        let Self::Amount { digits, exponent } = self else { return self };
        Self::new(digits.wrapping_mul(factor), exponent.saturating_add(power))
    }

    pub fn as_whole(self) -> Option<i64> {
        let Self::Amount { digits, exponent } = self else { return None };
        digits.checked_mul(10_i64.checked_pow(exponent.try_into().ok()?)?)
    }

    /// Whether a writer would hardly spell it out, as one might 40, 300 or 1.5.
    pub fn is_precise(self) -> bool {
        match self {
            Self::Amount { digits, exponent } => match (digits.unsigned_abs(), exponent) {
                (100.., _) | (10.., 2..) => true,
                (5 | 15 | 25, -1) | (25 | 75, -2) => false,
                _ => exponent < 0,
            },
            Self::Morning(_) => false,
            Self::Spelling(_) | Self::Telephone(_) => true,
        }
    }
}

/// A number as it is spoken: terms, of which a multiplier takes all that are smaller than itself.
#[derive(Default)]
pub struct Sum(Vec<i64>);

impl Sum {
    pub fn add(&mut self, term: i64) -> Option<()> {
        self.0.extend((term != 0).then_some(term));
        // No number has more terms, and the limit keeps a long list of words linear.
        (self.0.len() < 20).then_some(())
    }

    pub fn multiply(&mut self, power: i32) -> Option<()> {
        let unit = 10_i64.checked_pow(power.try_into().ok()?)?;
        let kept = self.0.iter().rposition(|&term| term >= unit).map_or(0, |at| at + 1);
        let factor = self.0.drain(kept..).try_fold(0, i64::checked_add)?;
        self.add(factor.max(1).checked_mul(unit)?)
    }

    pub fn total(&self) -> Option<i64> {
        self.0.iter().copied().try_fold(0, i64::checked_add)
    }
}
