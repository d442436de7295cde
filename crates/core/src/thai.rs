//! Which spaces end a sentence in Thai, which has no stop.

/// Thai words that carry a sentence on after a space.
const THAI_LINKS: &[&str] = &[
    "และ",
    "หรือ",
    "ที่",
    "ซึ่ง",
    "ว่า",
    "โดย",
    "เพื่อ",
    "ของ",
    "ใน",
    "กับ",
    "จะ",
    "ได้",
    "เป็น",
    "ให้",
    "แต่",
    "เช่น",
    "จาก",
    "ก็",
    "จึง",
    "คือ",
    "กล่าว",
    "เพราะ",
    "เนื่องจาก",
    "รวม",
    "พร้อม",
    "ด้วย",
    "แล้ว",
    "ๆ",
];

/// The fewest characters that a Thai space must have on each side to end a sentence.
const THAI_SENTENCE: usize = 30;

pub(crate) fn is_thai(c: char) -> bool {
    ('\u{e01}'..='\u{e4e}').contains(&c)
}

pub(crate) fn ends_thai_sentence(before: &str, next: &str) -> bool {
    let is_long = |text: &str| text.chars().nth(THAI_SENTENCE).is_some();
    // Short phrases are mostly names and the items of lists.
    let phrase = before.rsplit(' ').next().unwrap_or_default();
    before.ends_with(is_thai)
        && next.starts_with(is_thai)
        && is_long(before)
        && is_long(next)
        && phrase.chars().nth(THAI_SENTENCE / 2).is_some()
        && !THAI_LINKS.iter().any(|link| next.starts_with(link))
        && !["ว่า", "คือ", "เช่น", "ได้แก่", "และ", "หรือ"].iter().any(|link| before.ends_with(link))
}
