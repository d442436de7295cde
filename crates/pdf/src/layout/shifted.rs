//! Raised and lowered text. A PDF does not say which raised figure is the mark of a note, and after
//! a word most are.

use diglot_core::is_unspaced;

use super::bidi::is_right_to_left;

const PLAIN: &str = "0123456789+-− ";
const UNITS: [&str; 12] = ["mm", "cm", "dm", "km", "ft", "in", "yd", "mi", "mc", "мм", "см", "км"];

/// What stands for raised `text` between a `word` and the glyph `after` it: `m²`, `10^n`, `¹⁴C`, the
/// ending of `19th`, and nothing for the mark of a note.
pub(super) fn raised(word: &str, text: String, after: &str) -> String {
    let base = word.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let unit = base.trim_start_matches(|c: char| c.is_ascii_digit());
    let letters = unit.chars().count();
    let takes_power = match letters {
        0 if word.is_empty() => after.starts_with(|c: char| c.is_ascii_uppercase()),
        0 if word.ends_with(')') => word.contains(['+', '−', '/', '=']),
        0 => (1..=3).contains(&base.len()),
        1 => !unit.contains(is_unspaced) && !unit.contains(is_right_to_left),
        _ => UNITS.contains(&unit),
    };
    let has_sign = text.starts_with(['-', '−', '+']) || text.trim_end().ends_with(['−', '+']);
    let is_letter =
        text.trim_end().len() == 1 && text.starts_with(|c: char| c.is_ascii_lowercase());
    let is_note = text.chars().all(|c| c.is_numeric() || ",-–*∗†‡§()[] ".contains(c))
        || (is_letter && (letters > 2 || (base.is_empty() && word.len() > 3)));
    match small(&text, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ ").filter(|_| takes_power || has_sign)
    {
        Some(power) => power,
        None if is_letter && takes_power && text.starts_with(['i', 'j', 'k', 'n', 'x', 'y']) => {
            format!("^{text}")
        }
        None if is_note => text[text.trim_end().len()..].to_owned(),
        None => text,
    }
}

/// What stands for lowered `text` after a `word`, as in `H₂O`.
pub(super) fn lowered(word: &str, text: String) -> String {
    small(&text, "₀₁₂₃₄₅₆₇₈₉₊₋₋ ").filter(|_| !word.is_empty()).unwrap_or(text)
}

fn small(text: &str, forms: &str) -> Option<String> {
    let form = |c| PLAIN.chars().zip(forms.chars()).find(|it| it.0 == c).map(|it| it.1);
    text.chars().map(form).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powers_stay_and_marks_go() {
        for (word, text, after, expected) in [
            ("min", "−1", "", "⁻¹"),
            ("(a+b)", "2", "", "²"),
            ("", "14", "C", "¹⁴"),
            ("10", "n", "", "^n"),
            ("19", "th", "", "th"),
            ("harbour", "12", "", ""),
            ("1874", "3", "", ""),
            ("May", "a", "", ""),
        ] {
            assert_eq!(raised(word, text.into(), after), expected, "{word}");
        }
    }
}
