//! What looks like code in running text.

use super::words::{has, is_spaced_letter};

/// The longest span or placeholder, in bytes. The limit keeps the search for its end short.
const LONGEST: usize = 120;

/// The kinds of code, which differ in how sure a sign of it their shape is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A conversion of `printf`, known by its letter alone, since it may be given a position.
    Conversion,
    /// `$1` or `%1`, which may also be a price or a Turkish percentage.
    Numbered,
    Placeholder,
    Option,
    Call,
    /// An identifier, a file, a path or anything else in backticks.
    Name,
    /// The address of a page or a mailbox.
    Address,
}

/// A piece of code.
pub type Literal<'a> = (Kind, &'a str);

/// Whether `text` has any of the marks that code needs. Most prose has none.
pub fn may_have_code(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_sign = |byte: u8| b"%${`_/\\".iter().fold(false, |found, &sign| found | (byte == sign));
    let Some((&first, rest)) = bytes.split_first() else { return false };
    // With no branch in it, the loop takes many bytes at a time.
    bytes.iter().zip(rest).fold(is_sign(first), |found, (&last, &byte)| {
        found
            | is_sign(byte)
            | ((last == b'(') & (byte == b')'))
            | (((last == b'.') | (last == b'-')) & byte.is_ascii_alphabetic())
            | (last.is_ascii_lowercase() & byte.is_ascii_uppercase())
    })
}

/// The code in `text`, in order.
pub fn literals(text: &str) -> impl Iterator<Item = Literal<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (before, rest) = text.split_at(at);
            let (length, literal) = match rest.chars().next()? {
                '%' | '$' | '{' | '`' => {
                    marked(before, rest).map_or((1, None), |(n, it)| (n, Some(it)))
                }
                c if c.is_ascii_alphabetic()
                    && let Some(length) = plain_word(rest) =>
                {
                    (length, None)
                }
                c if is_in_token(c) => token(before, rest),
                c => (c.len_utf8(), None),
            };
            at += length;
            if literal.is_some() {
                return literal;
            }
        }
    })
}

/// The length of a word that goes on in lower case up to a space. Most do, and none of them is code.
fn plain_word(text: &str) -> Option<usize> {
    let length = 1 + text.bytes().skip(1).take_while(u8::is_ascii_lowercase).count();
    matches!(text.as_bytes().get(length), None | Some(b' ' | b',')).then_some(length)
}

pub fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn is_in_token(c: char) -> bool {
    is_in_name(c)
        || matches!(c, '-' | '.' | '/' | '\\' | '~' | '@')
        || (c < '\u{590}' && is_spaced_letter(c))
}

/// The placeholder or span that `text` opens with, and its length.
fn marked<'a>(before: &str, text: &'a str) -> Option<(usize, Literal<'a>)> {
    let (mark, rest) = text.split_at(1);
    let closed = |close| rest.bytes().take(LONGEST).position(|byte| byte == close);
    let name = &rest[..rest.find(|c| !is_in_name(c)).unwrap_or(rest.len())];
    match mark {
        "`" if !before.ends_with(is_spaced_letter) => {
            let span = &rest[..closed(b'`').filter(|&end| end > 0)?];
            // GNU manuals quote `like this', and a span with code in it is known by that code.
            let is_plain =
                !span.contains('\'') && span == span.trim() && literals(span).next().is_none();
            is_plain.then_some((span.len() + 2, (Kind::Name, span)))
        }
        "{" => {
            let inside = &rest[..closed(b'}')?];
            let name = inside.split([':', '!']).next()?.trim().trim_start_matches(['.', '$']);
            let is_name = name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
            let kind = if name.bytes().all(|byte| byte.is_ascii_digit()) {
                (Kind::Conversion, "{}")
            } else {
                (Kind::Placeholder, name)
            };
            is_name.then_some((inside.len() + 2, kind))
        }
        "`" => None,
        _ if before.ends_with(|c: char| c.is_ascii_digit()) => None,
        "%" if rest.starts_with('(') => {
            let end = closed(b')').filter(|&end| rest[1..end].chars().all(is_in_name))?;
            rest[end + 1..]
                .starts_with(['s', 'd', 'r', 'f'])
                .then_some((end + 2, (Kind::Placeholder, &rest[1..end])))
        }
        "%" if let Some(end) = conversion(rest) => {
            Some((end + 1, (Kind::Conversion, &rest[end - 1..end])))
        }
        "$" if name.len() > 3
            && !name.starts_with(|c: char| c.is_ascii_digit())
            && !before.ends_with(is_in_name) =>
        {
            Some((name.len() + 1, (Kind::Placeholder, name)))
        }
        _ => matches!(name.as_bytes(), [b'1'..=b'9']).then(|| (2, (Kind::Numbered, &text[..2]))),
    }
}

