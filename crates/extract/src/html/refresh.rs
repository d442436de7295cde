//! The `Refresh` of a header or a `<meta>`, by which a page sends its reader elsewhere.

use diglot_core::{Link, LinkKind};

pub(crate) struct Refresh<'a> {
    href: &'a str,
    /// Whether it does so before the page can be read.
    pub is_prompt: bool,
}

impl<'a> Refresh<'a> {
    /// Reads a value such as `0; url='/en/'`, unless it only loads the page again.
    pub fn parse(value: &'a str) -> Option<Self> {
        let (delay, rest) = value.trim().split_once([';', ',', ' '])?;
        let rest = rest.trim_start_matches([';', ',', ' ']);
        let named = rest.split_once('=').filter(|it| it.0.trim().eq_ignore_ascii_case("url"));
        let href = named.map_or(rest, |(_, href)| href).trim();
        let href = match href.chars().next()? {
            quote @ ('"' | '\'') => href[1..].split(quote).next()?,
            _ => href,
        };
        Some(Self { href, is_prompt: delay.parse::<f32>().ok()? <= 5.0 })
    }

    pub fn link(&self) -> Link {
        Link { href: self.href.to_owned(), kind: LinkKind::Refresh, lang: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_is_found_however_it_is_written() {
        for value in ["0;url=/a?b=c", " 9 ; URL = '/a?b=c' ", "0.5, /a?b=c", "0 url=\"/a?b=c"] {
            assert_eq!(Refresh::parse(value).map(|it| it.href), Some("/a?b=c"), "{value}");
        }
        assert!(["30", "0; ", "0; url=", "url=/a"].iter().all(|it| Refresh::parse(it).is_none()));
    }
}
