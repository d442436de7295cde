//! Sentence boundaries.
//!
//! Unicode's default rules break after every `Dr.` and `3.`, so each stop needs a look at the
//! words around it anyway. That look is all there is here; `docs/languages.md` has the figures.

use std::ops::Range;

use crate::abbreviations::List;
use crate::thai::{ends_thai_sentence, is_thai};
use crate::words::needs_dictionary;
use crate::{Lang, find_char, is_mark, text_length};

/// Languages that write "third" as `3.`.
const ORDINAL_STOP: &[&str] = &[
    "bs", "cs", "da", "de", "et", "eu", "fi", "fo", "gsw", "hr", "hu", "is", "lb", "lv", "nb",
    "nn", "no", "pl", "sk", "sl", "sr", "tr",
];

/// Marks of direction and the like, which stand on either side of a stop and mean nothing to it.
const INVISIBLE: [char; 13] = [
    '\u{61c}', '\u{200b}', '\u{200e}', '\u{200f}', '\u{202a}', '\u{202b}', '\u{202c}', '\u{202d}',
    '\u{202e}', '\u{2066}', '\u{2067}', '\u{2068}', '\u{2069}',
];

/// The longest that `Anna asked` may be, in Latin letters.
const SPEAKER: u32 = 40;

/// So many bytes without a word after the last stop, such as an emoji, belong to its sentence.
const TAIL: usize = 64;

/// How a mark ends a sentence.
#[derive(Clone, Copy, PartialEq)]
enum Stop {
    /// A full stop, which has many other uses.
    Point,
    /// Ends a sentence if a space and a fitting start follow.
    Spaced,
    /// Has no other use, and needs no space after it.
    Firm,
    /// Two colons or word spaces, for the Ethiopic full stop. One is no stop.
    Doubled,
    /// A bar, for the danda. It also parts the items of a menu.
    Bar,
    /// Thai has only the space, which also parts phrases.
    ThaiSpace,
}

impl Stop {
    /// The stop that `c` is in any language.
    fn of(c: char) -> Option<Self> {
        match c {
            '.' => Some(Self::Point),
            '!' | '?' | '…' | '‼' | '⁇' | '⁈' | '⁉' | '\u{37e}' | '؟' | '།' => {
                Some(Self::Spaced)
            }
            '。' | '｡' | '．' | '！' | '？' | '।' | '॥' | '។' | '៕' | '။' | '።' | '፧' | '۔'
            | '։' | '᱾' | '᙮' | '৷' | '꯫' | '፨' => Some(Self::Firm),
            _ => None,
        }
    }
}

/// Whether a line closes with a stop or a colon, before any quotation marks and brackets. This is
/// for rejoining wrapped lines, whose language is not yet known.
pub fn ends_sentence(line: &str) -> bool {
    let line = line.trim_end_matches(['"', '\'', '”', '’', '»', ')', '）', '」', ' ', '\u{a0}']);
    line.ends_with(|c| matches!(c, ':' | '：') || Stop::of(c).is_some())
}

/// Whether a language ends its sentences with a mark. Thai leaves a space, as it does between phrases.
pub fn has_stops(lang: Lang) -> bool {
    lang.language() != "th"
}

/// The sentences of `text` by the rules of `lang`, as trimmed byte ranges that cover all but
/// white space. A line break counts as a space.
pub fn split_sentences(text: &str, lang: Lang) -> impl Iterator<Item = Range<usize>> {
    split(text, Splitter::new(lang, false)).map(|(range, _)| range)
}

/// Like [`split_sentences`], but also cuts where a sentence only may end, as in `plan B. Tickets`,
/// and says of each part whether its end is such a place. A translation can settle those.
pub fn split_at_doubts(text: &str, lang: Lang) -> impl Iterator<Item = (Range<usize>, bool)> {
    split(text, Splitter::new(lang, true))
}

fn split(text: &str, splitter: Splitter) -> impl Iterator<Item = (Range<usize>, bool)> {
    let text = text.trim_end();
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let start = text.len() - rest.len();
        let (sentence, is_doubtful) = splitter.first_sentence(rest);
        end = start + sentence.len();
        (start < end).then_some((start..end, is_doubtful))
    })
}

struct Splitter {
    lang: Lang,
    /// An ASCII character that is a stop in this language alone.
    extra: Option<(char, Stop)>,
    cuts_at_doubts: bool,
}

