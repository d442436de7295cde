//! A model as a regression, and the number of pages that its coefficients imply.

use super::poisson::{Cell, Regression, ln_factorial, x_ln_x};
use super::{Captures, Estimate, Failure, Frequencies, Heterogeneity, MAX_TEAMS, Model};

/// An intercept whose last step was longer than this is on its way to infinity.
const DRIFTING: f64 = 0.05;
/// The least fall in new finds from team to team that is more than rounding.
pub(super) const MIN_DEPLETION: f64 = 1e-9;

/// A model with the counts that it is to explain.
#[derive(Clone, Debug)]
pub struct Design {
    pub(super) model: Model,
    pub(super) seen: f64,
    pub(super) cells: Vec<Cell>,
    /// How many teams found each cell's pages.
    pub(super) finders: Vec<usize>,
    /// The terms' names.
    names: Vec<String>,
    /// How many of the last terms are Chao's η.
    etas: usize,
}

/// A fitted model.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// The number of pages.
    pub estimate: Estimate,
    /// How far the counts lie from the model. If it holds, this is near `df`.
    pub deviance: f64,
    /// The degrees of freedom.
    pub df: usize,
    /// Akaike's information criterion. Lower is better.
    pub aic: f64,
    /// The Bayesian information criterion. Lower is better.
    pub bic: f64,
    /// The terms that were kept, by Rcapture's names.
    pub coefficients: Vec<(String, f64)>,
}

impl Captures {
    /// Sets a model up for fitting: on histories, or beyond [`MAX_TEAMS`] on frequencies alone.
    pub fn design(&self, model: Model) -> Result<Design, Failure> {
        match self.found().iter().filter(|&&pages| pages > 0).count() {
            0 => Err(Failure::Empty),
            1 => Err(Failure::OneTeam),
            _ if self.frequencies()[0] == self.seen() => Err(Failure::NoOverlap),
            _ if !Model::all(self.teams()).contains(&model) => Err(Failure::Inapplicable),
            _ if self.teams() > MAX_TEAMS => self.counts_only().design(model),
            _ => Ok(Design::of_histories(model, self)),
        }
    }
}

impl Frequencies {
    /// Sets M0 or a form of Mh up for fitting.
    pub fn design(&self, model: Model) -> Result<Design, Failure> {
        match (model, self.counts.len()) {
            _ if self.counts.first() == Some(&self.seen) => Err(Failure::NoOverlap),
            (Model::M0, 2..) | (Model::Mh(_), 3..) => Ok(Design::of_frequencies(model, self)),
            _ => Err(Failure::Inapplicable),
        }
    }
}

impl Design {
    /// A cell for each set of teams, also those that found nothing.
    fn of_histories(model: Model, captures: &Captures) -> Self {
        let teams = captures.teams();
        let members = |set: usize| (0..teams).filter(|team| set >> team & 1 == 1).collect();
        let histories: Vec<Vec<usize>> = (1..1 << teams).map(members).collect();
        let cells = histories.iter().map(|history| (history.len(), captures.pages(history), 0.0));
        let mut design = Self::new(model, captures.seen(), cells);
        let mut add = |name: &str, term: &dyn Fn(&[usize]) -> usize| {
            design.add_term(name, histories.iter().map(|history| term(history) as f64).collect());
        };
        match model {
            Model::M0 | Model::Mh(_) => add("beta", &|history| history.len()),
            Model::Mt | Model::Mth(_) => (0..teams).for_each(|team| {
                add(&format!("beta{}", team + 1), &|history| history.contains(&team).into());
            }),
            Model::Mb | Model::Mbh => {
                if model == Model::Mbh {
                    add("eta", &|history| (history[0] > 0).into());
                }
                add("beta1", &|history| history[0]);
                add("beta2", &|history| history.len() - 1);
            }
        }
        design.with_heterogeneity()
    }

    /// A cell for each number of teams, offset by how many sets of teams have that size.
    fn of_frequencies(model: Model, frequencies: &Frequencies) -> Self {
        let cells = frequencies.counts.iter().zip(1..).map(|(&count, k)| {
            let orders = |t: usize| ln_factorial(t as f64) - ln_factorial(t as f64 - k as f64);
            (k, count, frequencies.teams.map_or(0.0, orders) - ln_factorial(k as f64))
        });
        let mut design = Self::new(model, frequencies.seen, cells);
        design.add_term_of_finders("beta", |k| k);
        design.with_heterogeneity()
    }

    /// An intercept alone, for each cell's number of finders, count and offset.
    fn new(model: Model, seen: u64, cells: impl Iterator<Item = (usize, u64, f64)>) -> Self {
        let cell = |count, offset| Cell { count: count as f64, offset, terms: vec![1.0] };
        let (finders, cells) = cells.map(|(k, count, offset)| (k, cell(count, offset))).unzip();
        Self { model, seen: seen as f64, cells, finders, names: vec!["Intercept".into()], etas: 0 }
    }

