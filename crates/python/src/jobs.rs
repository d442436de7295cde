//! What Python can ask for, and the rows that each request gives.

use std::ops::ControlFlow;
use std::path::PathBuf;

use diglot::coverage::{CoverageSettings, coverage};
use diglot::fingerprint::{FingerprintSettings, Fingerprinted, fingerprint};
use diglot::{Error, Event, Extracted, Hooks, Scope, Scored, Settings, Stage, pair_id};
use diglot_core::personal::Mask;
use diglot_core::round_score;
use diglot_job::accounts::Skipped;
use diglot_job::suggest;
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// Where a job's results go.
pub trait Sink: Sync {
    /// Breaks when no one is reading any more.
    fn row(&self, row: Value) -> ControlFlow<()>;
    fn warn(&self, warning: String);
}

#[derive(Deserialize)]
pub struct Request {
    job: Job,
    /// Settings by name, over those of the file.
    settings: Map<String, Value>,
    config: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Job {
    Mine,
    Extract { all: bool, markdown: bool },
    Align([Vec<String>; 2]),
    Score(PathBuf),
    Terms { pairs: PathBuf, wanted: Option<Vec<String>> },
    Clean([PathBuf; 3]),
    Fingerprint(FingerprintSettings),
    Coverage(FingerprintSettings),
}

/// Puts the `given` values over the `base`, table by table.
fn overlay(base: &mut Value, given: Value) {
    match (base, given) {
        (Value::Object(base), Value::Object(given)) => {
            given
                .into_iter()
                .for_each(|(name, value)| overlay(base.entry(name).or_insert(Value::Null), value));
        }
        (base, given) => *base = given,
    }
}

fn settings(config: Option<PathBuf>, given: Map<String, Value>) -> Result<Settings, Error> {
    let base = config.as_deref().map(Settings::read).transpose()?.unwrap_or_default();
    let mut all = json!(base);
    // As they are recorded, the settings lack their output and the secrets of their inputs.
    overlay(&mut all, json!({"inputs": base.inputs, "output": base.output}));
    // One at a time, so that an error can name its setting.
    for (name, value) in &given {
        let names = all.as_object().into_iter().flat_map(Map::keys);
        let fault = match Settings::deserialize(json!({name: value})) {
            Ok(_) => continue,
            Err(_) if all["crawl"].get(name).is_some() => "it goes in crawl={...}".to_owned(),
            Err(_) if all.get(name).is_none() => {
                format!("no such setting{}", suggest::offer(suggest::nearest(name, names)))
            }
            Err(error) => error.to_string(),
        };
        return Err(Error::Settings(format!("{name}: {fault}")));
    }
    overlay(&mut all, Value::Object(given));
    serde_json::from_value(all).map_err(|error| Error::Settings(error.to_string()))
}

impl Request {
    pub fn run(self, hooks: Hooks, sink: &dyn Sink) -> Result<(), Error> {
        let mut settings = settings(self.config, self.settings)?;
        settings.hooks = hooks;
        let notify = |event: Event| {
            if let Event::Warning(warning) = event {
                sink.warn(warning.to_owned());
            }
        };
        let row = |row| sink.row(row).map_break(|()| None);
        let warn = |warning: &str| sink.warn(warning.to_owned());
        let mut skipped = Skipped::new(settings.strict, &warn);
        let go_on = |step: Result<(), Error>| {
            step.map_or_else(|error| ControlFlow::Break(Some(error)), ControlFlow::Continue)
        };
        let flow = match self.job {
            Job::Mine => diglot::mine(&settings, &notify).map(|_| row(json!({"output": settings.output})))?,
            Job::Extract { all, markdown } => {
                diglot::extract(&settings, if all { Scope::All } else { Scope::Content }, |found| match found {
                    Extracted::Page(page) => {
                        let id = page.id.as_deref().and_then(|id| serde_json::from_str::<Value>(id).ok());
                        let text = if markdown { page.markdown() } else { page.text() };
                        row(json!({"id": id, "url": page.url, "lang": page.lang.to_string(), "text": text}))
                    }
                    Extracted::Loss(loss) => go_on(skipped.add(loss)),
                    Extracted::Warning(warning) => {
                        skipped.warn(warning);
                        ControlFlow::Continue(())
                    }
                })?
            }
            Job::Align([mut src, mut trg]) => {
                if settings.mask {
                    let mask = Mask::of(src.iter().chain(&trg).map(String::as_str));
                    src.iter_mut().chain(&mut trg).for_each(|text| mask.apply(text));
                }
                diglot::align_sentences(&src, &trg, &settings, &notify)?.beads.into_iter().try_for_each(|bead| {
                    let texts = [src[bead.src.clone()].join(" "), trg[bead.trg.clone()].join(" ")];
                    let (src, trg) = (Vec::from_iter(bead.src), Vec::from_iter(bead.trg));
                    row(json!({"src": src, "trg": trg, "src_text": texts[0], "trg_text": texts[1], "score": round_score(bead.score)}))
                })
            }
            Job::Score(path) => {
                let mut scores = diglot::score(&path, &settings, &notify)?;
                let names = scores.extra_columns().to_vec();
                let flow = scores.try_for_each(|it| it.map_or_else(|error| ControlFlow::Break(Some(error)), |it| row(pair(it, &names))));
                if scores.dropped().total(Stage::Pair) > 0 {
                    sink.warn(format!("pairs dropped: {}", scores.dropped().describe(Stage::Pair)));
                }
                flow
            }
            Job::Clean(files) => {
                let cleaned = diglot::cli::clean_files(files.each_ref().map(|it| &**it), &settings, &notify);
                let cleaned = cleaned.map_err(|error| error.downcast().unwrap_or_else(|other| Error::Input(other.into())))?;
                row(json!({"kept": cleaned.kept, "unjudged": cleaned.unjudged, "short": cleaned.short, "rejected": cleaned.rejected.total(Stage::Pair)}))
            }
            Job::Terms { pairs, wanted } => {
                diglot::terms(&pairs, wanted.as_deref(), &settings, &notify)?.terms.into_iter().try_for_each(|it| {
                    let [src_example, trg_example] = it.example;
                    row(json!({"src_term": it.src, "trg_term": it.trg, "score": round_score(it.score), "count": it.count, "src_example": src_example, "trg_example": trg_example}))
                })
            }
            Job::Fingerprint(mut own) => {
                own.threads = settings.threads;
                fingerprint(&settings.inputs, &own, |found| match found {
                    Fingerprinted::Record(it) => row(json!({"hash": it.hash, "team": it.team, "url": it.url})),
                    Fingerprinted::Loss(loss) => go_on(skipped.add(loss)),
                    Fingerprinted::Warning(warning) => {
                        skipped.warn(warning);
                        ControlFlow::Continue(())
                    }
                })?
            }
            Job::Coverage(crawls) => {
                let mut own = CoverageSettings::default();
                (own.fingerprint, own.strict) = (crawls, settings.strict);
                own.fingerprint.threads = settings.threads;
                row(json!(coverage(&settings.inputs, &own, &notify)?))
            }
        };
        skipped.reasons().iter().for_each(|reasons| warn(&format!("records dropped: {reasons}")));
        flow.break_value().flatten().map_or(Ok(()), Err)
    }
}

/// A pair in the columns of the TSV, and those that its own file added.
fn pair(Scored { pair, extra, .. }: Scored, names: &[String]) -> Value {
    let mut row: Value = names.iter().zip(extra).collect();
    let own = json!({
        "src_url": pair.urls()[0],
        "trg_url": pair.urls()[1],
        "src_text": pair.src,
        "trg_text": pair.trg,
        "score": round_score(pair.score),
        "id": format!("{:016x}", pair_id(&pair)),
        "bead": format!("{}:{}", pair.bead.0, pair.bead.1),
        "flags": pair.flags.names().collect::<Vec<_>>().join(","),
        "count": pair.count,
        "licence": pair.licence.as_deref().unwrap_or_default(),
    });
    overlay(&mut row, own);
    row
}