impl Splitter {
    fn new(lang: Lang, cuts_at_doubts: bool) -> Self {
        // Where keyboards lack a script's own stop, people type what looks like it.
        let extra = match lang.language() {
            "el" => Some((';', Stop::Spaced)),
            "hy" => Some((':', Stop::Spaced)),
            "am" | "ti" => Some((':', Stop::Doubled)),
            "as" | "bn" | "hi" | "mai" | "ne" | "or" | "pa" | "sa" => Some(('|', Stop::Bar)),
            "th" => Some((' ', Stop::ThaiSpace)),
            _ => None,
        };
        Self { lang, extra, cuts_at_doubts }
    }

    fn stop(&self, c: char) -> Option<Stop> {
        let extra = self.extra.filter(|&(extra, _)| extra == c).map(|(_, stop)| stop);
        Stop::of(c).or(extra).or((c == '፡').then_some(Stop::Doubled))
    }

    fn next_stop(&self, text: &str, from: usize) -> Option<(usize, Stop)> {
        let extra = self.extra.map_or(b'.', |(extra, _)| extra as u8);
        // The first bytes of the stops, which leave out the letters of Latin and Cyrillic text.
        let openers =
            [b'.'..=b'.', b'!'..=b'!', b'?'..=b'?', extra..=extra, 0xcd..=0xcd, 0xd6..=0xff];
        let at = from + find_char(&text[from..], &openers, |c| self.stop(c).is_some())?;
        Some((at, self.stop(text[at..].chars().next()?)?))
    }

