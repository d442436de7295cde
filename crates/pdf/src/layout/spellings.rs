//! How a document spells its words, which tells whether a hyphen at the end of a line belongs to one.

use diglot_core::is_letter;
use diglot_words::TABLE;
use foldhash::HashMap;

use super::lines::Line;

pub(super) const HYPHENS: [char; 2] = ['-', '\u{2010}'];
/// The words before which a hyphen stands for the rest of a compound, as in `Ein- und Ausgang`.
const CONJUNCTIONS: &str = "and or to und oder bzw sowie bis en of och og eller ja tai või és vagy \
    et ou y o e i a lub nebo и или та";

/// What a hyphen at the end of a line stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hyphen {
    /// Nothing: the word was only broken.
    Break,
    Compound,
    /// A hyphen and a space.
    Suspended,
}

pub(super) struct Spellings {
    /// How often it has each word, and each two words with a hyphen between them.
    counts: HashMap<String, u32>,
    /// Whether it breaks words at all. Word processors seldom do.
    breaks_words: bool,
    /// Whether its language joins lower-case words with hyphens, as English does and Swedish does not.
    has_compounds: bool,
}

impl Spellings {
    pub fn of(pages: &[Vec<Line>]) -> Self {
        let (mut counts, mut words, mut compounds) = (HashMap::<String, u32>::default(), 0, 0);
        let mut add = |spelling: &str| match counts.get_mut(spelling) {
            Some(count) => *count += 1,
            None => _ = counts.insert(spelling.to_owned(), 1),
        };
        for page in pages {
            for (at, line) in page.iter().enumerate() {
                let text = line.text.to_lowercase().replace(HYPHENS[1], "-");
                // The two halves of a broken word are no words.
                let skipped =
                    usize::from(above(page, at).is_some_and(|it| it.text.ends_with(HYPHENS)));
                let all = text.split(|c: char| !c.is_alphanumeric() && c != '-').skip(skipped);
                for word in all.filter(|word| !word.ends_with('-')) {
                    word.split('-').for_each(&mut add);
                    let parts = word.split('-').zip(word.split('-').skip(1));
                    for (a, b) in parts {
                        add(&format!("{a}-{b}"));
                        compounds += usize::from(
                            a.len() > 2 && line.text.contains(word) && a.chars().all(is_letter),
                        );
                    }
                    words += 1;
                }
            }
        }
        let mut spellings =
            Self { counts, breaks_words: true, has_compounds: 400 * compounds > words };
        let breaks = pages.iter().flat_map(|page| {
            let halves = |at| halves(above(page, at)?.text.strip_suffix(HYPHENS)?, &page[at].text);
            (0..page.len()).filter_map(halves)
        });
        let broken = breaks.filter(|&it| spellings.attested(it) == Some(Hyphen::Break)).count();
        spellings.breaks_words = words < 1000 || 2500 * broken >= words;
        spellings
    }

    fn count(&self, spelling: &str) -> u32 {
        self.counts.get(&spelling.to_lowercase()).copied().unwrap_or(0)
    }

    /// Whether it is a common word, or one that the document has more than once.
    pub fn is_word(&self, word: &str) -> bool {
        self.count(word) > 1 || TABLE.get(&word.to_lowercase()).is_some()
    }

    /// The hyphen between the end of one line, less the hyphen, and the next line.
    pub fn hyphen(&self, before: &str, after: &str) -> Hyphen {
        let Some([head, tail]) = halves(before, after) else { return Hyphen::Compound };
        // Typesetters break a compound such as `day-to-day` only at its hyphens.
        if before[..before.len() - head.len()].ends_with(HYPHENS) && !self.breaks_words {
            return Hyphen::Compound;
        }
        let continues = |case: fn(char) -> bool| head.ends_with(case) && tail.starts_with(case);
        let is_caseless = |c: char| c.is_alphabetic() && !c.is_lowercase();
        let stands_alone = after[tail.len()..].starts_with([' ', '.']);
        let is_suspended = stands_alone && CONJUNCTIONS.split(' ').any(|word| word == tail);
        let are_words = || {
            self.has_compounds
                && head.starts_with(char::is_lowercase)
                && [head, tail].iter().all(|it| it.len() > 3 && self.count(it) > 0)
        };
        self.attested([head, tail]).unwrap_or_else(|| {
            // A word is not broken before its last two letters, nor in a document that breaks none.
            if is_suspended && (tail != "en" || !self.breaks_words || self.count("het") > 0) {
                Hyphen::Suspended
            } else if self.breaks_words
                && !are_words()
                && (continues(char::is_lowercase) || continues(is_caseless))
            {
                Hyphen::Break
            } else {
                Hyphen::Compound
            }
        })
    }

    /// How the word is spelled elsewhere in the document, or else in the table of common words.
    fn attested(&self, [head, tail]: [&str; 2]) -> Option<Hyphen> {
        let solid = format!("{head}{tail}").to_lowercase();
        match (self.count(&format!("{head}-{tail}")), self.count(&solid)) {
            (0, 0) => {
                let is_plain = tail.starts_with(char::is_lowercase) && head.chars().count() > 1;
                (is_plain && self.breaks_words && TABLE.get(&solid).is_some())
                    .then_some(Hyphen::Break)
            }
            (compound, solid) => {
                Some(if compound > solid { Hyphen::Compound } else { Hyphen::Break })
            }
        }
    }
}

/// The line over the one at `at`.
fn above(page: &[Line], at: usize) -> Option<&Line> {
    page[..at].iter().rev().take(8).find(|above| above.overlaps(&page[at]))
}

/// The letters on either side of a hyphen, if there are some.
fn halves<'a>(before: &'a str, after: &'a str) -> Option<[&'a str; 2]> {
    let is_break = |c: char| !c.is_alphanumeric();
    let halves = [before.rsplit(is_break).next()?, after.split(is_break).next()?];
    (!halves.contains(&"")).then_some(halves)
}
