//! What a host's robots.txt allows, by RFC 9309.
//!
//! texting_robots 0.2 was used before. It lets an empty rule lift a ban, compares escapes as they
//! are spelled, and misses a group whose agent has a version.

use std::time::Duration;

use encoding_rs::Encoding;
use url::Url;

use crate::fetch::Response;
use crate::pattern::{Path, Pattern};

/// The RFC asks that at least 500 KiB be read.
pub const MAX_BYTES: u64 = 2 << 20;

/// What a file says to one crawler. The default allows everything.
#[derive(Default)]
pub struct Rules {
    /// Each with whether it allows.
    patterns: Vec<(Pattern, bool)>,
    pub delay: Duration,
    pub sitemaps: Vec<String>,
}

/// The name that opens a user agent, without its version.
fn product(agent: &[u8]) -> &[u8] {
    let ends = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"_-".contains(byte);
    agent.split(ends).next().unwrap_or_default()
}

/// A line's name in lower case, and its value. People leave out the colon, or the hyphen.
fn field(line: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let line = line.split(|&byte| byte == b'#').next()?.trim_ascii();
    let colon = line.iter().position(|&byte| byte == b':');
    let at = colon.or_else(|| line.iter().position(u8::is_ascii_whitespace))?;
    let name = line[..at].iter().filter(|byte| byte.is_ascii_alphabetic());
    Some((name.map(u8::to_ascii_lowercase).collect(), line[at + 1..].trim_ascii()))
}

impl Rules {
    /// The rules in a final answer. None if they cannot be known, so that nothing may be fetched.
    pub fn new(user_agent: &str, response: &Response) -> Option<Self> {
        match response.status {
            _ if response.is_transient() => None,
            200..300 => {
                let mut file = response.decoded(MAX_BYTES)?;
                // Half a rule may allow what the whole does not.
                if response.truncated.is_some() || file.len() as u64 >= MAX_BYTES {
                    file.truncate(
                        file.iter().rposition(|byte| b"\r\n".contains(byte)).unwrap_or(0),
                    );
                }
                Some(Self::parse(user_agent, &file))
            }
            // There is no file, or it is behind too many redirects.
            300..500 => Some(Self::default()),
            _ => None,
        }
    }

    fn parse(user_agent: &str, file: &[u8]) -> Self {
        let marked = Encoding::for_bom(file).map(|(encoding, _)| encoding.decode(file).0);
        let file = marked.as_ref().map_or(file, |text| text.as_bytes());
        // The groups for every crawler, and those for this one. Groups for the same name add up.
        let (mut groups, mut sitemaps) = ([Self::default(), Self::default()], Vec::new());
        let (mut in_group, mut has_rules, mut is_named) = ([false; 2], false, false);
        // A delay ends no group, but is meant for the agents just above it.
        let (mut just_named, mut has_delay) = ([false; 2], false);
        for (name, value) in file.split(|byte| b"\r\n".contains(byte)).filter_map(field) {
            match &name[..] {
                b"useragent" => {
                    if has_rules || has_delay {
                        just_named = [false; 2];
                    }
                    if has_rules {
                        in_group = [false; 2];
                    }
                    (has_rules, has_delay) = (false, false);
                    let own = product(user_agent.as_bytes());
                    let is_own = !own.is_empty() && product(value).eq_ignore_ascii_case(own);
                    if is_own || matches!(value, [b'*'] | [b'*', b' ' | b'\t', ..]) {
                        in_group[usize::from(is_own)] = true;
                        just_named[usize::from(is_own)] = true;
                    }
                    is_named |= is_own;
                }
                b"allow" | b"disallow" => {
                    has_rules = true;
                    for group in (0..2).filter(|&group| in_group[group] && !value.is_empty()) {
                        groups[group].patterns.push((Pattern::new(value), name == b"allow"));
                    }
                }
                b"crawldelay" => {
                    has_delay = true;
                    let seconds = String::from_utf8_lossy(value).parse().unwrap_or(0.0_f64);
                    let delay = Duration::try_from_secs_f64(seconds.clamp(0.0, 86_400.0));
                    let delay = delay.unwrap_or_default();
                    for group in (0..2).filter(|&group| just_named[group]) {
                        groups[group].delay = groups[group].delay.max(delay);
                    }
                }
                b"sitemap" => sitemaps.push(String::from_utf8_lossy(value).into_owned()),
                _ => {}
            }
        }
        Self { sitemaps, ..std::mem::take(&mut groups[usize::from(is_named)]) }
    }

