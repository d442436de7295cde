//! Estimates with less bias in small samples (Rivest and Lévesque, 2001).

use super::design::MIN_DEPLETION;
use super::poisson::{Cell, Regression};
use super::{Captures, Design, Estimate, Heterogeneity, Model, search};

impl Captures {
    /// A model's bias-corrected estimate, where one is known and can be computed.
    pub fn corrected(&self, model: Model) -> Option<Estimate> {
        let design = self.design(model).ok()?;
        let (teams, t) = (self.teams(), self.teams() as f64);
        let pairs = t * (t - 1.0);
        let counts_only = |shifts| shifted(self.counts_only().design(model).ok()?, shifts);
        match model {
            Model::M0 => counts_only([-0.5, 1.0, 0.0]),
            Model::Mt if teams == 2 => Some(self.chapman()),
            Model::Mt => Some(self.corrected_mt()),
            Model::Mh(form) => match form.psi() {
                None => Some(self.corrected_chao()),
                Some(psi) => {
                    let c = (psi(2.0) - 2.0 * psi(1.0)) / (psi(3.0) - 2.0 * psi(2.0) + psi(1.0));
                    counts_only([-(1.0 + c) / 2.0, 1.0 + c, (1.0 - c) / 2.0])
                }
            },
            Model::Mth(Heterogeneity::Chao) => {
                shifted(design, [(t - 2.0) / (2.0 * t), 2.0 / pairs, 0.0])
            }
            Model::Mth(Heterogeneity::Poisson) => {
                shifted(design, [(2.0 * t - 5.0) / (4.0 * t), 3.0 / pairs, 1.5 / pairs / (t - 2.0)])
            }
            Model::Mth(Heterogeneity::Darroch) => {
                shifted(design, [(t - 3.0) / (2.0 * t), 4.0 / pairs, 0.0])
            }
            Model::Mth(Heterogeneity::Gamma) => None,
            Model::Mb => removal(&self.found_first()),
            Model::Mbh => {
                let first = self.found_first();
                let later = removal(&first[1..])?;
                Some(Estimate { abundance: first[0] as f64 + later.abundance, ..later })
            }
        }
    }

    fn chapman(&self) -> Estimate {
        let [a, b, both] = [&[0][..], &[1], &[0, 1]].map(|history| self.pages(history) as f64);
        let product = (a + both + 1.0) * (b + both + 1.0);
        let variance = product * a * b / ((both + 1.0).powi(2) * (both + 2.0));
        Estimate::new(product / (both + 1.0) - 1.0, variance)
    }

    fn corrected_mt(&self) -> Estimate {
        let t = self.teams() as f64;
        let found: Vec<_> =
            self.found().iter().map(|&n| n as f64 + (t + 2.0) / (2.0 * t)).collect();
        let seen = self.seen() as f64 + t / 2.0;
        // The share that all teams should miss is more than the share not seen.
        let is_low = |m: f64| found.iter().map(|a| 1.0 - a / m).product::<f64>() > 1.0 - seen / m;
        let m = search::boundary(seen, (t * seen).powi(2), is_low);
        let by_team: f64 = found.iter().map(|a| 1.0 / (m - a)).sum();
        Estimate::new(m - t / 2.0, 1.0 / (1.0 / (m - seen) + (t - 1.0) / m - by_team))
    }

    fn corrected_chao(&self) -> Estimate {
        let frequencies = self.frequencies();
        let (f1, f2) = (frequencies[0] as f64, frequencies[1] as f64);
        let q = 1.0 - 1.0 / self.teams() as f64;
        let missed = q * f1 * (f1 - 1.0) / (2.0 * (f2 + 1.0));
        let spread = f1 * f1 + 4.0 * f1 * f2 + 3.0 * f1 - 6.0 * f2 - 6.0;
        let variance = missed + missed * q * spread / (2.0 * (f2 + 1.0) * (f2 + 2.0));
        Estimate::new(self.seen() as f64 + missed, variance)
    }
}

/// Fits after adding to the cells of pages that one, two and three teams found.
fn shifted(mut design: Design, shifts: [f64; 3]) -> Option<Estimate> {
    for (cell, finders) in design.cells.iter_mut().zip(&design.finders) {
        cell.count = (cell.count + shifts.get(finders - 1).unwrap_or(&0.0)).max(0.0);
    }
    Some(design.fit().ok()?.estimate)
}

/// The sum of the geometric series that the teams' new finds begin.
fn removal(new_finds: &[u64]) -> Option<Estimate> {
    const SHIFTS: [f64; 3] = [2.0, -1.0, -1.0];
    if new_finds.len() < SHIFTS.len() {
        return None;
    }
    let cells = new_finds.iter().enumerate().map(|(i, &pages)| Cell {
        count: (pages as f64 + SHIFTS.get(i).unwrap_or(&0.0)).max(0.0),
        offset: 0.0,
        terms: vec![1.0, i as f64],
    });
    let regression = Regression::fit(&cells.collect::<Vec<_>>()).ok()?;
    let ratio = regression.coefficients[1].exp();
    let pages = regression.coefficients[0].exp() / (1.0 - ratio);
    let variance = regression.variance(&[pages, pages * ratio / (1.0 - ratio)]) - pages;
    (1.0 - ratio >= MIN_DEPLETION).then(|| Estimate::new(pages, variance))
}
