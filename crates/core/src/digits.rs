//! The decimal digits of all scripts.

use crate::find_char;

/// The zero of each run of ten digits beyond ASCII, as of Unicode 16.
const ZEROS: [u32; 75] = [
    0x660, 0x6f0, 0x7c0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xde6,
    0xe50, 0xed0, 0xf20, 0x1040, 0x1090, 0x17e0, 0x1810, 0x1946, 0x19d0, 0x1a80, 0x1a90, 0x1b50,
    0x1bb0, 0x1c40, 0x1c50, 0xa620, 0xa8d0, 0xa900, 0xa9d0, 0xa9f0, 0xaa50, 0xabf0, 0xff10,
    0x104a0, 0x10d30, 0x10d40, 0x11066, 0x110f0, 0x11136, 0x111d0, 0x112f0, 0x11450, 0x114d0,
    0x11650, 0x116c0, 0x116d0, 0x116da, 0x11730, 0x118e0, 0x11950, 0x11bf0, 0x11c50, 0x11d50,
    0x11da0, 0x11f50, 0x16130, 0x16a60, 0x16ac0, 0x16b50, 0x16d70, 0x1ccf0, 0x1d7ce, 0x1d7d8,
    0x1d7e2, 0x1d7ec, 0x1d7f6, 0x1e140, 0x1e2f0, 0x1e4f0, 0x1e5f1, 0x1e950, 0x1fbf0,
];

/// The value of a decimal digit of any script.
#[inline]
pub fn digit(c: char) -> Option<u32> {
    let code = u32::from(c);
    match code {
        0..0x660 => c.to_digit(10),
        0x1c5a..0xa620 | 0xabfa..0xff10 => None,
        _ => {
            Some(code - ZEROS[ZEROS.partition_point(|&zero| zero <= code) - 1]).filter(|&n| n < 10)
        }
    }
}

/// Whether it is a decimal digit of any script.
pub fn is_digit(c: char) -> bool {
    digit(c).is_some()
}

/// Where the first digit of `text` is.
pub fn find_digit(text: &str) -> Option<usize> {
    // No digit beyond ASCII opens with a lower byte, so Latin, Greek and Cyrillic are not decoded.
    find_char(text, &[b'0'..=b'9', 0xd9..=0xff], is_digit)
}

/// The digits that `text` opens with, and the rest.
pub fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_digit(c)).unwrap_or(text.len()))
}

/// The digits of `text` as one integer. Beyond 18 digits it wraps, and serves as a hash.
pub fn integer(text: &str) -> i64 {
    text.chars().filter_map(digit).fold(0, |sum, n| sum.wrapping_mul(10).wrapping_add(n.into()))
}
