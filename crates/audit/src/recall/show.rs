//! A study for people: as text, and as a page with a chart.

use std::fmt;

use diglot_export::recall as page;
use diglot_job::accounts::{by_size, counted};
use diglot_measure::recall::{Credit, Funnel, FunnelStage, Hurdle, Tally};

use super::alone::Trial;
use super::{Lost, Study};

fn causes<S>(stage: &FunnelStage<S>) -> String {
    by_size(stage.causes.iter().map(|(&cause, &count)| (cause, count)), usize::MAX)
}

fn of(part: u64, whole: u64) -> String {
    format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64)
}

impl Study {
    fn found(&self) -> u64 {
        self.funnel.key.pairs - self.lost.len() as u64
    }

    /// What the funnel comes to, in a few sentences.
    fn conclusions(&self) -> Vec<String> {
        let mut lines = vec![format!("Found {}.", of(self.found(), self.funnel.key.pairs))];
        if let Some(stage) = self.funnel.biggest_loss() {
            let (lost, causes) = (counted(stage.lost, "pair"), causes(stage));
            lines.push(format!("The biggest loss is at \"{}\": {lost} ({causes}).", stage.meaning));
        }
        for stage in self.funnel.stages.iter().filter(|stage| stage.stage == Hurdle::Paired) {
            let [wrongly, never] =
                ["paired-wrongly", "not-paired"].map(|it| stage.causes.get(it).unwrap_or(&0));
            let rightly = stage.left.pairs;
            lines.push(format!(
                "Pages paired rightly: {rightly}; wrongly: {wrongly}; not at all: {never}."
            ));
        }
        if !self.credit.is_empty() {
            let [exact, contained, split] = [Credit::Exact, Credit::Contained, Credit::Split]
                .map(|how| self.credit.get(&how).unwrap_or(&0));
            lines.push(format!(
                "Fragments found as a pair: {exact}; within a pair: {contained}; over several: {split}."
            ));
        }
        lines
    }

    fn trials(&self) -> impl Iterator<Item = (&'static str, Trial)> {
        let trials = [
            ("Both pages answer now", self.alone.online),
            ("They hold the key's words now", self.alone.unchanged),
            ("The addresses match", self.alone.addresses),
            ("Aligned, given the true page pair", self.alone.sentences),
        ];
        trials.into_iter().filter(|(_, trial)| trial.given > 0)
    }

    fn lost_at(&self, stage: Hurdle) -> impl Iterator<Item = &Lost> {
        self.lost.iter().filter(move |lost| lost.setback.stage == stage)
    }

    /// The study as one HTML file.
    pub fn html(&self) -> String {
        let mut stages = steps(&self.funnel);
        for (step, stage) in stages[1..].iter_mut().zip(&self.funnel.stages) {
            let example = |Lost { pair, setback }: &Lost| page::Example {
                urls: pair.urls.clone(),
                cause: setback.cause,
                detail: setback.detail.clone(),
            };
            step.examples = self.lost_at(stage.stage).map(example).collect();
        }
        page::Study {
            corpus: &self.corpus,
            conclusions: self.conclusions(),
            stages,
            alone: self.trials().map(|(name, trial)| (name, trial.passed, trial.given)).collect(),
            common_crawl: self.common_crawl.as_ref().map(steps).unwrap_or_default(),
        }
        .html()
    }
}

/// The whole key, and then each stage.
fn steps<S>(funnel: &Funnel<S>) -> Vec<page::Step> {
    let step = |meaning, Tally { pairs, distinct, domains }, lost, causes| page::Step {
        meaning,
        counts: [pairs, distinct, domains],
        lost,
        causes,
        examples: Vec::new(),
    };
    let stages = funnel.stages.iter().map(|it| step(it.meaning, it.left, it.lost, causes(it)));
    std::iter::once(step("In the key", funnel.key, 0, String::new())).chain(stages).collect()
}

fn table<S>(f: &mut fmt::Formatter<'_>, title: &str, funnel: &Funnel<S>) -> fmt::Result {
    writeln!(f, "{title:<32} {:>8} {:>8} {:>8} {:>8}", "pairs", "distinct", "domains", "lost")?;
    for page::Step { meaning, counts: [pairs, distinct, domains], lost, causes, .. } in
        steps(funnel)
    {
        let row =
            format!("  {meaning:<30} {pairs:>8} {distinct:>8} {domains:>8} {lost:>8}  {causes}");
        writeln!(f, "{}", row.trim_end())?;
    }
    writeln!(f)
}

impl fmt::Display for Study {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        table(f, &self.corpus, &self.funnel)?;
        self.common_crawl.iter().try_for_each(|funnel| table(f, "Common Crawl", funnel))?;
        writeln!(f, "Each part alone")?;
        for (name, Trial { given, passed }) in self.trials() {
            writeln!(f, "  {name:<35} {}", of(passed, given))?;
        }
        writeln!(f, "\n{}", self.conclusions().join("\n"))?;
        let Some(stage) = self.biggest_loss else { return Ok(()) };
        writeln!(f, "\nThe pairs of the biggest loss")?;
        self.lost_at(stage).try_for_each(|Lost { pair, setback }| {
            let cells = [&*pair.urls[0], &pair.urls[1], setback.cause, &setback.detail];
            writeln!(f, "{}", cells.map(|cell| cell.replace(char::is_control, " ")).join("\t"))
        })
    }
}
