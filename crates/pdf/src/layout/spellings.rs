//! How a document spells its words, which tells whether a hyphen at the end of a line belongs to one.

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
    /// How often it has each word, each word with a hyphen after it, and each two with one between.
    counts: HashMap<String, u32>,
    /// Whether it breaks words with a plain hyphen, if it is long enough to tell. Word processors
    /// seldom do.
    breaks_words: Option<bool>,
    /// Whether it has the hyphen U+2010 only where it breaks a word, as browsers do.
    marks_breaks: bool,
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
                let is_compound = |three: &[char]| {
                    three[0].is_lowercase()
                        && HYPHENS.contains(&three[1])
                        && three[2].is_lowercase()
                };
                if text.contains('-') {
                    compounds += Vec::from_iter(line.text.chars())
                        .windows(3)
                        .filter(|it| is_compound(it))
                        .count();
                }
                // The two halves of a broken word are no words.
                let skipped =
                    usize::from(above(page, at).is_some_and(|it| it.text.ends_with(HYPHENS)));
                let all = text.split(|c: char| !c.is_alphanumeric() && c != '-').skip(skipped);
                for word in all.filter(|word| !word.ends_with('-')) {
                    word.split('-').for_each(&mut add);
                    let parts = word.split('-').zip(word.split('-').skip(1));
                    parts.for_each(|(a, b)| {
                        [format!("{a}-{b}"), format!("{a}-")].iter().for_each(|it| add(it))
                    });
                    words += 1;
                }
            }
        }
        let texts = || pages.iter().flatten().map(|line| line.text.as_str());
        let is_within = |text: &str| text.trim_end_matches(HYPHENS[1]).contains(HYPHENS[1]);
        let marks_breaks = texts().any(|it| it.ends_with(HYPHENS[1])) && !texts().any(is_within);
        let has_compounds = 400 * compounds > words;
        let mut spellings = Self { counts, breaks_words: None, marks_breaks, has_compounds };
        let breaks = pages.iter().flat_map(|page| {
            let halves = |at| halves(above(page, at)?.text.strip_suffix(HYPHENS)?, &page[at].text);
            (0..page.len()).filter_map(halves)
        });
        let broken = breaks.filter(|&it| spellings.attested(it) == Some(Hyphen::Break)).count();
        let breaks_words = !marks_breaks && 2500 * broken >= words;
        spellings.breaks_words =
            (breaks_words || marks_breaks || words >= 1000).then_some(breaks_words);
        spellings
    }

    fn count(&self, spelling: &str) -> u32 {
        self.counts.get(&spelling.to_lowercase()).copied().unwrap_or(0)
    }

    /// Whether it is a common word, or one that the document has more than once.
    pub fn is_word(&self, word: &str) -> bool {
        self.count(word) > 1 || TABLE.get(&word.to_lowercase()).is_some()
    }

    /// The `hyphen` between the end of one line, less the hyphen, and the next line.
    pub fn hyphen(&self, before: &str, hyphen: char, after: &str) -> Hyphen {
        if self.marks_breaks && hyphen == HYPHENS[1] {
            return Hyphen::Break;
        }
        let Some([head, tail]) = halves(before, after) else { return Hyphen::Compound };
        let is_in_compound = before[..before.len() - head.len()].ends_with(HYPHENS)
            || after[tail.len()..].starts_with(HYPHENS);
        if is_in_compound && self.breaks_words != Some(true) {
            return Hyphen::Compound;
        }
        let stands_alone = after[tail.len()..].starts_with([' ', '.']);
        self.attested([head, tail]).unwrap_or_else(|| {
            if stands_alone && CONJUNCTIONS.split(' ').any(|word| word == tail) {
                Hyphen::Suspended
            } else if self.breaks_words != Some(false)
                && could_be_one_word([head, tail])
                && !self.are_words([head, tail])
            {
                Hyphen::Break
            } else {
                Hyphen::Compound
            }
        })
    }

    /// Whether the two halves look like the parts of a compound.
    fn are_words(&self, [head, tail]: [&str; 2]) -> bool {
        if self.breaks_words.is_none() {
            let is_common =
                |half: &str| TABLE.get(&half.to_lowercase()).is_some_and(|it| it.rarity < 11.0);
            return [head, tail].iter().all(|half| half.len() > 3 && is_common(half));
        }
        let is_word = |half: &str| half.len() > 3 && self.count(half) > 0;
        let opens_others = self.count(&format!("{head}-")) > 1;
        self.has_compounds
            && is_word(head)
            && is_word(tail)
            && (opens_others || head.starts_with(char::is_lowercase))
    }

    /// How the word is spelled elsewhere in the document, or else in the table of common words.
    fn attested(&self, [head, tail]: [&str; 2]) -> Option<Hyphen> {
        let solid = format!("{head}{tail}").to_lowercase();
        match (self.count(&format!("{head}-{tail}")), self.count(&solid)) {
            (0, 0) => {
                let is_plain = tail.starts_with(char::is_lowercase) && head.chars().count() > 1;
                (is_plain && self.breaks_words != Some(false) && TABLE.get(&solid).is_some())
                    .then_some(Hyphen::Break)
            }
            (compound, solid) => {
                Some(if compound > solid { Hyphen::Compound } else { Hyphen::Break })
            }
        }
    }
}

/// Whether the letters go on in the same case, unlike those of `HTML-Seite` and `COVID-19`.
fn could_be_one_word([head, tail]: [&str; 2]) -> bool {
    let is_in_capitals = |half: &str| half.chars().all(char::is_uppercase);
    let is_small = |c: char| c.is_alphabetic() && !c.is_uppercase();
    (head.ends_with(is_small) && tail.starts_with(is_small))
        || (is_in_capitals(head) && is_in_capitals(tail))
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