/// The length of the conversion that follows a `%`.
fn conversion(text: &str) -> Option<usize> {
    let letters = text.trim_start_matches(|c: char| c.is_ascii_digit() || "$.*-+#".contains(c));
    let rest = letters
        .trim_start_matches(['l', 'h', 'z', 'j'])
        .strip_prefix(|c| "sdiufgxXc@".contains(c))?;
    // A word may follow a percent sign without a space, but only a unit follows a conversion.
    let glued = rest.bytes().take(4).take_while(u8::is_ascii_lowercase).count();
    (glued == 0 || (glued < 4 && text.starts_with(['d', 'l', 'u', 's'])))
        .then_some(text.len() - rest.len())
}

/// The length of the token that `text` opens with, and the code that it is.
fn token<'a>(before: &str, text: &'a str) -> (usize, Option<Literal<'a>>) {
    let length = text.find(|c| !is_in_token(c)).unwrap_or(text.len());
    let (token, rest) = (text[..length].trim_end_matches(['.', '-', '/']), &text[length..]);
    if rest.starts_with("://") || token.starts_with("www.") {
        let length = text.find(|c: char| !c.is_ascii_graphic() || "\"<>()[]`".contains(c));
        let length = length.unwrap_or(text.len()).max(token.len()).max(1);
        return (
            length,
            Some((Kind::Address, text[..length].trim_end_matches(['.', ',', ';', '/']))),
        );
    }
    let opens =
        before.chars().next_back().is_none_or(|c| !c.is_ascii() || " \t\n([|,'\"`".contains(c));
    let kind = match token.as_bytes() {
        _ if !token.is_ascii() => None,
        [b'-', b'-', b'a'..=b'z', _, ..] if opens => Some(Kind::Option),
        [b'-', letter] if opens && letter.is_ascii_alphabetic() && !is_suffix(before) => {
            Some(Kind::Option)
        }
        [.., last]
            if rest.starts_with("()") && token.len() == length && last.is_ascii_alphanumeric() =>
        {
            Some(Kind::Call)
        }
        _ if token.contains('@') || is_host(token) => token.contains('.').then_some(Kind::Address),
        [b'/' | b'\\', b'a'..=b'z' | b'A'..=b'Z', tail @ ..]
            if tail.contains(&token.as_bytes()[0]) =>
        {
            Some(Kind::Name)
        }
        [b'.' | b'~', b'/', _, ..] | [b'.', b'.', b'/', _, ..] => Some(Kind::Name),
        _ if is_file(token) => Some(Kind::Name),
        // Compounds such as "max_size-Wert" join a word to a name.
        _ => {
            return (
                length,
                token
                    .split(['-', '/', '.'])
                    .find(|part| is_identifier(part))
                    .map(|name| (Kind::Name, name)),
            );
        }
    };
    (length, kind.map(|kind| (kind, token)))
}

/// Whether a hyphen here adds an ending to a figure or a quotation, as Hungarian does.
fn is_suffix(before: &str) -> bool {
    before.trim_end().ends_with(|c: char| c.is_ascii_digit() || "”»°".contains(c))
}

fn is_host(token: &str) -> bool {
    let host = token.split('/').next().and_then(|host| host.rsplit_once('.'));
    host.is_some_and(|(_, end)| has("com org net edu gov info eu uk de fr es it nl", end))
}

/// Whether `token` is a file or a dotted name, unlike "e.g" or sentences that lack their space.
fn is_file(token: &str) -> bool {
    token.rsplit_once('.').is_some_and(|(stem, end)| {
        let letters =
            stem.bytes().rev().take_while(|&byte| byte != b'.').filter(u8::is_ascii_alphabetic);
        letters.count() > 2
            && end.starts_with(|c: char| c.is_ascii_lowercase())
            && end.chars().all(is_in_name)
    })
}

/// Whether `word` is in snake case or camel case, unlike "iPhone", the Irish "bhFrainc" or
/// two words that have lost their space, of which the first is often long.
fn is_identifier(word: &str) -> bool {
    let head = word.bytes().take_while(u8::is_ascii_lowercase).count();
    let is_camel =
        (3..=8).contains(&head) && matches!(word.as_bytes()[head..], [b'A'..=b'Z', _, ..]);
    is_camel || (word.trim_matches('_').contains('_') && word.contains(char::is_alphabetic))
}
