//! The passwords and keys that an address may hold.

use std::borrow::Cow;
use std::ops::Range;

use percent_encoding::percent_decode_str;

use crate::canonical::is_listed;

/// What stands in a secret's place.
pub const REDACTED: &str = "REDACTED";

/// A word that ends in one of these names a secret, as `csrftoken` does and `tokenizer` does not.
const PASSWORDS: [&str; 4] = ["password", "passwd", "passphrase", "pwd"];
const TOKENS: [&str; 7] =
    ["token", "secret", "signature", "credential", "credentials", "authorization", "jwt"];
const SESSIONS: [&str; 2] = ["sessid", "sessionid"];
/// What makes a key a secret, unlike a `sort_key`.
const KEYS: &str = "access account api app application auth client consumer developer encryption \
    licence license master private secret security session shared signing subscription";
/// A longer value is judged by its name alone.
const MAX_VALUE: usize = 2000;

/// An address, or a message about one, without its user and password and without the values of
/// parameters that hold secrets.
pub fn redact(text: &str) -> Cow<'_, str> {
    hide(text, holds_secret)
}

/// The same with its tokens, which may tell two pages apart and are too long to guess from a hash.
pub fn without_passwords(address: &str) -> Cow<'_, str> {
    hide(address, |name, _| has_ending(&words(name), &PASSWORDS))
}

/// Whether a parameter, header or variable of this name holds a secret.
pub fn names_secret(name: &str) -> bool {
    let words = words(name);
    let is_key = |word: &str| {
        word.strip_suffix("key").is_some_and(|kind| KEYS.split(' ').any(|it| kind.ends_with(it)))
    };
    is_listed("auth sig hmac", name)
        || has_ending(&words, &PASSWORDS)
        || has_ending(&words, &TOKENS)
        || words.iter().any(|word| is_key(word))
        || words.windows(2).any(|two| is_key(&two.concat()))
}

fn holds_secret(name: &str, value: &str) -> bool {
    // A bare `key` as often names a page, by a few words or a UUID.
    let is_random = || {
        value.len() >= 20
            && value.contains(|c: char| c.is_ascii_digit())
            && value.matches('-').count() < 3
    };
    // A value may be an address itself, as of the page to return to.
    let holds_another = || match percent_decode_str(value).decode_utf8_lossy() {
        Cow::Owned(inner) => inner.contains('/') && hide(&inner, |it, _| names_secret(it)) != inner,
        Cow::Borrowed(_) => false,
    };
    // A short one is as likely to number the session of a parliament.
    let is_session = || value.len() >= 16 && has_ending(&[words(name).concat()], &SESSIONS);
    names_secret(name)
        || is_session()
        || (value.len() <= MAX_VALUE
            && ((name.eq_ignore_ascii_case("key") && is_random()) || holds_another()))
}

fn has_ending(words: &[String], endings: &[&str]) -> bool {
    words.iter().any(|word| endings.iter().any(|ending| word.ends_with(ending)))
}

/// The words of a name such as `X-Amz-Credential`, `apiKey` or `user%5Bpassword%5D`, in lower case.
fn words(name: &str) -> Vec<String> {
    let name: Vec<u8> = percent_decode_str(name).collect();
    let runs = name.split(|byte| !byte.is_ascii_alphabetic());
    let words =
        runs.flat_map(|run| run.chunk_by(|a, b| a.is_ascii_uppercase() || b.is_ascii_lowercase()));
    words.map(|word| String::from_utf8_lossy(word).to_ascii_lowercase()).collect()
}

fn hide(text: &str, is_secret: fn(&str, &str) -> bool) -> Cow<'_, str> {
    if !text.contains(['@', '=']) {
        return text.into();
    }
    let users = users(text).map(|range| (range, ""));
    let mut secrets: Vec<_> =
        users.chain(values(text, is_secret).map(|it| (it, REDACTED))).collect();
    if secrets.is_empty() {
        return text.into();
    }
    secrets.sort_by_key(|(range, _)| range.start);
    let (mut shown, mut done) = (String::new(), 0);
    for (range, mark) in secrets {
        if range.start >= done {
            shown.extend([&text[done..range.start], mark]);
        }
        done = done.max(range.end);
    }
    (shown + &text[done..]).into()
}

/// Each `user:password@`. A web archive's address has a second one within its path.
fn users(text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = text.match_indices("://").map(|(at, mark)| at + mark.len());
    [0].into_iter().chain(starts).filter_map(|start| {
        let ends = |c: char| "/?#".contains(c) || c.is_whitespace();
        let user = text[start..].split(ends).next()?.rsplit_once('@')?.0;
        // Without a scheme, only a password shows that this is an address.
        let is_user = start > 0 || (user.contains(':') && !user.starts_with("mailto:"));
        is_user.then_some(start..start + user.len() + 1)
    })
}

/// The values of the secret parameters of a query, a fragment or a path.
fn values(text: &str, is_secret: fn(&str, &str) -> bool) -> impl Iterator<Item = Range<usize>> {
    const MARKS: [char; 4] = ['?', '&', ';', '#'];
    let (mut end, query) = (0, text.find('?'));
    text.match_indices(MARKS).filter_map(move |(mark, _)| {
        let name = text[mark + 1..].split(MARKS).next()?.split_once('=')?.0;
        let start = mark + name.len() + 2;
        // Values overlap, and seeking the end of each anew would take quadratic time.
        if start > end {
            let length = text[start..].find(|c: char| "&#\"".contains(c) || c.is_whitespace());
            end = length.map_or(text.len(), |length| start + length);
        }
        // A parameter of the path ends where the query begins.
        let end = query.filter(|&query| query >= start).map_or(end, |query| query.min(end));
        let value = &text[start..end];
        let is_parameter = !name.contains(['/', ' ']) && !value.is_empty();
        (is_parameter && is_secret(name, value)).then_some(start..end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_matched_as_words() {
        let secret = "token access_key AWSAccessKeyId apiKey APIKEY X-Amz-Credential csrftoken \
            user%5Bpassword%5D password1 client_secret sig subscription-key";
        let harmless = "secretariat tokenizer author auth_id design sort_key monkey keyword key";
        assert_eq!(secret.split(' ').find(|name| !names_secret(name)), None);
        assert_eq!(harmless.split(' ').find(|name| names_secret(name)), None);
    }

    #[test]
    fn only_the_secret_goes() {
        for (address, shown) in [
            ("HTTP://ann:p@ss@A.example/é?x=1", "HTTP://A.example/é?x=1"),
            ("ann:pw@a.example/@bob", "a.example/@bob"),
            (
                "http://w.example/2020/http://u:p@a.example/",
                "http://w.example/2020/http://a.example/",
            ),
            ("/a?token=a;b&x=1#access_token=c", "/a?token=REDACTED&x=1#access_token=REDACTED"),
            ("/a?key=about&key=AIzaSyA1234567890abcdefg", "/a?key=about&key=REDACTED"),
            ("/a?next=%2Fb%3Ftoken%3Dc&to=%2Fb%3Fp%3D1", "/a?next=REDACTED&to=%2Fb%3Fp%3D1"),
            ("/a;jsessionid=0123456789ABCDEF?p=2", "/a;jsessionid=REDACTED?p=2"),
            ("/a?sessionId=41&PHPSESSID=0123456789abcdef", "/a?sessionId=41&PHPSESSID=REDACTED"),
            ("301 to /a?sig=1 again", "301 to /a?sig=REDACTED again"),
        ] {
            assert_eq!([redact(address), redact(shown)], [shown; 2]);
        }
    }
}