    /// The longest pattern that matches decides, and of two as long, the one that allows.
    pub fn allow(&self, url: &Url) -> bool {
        let path = Path::of(url);
        let matching = self.patterns.iter().filter(|(pattern, _)| pattern.matches(&path));
        let best = matching.map(|(pattern, allows)| (pattern.length(), *allows)).max();
        best.is_none_or(|(_, allows)| allows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(rules: &Rules, path: &str) -> bool {
        rules.allow(&Url::parse(&format!("http://a.example{path}")).unwrap())
    }

    #[test]
    fn a_missing_file_allows_all_and_a_failing_server_nothing() {
        let is_known =
            |status| Rules::new("diglot/1", &Response { status, ..Response::default() }).is_some();
        assert_eq!([200, 403, 404, 429, 522].map(is_known), [true, true, true, false, false]);
    }

    #[test]
    fn groups_are_chosen_and_merged() {
        for (file, expected) in [
            ("User-agent: *\nDisallow:\nDisallow: /", false),
            ("User-agent: *\nDisallow: /\n\nUser-agent: *\nDisallow:", false),
            ("User-agent: *\nDisallow:\nUser-agent: other\nDisallow: /", true),
            ("User-agent: *\nDisallow: /\nUser-agent: DIGLOT/0.1\nDisallow:", true),
            ("User-agent: *\nDisallow: /\nUser-agent: diglot", true),
            ("User-agent: diglot/0.1.0\rDisallow: /a # no", false),
            ("User-agent: diglot\nSitemap: /m\n\nUser-agent: other\nDisallow: /", false),
            ("User-agent: diglot-news\nUser-agent: dig\nDisallow: /", true),
            ("\u{feff}user agent : *\ndisallow /a", false),
            ("Disallow: /\nUser-agent: *", true),
            ("User-agent: *\nDisallow: /a\nAllow: /a", true),
            ("User-agent: *\nAllow: /\nDisallow: /a", false),
        ] {
            assert_eq!(
                allows(&Rules::parse("diglot/1", file.as_bytes()), "/a"),
                expected,
                "{file}"
            );
        }
        let file = b"User-agent: *\nCrawl-delay: 1.5\nUser-agent: other\nCrawl-delay: 60";
        assert_eq!(Rules::parse("diglot", file).delay, Duration::from_millis(1500));
    }

    #[test]
    #[ignore = "needs the benchmark data"]
    fn public_test_files_are_read_rightly() {
        let data = std::env::var_os("DIGLOT_BENCH_DATA").expect("DIGLOT_BENCH_DATA is not set");
        let folder = std::path::Path::new(&data).join("formats/robots");
        let rules =
            |file: &str, agent| Rules::parse(agent, &std::fs::read(folder.join(file)).unwrap());
        for (file, agent, path, expected) in [
            ("rfc9309-example-simple-robots.txt", "diglot", "/example/page.html", false),
            ("rfc9309-example-simple-robots.txt", "diglot", "/a.gif", false),
            ("rfc9309-example-simple-robots.txt", "diglot", "/publications/a", true),
            ("rfc9309-example-simple-robots.txt", "FooBot/2", "/example/page.html", true),
            ("rfc9309-example-simple-robots.txt", "FooBot/2", "/other", false),
            ("rfc9309-example-longest-match-robots.txt", "foobot", "/example/page/a", true),
            (
                "rfc9309-example-longest-match-robots.txt",
                "foobot",
                "/example/page/disallowed.gif",
                false,
            ),
            ("rfc9309-example-rule-group-merging.txt", "ExampleBot", "/baz", false),
        ] {
            assert_eq!(allows(&rules(file, agent), path), expected, "{file} {agent} {path}");
        }
        assert_eq!(rules("sitemap-robots.txt", "diglot").sitemaps.len(), 2);
    }
}
