//! Fonts that draw other characters than their codes name: `m` in Symbol is `µ`.

/// Adobe's Symbol encoding, from 0x20 and from 0xA0. A space stands for a piece of a tall bracket.
const SYMBOL: [&str; 2] = [
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…  ↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑           ⟩∫",
];
/// The codes of Wingdings that say something in a sentence, and what. The rest are ornaments.
const WINGDINGS: [&str; 2] = ["JLßàáâçèéêïðóûüýþ", "☺☹←→↑↓←→↑↓⇐⇒⇔✗✓☒☑"];
/// Windows keeps the codes of such fonts in this page of the private use area.
const PRIVATE_PAGE: u32 = 0xf0;

/// How a font's codes are read.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Font {
    #[default]
    Text,
    Symbol,
    Wingdings,
    /// Nothing but ornaments.
    Pictures,
}

impl Font {
    pub fn named(name: &str) -> Self {
        let name = name.trim_matches('\'').to_ascii_lowercase();
        // OpenDocument numbers the declarations of one font.
        match name.trim_end_matches(|c: char| c.is_ascii_digit()) {
            "symbol" | "symbolmt" | "symbol mt" => Self::Symbol,
            "wingdings" => Self::Wingdings,
            "wingdings " | "webdings" | "zapfdingbats" | "zapf dingbats" => Self::Pictures,
            _ => Self::Text,
        }
    }

    /// What the font draws for `c`, unless that is an ornament.
    pub fn drawn(self, c: char) -> Option<char> {
        let code = c as u8;
        if c.is_whitespace() || (c > '\u{ff}' && !is_code(c)) {
            return Some(c);
        }
        match self {
            Self::Text => Some(c),
            _ if code == b' ' => Some(' '),
            Self::Symbol => {
                let place = (code & 0x7f).checked_sub(0x20)?;
                SYMBOL[usize::from(code >> 7)].chars().nth(place.into())
            }
            Self::Wingdings => {
                let [codes, signs] = WINGDINGS.map(str::chars);
                codes.zip(signs).find(|it| it.0 == char::from(code)).map(|it| it.1)
            }
            Self::Pictures => None,
        }
    }
}

/// Whether a character is only a code in a font of symbols.
pub fn is_code(c: char) -> bool {
    u32::from(c) >> 8 == PRIVATE_PAGE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_keep_in_step_to_their_ends() {
        let drawn = |font: Font, codes: &str| -> String {
            codes.chars().filter_map(|c| font.drawn(c)).collect()
        };
        assert_eq!(drawn(Font::Symbol, "Wa~\u{f0b3}\u{f0d4}\u{f0e5}\u{f0f2}≤"), "Ωα∼≥™∑∫≤");
        assert_eq!(drawn(Font::Wingdings, "J\u{f0a7}\u{f0e0}þ"), "☺→☑");
    }
}
