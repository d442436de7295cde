//! The patterns by which a user names addresses.

use glob::Pattern;
use percent_encoding::percent_decode_str;

/// Globs for whole addresses, in which `*` also stands for slashes.
#[derive(Clone, Debug, Default)]
pub struct Globs(Vec<Pattern>);

impl Globs {
    /// Reads the values of `--skip`, or says which is no glob.
    pub fn new(globs: &[String]) -> Result<Self, String> {
        let parse = |glob: &String| {
            let mut single: Vec<char> = glob.chars().collect();
            single.dedup_by(|a, b| (*a, *b) == ('*', '*'));
            Pattern::new(&String::from_iter(single))
                .map_err(|error| format!("--skip {glob}: {}", error.msg))
        };
        globs.iter().map(parse).collect::<Result<_, _>>().map(Self)
    }

    /// Whether any matches the address, with or without its scheme and its escapes.
    pub fn matches(&self, url: &str) -> bool {
        self.0.iter().any(|glob| {
            [url, &percent_decode_str(url).decode_utf8_lossy()].into_iter().any(|url| {
                glob.matches(url) || url.split_once("://").is_some_and(|it| glob.matches(it.1))
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_matches_an_address_as_a_whole() {
        let matches = |glob: &str| {
            Globs::new(&[glob.to_owned()])
                .unwrap()
                .matches("https://a.example/en/%C3%A9t%C3%A9?p=2")
        };
        assert!(["*/en/*", "**/été*", "a.example/*", "*?p=[0-9]"].into_iter().all(matches));
        assert!(!["/en/", "*/en", "*/fr/*", ""].into_iter().any(matches));
        assert!(Globs::new(&["*[a".to_owned()]).is_err());
    }
}
