//! Poisson regression by Newton's method.

use super::Failure;

const MAX_STEPS: usize = 200;
const MAX_HALVINGS: usize = 60;
/// A fit is done when a step promises to lower the deviance by less than this.
const CONVERGED: f64 = 1e-8;
/// The same, for a fit that has run out of precision, as with millions of pages beside empty cells.
const NEARLY_CONVERGED: f64 = 0.05;
/// A rise in deviance that may be no more than rounding.
const ROUNDING: f64 = 1e-3;
/// A pivot that is this small a part of its diagonal is mostly rounding error.
const SINGULAR: f64 = 1e-13;

/// An observed count. The log of its mean is `offset` plus `terms` times the coefficients.
#[derive(Clone, Debug)]
pub struct Cell {
    pub count: f64,
    pub offset: f64,
    /// The first is the intercept's, and is 1.
    pub terms: Vec<f64>,
}

impl Cell {
    fn log_mean(&self, coefficients: &[f64]) -> f64 {
        self.offset + dot(&self.terms, coefficients)
    }
}

/// The coefficients of greatest likelihood.
pub struct Regression {
    pub coefficients: Vec<f64>,
    pub deviance: f64,
    /// The intercept's last step. Empty cells can put the maximum at infinity: the deviance then
    /// settles while some coefficients keep moving by about 1 a step.
    pub drift: f64,
    information: Cholesky,
}

impl Regression {
    pub fn fit(cells: &[Cell]) -> Result<Self, Failure> {
        let (mut coefficients, mut deviance) = start(cells).ok_or(Failure::Unsettled)?;
        let mut last = None;
        for _ in 0..MAX_STEPS {
            let (information, score) = normal_equations(cells, |cell| {
                let mean = cell.log_mean(&coefficients).exp();
                (mean, cell.count - mean)
            });
            let Some(information) = information else { break };
            let step = information.solve(&score);
            let gain = dot(&step, &score);
            last = Some((information, step[0], gain));
            // A full step can overshoot far from the maximum. Near it, rounding hides the gain.
            let mut trials = (0..MAX_HALVINGS).map(|halvings| {
                let length = 0.5_f64.powi(halvings as i32);
                let trial = coefficients.iter().zip(&step).map(|(at, by)| at + length * by);
                with_deviance(cells, trial.collect())
            });
            let better = trials.find(|trial| trial.1 <= deviance + ROUNDING);
            (coefficients, deviance) = better.ok_or(Failure::Unsettled)?;
            if gain < CONVERGED {
                break;
            }
        }
        let (information, drift, _) =
            last.filter(|&(.., gain)| gain < NEARLY_CONVERGED).ok_or(Failure::Unsettled)?;
        Ok(Self { coefficients, deviance: deviance.max(0.0), drift, information })
    }

    /// The variance of a function of the coefficients that has this gradient.
    pub fn variance(&self, gradient: &[f64]) -> f64 {
        let mut gradient = gradient.to_vec();
        gradient.resize(self.coefficients.len(), 0.0);
        dot(&gradient, &self.information.solve(&gradient))
    }
}

/// Least squares on the log counts is usually close, but it can give an empty cell a vast mean. A
/// flat start is then better.
fn start(cells: &[Cell]) -> Option<(Vec<f64>, f64)> {
    let (information, moments) = normal_equations(cells, |cell| {
        let count = cell.count + 0.1;
        (count, count * (count.ln() - cell.offset))
    });
    let close = with_deviance(cells, information?.solve(&moments));
    let mut flat = vec![0.0; moments.len()];
    let total: f64 = cells.iter().map(|cell| cell.count).sum();
    flat[0] = (total / cells.iter().map(|cell| cell.offset.exp()).sum::<f64>()).ln();
    let flat = with_deviance(cells, flat);
    (total > 0.0).then_some(if close.1 < flat.1 { close } else { flat })
}

fn with_deviance(cells: &[Cell], coefficients: Vec<f64>) -> (Vec<f64>, f64) {
    let half = cells.iter().map(|cell| {
        let (count, log_mean) = (cell.count, cell.log_mean(&coefficients));
        let surprise = if count > 0.0 { count * (count.ln() - log_mean - 1.0) } else { 0.0 };
        surprise + log_mean.exp()
    });
    let deviance = 2.0 * half.sum::<f64>();
    (coefficients, deviance)
}

/// XᵀWX and Xᵀr, given each cell's weight and residual. The first is `None` if it is singular.
fn normal_equations(
    cells: &[Cell],
    weigh: impl Fn(&Cell) -> (f64, f64),
) -> (Option<Cholesky>, Vec<f64>) {
    let width = cells[0].terms.len();
    let mut lower: Vec<_> = (1..=width).map(|length| vec![0.0; length]).collect();
    let mut right = vec![0.0; width];
    for cell in cells {
        let (weight, residual) = weigh(cell);
        for (i, &term) in cell.terms.iter().enumerate().filter(|&(_, &term)| term != 0.0) {
            right[i] += term * residual;
            lower[i].iter_mut().zip(&cell.terms).for_each(|(sum, x)| *sum += weight * term * x);
        }
    }
    (Cholesky::new(lower), right)
}

/// The rows of the lower triangular root of a symmetric matrix.
struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    fn new(mut rows: Vec<Vec<f64>>) -> Option<Self> {
        for i in 0..rows.len() {
            for j in 0..i {
                rows[i][j] = (rows[i][j] - dot(&rows[i][..j], &rows[j])) / rows[j][j];
            }
            let pivot = rows[i][i] - dot(&rows[i][..i], &rows[i]);
            rows[i][i] = (pivot > SINGULAR * rows[i][i]).then(|| pivot.sqrt())?;
        }
        Some(Self(rows))
    }

    fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut x = right.to_vec();
        for (i, row) in self.0.iter().enumerate() {
            x[i] = (x[i] - dot(&row[..i], &x)) / row[i];
        }
        for (i, row) in self.0.iter().enumerate().rev() {
            x[i] /= row[i];
            (0..i).for_each(|j| x[j] -= row[j] * x[i]);
        }
        x
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// ln x!, for any real x from 0.
pub fn ln_factorial(x: f64) -> f64 {
    libm::lgamma(x + 1.0)
}

/// x ln x, which is 0 at 0.
pub fn x_ln_x(x: f64) -> f64 {
    if x > 0.0 { x * x.ln() } else { 0.0 }
}
