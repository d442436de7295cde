//! Against what Rcapture 1.4-4 computes.

use std::path::PathBuf;
use std::{env, fs};

use diglot_measure::recapture::{Design, Frequencies, Model};
use serde_json::{Value, json};

use crate::{assert_close, captures};

/// The models of a section of a case, each with a name for messages and its reference values.
fn section<'a>(case: &'a Value, key: &str) -> Vec<(Model, String, &'a Value)> {
    let named = |name: &str| Model::all(3).into_iter().find(|it| it.to_string() == name).unwrap();
    let models = case[key].as_object().into_iter().flatten();
    models.map(|(name, it)| (named(name), format!("{} {key} {name}", case["name"]), it)).collect()
}

#[derive(Default)]
struct Checker {
    checked: usize,
}

impl Checker {
    fn value(&mut self, found: f64, expected: &Value, key: &str, tolerance: f64, what: &str) {
        assert_close(found, expected[key].as_f64().unwrap(), tolerance, &format!("{what} {key}"));
        self.checked += 1;
    }

    fn fit(&mut self, design: &Design, expected: &Value, what: &str) {
        let fit = design.fit().expect(what);
        self.value(fit.estimate.abundance, expected, "abundance", 1e-6, what);
        self.value(fit.estimate.stderr.unwrap(), expected, "stderr", 1e-3, what);
        self.value(fit.deviance, expected, "deviance", 1e-6, what);
        self.value(fit.df as f64, expected, "df", 0.0, what);
        self.value(fit.aic, expected, "aic", 1e-6, what);
        self.value(fit.bic, expected, "bic", 1e-6, what);
        let coefficients = &expected["coefficients"];
        assert_eq!(fit.coefficients.len(), coefficients.as_object().unwrap().len(), "{what}");
        for (name, value) in &fit.coefficients {
            // An η on its way to minus infinity is wherever the search happened to stop.
            if *value > -10.0 || coefficients[name].as_f64().unwrap() > -10.0 {
                self.value(*value, coefficients, name, 1e-5, what);
            }
        }
    }

    fn histories(&mut self, case: &Value) {
        let histories = case["histories"].as_object().unwrap();
        let captures = captures(histories.iter().map(|(it, n)| (&**it, n.as_u64().unwrap())));
        for (name, counts) in [
            ("fi", captures.frequencies()),
            ("ui", captures.found_first()),
            ("ni", captures.found()),
        ] {
            assert_eq!(json!(counts), case["descriptive"][name]);
        }
        assert_eq!(section(case, "closedp_t").len(), Model::all(captures.teams()).len());
        let design = |model| captures.design(model).unwrap();
        for (model, what, expected) in section(case, "closedp_t") {
            self.fit(&design(model), expected, &what);
        }
        for (model, what, expected) in section(case, "closedp_bc") {
            let corrected = captures.corrected(model);
            assert_eq!(corrected.is_none(), expected["refused"] == true, "{what}");
            if let Some(estimate) = corrected {
                self.value(estimate.abundance, expected, "abundance", 1e-6, &what);
                self.value(estimate.stderr.unwrap(), expected, "stderr", 1e-2, &what);
            }
        }
        for (model, what, expected) in section(case, "closedpCI_t") {
            let design = design(model);
            let interval = design.interval(&design.fit().unwrap()).expect(&what);
            self.value(interval.abundance, expected, "abundance", 1e-5, &what);
            self.value(interval.lower, expected, "lower", 1e-5, &what);
            self.value(interval.upper, expected, "upper", 1e-5, &what);
            assert_eq!(interval.upper_exceeded, !expected["upper_exceeds"].is_null(), "{what}");
        }
    }

    fn frequencies(&mut self, case: &Value) {
        let count = |k: u64| case["frequencies"][k.to_string()].as_u64().unwrap_or(0);
        let frequencies = Frequencies {
            teams: case["t"].as_u64().map(|t| t as usize),
            counts: (1..=case["t0"].as_u64().unwrap()).map(count).collect(),
            seen: case["n"].as_u64().unwrap(),
        };
        for (model, what, expected) in section(case, "closedp_0") {
            self.fit(&frequencies.design(model).unwrap(), expected, &what);
        }
    }
}

#[test]
#[ignore = "needs the benchmark data"]
fn estimates_are_those_of_rcapture() {
    let data = env::var_os("DIGLOT_BENCH_DATA").expect("DIGLOT_BENCH_DATA is not set");
    let mut checker = Checker::default();
    for entry in fs::read_dir(PathBuf::from(data).join("rcapture")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "json") {
            let case: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
            match case.get("histories") {
                Some(_) => checker.histories(&case),
                None => checker.frequencies(&case),
            }
        }
    }
    eprintln!("{} values match", checker.checked);
    assert!(checker.checked > 1000);
}
