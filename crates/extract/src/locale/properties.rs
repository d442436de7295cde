//! Java's properties files.

use diglot_core::unescape;

/// Each key with its string.
pub fn read(text: &str) -> Vec<(String, String)> {
    let (mut strings, mut entry) = (Vec::new(), String::new());
    for line in text.lines().map(str::trim_start).chain([""]) {
        if entry.is_empty() && (line.is_empty() || line.starts_with(['#', '!'])) {
            continue;
        }
        entry.push_str(line);
        if (line.len() - line.trim_end_matches('\\').len()) % 2 == 1 {
            entry.pop();
            continue;
        }
        let mut is_escaped = false;
        let ends_key = |c| {
            !std::mem::replace(&mut is_escaped, false) && {
                is_escaped = c == '\\';
                "=: \t".contains(c)
            }
        };
        let (key, rest) = entry.split_at(entry.find(ends_key).unwrap_or(entry.len()));
        let string = rest.trim_start().strip_prefix(['=', ':']).unwrap_or(rest);
        // `MessageFormat` doubles an apostrophe.
        strings.push((unescape(key), unescape(string.trim_start()).replace("''", "'")));
        entry.clear();
    }
    strings
}
