//! Searching text for a class of bytes, sixteen at a time.
//!
//! memchr takes at most three bytes, and the compiler vectorises no loop that can end early.

use std::ops::RangeInclusive;

use wide::u8x16;

const WIDTH: usize = 16;

/// The position of the first byte that lies in any of the `ranges`.
#[inline(always)]
pub fn find_byte<const N: usize>(text: &[u8], ranges: &[RangeInclusive<u8>; N]) -> Option<usize> {
    find(text, |chunk| within(chunk, ranges))
}

/// Like [`find_byte`], but also stops at a space that follows a space.
#[inline(always)]
pub fn find_byte_or_spaces<const N: usize>(
    text: &[u8],
    ranges: &[RangeInclusive<u8>; N],
) -> Option<usize> {
    let mut carried = 0;
    find(text, |chunk| {
        let spaces = within(chunk, &[b' '..=b' ']);
        let after_space = spaces << 1 | std::mem::replace(&mut carried, spaces >> (WIDTH - 1));
        within(chunk, ranges) | (spaces & after_space)
    })
}

/// The position of the first character that `is_wanted`. All that are must begin with one of the
/// `openers`, which must hold no byte that continues a character.
#[inline(always)]
pub fn find_char<const N: usize>(
    text: &str,
    openers: &[RangeInclusive<u8>; N],
    is_wanted: impl Fn(char) -> bool,
) -> Option<usize> {
    let mut at = 0;
    loop {
        at += find_byte(&text.as_bytes()[at..], openers)?;
        // In a script whose every letter has such a byte, a search for each would be slower.
        for c in text[at..].chars() {
            if is_wanted(c) {
                return Some(at);
            }
            at += c.len_utf8();
            if c.is_ascii() {
                break;
            }
        }
    }
}

/// A bit for each byte that lies in any of the `ranges`.
#[inline(always)]
fn within<const N: usize>(chunk: u8x16, ranges: &[RangeInclusive<u8>; N]) -> u32 {
    let mut found = u8x16::splat(0);
    for range in ranges {
        let above_start = chunk - u8x16::splat(*range.start());
        found |= above_start.min(u8x16::splat(range.end() - range.start())).simd_eq(above_start);
    }
    found.to_bitmask()
}

#[inline(always)]
fn find(text: &[u8], mut marks: impl FnMut(u8x16) -> u32) -> Option<usize> {
    let (chunks, rest) = text.as_chunks::<WIDTH>();
    for (number, &chunk) in chunks.iter().enumerate() {
        if let found @ 1.. = marks(chunk.into()) {
            return Some(number * WIDTH + found.trailing_zeros() as usize);
        }
    }
    // Shifting the text's last bytes into place is much quicker than copying an unknown number.
    let padded = match text.last_chunk() {
        Some(&last) => u128::from_le_bytes(last).unbounded_shr(8 * (WIDTH - rest.len()) as u32),
        None => rest.iter().rfold(0, |later, &byte| later << 8 | u128::from(byte)),
    };
    let at = marks(padded.to_le_bytes().into()).trailing_zeros() as usize;
    (at < rest.len()).then(|| text.len() - rest.len() + at)
}
