//! How a site turns the address of a page into that of its twin, learned while it is crawled.

use diglot_core::Lang;

/// Swaps that are kept. Each costs a request for every page, until it is seen to fail.
const MAX_SWAPS: usize = 16;
/// A swap is dropped once it has failed this many times more than it has worked.
const PATIENCE: i32 = 3;

/// Replaces the start of an address, or its end.
#[derive(PartialEq)]
struct Swap {
    from: Lang,
    old: String,
    new: String,
    at_start: bool,
}

#[derive(Default)]
pub struct Swaps(Vec<(Swap, i32)>);

impl Swaps {
    /// Learns from the addresses of twins, in the languages given.
    pub fn learn(&mut self, [a, b]: [&str; 2], langs: [Lang; 2]) {
        let is_break = |c: char| !c.is_alphanumeric();
        let same = a
            .chars()
            .zip(b.chars())
            .take_while(|(a, b)| a == b)
            .map(|(c, _)| c.len_utf8())
            .sum::<usize>();
        let start = a[..same].trim_end_matches(|c| !is_break(c)).len();
        let same =
            a[start..].chars().rev().zip(b[start..].chars().rev()).take_while(|(a, b)| a == b);
        let tail = &a[a.len() - same.map(|(c, _)| c.len_utf8()).sum::<usize>()..];
        let is_whole = [a, b].iter().all(|url| url[..url.len() - tail.len()].ends_with(is_break));
        let tail = if is_whole { tail } else { tail.trim_start_matches(|c| !is_break(c)) };
        let middles = [a, b].map(|url| &url[start..url.len() - tail.len()]);
        // A translated slug says nothing of other pages.
        let is_slug = |it: &&str| it.len() > 12 || it.trim_matches('/').contains('/');
        // Nor does the switcher that leads from every page to the other language's home.
        let is_home = |url: &str| url.ends_with('/');
        let is_uneven = tail.is_empty() && is_home(a) != is_home(b) && !middles.contains(&"");
        if a == b || middles.iter().any(is_slug) || is_uneven {
            return;
        }
        let at_start = tail.contains('/') || middles.iter().any(|middle| middle.ends_with('/'));
        let separator = usize::from(tail.starts_with(|c: char| c.is_ascii() && is_break(c)));
        let part = |url: &str| match at_start {
            true => url[..url.len() - tail.len() + separator].to_owned(),
            false => {
                url[url[..start].char_indices().next_back().map_or(0, |(at, _)| at)..].to_owned()
            }
        };
        for (from, old, new) in [(langs[0], a, b), (langs[1], b, a)] {
            let swap = Swap { from, old: part(old), new: part(new), at_start };
            if self.0.len() < MAX_SWAPS && self.0.iter().all(|(known, _)| *known != swap) {
                self.0.push((swap, PATIENCE));
            }
        }
    }

    /// The likely twins of a page, each with the number of the swap that gives it.
    pub fn twins(&self, url: &str, lang: Lang) -> Vec<(String, usize)> {
        let usable = self
            .0
            .iter()
            .enumerate()
            .filter(|(_, (swap, credit))| *credit > 0 && swap.from.same_language(lang));
        let twins = usable.filter_map(|(number, (swap, _))| match swap.at_start {
            true => Some((format!("{}{}", swap.new, url.strip_prefix(&swap.old)?), number)),
            false => Some((format!("{}{}", url.strip_suffix(&swap.old)?, swap.new), number)),
        });
        twins.collect()
    }

    pub fn record(&mut self, swap: usize, worked: bool) {
        self.0[swap].1 += if worked { 1 } else { -1 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_pair_of_twins_predicts_another() {
        let langs = ["en", "fr"].map(|tag| tag.parse().unwrap());
        for [a, b, page, twin] in [
            [
                "a.org/en-US/index.html",
                "a.org/fr-FR/index.html",
                "a.org/en-US/b/c",
                "a.org/fr-FR/b/c",
            ],
            ["a.org/about", "a.org/fr/about", "a.org/fees", "a.org/fr/fees"],
            ["en.a.org/", "fr.a.org/", "en.a.org/b", "fr.a.org/b"],
            ["a.org/b_e.htm", "a.org/b_f.htm", "a.org/c/d_e.htm", "a.org/c/d_f.htm"],
            [
                "a.org/?id=1&lang=en",
                "a.org/?id=1&lang=fr",
                "a.org/?id=7&lang=en",
                "a.org/?id=7&lang=fr",
            ],
        ] {
            let mut swaps = Swaps::default();
            swaps.learn([a, b], langs);
            assert_eq!(
                (&*swaps.twins(page, langs[0])[0].0, &*swaps.twins(twin, langs[1])[0].0),
                (twin, page)
            );
            (0..PATIENCE).for_each(|_| swaps.record(0, false));
            assert!(swaps.twins(page, langs[0]).is_empty());
        }
    }

    #[test]
    fn a_link_to_the_other_home_predicts_nothing() {
        let langs = ["en", "fr"].map(|tag| tag.parse().unwrap());
        for page in ["a.org/en/news.html", "a.org/en/faq/", "a.org/news.html"] {
            let mut swaps = Swaps::default();
            swaps.learn([page, "a.org/fr/"], langs);
            assert_eq!(swaps.twins("a.org/fr/b.html", langs[1]), [], "{page}");
        }
    }
}
