//! Lengths that can be compared across scripts.

use std::ops::RangeInclusive;

use crate::find_byte;

/// Text with none of these bytes has only characters that count as one letter.
const BEYOND_LATIN: [RangeInclusive<u8>; 3] = [0xad..=0xad, 0xcc..=0xcd, 0xd6..=0xff];

/// The length of `text` in Latin letters, so that a text and its translation are about as long.
pub fn text_length(text: &str) -> u32 {
    let length = if text.is_ascii() {
        text.len()
    } else if find_byte(text.as_bytes(), &BEYOND_LATIN).is_none() {
        text.chars().count()
    } else {
        text.chars().map(tenths_of_a_letter).sum::<usize>().div_ceil(10)
    };
    u32::try_from(length).unwrap_or(u32::MAX)
}

/// Vowel signs count as letters: in Indic scripts, Thai and Khmer they stand for what Latin spells
/// out.
fn tenths_of_a_letter(c: char) -> usize {
    match c {
        '\u{ad}' | '\u{300}'..='\u{36f}' => 0,
        '\0'..='\u{590}' => 10,
        // Optional vowel points of Hebrew and Arabic, the tatweel, and invisible characters.
        '\u{591}'..='\u{5c7}' | '\u{640}' | '\u{64b}'..='\u{65f}' => 0,
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => 0,
        '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => 0,
        '\u{5d0}'..='\u{5ff}' => 13,                            // Hebrew
        '\u{620}'..='\u{6ff}' => 11,                            // Arabic
        '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' => 8, // Burmese, Khmer
        '\u{1200}'..='\u{139f}' => 17,                          // Ethiopic
        '\u{3040}'..='\u{30ff}' => 18,                          // Kana
        '\u{ac00}'..='\u{d7af}' => 23,                          // Hangul
        '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}' => 33, // Han
        _ => 10,
    }
}
