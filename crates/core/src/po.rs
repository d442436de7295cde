//! The entries of gettext's catalogues.
//!
//! polib was weighed, but it panics on a line that is cut short.

use crate::unescape;

/// One entry. Its strings are still escaped.
#[derive(Default)]
pub struct Entry {
    /// What tells it from others with the same original.
    pub context: String,
    /// The singular, and the plural if there is one.
    originals: Vec<String>,
    translations: Vec<String>,
    /// Whether a program guessed the translation.
    is_fuzzy: bool,
}

impl Entry {
    /// Whether it is the one that describes the file.
    pub fn is_header(&self) -> bool {
        self.originals.first().is_none_or(String::is_empty)
    }

    /// The lines of a header.
    pub fn fields(&self) -> String {
        unescape(&self.translations.concat())
    }

    /// The singular and any plural, each with its translation unless that is only a guess.
    pub fn forms(&self) -> impl Iterator<Item = (String, Option<String>)> {
        // Of six forms, as in Arabic, the first is for none and the third for two.
        let forms = if self.translations.len() == 6 { [1, 3] } else { [0, 1] };
        self.originals.iter().zip(forms).map(|(original, form)| {
            let translation = self.translations.get(form).filter(|_| !self.is_fuzzy);
            (unescape(original), translation.map(|it| unescape(it)))
        })
    }
}

/// The entries of a catalogue, or what is wrong with it.
pub fn entries(text: &str) -> Result<Vec<Entry>, String> {
    let (mut entries, mut entry) = (Vec::new(), Entry::default());
    for (line, number) in text.lines().map(str::trim).zip(1..).filter(|it| !it.0.is_empty()) {
        let goes_on = line.starts_with('"') || line.starts_with("msgstr");
        if !goes_on && !entry.translations.is_empty() {
            entries.push(std::mem::take(&mut entry));
        }
        if let Some(comment) = line.strip_prefix('#') {
            // The flags of an obsolete entry must not reach the next.
            entry.is_fuzzy &= !comment.starts_with('~');
            entry.is_fuzzy |= comment.starts_with(',') && comment.contains("fuzzy");
            continue;
        }
        let quoted =
            line.split_once('"').and_then(|(word, rest)| Some((word, rest.strip_suffix('"')?)));
        let (keyword, string) =
            quoted.ok_or_else(|| format!("line {number} has no quoted string"))?;
        match keyword.trim_end() {
            "msgctxt" => entry.context = string.to_owned(),
            "msgid" | "msgid_plural" => entry.originals.push(string.to_owned()),
            "" => {
                let last = entry.translations.last_mut().or(entry.originals.last_mut());
                last.unwrap_or(&mut entry.context).push_str(string);
            }
            other if other.starts_with("msgstr") => entry.translations.push(string.to_owned()),
            _ => return Err(format!("line {number} has no keyword of gettext's")),
        }
    }
    entries.extend(Some(entry).filter(|entry| !entry.translations.is_empty()));
    Ok(entries)
}
