//! Whether a line break stands for a space, in scripts that may be wrapped anywhere.
//!
//! Korean has spaces but is broken within words too, Thai has them between phrases, and some
//! writers of Chinese put them around Latin words. The document's own lines show where it has them.

use diglot_core::is_unspaced;
use foldhash::HashMap;

use super::lines::Line;

/// How often some characters stand together, and how often with a space between.
type Counts = [f32; 2];

#[derive(Default)]
pub(super) struct Spacing {
    /// By the characters before and after the place. A NUL stands for any.
    counts: HashMap<[char; 2], Counts>,
    /// Whether its Korean and Thai lines keep the space at which they were broken.
    keeps_spaces: bool,
    /// Whether its Korean is broken only at spaces.
    keeps_words: bool,
}

fn is_hangul(c: char) -> bool {
    matches!(c, '\u{ac00}'..='\u{d7a3}')
}

fn wraps_anywhere(c: char) -> bool {
    is_hangul(c) || is_unspaced(c)
}

/// Single characters tell something only in Korean. Elsewhere their kinds do.
fn kind(c: char) -> char {
    match c {
        _ if is_hangul(c) || !c.is_alphanumeric() => c,
        '\u{2e80}'.. => '字',
        _ if is_unspaced(c) => 'ก',
        _ if c.is_numeric() => '0',
        _ => 'a',
    }
}

impl Spacing {
    pub fn of(pages: &[Vec<Line>]) -> Self {
        let lines = || pages.iter().flatten().filter(|line| !line.text.is_ascii());
        let mut spacing = Self::default();
        for line in lines() {
            let (mut last, mut is_spaced) = (None, false);
            for c in line.text.chars() {
                if c != ' '
                    && let Some(a) =
                        last.replace(c).filter(|&a| wraps_anywhere(a) || wraps_anywhere(c))
                {
                    for key in [[kind(a), kind(c)], [kind(a), '\0'], ['\0', kind(c)], ['\0'; 2]] {
                        spacing.counts.entry(key).or_default()[usize::from(is_spaced)] += 1.0;
                    }
                }
                is_spaced = c == ' ';
            }
        }
        let ends: Vec<_> = lines()
            .filter(|it| it.text.ends_with(is_hangul) && it.width() > 15.0 * it.size)
            .collect();
        spacing.keeps_spaces =
            5 * ends.iter().filter(|line| line.ends_in_space).count() > ends.len();
        // A space follows about one syllable in three, and far more of those that end words.
        let odds =
            ends.iter().filter_map(|it| Some(spacing.odds([it.text.chars().next_back()?, '\0'])));
        let expected: f32 = odds.map(|odds| odds / (1.0 + odds)).sum();
        spacing.keeps_words = expected > 0.5 * ends.len() as f32;
        spacing
    }

    fn odds(&self, key: [char; 2]) -> f32 {
        let [together, spaced] = self.counts.get(&key).copied().unwrap_or_default();
        (spaced + 0.3) / (together + 0.7)
    }

    /// Whether there is a space between `line` and the `next`.
    pub fn parts(&self, line: &Line, next: &str) -> bool {
        let Some((a, b)) = line.text.chars().next_back().zip(next.chars().next()) else {
            return true;
        };
        let is_wide_mark = |c: char| c >= '\u{2e80}' && is_unspaced(c) && !c.is_alphanumeric();
        if !wraps_anywhere(a) && !wraps_anywhere(b) {
            return true;
        } else if is_wide_mark(a) || is_wide_mark(b) || [a, b].map(kind) == ['字'; 2] {
            return false;
        } else if is_unspaced(a) && is_unspaced(b) {
            return line.ends_in_space;
        } else if (is_hangul(a) || is_hangul(b))
            && (line.ends_in_space || self.keeps_spaces || self.keeps_words)
        {
            return line.ends_in_space || !self.keeps_spaces;
        }
        let [a, b] = [a, b].map(kind);
        // Each character's own habit counts as one example of the two together.
        let odds = self.odds([a, '\0']) * self.odds(['\0', b]) / self.odds(['\0'; 2]);
        let [together, spaced] = self.counts.get(&[a, b]).copied().unwrap_or_default();
        spaced + odds / (1.0 + odds) > together + 1.0 / (1.0 + odds)
    }
}
