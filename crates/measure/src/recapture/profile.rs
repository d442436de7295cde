//! Confidence intervals from the profile of the multinomial likelihood (Cormack, 1992).

use std::cell::Cell as Flag;

use serde::Serialize;

use super::poisson::{Cell, ln_factorial, x_ln_x};
use super::{Design, Fit, search};

/// Half the 95% point of χ² with one degree of freedom.
const DROP: f64 = 1.920_729_410_347_062;

/// A 95% confidence interval for the number of pages.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    /// The multinomial estimate, which lies a little under the Poisson one.
    pub abundance: f64,
    /// The lower limit, and at least the number of pages seen.
    pub lower: f64,
    /// The upper limit, or three times the Poisson estimate if it lies beyond that.
    pub upper: f64,
    /// Whether the upper limit lies beyond `upper`.
    pub upper_exceeded: bool,
}

impl Design {
    /// The interval around this design's fit. Mb and Mbh have none.
    pub fn interval(&self, fit: &Fit) -> Option<Interval> {
        if self.model.is_behavioural() {
            return None;
        }
        let failed = Flag::new(false);
        let likelihood = |pages| {
            self.profile(pages).unwrap_or_else(|| {
                failed.set(true);
                f64::NEG_INFINITY
            })
        };
        let (seen, poisson) = (self.seen, fit.estimate.abundance);
        let (abundance, peak) = search::maximum(seen, 1.5 * poisson, likelihood);
        let is_likely = |pages| likelihood(pages) > peak - DROP;
        let limit = |end| (!is_likely(end)).then(|| search::boundary(abundance, end, is_likely));
        let (lower, upper) = (limit(seen), limit(3.0 * poisson));
        (!failed.get()).then_some(Interval {
            abundance,
            lower: lower.unwrap_or(seen),
            upper: upper.unwrap_or(3.0 * poisson),
            upper_exceeded: upper.is_none(),
        })
    }

    /// The log likelihood, but for a constant, of there being this many pages.
    fn profile(&self, pages: f64) -> Option<f64> {
        let missed = pages - self.seen;
        let mut terms = vec![0.0; self.cells[0].terms.len()];
        terms[0] = 1.0;
        let mut whole = self.clone();
        whole.cells.push(Cell { count: missed, offset: 0.0, terms });
        // Rcapture takes Stirling's formula above 100 pages. That has a pole where none is missed.
        let arrangements = if pages > 100.0 && missed > 1.0 {
            -self.seen - (missed / pages).ln() / 2.0
        } else {
            x_ln_x(missed) - x_ln_x(pages) + ln_factorial(pages) - ln_factorial(missed)
        };
        Some(arrangements + self.seen - whole.regress().ok()?.0.deviance / 2.0)
    }
}