    fn add_term(&mut self, name: &str, values: Vec<f64>) {
        self.names.push(name.to_owned());
        self.cells.iter_mut().zip(values).for_each(|(cell, value)| cell.terms.push(value));
    }

    fn add_term_of_finders(&mut self, name: &str, term: impl Fn(f64) -> f64) {
        self.add_term(name, self.finders.iter().map(|&k| term(k as f64)).collect());
    }

    fn most_finders(&self) -> usize {
        self.finders.iter().copied().max().unwrap_or(0)
    }

    fn with_heterogeneity(mut self) -> Self {
        match self.model.heterogeneity().map(Heterogeneity::psi) {
            None => {}
            Some(Some(psi)) => self.add_term_of_finders("tau", psi),
            Some(None) => {
                for j in 3..=self.most_finders() {
                    self.add_term_of_finders(&format!("eta{j}"), |k| (k + 1.0 - j as f64).max(0.0));
                    self.etas += 1;
                }
            }
        }
        self
    }

    /// Fits, dropping the first negative η and fitting again until none is left. Also returns the
    /// names of the terms that remain.
    pub(super) fn regress(&self) -> Result<(Regression, Vec<String>), Failure> {
        let (mut cells, mut names) = (self.cells.clone(), self.names.clone());
        loop {
            let regression = Regression::fit(&cells)?;
            let mut etas = self.names.len() - self.etas..names.len();
            let Some(negative) = etas.find(|&term| regression.coefficients[term] < 0.0) else {
                return Ok((regression, names));
            };
            names.remove(negative);
            cells.iter_mut().for_each(|cell| _ = cell.terms.remove(negative));
        }
    }

    /// Estimates the number of pages by maximum likelihood.
    pub fn fit(&self) -> Result<Fit, Failure> {
        let (regression, names) = self.regress()?;
        let estimate = if self.model.is_behavioural() {
            self.behavioural_estimate(&regression)?
        } else {
            self.intercept_estimate(&regression)?
        };
        let counts = self.cells.iter().map(|cell| cell.count);
        let saturated: f64 = counts.map(|y| x_ln_x(y) - y - ln_factorial(y)).sum();
        let (misfit, terms) = (regression.deviance - 2.0 * saturated, names.len() as f64);
        Ok(Fit {
            estimate,
            deviance: regression.deviance,
            df: self.cells.len() - names.len(),
            aic: misfit + 2.0 * terms,
            bic: misfit + terms * self.seen.ln(),
            coefficients: names.into_iter().zip(regression.coefficients).collect(),
        })
    }

    fn intercept_estimate(&self, regression: &Regression) -> Result<Estimate, Failure> {
        // A falling intercept says that nothing was missed. That is sound where a team found
        // everything, but a ψ says it whenever no page was found three times.
        let has_psi = self.model.heterogeneity().and_then(Heterogeneity::psi).is_some();
        let missed = regression.coefficients[0].exp();
        match regression.drift {
            drift if drift > DRIFTING || !missed.is_finite() => Err(Failure::Unbounded),
            drift if drift < -DRIFTING && has_psi => Err(Failure::Unsettled),
            drift if drift < -DRIFTING => Ok(Estimate::new(self.seen, 0.0)),
            _ => Ok(Estimate::new(self.seen + missed, missed + regression.variance(&[missed]))),
        }
    }

    fn behavioural_estimate(&self, regression: &Regression) -> Result<Estimate, Failure> {
        let t = self.most_finders() as f64;
        let factors: Vec<_> = regression.coefficients.iter().map(|c| c.exp()).collect();
        let (scale, wait, again) =
            (factors[0], factors[factors.len() - 2], factors[factors.len() - 1]);
        let d = 1.0 + again - wait;
        if d < MIN_DEPLETION {
            return Err(Failure::NoDepletion);
        }
        let recapture = again / (1.0 + again);
        let (pages, gradient) = if self.model == Model::Mb {
            let n = scale * (1.0 + again).powf(t) / d;
            (n, vec![n, n * wait / d, n * (t * recapture - again / d)])
        } else {
            let first = scale * (1.0 + again).powf(t - 1.0);
            let later = first * factors[1] * wait / d;
            // The true derivative has `first + later` in place of `first`. This is Rcapture's.
            let by_again = first * (t - 1.0) * recapture - later * again / d;
            (first + later, vec![first + later, later, later * (1.0 + wait / d), by_again])
        };
        Ok(Estimate::new(pages, regression.variance(&gradient) - pages))
    }
}
