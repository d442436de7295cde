//! How unlike writing some decoded text is, which shows up a wrong encoding.

/// Counts what is rare in any language and common in text decoded wrongly.
pub fn oddities(text: &str) -> usize {
    let is_accented = |c: char| matches!(c, '\u{a1}'..='\u{24f}');
    let is_other_script = |c: char| matches!(c, '\u{370}'..'\u{2000}');
    let (mut count, mut accented_run) = (0, 0);
    let (mut before, mut last) = (' ', ' ');
    for c in text.chars() {
        accented_run = if is_accented(c) { accented_run + 1 } else { 0 };
        let is_odd = !(c.is_ascii() && last.is_ascii())
            && (matches!(c, '\u{fffd}' | '\u{80}'..='\u{9f}' | '\u{e000}'..='\u{f8ff}' | '\u{ff61}'..='\u{ff9f}')
                // Cyrillic, Greek or Chinese read as Western European.
                || accented_run > 3
                // One Cyrillic encoding read as another.
                || (last.is_lowercase() && c.is_uppercase() && !last.is_ascii() && !c.is_ascii())
                // Western European read as another script.
                || (last.is_ascii_alphabetic() && is_other_script(c))
                || (is_other_script(last) && (c.is_ascii_alphabetic() || (is_accented(c) && c.is_alphabetic())))
                // Central European read as Western: signs within words.
                || (before.is_alphabetic() && is_sign(last) && c.is_alphabetic()));
        count += usize::from(is_odd);
        (before, last) = (last, c);
    }
    count
}

fn is_sign(c: char) -> bool {
    matches!(c, '¡'..='¬' | '®'..='³' | '¶' | '¸'..='¿' | '×' | '÷' | '\u{2500}'..='\u{259f}')
}
