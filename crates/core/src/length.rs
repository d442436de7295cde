//! Lengths that can be compared across scripts.

use crate::find_char;

/// The groups of scripts whose characters count differently.
pub const SCRIPTS: usize = 8;
/// The tenths of a Latin letter that a character of each stands for. `diglot-trainer` fits them.
const TENTHS: [usize; SCRIPTS] = include!("../models/scripts.txt");

/// The length of `text` in Latin letters, so that a text and its translation are about as long.
pub fn text_length(text: &str) -> u32 {
    let counts_otherwise = |c| script(c) != Some(0);
    let length = if text.is_ascii() {
        text.len()
    } else if find_char(text, &[0xc2..=0xc2, 0xcc..=0xcd, 0xd6..=0xff], counts_otherwise).is_none()
    {
        text.chars().count()
    } else {
        text.chars().filter_map(script).map(|script| TENTHS[script]).sum::<usize>().div_ceil(10)
    };
    u32::try_from(length).unwrap_or(u32::MAX)
}

/// How many characters of `text` are in each of the [`SCRIPTS`]. The first is that of Latin.
pub fn script_counts(text: &str) -> [usize; SCRIPTS] {
    let mut counts = [0; SCRIPTS];
    text.chars().filter_map(script).for_each(|script| counts[script] += 1);
    counts
}

/// Vowel signs count as letters: in Indic scripts, Thai and Khmer they stand for what Latin spells
/// out.
fn script(c: char) -> Option<usize> {
    Some(match c {
        '\u{ad}' | '\u{300}'..='\u{36f}' => return None,
        '\0'..='\u{590}' => 0,
        // Optional vowel points of Hebrew and Arabic, the tatweel, and invisible characters.
        '\u{591}'..='\u{5c7}' | '\u{640}' | '\u{64b}'..='\u{65f}' => return None,
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => return None,
        '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => return None,
        '\u{5d0}'..='\u{5ff}' => 1,                             // Hebrew
        '\u{620}'..='\u{6ff}' => 2,                             // Arabic
        '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' => 3, // Burmese, Khmer
        '\u{1200}'..='\u{139f}' => 4,                           // Ethiopic
        '\u{3040}'..='\u{30ff}' => 5,                           // Kana
        '\u{ac00}'..='\u{d7af}' => 6,                           // Hangul
        '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}' => 7, // Han
        _ => 0,
    })
}
