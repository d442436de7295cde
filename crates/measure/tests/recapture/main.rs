//! The capture-recapture estimators.

mod known;
mod rcapture;

use diglot_measure::recapture::Captures;

/// Captures from histories such as `101`.
fn captures<'a>(counts: impl IntoIterator<Item = (&'a str, u64)>) -> Captures {
    let mut counts = counts.into_iter().peekable();
    let mut captures = Captures::new(counts.peek().unwrap().0.len());
    for (history, pages) in counts {
        captures.add(&history.match_indices('1').map(|it| it.0).collect::<Vec<_>>(), pages);
    }
    captures
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64, what: &str) {
    let gap = (found - expected).abs() / expected.abs().max(1.0);
    assert!(gap <= tolerance, "{what}: {found} is not {expected}");
}