    /// The first sentence, and whether its end is in doubt.
    fn first_sentence<'a>(&self, text: &'a str) -> (&'a str, bool) {
        let mut from = 0;
        while let Some((at, stop)) = self.next_stop(text, from) {
            let (before, marked) = text.split_at(at);
            let after = match stop {
                Stop::ThaiSpace => marked.trim_start(),
                _ => self.skip_ending(before, marked),
            };
            from = text.len() - after.len();
            if after.len() <= TAIL && !after.contains(char::is_alphanumeric) {
                break;
            }
            let (before, ending) =
                (before.trim_end_matches(INVISIBLE), text[at..from].trim_end_matches(INVISIBLE));
            let is_sure = self.breaks_at(stop, before, ending, after);
            if is_sure || (self.cuts_at_doubts && self.may_break_at(before, ending, after)) {
                return (text[..from].trim_end(), !is_sure);
            }
        }
        (text, false)
    }

    /// Skips the stops at the start of `marked`, and the quotes, brackets and note numbers that
    /// belong with them.
    fn skip_ending<'a>(&self, before: &str, marked: &'a str) -> &'a str {
        let mut rest = marked;
        loop {
            let next = rest.trim_start_matches(|c| {
                self.stop(c).is_some_and(|stop| stop != Stop::ThaiSpace)
                    || ")]）］】」』》〉”’".contains(c)
                    || INVISIBLE.contains(&c)
            });
            let next = self.skip_quote(before, next).or_else(|| skip_note(next)).unwrap_or(next);
            if next.len() == rest.len() {
                return rest;
            }
            rest = next;
        }
    }

    /// Skips a quotation mark of a kind that can also open, if here it closes.
    fn skip_quote<'a>(&self, before: &str, rest: &'a str) -> Option<&'a str> {
        let is_open = || before.chars().rev().take(400).filter(|&c| c == '"').count() % 2 == 1;
        if let Some(after) = rest.strip_prefix(['"', '\'', '“', '‘', '«', '»', '‹', '›'])
        {
            let opens = after.starts_with(char::is_alphanumeric);
            return (!opens || (rest.starts_with('"') && is_open())).then_some(after);
        }
        if rest.starts_with(" \" ") && is_open() {
            return Some(&rest[2..]);
        }
        // French sets its guillemets off with spaces.
        let after = rest.trim_start().strip_prefix(['»', '›', '”'])?;
        (!after.starts_with(char::is_alphanumeric)).then_some(after)
    }

    fn breaks_at(&self, stop: Stop, before: &str, ending: &str, after: &str) -> bool {
        let next = after.trim_start();
        let spaced = next.len() < after.len();
        if next.starts_with([',', ';', ':', '!', '?', '、', '，', '،']) || !has_word(before) {
            return false;
        }
        if names_speaker(before, ending, next) {
            return false;
        }
        match stop {
            Stop::Doubled => ending.chars().filter(|c| ":፡።?!".contains(*c)).count() > 1,
            Stop::Bar => {
                let is_indic = |c| ('\u{900}'..='\u{b7f}').contains(&c);
                let is_clause =
                    || before.rsplit('|').take(1).flat_map(str::split_whitespace).nth(2).is_some();
                before.ends_with(is_indic) || (before.trim_end().ends_with(is_indic) && is_clause())
            }
            Stop::ThaiSpace => ends_thai_sentence(before, next),
            Stop::Firm => !runs_on(before, ending, next),
            Stop::Point | Stop::Spaced if !spaced => self.lacks_space(before, ending, next),
            Stop::Point if !ending.starts_with("..") => self.is_full_stop(before, ending, next),
            Stop::Point | Stop::Spaced => {
                let is_aside = ending.ends_with([')', ']']) && before.ends_with(['(', '[']);
                !is_aside && can_start(next) && !next.starts_with('(')
            }
        }
    }

    /// Whether a sentence plainly ends, though no space follows its stop.
    fn lacks_space(&self, before: &str, ending: &str, next: &str) -> bool {
        if before.ends_with(needs_dictionary) {
            // Thai abbreviates with points.
            let is_stop = ending.starts_with(['!', '?']) || !before.ends_with(is_thai);
            return is_stop
                && !ending.starts_with(['…', ';'])
                && !ending.starts_with("..")
                && next.starts_with(|c| needs_dictionary(c) || "「『“".contains(c))
                && !runs_on(before, ending, next);
        }
        let Some(first) = self.glued_word(before, ending, next) else { return false };
        // `fmt.Println` is a name, and `open.The` is not.
        ending != "." || !first.starts_with(is_cased) || List::Opening.holds(first, self.lang)
    }

    /// The word after a stop that has a plain word on each side and no space.
    fn glued_word<'a>(&self, before: &str, ending: &str, next: &'a str) -> Option<&'a str> {
        let is_plain = |c: char| (c.is_alphabetic() && !c.is_uppercase()) || is_mark(c);
        let lead = before.trim_end_matches(is_plain);
        let last = &before[lead.len()..];
        let lead = lead.strip_suffix(char::is_uppercase).unwrap_or(lead);
        let rest =
            next.strip_prefix(char::is_uppercase).unwrap_or(next).trim_start_matches(is_plain);
        let first = &next[..next.len() - rest.len()];
        let is_between_words = lead.ends_with([' ', '\'', '’'])
            && last.chars().nth(2).is_some()
            && can_start(first)
            && rest.starts_with([' ', ',', '\'', '’']);
        let is_stop = matches!(ending, "." | "!" | "?" | "؟");
        (is_stop && is_between_words && !List::Leading.holds(last, self.lang)).then_some(first)
    }

    /// Whether a stop that is no sure end could be one: it lacks its space, or follows a word of
    /// one letter that may be no initial.
    fn may_break_at(&self, before: &str, ending: &str, after: &str) -> bool {
        let Some(next) = after.strip_prefix(' ') else {
            return self.glued_word(before, ending, after).is_some();
        };
        let mut words = before.rsplitn(3, ' ');
        let (last, previous) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let is_letter = |word: &str| word.chars().nth(1).is_none() && word.starts_with(is_cased);
        let first = next.split([' ', '.']).next().unwrap_or_default();
        ending == "."
            && is_letter(last)
            && !List::Leading.holds(last, self.lang)
            && previous.ends_with(char::is_alphabetic)
            && words.next().is_some()
            && first.starts_with(char::is_uppercase)
            && !is_letter(first)
    }

    fn is_full_stop(&self, before: &str, ending: &str, next: &str) -> bool {
        let in_word = |c: char| c.is_alphanumeric() || is_mark(c) || matches!(c, '.' | '-');
        let lead = before.trim_end_matches(in_word);
        let word = &before[lead.len()..];
        let length = word.chars().count();
        if !can_start(next) {
            // Names such as `iPhone` and `apt-get` keep their case, and caseless text may open
            // with any Latin word.
            let is_name = next
                .chars()
                .take_while(|&c| in_word(c) && c != '.')
                .any(|c| c.is_uppercase() || c == '-');
            let is_caseless = word.ends_with(|c: char| c.is_alphabetic() && !is_cased(c));
            if !(is_caseless || (is_name && length > 4 && next.starts_with(char::is_lowercase))) {
                return false;
            }
        }
        if ending != "." {
            return true;
        }
        let before_number = next.trim_start_matches(['(', '[']).starts_with(char::is_numeric);
        if List::Leading.holds(word, self.lang)
            || (before_number && List::Numbering.holds(word, self.lang))
            || is_label(lead, word)
        {
            return false;
        }
        let stands_alone = !lead.ends_with(['\'', '’', '/', '_', '+', '°', ':', ',', '%', '$']);
        let is_initial = length == 1 && word.starts_with(is_cased);
        let is_ordinal = matches!(length, 1 | 2)
            && is_numeral(word)
            && ORDINAL_STOP.contains(&self.lang.language());
        let is_doubtful = is_initial || is_ordinal || is_dotted(word) || word.ends_with(is_thai);
        if stands_alone && is_doubtful {
            let tail = next.trim_start_matches(|c: char| !c.is_alphanumeric());
            let (first, rest) =
                tail.split_at(tail.find(|c: char| !c.is_alphanumeric()).unwrap_or(tail.len()));
            return List::Opening.holds(first, self.lang) && !rest.starts_with('.');
        }
        true
    }
}

