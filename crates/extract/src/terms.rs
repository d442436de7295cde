//! What a page asks of robots, in its headers and its `<meta>` elements.

use diglot_core::Document;

/// The directives that have a value after a colon, as an agent's name has its directives.
const WITH_VALUES: [&str; 4] =
    ["max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"];

/// Whether a `<meta>` or a header of this name speaks to diglot.
pub(crate) fn is_addressed(name: &str) -> bool {
    ["robots", "diglot"].iter().any(|own| own.eq_ignore_ascii_case(name.trim()))
}

/// Takes a list such as `noindex, nofollow`, or `otherbot: nofollow`.
pub(crate) fn apply(directives: &str, document: &mut Document) {
    let mut is_ours = true;
    for mut directive in directives.to_ascii_lowercase().split([',', ';']) {
        if let Some((name, rest)) = directive.split_once(':') {
            // A date has colons too.
            if WITH_VALUES.contains(&name.trim()) || name.trim().contains(' ') {
                continue;
            }
            (is_ours, directive) = (is_addressed(name), rest);
        }
        for word in directive.split_ascii_whitespace().filter(|_| is_ours) {
            document.nofollow |= matches!(word, "nofollow" | "none");
            document.opted_out |= word == "noai";
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_directives_for_all_or_for_diglot_count() {
        for (directives, expected) in [
            ("NOINDEX,NOFOLLOW", [true, false]),
            ("none", [true, false]),
            ("max-image-preview:none, noimageai", [false, false]),
            ("max-snippet: 20, noai", [false, true]),
            ("otherbot: noai, nofollow", [false, false]),
            ("otherbot: nofollow, diglot: noai", [false, true]),
        ] {
            let mut page = Document::default();
            apply(directives, &mut page);
            assert_eq!([page.nofollow, page.opted_out], expected, "{directives}");
        }
    }
}
