//! The keys and passwords that a shell command may hold.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use diglot_address::{REDACTED, names_secret, redact};
use regex::{Captures, Regex};

/// A word as the shell reads it, whatever its quotes and escapes.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?s)(?:'[^']*'|"(?:\\.|[^"\\])*"|\\[^\n]|\$\([^)]*\)|[^\s|&;<>\\])+"#)
});
/// What stands before a value: `NAME=`, `--name `, `Name: ` in a header or in JSON, or curl's `-u`.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(\B-u)(\s*)|([\w-]+)(\\?["']\s*:\s*|:\s*|=|\s(?:\s|\\\n)*)"#));
static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[^\s'"=]+"#));
/// Shorter parts of a secret would be found in any message.
const MIN_ECHO: usize = 4;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// A command without the values whose names or looks are those of secrets.
pub fn redact_command(command: &str) -> String {
    let mut shown = command.to_owned();
    for secret in secrets(command).into_iter().rev() {
        shown.replace_range(secret, REDACTED);
    }
    let hide = |word: &Captures| {
        let is_key = word[0].split(['/', '.']).any(looks_random) && !Path::new(&word[0]).exists();
        if is_key { REDACTED.to_owned() } else { word[0].to_owned() }
    };
    TOKEN.replace_all(&redact(&shown), hide).into_owned()
}

/// What a command printed, without the secrets that it was given or found in the environment.
pub fn redact_output(output: &str, command: &str) -> String {
    let given = secrets(command).into_iter().map(|secret| command[secret].replace('\\', ""));
    let variables = std::env::vars_os().filter_map(|(name, value)| {
        let name = name.into_string().ok()?;
        let is_used =
            command.contains(&format!("${name}")) || command.contains(&format!("{{{name}"));
        (name != "PWD" && name != "OLDPWD" && (is_used || is_secret_name(&name)))
            .then(|| value.into_string().ok().filter(|value| !Path::new(value).exists()))?
    });
    let mut shown = output.to_owned();
    for secret in given.chain(variables) {
        let parts = secret.split([' ', '\'', '"', ':']).filter(|part| part.len() >= MIN_ECHO);
        parts.for_each(|part| shown = shown.replace(part, REDACTED));
    }
    redact_command(&shown)
}

/// Where the named secrets stand, in order. Each takes the rest of its word, since quotes within
/// quotes leave no way to tell where it ends.
fn secrets(command: &str) -> Vec<Range<usize>> {
    let (mut words, mut secrets) = (WORD.find_iter(command).peekable(), Vec::new());
    for found in NAME.captures_iter(command) {
        let (start, (_, [name, between])) = (found.get_match().end(), found.extract());
        while words.next_if(|word| word.end() <= start).is_some() {}
        let Some(word) = words.peek().filter(|word| word.start() <= start) else { continue };
        if is_secret(name, between, &command[start..word.end()]) {
            let (before, whole) = (&command[word.start()..start], word.as_str());
            let quote = whole.chars().next_back().filter(|c| "'\"".contains(*c));
            let is_open = quote.is_some_and(|quote| before.matches(quote).count() % 2 == 1);
            secrets.push(start..word.end() - usize::from(is_open));
            words.next();
        }
    }
    secrets
}

fn is_secret_name(name: &str) -> bool {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let last = name.rsplit(['-', '_']).next().unwrap_or_default().to_ascii_lowercase();
    names_secret(name)
        || last.ends_with("key")
        || matches!(&*last, "pass" | "pw" | "auth" | "bearer" | "cookie")
}

fn is_secret(name: &str, between: &str, value: &str) -> bool {
    let is_login = (name == "-u" || name.ends_with("-user")) && value.contains(':');
    let is_flag = value.starts_with("--") || (value.starts_with('-') && value.len() == 2);
    let is_value = between.contains([':', '=']) || (name.starts_with('-') && !is_flag);
    // A variable or a file is the safe place for a secret, and holds none itself. A header may name
    // its scheme first, as in `Authorization: Bearer $KEY`.
    let words = value.trim_start_matches(['"', '\\']).split(' ');
    let is_variable = words
        .take(1 + usize::from(between.contains(':')))
        .any(|it| it.starts_with('$') && !it.contains(":-"));
    (is_secret_name(name) || is_login) && is_value && !is_variable && !Path::new(value).is_file()
}

/// Whether letters and digits alternate more than they do in a name such as `m2m100_418M`.
fn looks_random(word: &str) -> bool {
    let turns = word.as_bytes().windows(2).filter(|two| {
        two.iter().any(u8::is_ascii_digit) && two.iter().any(u8::is_ascii_alphabetic)
    });
    let longest = word.split(|c: char| !c.is_ascii_alphanumeric()).map(str::len).max();
    word.len() >= 16 && turns.count() >= if longest >= Some(20) { 1 } else { 6 }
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
            r#"KEY='a $hunter' DEEPLKEY=hunter mt --pw a\ hunter --token "a\"hunter" -v"#,
            "DEEPL_KEY_2=hunter K=${A:-b} API_KEY=\"${K:-hunter}\" mt --api-key \\\n  hunter",
            r#"curl --proxy-user bob:hunter --oauth2-bearer hunter -d '{"api_key" : "hunter"}'"#,
            "curl -uann:hunter --password -hunter",
            r#"sh -c "mt --key \"a hunter\"""#,
            "mt sk-hunter4T9xQ2mZ81LpAa0c",
        ] {
            let shown = redact_command(command);
            assert!(!shown.contains("hunter") && shown.contains(REDACTED), "{shown}");
        }
    }

    #[test]
    fn the_rest_of_a_command_is_still_shown() {
        let shown = redact_command("KEY='a b' curl -H 'X-Api-Key: c' -d @- | cut -f2");
        assert_eq!(shown, "KEY=REDACTED curl -H 'X-Api-Key: REDACTED' -d @- | cut -f2");
    }

    #[test]
    fn other_commands_stay_as_they_are() {
        for command in [
            "apertium -u spa-eng | tee -a got.txt",
            "CUDA_VISIBLE_DEVICES=0 python mt.py --tokenizer spm --model facebook/m2m100_418M",
            "mt --ckpt run1a2b3c --no-auth --fast --key $(cat key.txt)",
            "KEY=$MT_KEY mt --token \"$MT_TOKEN\"",
            "curl -H \"Authorization: Bearer $MT_KEY\" https://mt.example/v2",
        ] {
            assert_eq!(redact_command(command), command);
        }
    }
}
