//! Against closed forms, and simulated sites of known size.

use diglot_measure::recapture::Heterogeneity::{Chao, Darroch};
use diglot_measure::recapture::{Captures, Failure, Fit, Interval, Model};
use fastrand::Rng;

use crate::{assert_close, captures};

fn fit(captures: &Captures, model: Model) -> Result<Fit, Failure> {
    captures.design(model)?.fit()
}

fn interval(captures: &Captures, model: Model) -> Interval {
    captures.design(model).unwrap().interval(&fit(captures, model).unwrap()).unwrap()
}

/// A page's log odds of being found are the team's effect plus the page's normal popularity.
fn simulate(rng: &mut Rng, pages: u32, effects: &[f64], spread: f64) -> Captures {
    let mut captures = Captures::new(effects.len());
    for _ in 0..pages {
        let popularity = spread * ((0..12).map(|_| rng.f64()).sum::<f64>() - 6.0);
        let finds = |&team: &usize| rng.f64() * (1.0 + (-effects[team] - popularity).exp()) < 1.0;
        captures.add(&(0..effects.len()).filter(finds).collect::<Vec<_>>(), 1);
    }
    captures
}

#[test]
fn two_teams_give_the_classic_estimates() {
    let captures = captures([("10", 150), ("01", 70), ("11", 50)]);
    let abundance = |model| fit(&captures, model).unwrap().estimate.abundance;
    assert_close(abundance(Model::Mt), 200.0 * 120.0 / 50.0, 1e-9, "Lincoln and Petersen");
    assert_close(abundance(Model::M0), 320.0 * 320.0 / (4.0 * 50.0), 1e-9, "equal teams");
    assert_close(abundance(Model::Mb), 200.0 * 200.0 / (200.0 - 70.0), 1e-9, "removal");
    let stderr = fit(&captures, Model::Mt).unwrap().estimate.stderr.unwrap();
    assert_close(stderr.powi(2), 200.0 * 120.0 * 150.0 * 70.0 / 50_f64.powi(3), 1e-4, "variance");
    let chapman = captures.corrected(Model::Mt).unwrap().abundance;
    assert_close(chapman, 201.0 * 121.0 / 51.0 - 1.0, 1e-12, "Chapman");
    assert_eq!(fit(&captures, Model::Mh(Chao)), Err(Failure::Inapplicable));
}

#[test]
fn chao_rests_on_pages_found_once_and_twice_unless_eta_is_negative() {
    let with = |all| captures([("100", 50), ("010", 40), ("110", 20), ("011", 10), ("111", all)]);
    let chao = fit(&with(25), Model::Mh(Chao)).unwrap().estimate.abundance;
    assert_close(chao, 145.0 + 2.0 / 3.0 * 90.0 * 90.0 / (2.0 * 30.0), 1e-9, "Chao");
    assert_eq!(fit(&with(1), Model::Mh(Chao)), fit(&with(1), Model::M0));
}

#[test]
fn what_cannot_be_estimated_is_refused() {
    let failure = |counts: &[_], model| fit(&captures(counts.to_vec()), model).unwrap_err();
    assert_eq!(failure(&[("10", 0)], Model::Mt), Failure::Empty);
    assert_eq!(failure(&[("10", 9)], Model::Mt), Failure::OneTeam);
    assert_eq!(failure(&[("10", 9), ("01", 9)], Model::Mt), Failure::NoOverlap);
    assert_eq!(failure(&[("10", 5), ("01", 9), ("11", 4)], Model::Mb), Failure::NoDepletion);
    for n in [5, 5_000_000] {
        let no_pairs = [("100", n), ("010", n), ("001", n), ("111", n)];
        assert_eq!(failure(&no_pairs, Model::Mth(Chao)), Failure::Unbounded);
        let no_triples = [("100", n), ("010", n), ("001", n), ("110", n), ("011", n)];
        assert_eq!(failure(&no_triples, Model::Mh(Darroch)), Failure::Unsettled);
    }
}

#[test]
fn teams_that_agree_missed_nothing() {
    for (history, pages) in [("11", 30), ("111", 500), ("11111", 2_000_000)] {
        let (captures, model) = (captures([(history, pages)]), Model::safest(history.len()));
        assert_eq!(fit(&captures, model).unwrap().estimate.abundance, pages as f64);
        let Interval { lower, upper, .. } = interval(&captures, model);
        assert!(lower == pages as f64 && upper < lower + 10.0, "{lower} to {upper}");
    }
}

#[test]
fn a_thin_overlap_leaves_the_interval_open() {
    assert!(interval(&captures([("10", 30), ("01", 30), ("11", 1)]), Model::Mt).upper_exceeded);
}

#[test]
fn intervals_hold_the_truth_nineteen_times_in_twenty() {
    let rng = &mut Rng::with_seed(1);
    let mut holds = || {
        let it = interval(&simulate(rng, 1000, &[0.0, -0.5, -1.0], 0.0), Model::Mt);
        (it.lower..it.upper).contains(&1000.0)
    };
    let held = (0..400).filter(|_| holds()).count();
    assert!((368..=392).contains(&held), "{held} of 400");
}

#[test]
fn chao_is_a_lower_bound_where_pages_differ() {
    let rng = &mut Rng::with_seed(2);
    for (teams, effect) in [(3, -0.3), (12, -2.0), (40, -3.5)] {
        let effects: Vec<_> = (0..teams).map(|team| effect + 0.2 * f64::from(team % 3)).collect();
        let mut share = |spread| {
            let captures = simulate(rng, 20_000, &effects, spread);
            fit(&captures, Model::safest(effects.len())).unwrap().estimate.abundance / 20_000.0
        };
        assert_close(share(0.0), 1.0, 0.02, "pages alike");
        assert!((0.75..0.95).contains(&share(1.2)), "{teams} teams");
    }
}

#[test]
fn sparse_tables_give_a_sound_number_or_none() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..300 {
        let teams = rng.choice([2, 3, 4, 5, 6, 15, 30]).unwrap();
        let effects: Vec<_> = (0..teams).map(|_| 6.0 * rng.f64() - 4.0).collect();
        let (pages, spread) = (rng.u32(1..60), 3.0 * rng.f64());
        let captures = simulate(rng, pages, &effects, spread);
        for model in Model::all(teams) {
            let Ok(fit) = fit(&captures, model) else { continue };
            let pages = fit.estimate.abundance;
            let is_sound = pages.is_finite() && pages > captures.seen() as f64 - 1e-3;
            assert!(is_sound && fit.aic.is_finite(), "{model}: {fit:?} of {captures:?}");
        }
    }
}
