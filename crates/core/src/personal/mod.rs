//! E-mail addresses, telephone numbers and account numbers in text. Names are not found.

mod addresses;
mod cues;
mod iban;
mod numbers;
mod runs;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::digits::is_digit;
use crate::{Document, InlineSpan, InlineTag};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Kind {
    Email,
    Phone,
    Account,
}

/// For each [`Kind`].
const PLACEHOLDERS: [&str; 3] = ["[EMAIL]", "[PHONE]", "[ACCOUNT]"];
/// The schemes of links to a telephone.
const DIALLED: [&str; 4] = ["tel", "sms", "fax", "callto"];

type Found = (Range<usize>, Kind);

/// Whether a text holds personal data, or a placeholder for some.
pub fn is_in(text: &str) -> bool {
    is_masked(text) || !Mask::default().find(text).is_empty()
}

/// Whether a text holds a placeholder.
pub fn is_masked(text: &str) -> bool {
    text.contains('[') && PLACEHOLDERS.iter().any(|it| text.contains(it))
}

/// What is left of a text that may hold personal data, without that and without digits. It is the same
/// before and after any mask. None for a text that no mask would change.
pub fn remainder(text: &str) -> Option<String> {
    (numbers::may_be_in(text) && text.matches(is_digit).count() >= runs::MIN_DIGITS || is_in(text))
        .then(|| {
            let masked = Mask::default().masked(text).into_owned();
            let rest = PLACEHOLDERS.iter().fold(masked, |text, it| text.replace(it, ""));
            rest.replace(|c: char| is_digit(c) || !c.is_alphanumeric(), "")
        })
}

/// Masks the address of a page, or a message that may name one. A placeholder there ends in four
/// figures of a hash, which keep pages apart and are too few to give the data away.
pub fn mask_address(address: &mut String) {
    for (range, kind) in Mask::default().find_in(address, true).into_iter().rev() {
        let hash = xxh3_64(address[range.clone()].replace("%40", "@").as_bytes()) as u16;
        let name = PLACEHOLDERS[kind as usize].trim_matches(['[', ']']);
        address.replace_range(range, &format!("{name}-{hash:04x}"));
    }
}

/// Replaces personal data by placeholders.
///
/// One language may show that a number is a telephone's where the other does not. So a mask first
/// learns the numbers of all the texts, and then hides them wherever they stand.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mask {
    /// By their last digits, which stay the same with or without a country's code.
    known: BTreeMap<u32, Kind>,
}

impl Mask {
    /// A mask for these texts.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut known, by_shape) = (BTreeMap::new(), Self::default());
        for text in texts {
            let found = by_shape.find(text).into_iter().filter(|it| it.1 != Kind::Email);
            known.extend(
                found.filter_map(|(range, kind)| Some((numbers::ending(&text[range])?, kind))),
            );
        }
        Self { known }
    }

    /// Masks the text of some pages, and returns the mask.
    pub fn over(pages: &mut [Document]) -> Self {
        let mask = Self::of(pages.iter().flat_map(|page| &page.blocks).map(|it| &*it.text));
        pages.iter_mut().for_each(|page| mask.apply_to_page(page));
        mask
    }

    /// Masks the text of a page, and the addresses of its inline links.
    pub fn apply_to_page(&self, page: &mut Document) {
        let (markup, mut masked) = (std::mem::take(&mut page.markup), Vec::new());
        for block in &mut page.blocks {
            let spans = if markup.is_empty() { &[] } else { markup.of(block.markup_key()) };
            let spans = (!spans.is_empty()).then(|| self.masked_spans(spans, &block.text));
            self.apply(&mut block.text);
            masked.extend(spans.map(|spans| (block.markup_key(), spans)));
        }
        page.markup.extend(masked);
    }

    /// The spans that a text has once it is masked. None begins or ends within a placeholder.
    fn masked_spans(&self, spans: &[InlineSpan], text: &str) -> Vec<InlineSpan> {
        let found = self.find(text);
        let moved = |at: usize| {
            let passed = found.iter().take_while(|(range, _)| range.start < at);
            let (old, new) = passed.fold((0, 0), |(old, new), (range, kind)| {
                (range.end, new + range.start - old + PLACEHOLDERS[*kind as usize].len())
            });
            new + at.saturating_sub(old)
        };
        let hidden = |href: &str| match href.split_once(':') {
            Some((scheme, _)) if DIALLED.iter().any(|it| it.eq_ignore_ascii_case(scheme)) => {
                format!("{scheme}:{}", PLACEHOLDERS[Kind::Phone as usize])
            }
            _ => self.masked(href).into_owned(),
        };
        let spans = spans.iter().map(|InlineSpan { tag, bytes }| InlineSpan {
            tag: InlineTag { name: tag.name.clone(), href: tag.href.as_deref().map(hidden) },
            bytes: moved(bytes.start)..moved(bytes.end),
        });
        spans.filter(|span| !span.bytes.is_empty()).collect()
    }

    /// Masks a text.
    pub fn apply(&self, text: &mut String) {
        if let Cow::Owned(masked) = self.masked(text) {
            *text = masked;
        }
    }

    /// A text, masked.
    pub fn masked<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let (mut masked, mut copied) = (String::new(), 0);
        for (range, kind) in self.find(text) {
            masked.extend([&text[copied..range.start], PLACEHOLDERS[kind as usize]]);
            copied = range.end;
        }
        if copied == 0 { text.into() } else { (masked + &text[copied..]).into() }
    }

    fn find(&self, text: &str) -> Vec<Found> {
        self.find_in(text, false)
    }

    /// In order, and with no overlap.
    fn find_in(&self, text: &str, is_address: bool) -> Vec<Found> {
        let mut found = Vec::from_iter(addresses::find(text).map(|it| (it, Kind::Email)));
        if numbers::may_be_in(text) {
            found.extend(iban::find(text).map(|it| (it, Kind::Account)));
            numbers::find(text, &self.known, is_address, &mut found);
        }
        found.sort_by_key(|it| it.0.start);
        found.dedup_by(|later, first| {
            let overlaps = later.0.start < first.0.end;
            first.0.end = first.0.end.max(if overlaps { later.0.end } else { 0 });
            overlaps
        });
        found
    }
}
