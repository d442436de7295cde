//! Roots and maxima of functions of one positive number.

/// Searches end when their bounds are this close, relatively.
const PRECISION: f64 = 1e-8;

/// Where `holds` stops being true, between a point where it is and one where it is not.
pub fn boundary(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    while (inside - outside).abs() > PRECISION * inside {
        let middle = inside.midpoint(outside);
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside.midpoint(outside)
}

/// The place and height of the peak of `f`, by golden section.
pub fn maximum(mut from: f64, mut to: f64, f: impl Fn(f64) -> f64) -> (f64, f64) {
    let probe = |from: f64, to: f64| {
        let x = from + (to - from) / std::f64::consts::GOLDEN_RATIO;
        (x, f(x))
    };
    // The best point so far is always the one nearer to `from`.
    let mut best = probe(to, from);
    while (to - from).abs() > PRECISION * best.0 {
        let next = probe(from, to);
        if next.1 > best.1 {
            (from, best) = (best.0, next);
        } else {
            (from, to) = (next.0, from);
        }
    }
    best
}
