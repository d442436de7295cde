//! What a page says beside its text: its language, and what it links to.

use diglot_address::language_code;
use diglot_core::{Document, Lang, Link, LinkKind};

use super::tag::Tag;
use super::tokenizer::Tokenizer;

/// Longer wording than this, in bytes, is not the name of a language.
const MAX_WORDING: usize = 80;

/// The one language that a `lang` attribute or a `Content-Language` names.
pub fn language(value: &str) -> Option<Lang> {
    let lang = value.parse().ok().or_else(|| Lang::from_name(value.trim()))?;
    (!value.contains(',') && !matches!(lang.language(), "und" | "mul" | "zxx")).then_some(lang)
}

/// Whether the `<meta>` that was just read sends the reader elsewhere within a few seconds.
pub fn redirects(tokens: &Tokenizer) -> bool {
    let value = tokens.http_equiv("refresh").unwrap_or_default();
    value.split_once([';', ',']).is_some_and(|(delay, url)| {
        delay.trim().parse().is_ok_and(|seconds: f32| seconds <= 5.0) && !url.trim().is_empty()
    })
}

pub struct Metadata<'a> {
    wanted: &'a [Lang],
    document: &'a mut Document,
    /// Whether the document's language is that of `<html>`, which outranks that of a `<meta>`.
    has_root_lang: bool,
    /// The open anchor's place among the links, while its wording may yet name a language.
    anchor: Option<usize>,
    wording: String,
}

impl<'a> Metadata<'a> {
    pub fn new(wanted: &'a [Lang], document: &'a mut Document) -> Self {
        Self { wanted, document, has_root_lang: false, anchor: None, wording: String::new() }
    }

    /// Takes the start tag that `tokens` has just read.
    pub fn start(&mut self, tag: Tag, tokens: &Tokenizer) {
        match tag {
            Tag::A => self.start_anchor(tokens),
            Tag::IMG => self.image(tokens),
            Tag::LINK => self.head_link(tokens),
            Tag::OTHER_VOID if tokens.name() == b"track" => {
                self.add(tokens, "src", LinkKind::Anchor, None);
            }
            Tag::BASE if self.document.base.is_none() => {
                self.document.base = tokens.attribute("href").map(|href| href.trim().to_owned());
            }
            Tag::HTML if !self.has_root_lang => {
                let value = tokens.attribute("lang").or_else(|| tokens.attribute("xml:lang"));
                let value = value.unwrap_or_default();
                self.document.machine_translated |= value.contains("-x-mtfrom-");
                if let Some(lang) = language(&value) {
                    (self.document.declared, self.has_root_lang) = (Some(lang), true);
                }
            }
            Tag::META if self.document.declared.is_none() => {
                let value = tokens.http_equiv("content-language");
                self.document.declared = value.and_then(|value| language(&value));
            }
            _ => {}
        }
    }

    /// Takes visible text, which may be the wording of a link.
    pub fn text(&mut self, text: &str) {
        if self.anchor.is_none() {
            return;
        }
        let text = text.trim_ascii();
        if self.wording.len() + text.len() > MAX_WORDING {
            self.anchor = None;
        } else {
            self.wording.push_str(text);
        }
    }

    pub fn end_anchor(&mut self) {
        if let Some(anchor) = self.anchor.take() {
            let link = &mut self.document.links[anchor];
            link.lang = named_language(&self.wording, self.wanted).or(link.lang);
        }
        self.wording.clear();
    }

    fn start_anchor(&mut self, tokens: &Tokenizer) {
        self.end_anchor();
        let hreflang = tokens.attribute("hreflang").and_then(|value| language(&value));
        let is_alternate = hreflang.is_some() && has_relation(tokens, "alternate");
        let kind = if is_alternate { LinkKind::Alternate } else { LinkKind::Anchor };
        let lang = hreflang.or_else(|| named_language(&tokens.attribute("title")?, self.wanted));
        let anchor = self.add(tokens, "href", kind, lang);
        self.anchor = anchor.filter(|_| hreflang.is_none());
    }

    fn image(&mut self, tokens: &Tokenizer) {
        if let Some(anchor) = self.anchor {
            let named = |name| named_language(&tokens.attribute(name)?, self.wanted);
            let link = &mut self.document.links[anchor];
            link.lang = link.lang.or_else(|| named("alt")).or_else(|| named("title"));
        }
        self.add(tokens, "src", LinkKind::Image, None);
    }

    fn head_link(&mut self, tokens: &Tokenizer) {
        self.document.machine_translated |= has_relation(tokens, "machine-translated-from");
        let lang = tokens.attribute("hreflang").and_then(|value| language(&value));
        if lang.is_some() && has_relation(tokens, "alternate") {
            self.add(tokens, "href", LinkKind::Alternate, lang);
        }
    }

    /// Adds a link and returns its place, unless it leads to no other resource.
    fn add(
        &mut self,
        tokens: &Tokenizer,
        attribute: &str,
        kind: LinkKind,
        lang: Option<Lang>,
    ) -> Option<usize> {
        let href = tokens.attribute(attribute)?;
        let href = href.trim_ascii();
        let opens = |start: &&str| {
            href.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
        };
        if href.is_empty() || ["#", "javascript:", "mailto:", "tel:", "data:"].iter().any(opens) {
            return None;
        }
        self.document.links.push(Link { href: href.to_owned(), kind, lang });
        Some(self.document.links.len() - 1)
    }
}

fn has_relation(tokens: &Tokenizer, relation: &str) -> bool {
    let relations = tokens.attribute("rel").unwrap_or_default();
    relations.split_ascii_whitespace().any(|it| it.eq_ignore_ascii_case(relation))
}

/// The language that the whole of `wording` names, but for brackets, bars and flags around it.
fn named_language(wording: &str, wanted: &[Lang]) -> Option<Lang> {
    let is_trimming = |c: char| c.is_whitespace() || "[]|/·«»<>-".contains(c) || c > '\u{ffff}';
    let wording = wording.trim_matches(is_trimming);
    if wording.is_empty() {
        return None;
    }
    language_code(wording, wanted).or_else(|| Lang::from_name(wording))
}
