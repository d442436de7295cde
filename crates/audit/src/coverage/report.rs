//! The estimates in words and tables.

use std::collections::BTreeMap;

use diglot_export::coverage::{Cell, Report, Table};
use diglot_measure::recapture::{Heterogeneity, Interval, MAX_TEAMS, Model};

use super::{Coverage, ModelFit, Population, Site, Team};

/// An estimate from fewer pages in common is likely to be far out.
const THIN_OVERLAP: u64 = 10;

fn count(pages: u64) -> Cell {
    Cell::Count(Some(pages as f64))
}

fn range(interval: &Interval) -> String {
    let [lower, upper] = [interval.lower, interval.upper].map(|limit| Cell::Count(Some(limit)));
    format!("{lower} to {}{upper}", if interval.upper_exceeded { "over " } else { "" })
}

fn headings(names: &str) -> Vec<String> {
    names.split(", ").map(str::to_owned).collect()
}

impl Population {
    /// What all teams found, as a share of the estimate.
    fn coverage(&self) -> Cell {
        Cell::Share(self.abundance.map(|all| self.seen as f64 / all))
    }
}

/// The report for people, with at most this many sites.
pub fn report(coverage: &Coverage, subtitle: String, sites: usize) -> Report {
    let Population { seen, abundance, teams, .. } = &coverage.overall;
    let mut figures = vec![(count(*seen), "pages seen"), (count(teams.len() as u64), "teams")];
    if abundance.is_some() {
        figures.insert(0, (Cell::Count(*abundance), "pages in all, at least"));
        figures.insert(2, (coverage.overall.coverage(), "covered, at most"));
    }
    let mut tables =
        vec![coverage.team_table(), coverage.model_table(), coverage.site_table(sites)];
    tables.retain(|table| !table.rows.is_empty());
    Report {
        subtitle,
        figures,
        headline: coverage.headline.clone(),
        teams: teams.iter().map(|team| team.name.clone()).collect(),
        overlaps: coverage.overlaps.iter().map(|it| (it.teams.clone(), it.pages)).collect(),
        tables,
    }
}

impl Coverage {
    pub(super) fn write_headline(&self) -> Vec<String> {
        let Population { seen, abundance, model, failure, teams } = &self.overall;
        let Some(fit) = self.models.iter().find(|fit| Some(&fit.name) == model.as_ref()) else {
            let why = failure.as_deref().unwrap_or_default();
            return vec![format!("No estimate: {why}."), format!("Pages seen: {}.", count(*seen))];
        };
        let teams = teams.iter().filter(|team| team.pages > 0).count();
        let interval = fit.interval.map(|it| format!(" (95% interval {})", range(&it)));
        let mut lines = vec![format!(
            "There are about {} pages or more{}. The {teams} teams found {}, which is at most {}.",
            Cell::Count(*abundance),
            interval.unwrap_or_default(),
            count(*seen),
            self.overall.coverage(),
        )];
        let rests = format!("This rests on the model {}", fit.name);
        lines.push(if teams == 2 {
            format!("{rests}, which takes all pages to be equally easy to find. If they are not, it is a lower bound.")
        } else {
            format!("{rests}. Chao's estimate is a lower bound: if some pages are harder to find than others, there are more.")
        });
        if teams > MAX_TEAMS {
            lines.push(format!(
                "With more than {MAX_TEAMS} teams, the models see only how many found each page, and take the teams to be alike."
            ));
        }
        let darroch = Model::Mth(Heterogeneity::Darroch).to_string();
        let darroch = self.models.iter().find(|fit| fit.name == darroch);
        if let Some(ModelFit { name, abundance: pages @ Some(_), .. }) = darroch
            && pages > abundance
        {
            let pages = Cell::Count(*pages);
            lines.push(format!(
                "If their popularity is normally distributed ({name}), there are about {pages}."
            ));
        }
        let shared = seen - self.frequencies[0];
        if shared < THIN_OVERLAP {
            lines.push(format!(
                "The estimate is rough: more than one team found only {shared} of the pages."
            ));
        }
        lines
    }

    fn team_table(&self) -> Table {
        let row = |team: &Team| {
            let [seen, all] = [Some(team.share_of_seen), team.coverage].map(Cell::Share);
            vec![Cell::Text(team.name.clone()), count(team.pages), count(team.unique), seen, all]
        };
        Table {
            title: "Teams",
            headings: headings("Team, Pages, Found alone, Of those seen, Of the estimate"),
            rows: self.overall.teams.iter().map(row).collect(),
            notes: Vec::new(),
        }
    }

    fn model_table(&self) -> Table {
        let row = |fit: &ModelFit| {
            let corrected = fit.bias_corrected;
            vec![
                Cell::Text(fit.name.clone()),
                Cell::Count(fit.abundance),
                Cell::Decimal(fit.stderr),
                fit.interval.map_or(Cell::Count(None), |it| Cell::Text(range(&it))),
                Cell::Count(corrected.map(|it| it.abundance)),
                Cell::Decimal(corrected.and_then(|it| it.stderr)),
                Cell::Decimal(fit.deviance),
                Cell::Count(fit.df.map(|df| df as f64)),
                Cell::Decimal(fit.aic),
                Cell::Decimal(fit.bic),
            ]
        };
        let mut failed = BTreeMap::<_, Vec<_>>::new();
        for fit in &self.models {
            fit.failure.iter().for_each(|why| failed.entry(why).or_default().push(&*fit.name));
        }
        let notes = failed.iter().map(|(why, models)| format!("{}: {why}.", models.join(", ")));
        let any_fit = self.models.iter().any(|fit| fit.failure.is_none());
        Table {
            title: "Models",
            headings: headings(
                "Model, Pages, SE, 95% interval, Corrected, SE, Deviance, df, AIC, BIC",
            ),
            rows: self.models.iter().filter(|_| any_fit).map(row).collect(),
            notes: notes.collect(),
        }
    }

    fn site_table(&self, limit: usize) -> Table {
        let names = || self.overall.teams.iter().map(|team| &team.name);
        let row = |Site { site, population: pages }: &Site| {
            let share = |name| {
                let team = pages.teams.iter().find(|team| &team.name == name);
                Cell::Share(Some(team.map_or(0.0, |team| team.share_of_seen)))
            };
            let site = Cell::Text(site.clone());
            let totals = [site, count(pages.seen), Cell::Count(pages.abundance), pages.coverage()];
            totals.into_iter().chain(names().map(share)).collect()
        };
        let (shown, rest) = self.sites.split_at(limit.min(self.sites.len()));
        let mut notes = vec!["A team's column is its share of the pages seen on the site.".into()];
        if shown.iter().any(|site| site.population.abundance.is_none()) {
            notes.push(
                "A site has no estimate if its crawls overlap too little, or there is only one."
                    .into(),
            );
        }
        if !rest.is_empty() {
            notes.push(format!("Smaller sites: {}. --sites shows more.", count(rest.len() as u64)));
        }
        Table {
            title: "Sites",
            headings: [headings("Site, Seen, Estimate, Covered"), names().cloned().collect()]
                .concat(),
            rows: shown.iter().map(row).collect(),
            notes,
        }
    }
}
