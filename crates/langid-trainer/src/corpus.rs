//! The training text, and how examples are drawn from it.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use crate::features::take_sample;

const HOLD_OUT_EVERY: usize = 20;

/// Lines of every language, as the model sees them.
#[derive(Default)]
pub struct Corpus {
    /// Each label's lines. A long line stands several times, so that it is drawn more often.
    lines: Vec<Vec<std::rc::Rc<[char]>>>,
    /// Each label, as often as the root of its size: small languages need more than their share.
    lottery: Vec<usize>,
    /// Lines that are never drawn, with their labels.
    pub held_out: Vec<(usize, Vec<char>)>,
}

impl Corpus {
    /// Reads `TAG.txt` in `folder` for each of `tags`.
    pub fn read(folder: &Path, tags: &[&str], hold_out: bool) -> Result<Self> {
        let mut corpus = Self::default();
        let mut sample = Vec::new();
        for (label, tag) in tags.iter().enumerate() {
            let path = folder.join(format!("{tag}.txt"));
            let text = std::fs::read_to_string(&path)
                .with_context(|| format!("cannot read {}", path.display()))?;
            let mut lines = Vec::new();
            for (number, line) in text.lines().enumerate() {
                take_sample(line, 2000, &mut sample);
                if sample.len() == 1 {
                    continue;
                }
                if hold_out && number % HOLD_OUT_EVERY == 0 {
                    corpus.held_out.push((label, sample.clone()));
                } else {
                    lines.extend(std::iter::repeat_n(sample[..].into(), 1 + sample.len() / 60));
                }
            }
            ensure!(!lines.is_empty(), "{} has no text to learn from", path.display());
            corpus.lottery.extend(std::iter::repeat_n(label, lines.len().isqrt()));
            corpus.lines.push(lines);
        }
        Ok(corpus)
    }

    /// A label and a short stretch of its text, starting at a word where the script has spaces.
    pub fn draw(&self, random: &mut Rng) -> (usize, &[char]) {
        let label = self.lottery[random.usize(..self.lottery.len())];
        let lines = &self.lines[label];
        let line = &lines[random.usize(..lines.len())];
        let length = random.usize(12..62).min(line.len());
        let start = random.usize(..=line.len() - length);
        let back = line[..=start].iter().rev().take(12).position(|&c| c == ' ').unwrap_or(0);
        (label, &line[start - back..][..length])
    }
}
