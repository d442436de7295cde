//! Which two columns of a table hold the languages, by their headings or by what they hold.

use diglot_address::language_code;
use diglot_core::{Lang, is_letter, text_length};

use super::is_address;
use crate::table::Row;

/// Gives the language of a text, and its probability.
pub type Identify = fn(&str) -> (Lang, f32);

/// The words of a heading that mark the source, those that mark the target, and those that say no
/// more than that the column holds text.
const ROLES: [&str; 2] = ["source src original", "target trg tgt translation translated"];
const PLAIN: &str = "text texte texto string segment sentence message value content label term";
/// Codes of languages that are mostly the headings of numbers.
const COUNTERS: [&str; 2] = ["id", "no"];

/// The texts of a column that are read for its language, and how many of them are read as one.
const SAMPLE: usize = 120;
const JOINED: usize = 8;

/// What a heading such as `Source`, `fr_CA` or `English (source)` says of its column.
#[derive(Default)]
pub(super) struct Heading {
    pub lang: Option<Lang>,
    side: Option<usize>,
}

impl Heading {
    /// Reads a lower-case name. It says nothing if it has other words, since it may be a text.
    pub fn of(name: &str, langs: [Lang; 2]) -> Self {
        let has = |list: &str, word: &str| list.split(' ').any(|it| it == word);
        let words = |text| str::split(text, |c: char| !c.is_alphanumeric() && !is_letter(c));
        let rest = |text| {
            let is_known = |word| ROLES.iter().chain([&PLAIN]).any(|list| has(list, word));
            Vec::from_iter(words(text).filter(|word| !word.is_empty() && !is_known(word))).join("-")
        };
        let language = |text: &str| language_code(text, &langs).or_else(|| Lang::from_name(text));
        let (main, bracket) = name.split_once(['(', '[']).unwrap_or((name, ""));
        let (main, bracket) = (rest(main), rest(bracket));
        let lang =
            language(name).or_else(|| language(if main.is_empty() { &bracket } else { &main }));
        let side = ROLES.iter().position(|list| words(name).any(|word| has(list, word)));
        let is_counter = |lang: &Lang| {
            COUNTERS.contains(&&*main)
                && (name != main || !langs.iter().any(|it| it.same_language(*lang)))
        };
        Self { lang: lang.filter(|it| !is_counter(it)), side: side.filter(|_| main.is_empty()) }
    }
}

/// The columns that are named for the languages, or else for their roles.
pub(super) fn by_headings(headings: &[Heading], langs: [Lang; 2]) -> Option<[usize; 2]> {
    let find = |side: usize| {
        let first =
            |test: &dyn Fn(Lang) -> bool| headings.iter().position(|it| it.lang.is_some_and(test));
        first(&|it| it == langs[side])
            .or_else(|| first(&|it| it.same_language(langs[side]) && it != langs[1 - side]))
            .or_else(|| headings.iter().position(|it| it.lang.is_none() && it.side == Some(side)))
    };
    Some([find(0)?, find(1)?]).filter(|[src, trg]| src != trg)
}

/// The languages that some headings name, if they name several.
pub(super) fn stated(headings: &[Heading]) -> Option<Vec<Lang>> {
    let langs: Vec<Lang> = headings.iter().filter_map(|it| it.lang).collect();
    langs.iter().any(|it| !it.same_language(langs[0])).then_some(langs)
}

/// The columns in which most cells pass a test.
pub(super) fn holding(rows: &[Row], test: fn(&str) -> bool) -> Vec<usize> {
    let mut counts = vec![0; rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.cells.iter().enumerate()) {
        counts[column] += usize::from(test(cell));
    }
    (0..counts.len()).filter(|&column| 2 * counts[column] > rows.len()).collect()
}

