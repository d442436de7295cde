//! Raised and lowered text, written on the line so that it keeps its value.

const PLAIN: &str = "0123456789+-−–=()";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎";

/// Longer text, in bytes, is raised or lowered only to make it small.
const LONGEST: usize = 24;

/// What stands for the raised `text` after `before`. The mark of a note gives nothing.
pub fn raised(before: &str, text: &str, is_link: bool) -> String {
    around(text, |text| {
        let is_mark = text.starts_with(['[', '*', '†', '‡'])
            || (before.ends_with(['.', ',', ';', ':', '!', '?', '”', '»', '。', '，'])
                && text.starts_with(|c: char| c.is_ascii_digit()));
        if is_link || is_mark {
            String::new()
        } else if !text.contains(char::is_alphanumeric) || is_ending(before, text) {
            text.to_owned()
        } else {
            power(text)
        }
    })
}

/// Whether raised `text` ends the ordinal or the abbreviation before it, as in `19th` and `Mme`.
/// A doubtful letter is a power, since `4^t` can still be read and `2m` is another value.
fn is_ending(before: &str, text: &str) -> bool {
    if !text.chars().all(|c| c.is_alphabetic() || c == '.') {
        return false;
    }
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(LONGEST))..];
    let base = &near[near.trim_end_matches(char::is_alphanumeric).len()..];
    let is_variable = base.len() == 1 && base.starts_with(char::is_lowercase);
    let mut letters = text.trim_matches('.').chars().flat_map(char::to_lowercase);
    match (letters.next(), letters.next()) {
        // `nº` and `fº`, but `e^rt`.
        _ if is_variable => matches!(text, "o" | "os" | "º"),
        (Some(_), None) if before.ends_with([')', ']']) => false,
        // Nobody raises 1 to a power.
        (Some(_), None) if base == "1" => true,
        (Some(letter @ ('a'..='z' | 'α'..='ω')), None) => {
            let is_number = base.ends_with(|c: char| c.is_ascii_digit());
            if is_number { "aehoαηο" } else { "aceorst" }.contains(letter) && text != "T"
        }
        _ => true,
    }
}

/// What stands for the lowered `text`.
pub fn lowered(text: &str) -> String {
    around(text, index)
}

/// `⁶`, or `^(n+1)`.
pub fn power(text: &str) -> String {
    small(text, RAISED).unwrap_or_else(|| format!("^{}", grouped(text)))
}

/// `₂`, or `_max`.
pub fn index(text: &str) -> String {
    small(text, LOWERED).unwrap_or_else(|| format!("_{}", grouped(text)))
}

/// The text in brackets, unless it is one word or number.
fn grouped(text: &str) -> String {
    if text.chars().all(char::is_alphanumeric) { text.to_owned() } else { format!("({text})") }
}

fn small(text: &str, forms: &str) -> Option<String> {
    let form = |c| PLAIN.chars().zip(forms.chars()).find(|it| it.0 == c).map(|it| it.1);
    text.chars().map(form).collect()
}

/// Rewrites a short text, and keeps the spaces around it.
fn around(text: &str, rewrite: impl Fn(&str) -> String) -> String {
    let core = text.trim();
    let is_phrase =
        core.contains(' ') && core.contains(char::is_lowercase) && !core.starts_with('[');
    if core.is_empty() || core.len() > LONGEST || (is_phrase && !core.contains(['+', '−', '='])) {
        return text.to_owned();
    }
    text.replacen(core, &rewrite(core), 1)
}
