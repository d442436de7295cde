//! The patterns of robots.txt, which TDMRep shares: a path's start, with `*` and a closing `$`.

use std::fmt::Write;

use url::{Position, Url};

/// A path and query in the spellings that are compared. RFC 9309 keeps `%2F` apart from `/`, but its
/// examples take one for the other in a query.
pub struct Path([String; 2]);

impl Path {
    pub fn of(url: &Url) -> Self {
        let path = url[Position::BeforePath..Position::AfterQuery].as_bytes();
        Self([false, true].map(|is_loose| spell(path, is_loose, false)))
    }
}

pub struct Pattern {
    path: Path,
    is_whole: bool,
}

impl Pattern {
    pub fn new(text: &[u8]) -> Self {
        let (text, is_whole) = text.strip_suffix(b"$").map_or((text, false), |text| (text, true));
        Self { path: Path([false, true].map(|is_loose| spell(text, is_loose, true))), is_whole }
    }

    /// Of two patterns that match, the longer is the more specific.
    pub fn length(&self) -> usize {
        self.path.0[0].len() + usize::from(self.is_whole)
    }

    pub fn matches(&self, path: &Path) -> bool {
        self.path.0.iter().zip(&path.0).any(|(pattern, path)| self.fit(pattern, path).is_some())
    }

    /// Each piece between stars takes its first place, so nothing is ever tried twice.
    fn fit(&self, pattern: &str, path: &str) -> Option<()> {
        let mut pieces = pattern.split('*');
        let mut rest = path.strip_prefix(pieces.next()?)?;
        if self.is_whole {
            rest = match pieces.next_back() {
                Some(last) => rest.strip_suffix(last)?,
                None => Some(rest).filter(|rest| rest.is_empty())?,
            };
        }
        pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)).map(drop)
    }
}

/// Escapes all but unreserved characters, bare delimiters and a pattern's stars.
fn spell(mut text: &[u8], is_loose: bool, has_stars: bool) -> String {
    let (mut spelled, mut in_query) = (String::with_capacity(text.len()), false);
    while let [first, rest @ ..] = text {
        let digit = |at: usize| char::from(*rest.get(at)?).to_digit(16);
        let escaped = digit(0).zip(digit(1)).filter(|_| *first == b'%');
        let byte = escaped.map_or(*first, |(high, low)| (high * 16 + low) as u8);
        let is_bare = escaped.is_none();
        text = if is_bare { rest } else { &rest[2..] };
        if byte.is_ascii_alphanumeric()
            || b"-._~".contains(&byte)
            || (b":/?[]@!&()+,;=".contains(&byte) && (is_bare || (is_loose && in_query)))
            || (byte == b'*' && is_bare && has_stars)
        {
            spelled.push(byte.into());
        } else {
            let _ = write!(spelled, "%{byte:02X}");
        }
        in_query |= is_bare && byte == b'?';
    }
    spelled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_however_either_side_is_escaped() {
        for (pattern, path, expected) in [
            ("/priv%c3%a9", "/privé/a", true),
            ("/privé", "/priv%c3%a9", true),
            ("/~crew", "/%7Ecrew", true),
            ("/%62az", "/baz", true),
            ("/a%2Fb", "/a/b", false),
            ("/a?to=https://b", "/a?to=https%3A%2F%2Fb", true),
            ("/*%2F", "/a?to=%2f", true),
            ("/a-%2A.html", "/a-*.html", true),
            ("/a-%2A.html", "/a-b.html", false),
            ("/a-%24", "/a-$", true),
            ("/a$b", "/a$b", true),
            ("/a b", "/a b", true),
            ("/*.gif$", "/a.gif/b.gif", true),
            ("/*.gif$", "/a.gif?x", false),
            ("/a*a$", "/a", false),
            ("/$", "/", true),
            ("/$", "/a", false),
            ("/A", "/a", false),
        ] {
            let url = Url::parse(&format!("http://a.example{path}")).unwrap();
            let found = Pattern::new(pattern.as_bytes()).matches(&Path::of(&url));
            assert_eq!(found, expected, "{pattern} {path}");
        }
    }
}
