//! The backslashes that PO, properties and Android files share.

/// The text that `escaped` stands for.
pub fn unescape(escaped: &str) -> String {
    // `\u` gives half of a character beyond the basic plane.
    let mut units: Vec<u16> = Vec::with_capacity(escaped.len());
    let mut rest = escaped;
    while let Some((plain, after)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let mut chars = after.chars();
        let code = after.get(1..5).and_then(|digits| u16::from_str_radix(digits, 16).ok());
        match (chars.next(), code) {
            (Some('u'), Some(code)) => {
                units.push(code);
                chars = after[5..].chars();
            }
            (Some('n' | 'r'), _) => units.push(b'\n'.into()),
            (Some('t' | 'f'), _) => units.push(b' '.into()),
            (Some(c), _) => units.extend(&*c.encode_utf16(&mut [0; 2])),
            (None, _) => {}
        }
        rest = chars.as_str();
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units)
}
