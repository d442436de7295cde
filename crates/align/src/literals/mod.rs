//! Literals: the numbers and the code that a translation must carry over unchanged.
//!
//! A flag that cries wolf gets ignored, so whatever a good translator might have done is allowed.

mod calendar;
mod clause;
mod code;
mod figures;
mod han;
mod notation;
mod numbers;
mod spelled;
mod syntax;
#[cfg(test)]
mod tests;
mod value;
mod words;

pub use clause::without_clause_number;
pub use code::{code, compare_code};
pub use diglot_core::digits::digit;
pub use numbers::{compare_numbers, numbers};

/// How far the literals of two sides agree. Counts stop at 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Agreement {
    /// Literals on both sides.
    pub shared: u8,
    /// Literals of each side that the other lacks.
    pub lacking: [u8; 2],
    /// Whether what is lacking is a real mismatch, which the user should hear of.
    pub differs: bool,
}

impl Agreement {
    fn new(shared: usize, lacking: [usize; 2], differs: bool) -> Self {
        let narrow = |count| u8::try_from(count).unwrap_or(u8::MAX);
        Self { shared: narrow(shared), lacking: lacking.map(narrow), differs }
    }
}