/// Skips a reference such as `[12]`, `[3, 5–7]` or `³`.
fn skip_note(text: &str) -> Option<&str> {
    let in_list = |c: char| c.is_ascii_digit() || ", -–".contains(c);
    let bracketed =
        |text| str::strip_prefix(text, '[')?.trim_start_matches(in_list).strip_prefix(']');
    // One that is set off by a space may also open the next sentence, as its subject.
    let set_off = || bracketed(text.strip_prefix(' ')?).filter(|rest| can_start(rest));
    let raised = || text.strip_prefix(|c| "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(c));
    bracketed(text).or_else(raised).or_else(set_off)
}

/// Whether `next` says who spoke the quotation that is all of `before`.
fn names_speaker(before: &str, ending: &str, next: &str) -> bool {
    const OPENING: [char; 7] = ['"', '“', '„', '«', '「', '『', '‘'];
    let spoken = || before.chars().skip(1).take(400);
    let is_quotation = ending.ends_with(['"', '”', '“', '»', '」', '』', '’'])
        && !spoken().any(|c| OPENING.contains(&c));
    if !is_quotation || next.starts_with(OPENING) {
        return false;
    }
    let head = &next[..next.floor_char_boundary(4 * SPEAKER as usize)];
    let clause = head.split(|c| ",，".contains(c) || Stop::of(c).is_some()).next().unwrap_or(head);
    // Chinese keeps even a full stop there, and says so much in few letters that a verb must show.
    let is_open = match clause.ends_with(needs_dictionary) {
        true => clause.ends_with(['说', '說', '问', '問', '道', '答', '称', '稱', '示']),
        false => ending.starts_with(['?', '!', '؟']),
    };
    is_open && text_length(clause) <= SPEAKER
}

/// Whether the end of `text` holds a letter; a list number or a lone mark is no sentence. The
/// look is bounded so that a page of figures takes linear time.
fn has_word(text: &str) -> bool {
    text.len() > 200 || text.chars().any(char::is_alphabetic)
}

/// Georgian letters are lower case to Unicode, but no sentence starts with a capital.
fn is_cased(c: char) -> bool {
    (c.is_lowercase() || c.is_uppercase()) && !('\u{10d0}'..='\u{10ff}').contains(&c)
}

fn can_start(next: &str) -> bool {
    let first = next.chars().take(16).find(|c| c.is_alphanumeric());
    // A user's name keeps its case at the head of a sentence.
    first.is_some_and(|c| c.is_uppercase() || !is_cased(c) || next.starts_with('@'))
        && !next.starts_with(". ")
}

/// `12`, `5.2`, `IV` or `A.1`.
fn is_numeral(word: &str) -> bool {
    let digits = |part: &str| part.chars().all(char::is_numeric);
    let roman = |part: &str| part.chars().all(|c| "IVX".contains(c));
    !word.is_empty() && word.split('.').all(|part| part.len() == 1 || digits(part) || roman(part))
}

/// Whether `word` numbers a heading or caption, as in `A.1. Setup` and `Table 3. Prices`.
fn is_label(lead: &str, word: &str) -> bool {
    is_numeral(word) && lead.len() < 24 && lead.trim_end().chars().all(char::is_alphabetic)
}

/// `U.S`, `p.m` or `Ph.D`, but not `main.c` or `2.1`.
fn is_dotted(word: &str) -> bool {
    let is_short = |part: &str| {
        let part = part.trim_start_matches('-');
        matches!(part.chars().filter(|c| c.is_alphabetic() && !is_mark(*c)).count(), 1 | 2)
            && !part.contains(char::is_numeric)
    };
    word.contains('.') && word.split('.').all(is_short)
}

/// Whether a sentence goes on past a mark that would otherwise end it.
fn runs_on(before: &str, ending: &str, next: &str) -> bool {
    let is_quoted = ending.ends_with(['」', '』', '）', ')', '”', '"']);
    // `ところ` starts like the particle `と`, but opens a sentence.
    let is_quoted = is_quoted && !next.starts_with("ところ");
    let is_decimal = ending == "．" && next.starts_with(|c: char| !needs_dictionary(c));
    let is_khmer_etc = ending == "។" && (next.starts_with("ល។") || before.ends_with("។ល"));
    (is_quoted && next.starts_with(['と', 'っ', 'の', 'を', 'が', 'は', 'に', 'で', '的']))
        || is_decimal
        || is_khmer_etc
}
