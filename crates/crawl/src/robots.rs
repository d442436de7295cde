//! What a host's robots.txt allows, by RFC 9309.

use std::time::Duration;

use texting_robots::Robot;

/// The RFC asks that at least this much be read.
pub const MAX_BYTES: u64 = 500 << 10;

pub enum Rules {
    /// There is no file: a 4xx status, or too many redirects.
    Open,
    /// The file could not be had for the server's fault, so nothing may be fetched.
    Closed,
    Listed(Robot),
}

impl Rules {
    /// The rules for the product that `user_agent` names first.
    pub fn new(user_agent: &str, status: u16, body: &[u8]) -> Self {
        let product = user_agent.split(['/', ' ']).next().unwrap_or_default();
        match status {
            200..300 => Robot::new(product, body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(body))
                .map_or(Self::Closed, Self::Listed),
            300..500 if status != 429 => Self::Open,
            _ => Self::Closed,
        }
    }

    pub fn allow(&self, url: &str) -> bool {
        match self {
            Self::Open => true,
            Self::Closed => false,
            Self::Listed(robot) => robot.allowed(url),
        }
    }

    pub fn delay(&self) -> Duration {
        let Self::Listed(robot) = self else { return Duration::ZERO };
        robot
            .delay
            .and_then(|seconds| Duration::try_from_secs_f32(seconds.min(86_400.0)).ok())
            .unwrap_or_default()
    }

    pub fn sitemaps(&self) -> &[String] {
        if let Self::Listed(robot) = self { &robot.sitemaps } else { &[] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_file_allows_all_and_a_failing_server_nothing() {
        let allowed = |status| Rules::new("diglot/1", status, b"").allow("http://a.example/");
        assert_eq!([200, 403, 404, 429, 503].map(allowed), [true, true, true, false, false]);
    }

    #[test]
    #[ignore = "needs the benchmark data"]
    fn public_test_files_are_read_rightly() {
        let data = std::env::var_os("DIGLOT_BENCH_DATA").expect("DIGLOT_BENCH_DATA is not set");
        let folder = std::path::Path::new(&data).join("formats/robots");
        let rules =
            |file: &str, agent| Rules::new(agent, 200, &std::fs::read(folder.join(file)).unwrap());
        for file in std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()) {
            assert!(
                matches!(rules(file.to_str().unwrap(), "diglot"), Rules::Listed(_)),
                "{file:?}"
            );
        }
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
            assert_eq!(
                rules(file, agent).allow(&format!("http://a.example{path}")),
                expected,
                "{file} {agent} {path}"
            );
        }
        assert_eq!(rules("sitemap-robots.txt", "diglot").sitemaps().len(), 2);
    }
}
