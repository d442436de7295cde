//! Letters that rule a language out, which tell close relatives apart where a few words cannot.

use std::sync::LazyLock;

use encoding_rs::{BIG5, Encoding, GBK};

use super::MODEL;

/// A set of the [`CYRILLIC`] letters, and of the two kinds of Chinese characters.
pub type Signs = u32;

const CYRILLIC: &str = "ыэъёиіїєґўјљњђћџщйяюь";
const SIMPLIFIED: Signs = 1 << 30;
const TRADITIONAL: Signs = 1 << 31;
const FIRST_HAN: usize = 0x4e00;
const HAN: usize = 0xa000 - FIRST_HAN;

const LACKING: [(&str, &str); 6] = [
    ("ru", "іїєґўјљњђћџ"),
    ("uk", "ыэъёўјљњђћџ"),
    ("be", "иъщїєјљњђћџ"),
    ("bg", "ыэёіїєґўјљњђћџ"),
    ("mk", "ыэъёіїєґўђћщйяюь"),
    ("sr-Cyrl", "ыэъёіїєґўщйяюь"),
];

/// For each of the model's labels, the signs that its language never shows.
pub static FOREIGN: LazyLock<Vec<Signs>> = LazyLock::new(|| {
    let foreign = |tag: String| match &*tag {
        "zh-Hans" => TRADITIONAL,
        "zh-Hant" => SIMPLIFIED,
        _ => LACKING.iter().find(|it| it.0 == tag).map_or(0, |it| it.1.chars().map(cyrillic).sum()),
    };
    MODEL.langs.iter().map(|lang| foreign(lang.to_string())).collect()
});

/// For each Han character, 1 if only GB 2312 has it, -1 if only Big5 does, and otherwise 0.
static KINDS: LazyLock<Vec<i8>> = LazyLock::new(|| {
    let mut kinds = vec![0; HAN];
    let mut add =
        |encoding: &'static Encoding, codes: std::ops::Range<u16>, least: u8, kind: i8| {
            let codes = codes.map(u16::to_be_bytes).filter(|&[_, trail]| trail >= least);
            let bytes: Vec<u8> = codes.flat_map(|[lead, trail]| [lead, trail, b' ']).collect();
            let mut places: Vec<usize> =
                encoding.decode(&bytes).0.chars().filter_map(place).collect();
            places.sort_unstable();
            places.dedup();
            places.into_iter().for_each(|place| kinds[place] += kind);
        };
    add(GBK, 0xb0a1..0xf7ff, 0xa1, 1);
    add(BIG5, 0xa440..0xc67f, 0x40, -1);
    add(BIG5, 0xc940..0xf9d6, 0x40, -1);
    kinds
});

/// The signs that a sample in lower case shows.
pub fn signs(sample: &[char]) -> Signs {
    let (mut signs, mut balance) = (0, 0);
    for &c in sample {
        match c {
            'и'..='ґ' => signs |= cyrillic(c),
            _ => balance += place(c).map_or(0, |place| i32::from(KINDS[place])),
        }
    }
    signs | [TRADITIONAL, 0, SIMPLIFIED][(balance.signum() + 1) as usize]
}

fn cyrillic(letter: char) -> Signs {
    static BITS: LazyLock<[Signs; 0x100]> = LazyLock::new(|| {
        let mut bits = [0; 0x100];
        CYRILLIC.chars().enumerate().for_each(|(bit, c)| bits[c as usize & 0xff] = 1 << bit);
        bits
    });
    BITS[letter as usize & 0xff]
}

fn place(c: char) -> Option<usize> {
    (c as usize).checked_sub(FIRST_HAN).filter(|&place| place < HAN)
}