/// The columns of the two texts, and whether both are plainly in their languages. If they are not,
/// they are the first two that hold neither addresses, numbers nor keys.
pub(super) fn by_content(
    rows: &[Row],
    langs: [Lang; 2],
    identify: Identify,
) -> Option<([usize; 2], bool)> {
    /// No table has more columns of text than a site has languages.
    const MAX_COLUMNS: usize = 200;
    let mut columns = holding(rows, |cell| is_text(cell) && !is_key(cell));
    if columns.len() < 2 {
        columns = holding(rows, is_text);
    }
    columns.truncate(MAX_COLUMNS);
    let cells =
        |column: usize| rows.iter().map(move |row| row.cells.get(column).map_or("", |it| it));
    let found = columns.iter().map(|&it| (it, language_of(&Vec::from_iter(cells(it)), identify)));
    let found: Vec<_> = found.collect();
    let [src, trg] = [0, 1].map(|side| {
        let own = found.iter().filter(|it| side_of(it.1, langs) == Some(side));
        Vec::from_iter(own.map(|it| it.0))
    });
    // A column of comments may be in the source's language too, but its lengths follow no other's.
    let unlikeness = |&[src, trg]: &[usize; 2]| {
        let lengths = cells(src).zip(cells(trg)).take(SAMPLE);
        lengths.map(|(src, trg)| text_length(src).abs_diff(text_length(trg))).sum::<u32>()
    };
    let pairs = src.iter().flat_map(|&src| trg.iter().map(move |&trg| [src, trg]));
    if let Some(texts) = pairs.min_by_key(unlikeness) {
        return Some((texts, true));
    }
    let Some(&[first, second]) = found.first_chunk() else {
        return (rows[0].cells.len() == 2).then_some(([0, 1], false));
    };
    let is_swapped = are_swapped([first.1, second.1], langs);
    Some((if is_swapped { [second.0, first.0] } else { [first.0, second.0] }, false))
}

/// Which of the `langs` alone a language is.
fn side_of(found: Option<Lang>, langs: [Lang; 2]) -> Option<usize> {
    let fits = langs.map(|lang| found.is_some_and(|it| it.same_language(lang)));
    (fits[0] != fits[1]).then_some(usize::from(fits[1]))
}

/// Whether the languages that were `found` in two columns show them to be the other way round.
pub fn are_swapped(found: [Option<Lang>; 2], langs: [Lang; 2]) -> bool {
    let sides = found.map(|it| side_of(it, langs));
    matches!(sides, [Some(1), Some(0) | None] | [None, Some(0)])
}

/// The language of most of some texts, unless that is in doubt.
pub fn language_of(texts: &[&str], identify: Identify) -> Option<Lang> {
    let sample = Vec::from_iter(texts.iter().copied().step_by(1 + texts.len() / SAMPLE));
    let votes = sample.chunks(JOINED).map(|texts| {
        let starts = texts.iter().map(|text| &text[..text.floor_char_boundary(200)]);
        let text = Vec::from_iter(starts).join(" ");
        let (lang, probability) = identify(&text);
        (probability >= 0.9 && text_length(&text) >= 40).then_some(lang)
    });
    let votes: Vec<_> = votes.collect();
    let wins =
        |vote: &&Option<Lang>| 2 * votes.iter().filter(|it| it == vote).count() > votes.len();
    *votes.iter().find(wins)?
}

fn is_text(cell: &str) -> bool {
    cell.contains(is_letter) && !is_address(cell)
}

/// Whether a text looks like a program's name for a string: `menu.file`, `IDS_SAVE` or `saveAs`.
pub fn is_key(text: &str) -> bool {
    let is_joint = |two: &[u8]| {
        (b"._-:".contains(&two[0]) && two[1].is_ascii_alphanumeric())
            || (two[0].is_ascii_lowercase() && two[1].is_ascii_uppercase())
            || (two[0].is_ascii_alphabetic() && two[1].is_ascii_digit())
    };
    text.bytes().all(|byte| byte.is_ascii_graphic()) && text.as_bytes().windows(2).any(is_joint)
}
