//! What the captures say: the number of pages by each model, and the teams' shares.

use std::cmp::Reverse;

use diglot_measure::recapture::{Captures, Estimate, Failure, Fit, Heterogeneity, Interval, Model};
use rayon::prelude::*;
use serde::Serialize;

/// The most teams that are told apart on a small site among others. Twelve make a regression of
/// 4,095 cells, nearly all empty, and a crawl can have thousands of sites.
const SMALL_SITE_TEAMS: usize = 6;

/// How many pages there are, and who found how many. `--json` prints this.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// The result in a sentence, and then what qualifies it.
    pub headline: Vec<String>,
    /// All sites together.
    #[serde(flatten)]
    pub overall: Population,
    /// How many pages were found by one team, by two, and so on.
    pub frequencies: Vec<u64>,
    /// Each set of teams that has pages to itself, the one with most first.
    pub overlaps: Vec<Overlap>,
    /// Every model that suits the number of teams.
    pub models: Vec<ModelFit>,
    /// Each site alone, the one with most pages seen first. A capture table has none.
    pub sites: Vec<Site>,
    /// How many records and lines were skipped.
    pub skipped: u64,
}

/// Some pages, and how well they were covered.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Population {
    /// The distinct pages that anyone found.
    pub seen: u64,
    /// The estimated number of pages, seen or not. Read it as a lower bound.
    pub abundance: Option<f64>,
    /// The model behind `abundance`.
    pub model: Option<String>,
    /// Why there is no estimate.
    pub failure: Option<String>,
    /// The teams, in the order of the input. A site lists only those that found something on it.
    pub teams: Vec<Team>,
}

/// What a team found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Team {
    /// Its name.
    pub name: String,
    /// Its distinct pages.
    pub pages: u64,
    /// Those that no other team found.
    pub unique: u64,
    /// Its pages over those seen.
    pub share_of_seen: f64,
    /// Its pages over the estimate. Read it as an upper bound.
    pub coverage: Option<f64>,
}

/// A site and its pages.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Site {
    /// Its registrable domain.
    pub site: String,
    /// Its pages.
    #[serde(flatten)]
    pub population: Population,
}

/// The pages that some teams found and the others did not.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Overlap {
    /// The teams' places in the list of all teams, from 0.
    pub teams: Vec<usize>,
    /// How many pages.
    pub pages: u64,
}

/// One model's result. Its numbers are missing if the fit failed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ModelFit {
    /// Rcapture's name for the model.
    pub name: String,
    /// The estimated number of pages.
    pub abundance: Option<f64>,
    /// Its standard error.
    pub stderr: Option<f64>,
    /// How far the counts lie from the model. If it holds, this is near `df`.
    pub deviance: Option<f64>,
    /// The degrees of freedom.
    pub df: Option<usize>,
    /// Akaike's information criterion. Lower is better.
    pub aic: Option<f64>,
    /// The Bayesian information criterion. Lower is better.
    pub bic: Option<f64>,
    /// The 95% profile interval.
    pub interval: Option<Interval>,
    /// The estimate with less bias in small samples.
    pub bias_corrected: Option<Estimate>,
    /// Why the fit failed.
    pub failure: Option<String>,
}

impl Coverage {
    pub(super) fn new(
        teams: &[String],
        (captures, sites): (Captures, Vec<(String, Captures)>),
        skipped: u64,
    ) -> Self {
        let is_one_of_several = sites.len() > 1;
        let site = |(site, captures)| {
            let mut population = Population::new(teams, &captures, is_one_of_several);
            population.teams.retain(|team| team.pages > 0);
            Site { site, population }
        };
        let mut sites: Vec<_> = sites.into_par_iter().map(site).collect();
        sites.sort_by_cached_key(|it| (Reverse(it.population.seen), it.site.clone()));
        let overlap = |(teams, pages): (&[usize], _)| Overlap { teams: teams.to_vec(), pages };
        let mut overlaps: Vec<_> = captures.histories().map(overlap).collect();
        overlaps.sort_by_key(|overlap| Reverse(overlap.pages));
        let active = captures.without_idle_teams();
        let models = Model::all(active.teams()).into_par_iter();
        let mut coverage = Self {
            headline: Vec::new(),
            overall: Population::new(teams, &captures, false),
            frequencies: captures.frequencies(),
            overlaps,
            models: models.map(|model| ModelFit::new(model, &active)).collect(),
            sites,
            skipped,
        };
        coverage.headline = coverage.write_headline();
        coverage
    }
}

impl Population {
    fn new(names: &[String], captures: &Captures, is_one_of_several: bool) -> Self {
        // A team that never came says nothing of what the others missed.
        let active = captures.without_idle_teams();
        let is_small = (active.seen() as f64).log2() < active.teams() as f64;
        let (model, design) = if is_one_of_several && is_small && active.teams() > SMALL_SITE_TEAMS
        {
            let model = Model::Mh(Heterogeneity::Chao);
            (model, active.counts_only().design(model))
        } else {
            let model = Model::safest(active.teams());
            (model, active.design(model))
        };
        // Chao's bound divides by the pages found twice. With none, a fit can only extrapolate.
        let lacks_pairs = matches!(active.frequencies()[..], [(1..), 0, ..]);
        let fit =
            design.and_then(|it| if lacks_pairs { Err(Failure::Unbounded) } else { it.fit() });
        let (seen, abundance) =
            (captures.seen(), fit.as_ref().ok().map(|it| it.estimate.abundance));
        let teams =
            names.iter().zip(captures.found()).enumerate().map(|(team, (name, pages))| Team {
                name: name.clone(),
                pages,
                unique: captures.pages(&[team]),
                share_of_seen: pages as f64 / seen.max(1) as f64,
                coverage: abundance.map(|all| pages as f64 / all),
            });
        Self {
            seen,
            abundance,
            model: abundance.map(|_| model.to_string()),
            failure: fit.err().map(|failure| match failure {
                Failure::Empty | Failure::OneTeam | Failure::NoOverlap => failure.to_string(),
                _ => format!("under the model {model}, {failure}"),
            }),
            teams: teams.collect(),
        }
    }
}

impl ModelFit {
    fn new(model: Model, captures: &Captures) -> Self {
        let result = captures.design(model).and_then(|design| Ok((design.fit()?, design)));
        let fit: Option<&Fit> = result.as_ref().ok().map(|(fit, _)| fit);
        Self {
            name: model.to_string(),
            abundance: fit.map(|fit| fit.estimate.abundance),
            stderr: fit.and_then(|fit| fit.estimate.stderr),
            deviance: fit.map(|fit| fit.deviance),
            df: fit.map(|fit| fit.df),
            aic: fit.map(|fit| fit.aic),
            bic: fit.map(|fit| fit.bic),
            interval: result.as_ref().ok().and_then(|(fit, design)| design.interval(fit)),
            bias_corrected: fit.and_then(|_| captures.corrected(model)),
            failure: result.as_ref().err().map(Failure::to_string),
        }
    }
}
