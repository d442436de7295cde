//! Reading sentence pairs that something else aligned.

use std::io;
use std::path::Path;

use diglot_ingest::Text;

/// Text as a block holds it: trimmed, with single spaces and no control characters.
pub(crate) fn tidy(text: &str) -> String {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let words = text.split(|c: char| c == ' ' || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// Calls `each` with every text of a file of lines or pairs.
pub(crate) fn for_each_text(path: &Path, each: impl FnMut(&str)) -> io::Result<()> {
    Text::read_all(path)?.split(['\n', '\t']).for_each(each);
    Ok(())
}
