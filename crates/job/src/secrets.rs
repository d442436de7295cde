//! The keys and passwords that a shell command may hold.

use std::path::Path;
use std::sync::LazyLock;

use diglot_address::{REDACTED, names_secret, redact};
use regex::{Captures, Regex};

/// A name and its value: `NAME=value`, `--name value`, or `Name: value` in a header or in JSON.
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"([\w-]+)(\\?["']?:\s*|=|\s+)('[^']*'|\\?"[^"]*"|[^\s'",&|][^\s'"&|]*)"#)
});
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[^\s'"=]+"#));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// A command without the values whose names or looks are those of secrets.
pub fn redact_command(command: &str) -> String {
    let mut shown = redact(command).into_owned();
    let mut start = 0;
    while let Some(found) = NAMED.captures_at(&shown, start) {
        let (_, [name, between, value]) = found.extract();
        let at = found.get_match().end() - value.len();
        // A header's value goes on to the end of its quotes, as in `Authorization: Bearer x`.
        let is_header = between.starts_with(':') && !value.starts_with(['"', '\'', '\\']);
        let rest = shown[at..].find(['"', '\'']).filter(|_| is_header);
        let end = at + rest.unwrap_or(value.len());
        // The value of one name may be the next name.
        start = at;
        if is_secret(name, between, &shown[at..end]) {
            shown.replace_range(at..end, REDACTED);
        }
    }
    let hide = |word: &Captures| {
        let is_key = word[0].split(['/', '.']).any(looks_random) && !Path::new(&word[0]).exists();
        if is_key { REDACTED.to_owned() } else { word[0].to_owned() }
    };
    WORD.replace_all(&shown, hide).into_owned()
}

fn is_secret(name: &str, between: &str, value: &str) -> bool {
    let last = name.rsplit(['-', '_']).next().unwrap_or_default().to_ascii_lowercase();
    let is_named =
        names_secret(name) || matches!(&*last, "key" | "pass" | "pw" | "auth" | "cookie");
    let is_login = matches!(name, "-u" | "--user") && value.contains(':');
    let is_value = !between.trim().is_empty() || (name.starts_with('-') && !value.starts_with('-'));
    // A variable or a file is the safe place for a secret, and holds none itself.
    let is_elsewhere = value.trim_start_matches('"').split(' ').any(|word| word.starts_with('$'))
        || Path::new(value).is_file();
    (is_named || is_login) && is_value && !is_elsewhere
}

/// Whether letters and digits alternate more than they do in a name such as `m2m100_418M`.
fn looks_random(word: &str) -> bool {
    let turns = word.as_bytes().windows(2).filter(|two| {
        two.iter().any(u8::is_ascii_digit) && two.iter().any(u8::is_ascii_alphabetic)
    });
    let longest = word.split(|c: char| !c.is_ascii_alphanumeric()).map(str::len).max();
    turns.count() >= if longest >= Some(20) { 1 } else { 6 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_go_wherever_they_stand() {
        for command in [
            "DEEPL_KEY=hunter mt",
            "TOKEN='a hunter' mt",
            "mt --fast --api-key hunter -v",
            "mt --password=hunter",
            "curl -H 'Authorization: DeepL-Auth-Key hunter' -d @-",
            r#"curl -d '{"to": "en", "api_key": "hunter"}'"#,
            "curl -u ann:hunter https://ann:hunter@mt.example/?auth_key=hunter",
            "mt sk-hunter4T9xQ2mZ81LpAa0c",
        ] {
            let shown = redact_command(command);
            assert!(!shown.contains("hunter") && shown.contains(REDACTED), "{shown}");
        }
    }

    #[test]
    fn other_commands_stay_as_they_are() {
        for command in [
            "apertium -u spa-eng | tee -a got.txt",
            "CUDA_VISIBLE_DEVICES=0 python mt.py --tokenizer spm --model facebook/m2m100_418M",
            "KEY=$MT_KEY mt --token \"$MT_TOKEN\"",
            "curl -H \"Authorization: Bearer $MT_KEY\" https://mt.example/v2",
        ] {
            assert_eq!(redact_command(command), command);
        }
    }
}
