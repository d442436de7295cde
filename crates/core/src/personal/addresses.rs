//! E-mail addresses, also as people disguise them.

use std::ops::Range;

use crate::find_byte;

const ATS: [&str; 9] = ["@", "＠", "%40", "[at]", "(at)", "{at}", "[@]", "[ät]", "(ät)"];
const DOTS: [&str; 5] = ["[dot]", "(dot)", "{dot}", "[.]", "dot "];
/// The endings that are taken for a domain's even with a capital, or after an at sign between spaces.
const SURE_ENDINGS: [&str; 5] = ["com", "org", "net", "edu", "gov"];
/// What ends the names of files and units that have an at sign, such as `logo@2x.png`.
const EXTENSIONS: &str = "avif css gif jpeg jpg js json png service socket svg timer webp";
/// The most characters before the at sign, and bytes after it.
const MAX_NAME: usize = 64;
const MAX_DOMAIN: usize = 255;

pub fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    let next_sign = move || {
        let firsts = [b'%', b'(', b'@', b'[', b'{', 0xef].map(|byte| byte..=byte);
        from += find_byte(&text.as_bytes()[from..], &firsts)? + 1;
        Some(from - 1)
    };
    let spelled = text.contains(" dot ").then(|| text.match_indices(" at "));
    let spelled = spelled.into_iter().flatten().filter_map(|(at, sign)| {
        between(text, &text[..at], &text[at + sign.len()..])
            .filter(|it| text[it.clone()].contains(" dot "))
    });
    std::iter::from_fn(next_sign).filter_map(|at| around(text, at)).chain(spelled)
}

fn strip<'a>(text: &'a str, signs: &[&str]) -> Option<&'a str> {
    let opens =
        |sign: &&&str| text.get(..sign.len()).is_some_and(|it| it.eq_ignore_ascii_case(sign));
    signs.iter().find(opens).map(|sign| &text[sign.len()..])
}

/// Latin, Greek or Cyrillic. Other scripts run on into an address with no space.
fn is_alphanumeric(c: char) -> bool {
    c < '\u{530}' && c.is_alphanumeric()
}

/// The address whose at sign may be at `at`.
fn around(text: &str, at: usize) -> Option<Range<usize>> {
    let (before, after) = (&text[..at], strip(&text[at..], &ATS)?);
    let is_spaced = || {
        let found = between(text, before.strip_suffix(' ')?, after.strip_prefix(' ')?)?;
        SURE_ENDINGS.iter().any(|it| text[found.clone()].ends_with(it)).then_some(found)
    };
    match text[at..].starts_with(['[', '(', '{']) {
        true => between(text, before.trim_end(), after.trim_start()),
        false => between(text, before, after).or_else(is_spaced),
    }
}

/// The address of the name that ends the start of `text`, and the domain that opens its rest.
fn between(text: &str, before: &str, after: &str) -> Option<Range<usize>> {
    let is_in_name = |c: char| is_alphanumeric(c) || "._+-'".contains(c);
    let name = before.char_indices().rev().take(MAX_NAME).take_while(|it| is_in_name(it.1));
    let (start, _) = name.filter(|it| is_alphanumeric(it.1)).last()?;
    let rest = after_domain(after)?;
    // With a colon and a path, it is a login on a host.
    let is_login = rest.strip_prefix(':').is_some_and(|it| it.starts_with(char::is_alphabetic));
    (!is_login && !before.ends_with('.')).then_some(start..text.len() - rest.len())
}

/// What follows the domain that `text` opens with.
fn after_domain(text: &str) -> Option<&str> {
    let (mut rest, mut labels, mut last) = (text, 0, None);
    while text.len() - rest.len() < MAX_DOMAIN {
        let length = rest.find(|c| !is_alphanumeric(c) && c != '-').unwrap_or(rest.len());
        let label = rest[..length].trim_end_matches('-');
        labels += 1;
        // A suffix may be joined on by a hyphen.
        let top = label.split('-').next().filter(|it| is_ending(it));
        last = top.filter(|_| labels > 1).map(|top| (top, &rest[top.len()..])).or(last);
        rest = &rest[label.len()..];
        let disguised = || Some(strip(rest.trim_start(), &DOTS)?.trim_start());
        match rest.strip_prefix('.').or_else(disguised) {
            Some(next) if !label.is_empty() => rest = next,
            _ => break,
        }
    }
    last.filter(|(top, _)| !EXTENSIONS.split(' ').any(|it| it == *top)).map(|it| it.1)
}

/// A word with a capital is more likely the next sentence, which has lost its space.
fn is_ending(label: &str) -> bool {
    let has_capital = label.starts_with(char::is_uppercase) && label.ends_with(char::is_lowercase);
    label.len() > 1
        && label.chars().all(char::is_alphabetic)
        && (!has_capital || SURE_ENDINGS.iter().any(|it| it.eq_ignore_ascii_case(label)))
}
