//! Which encoding some bytes are in, for pages and users' files alike.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252, X_USER_DEFINED};

/// How many bytes the choice rests on, from the first that is not ASCII.
pub const SAMPLE: usize = 64 << 10;

/// How many sound characters excuse a malformed one. Text is hardly ever UTF-8 by chance, whereas
/// the older encodings accept most of each other's bytes.
const SOUND_IN_UTF_8: usize = 2;
const SOUND_IN_OTHERS: usize = 100;

/// The encoding of a byte order mark, else the first declared one that the bytes fit, else
/// chardetng's guess, which `top_level_domain` helps.
///
/// UTF-8 needs no declaration and overrules any. The detector alone would give it up at one stray
/// byte, and every byte fits a page that is wrongly labelled Latin-1.
pub fn choose(
    bytes: &[u8],
    declared: impl IntoIterator<Item = &'static Encoding>,
    top_level_domain: impl FnOnce() -> Option<String>,
) -> &'static Encoding {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return marked;
    }
    let ascii = Encoding::ascii_valid_up_to(bytes);
    let sample = &bytes[..bytes.len().min(ascii + SAMPLE)];
    if ascii < bytes.len() && fits(sample, UTF_8, SOUND_IN_UTF_8) {
        return UTF_8;
    }
    let fitting = declared.into_iter().find(|&encoding| fits(sample, encoding, SOUND_IN_OTHERS));
    fitting.unwrap_or_else(|| guess(sample, top_level_domain()))
}

fn fits(sample: &[u8], encoding: &'static Encoding, sound_per_malformed: usize) -> bool {
    if encoding == WINDOWS_1252 {
        return is_western(sample);
    }
    let (text, has_errors) = encoding.decode_without_bom_handling(sample);
    if !has_errors {
        return true;
    }
    let malformed = text.matches(char::REPLACEMENT_CHARACTER).count();
    let sound = text.chars().filter(|c| !c.is_ascii()).count() - malformed;
    sound >= sound_per_malformed * malformed
}

/// No byte is malformed in Latin-1, which servers declare by default. But its accents stand among
/// ASCII letters, whereas other scripts fill whole words.
fn is_western(sample: &[u8]) -> bool {
    let runs = sample.split(u8::is_ascii).map(<[u8]>::len);
    runs.clone().filter(|&run| run > 3).sum::<usize>() * 2 <= runs.sum()
}

fn guess(sample: &[u8], top_level_domain: Option<String>) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    // Never the last bytes, or text cut within a character would rule out its own encoding.
    detector.feed(sample, false);
    // The detector panics on anything but a lower-case label.
    let domain = top_level_domain.filter(|it| it.bytes().all(|byte| byte.is_ascii_lowercase()));
    detector.guess(domain.as_deref().map(str::as_bytes), Utf8Detection::Deny)
}

/// The encoding that a declaration means by `label`.
pub fn named(label: &str) -> Option<&'static Encoding> {
    let encoding = Encoding::for_label_no_replacement(label.as_bytes())?;
    Some(if encoding == X_USER_DEFINED { WINDOWS_1252 } else { encoding })
}

/// The encoding that the XML declaration at the start of `bytes` names.
pub fn declared_in_xml(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let value = str::from_utf8(declaration).ok()?.split_once("encoding")?.1;
    // A label that could be read as ASCII is wrong if it says UTF-16.
    named(value.split(['"', '\'']).nth(1)?).map(Encoding::output_encoding)
}
