//! Progress on standard error: a bar on a terminal, and plain lines for a log.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::say;
use crate::{Event, Step};

/// How often a log hears from a long step.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
const MEGABYTE: u64 = 1_000_000;
const SCANS: &str = "Reading scans";

#[derive(Default)]
pub struct Progress(Mutex<Option<Current>>);

/// The step under way. Its bar keeps the count even where it is hidden.
struct Current {
    name: String,
    /// What the bar counts.
    unit: &'static str,
    bar: ProgressBar,
    logged: Instant,
    reused: bool,
}

impl Progress {
    pub fn show(&self, event: Event) {
        let mut current = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match (event, current.as_mut()) {
            (Event::Started { step, pages }, _) => {
                // The old bar must be cleared before the new one is drawn.
                *current = None;
                *current = Some(Current::start(step, pages));
            }
            (Event::Advanced(pages), Some(step)) if step.name != SCANS => step.advance(pages),
            (Event::Downloading { file, done: 0, total }, _) => {
                *current = None;
                let megabytes = total.map(|bytes| bytes.div_ceil(MEGABYTE));
                *current = Some(Current::new(format!("Downloading {file}"), megabytes, "MB"));
            }
            (Event::Downloading { done, .. }, Some(file)) => {
                file.advance(done.div_ceil(MEGABYTE) - file.bar.position());
            }
            (Event::Recognising { done, total }, _) => {
                current.take_if(|step| step.name != SCANS);
                let step =
                    current.get_or_insert_with(|| Current::new(SCANS.into(), Some(total), "pages"));
                step.bar.set_length(total);
                step.advance(done - step.bar.position());
            }
            (Event::Reused, Some(step)) if !step.reused => {
                step.reused = true;
                step.bar.suspend(|| say(format_args!("{}: reusing earlier work", step.name)));
            }
            (Event::Warning(warning), step) => {
                let warn = || say(format_args!("warning: {warning}"));
                step.map_or_else(warn, |step| step.bar.suspend(warn));
            }
            (Event::Note(note), step) => {
                step.map_or_else(|| say(note), |step| step.bar.suspend(|| say(note)));
            }
            _ => {}
        }
    }
}

impl Current {
    fn start(step: Step, pages: Option<u64>) -> Self {
        let name = match step {
            Step::Crawl => "Crawling",
            Step::Read => "Reading",
            Step::Learn => "Learning",
            Step::Mine => "Mining",
            _ => "Writing",
        };
        Self::new(name.to_owned(), pages, "pages")
    }

    fn new(name: String, length: Option<u64>, unit: &'static str) -> Self {
        let (bar, template) = match length {
            Some(length) => (
                ProgressBar::new(length),
                "{spinner} {msg} [{bar:30}] {pos}/{len} {prefix}, {elapsed}",
            ),
            None => (ProgressBar::no_length(), "{spinner} {msg} {pos} {prefix}, {elapsed}"),
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = bar
            .with_style(style.progress_chars("=> "))
            .with_message(name.clone())
            .with_prefix(unit);
        if bar.is_hidden() {
            say(&name);
        } else {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        let bar = bar.with_finish(ProgressFinish::AndClear);
        Self { name, unit, bar, logged: Instant::now(), reused: false }
    }

    fn advance(&mut self, count: u64) {
        self.bar.inc(count);
        if self.bar.is_hidden() && self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            let total = self.bar.length().map(|total| format!(" of {total}")).unwrap_or_default();
            say(format_args!("{}: {}{total} {}", self.name, self.bar.position(), self.unit));
        }
    }
}
