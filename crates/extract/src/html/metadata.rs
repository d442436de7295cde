//! What a page says beside its text: its language, its terms, and what it links to.

use diglot_address::language_code;
use diglot_core::{Document, Lang, Link, LinkKind};

use super::refresh::Refresh;
use super::tag::Tag;
use super::tokenizer::{Token, Tokenizer};
use super::unescape;
use crate::licence::{Statements, is_credit};
use crate::terms;

/// Longer wording than this, in bytes, is not the name of a language.
const MAX_WORDING: usize = 80;

/// The names of the `<meta>` elements that state a licence.
const LICENCE_NAMES: [&str; 4] = ["license", "dcterms.license", "dc.license", "dc.rights.license"];

/// The one language that a `lang` attribute or a `Content-Language` names.
pub fn language(value: &str) -> Option<Lang> {
    let lang = value.parse().ok().or_else(|| Lang::from_name(value.trim()))?;
    (!value.contains(',') && !matches!(lang.language(), "und" | "mul" | "zxx")).then_some(lang)
}

/// Whether the `<meta>` that was just read sends the reader elsewhere within a few seconds.
pub fn redirects(tokens: &Tokenizer) -> bool {
    let value = tokens.http_equiv("refresh").unwrap_or_default();
    Refresh::parse(&value).is_some_and(|refresh| refresh.is_prompt)
}

pub struct Metadata<'a> {
    wanted: &'a [Lang],
    document: &'a mut Document,
    /// Whether the document's language is that of `<html>`, which outranks that of a `<meta>`.
    has_root_lang: bool,
    /// Whether a `<meta>` has opted out, which no other can take back.
    has_opted_out: bool,
    statements: Statements,
    /// The open anchor's place among the links, while its wording may yet name a language.
    anchor: Option<usize>,
    wording: String,
}

impl<'a> Metadata<'a> {
    pub fn new(wanted: &'a [Lang], document: &'a mut Document) -> Self {
        Self {
            wanted,
            document,
            has_root_lang: false,
            has_opted_out: false,
            statements: Statements::default(),
            anchor: None,
            wording: String::new(),
        }
    }

    /// Takes the start tag that `tokens` has just read.
    pub fn start(&mut self, tag: Tag, tokens: &Tokenizer) {
        match tag {
            Tag::A => self.start_anchor(tokens),
            Tag::IMG => self.image(tokens),
            Tag::LINK => self.head_link(tokens),
            Tag::OPTION => self.start_option(tokens),
            Tag::OTHER_VOID if is_named(tokens, "area") => {
                self.start_anchor(tokens);
                self.text(&tokens.attribute("alt").unwrap_or_default());
                self.end_anchor();
            }
            Tag::OTHER_VOID if is_named(tokens, "track") || is_named(tokens, "frame") => {
                self.add(tokens, "src", LinkKind::Anchor, None);
            }
            Tag::BASE if self.document.base.is_none() => {
                self.document.base = tokens.attribute("href").map(|href| href.trim().to_owned());
            }
            Tag::HTML if !self.has_root_lang => {
                let value = tokens.attribute("lang").or_else(|| tokens.attribute("xml:lang"));
                let value = value.unwrap_or_default();
                if value.contains("-x-mtfrom-") {
                    self.document.machine_translated = Some(format!("<html lang=\"{value}\">"));
                }
                if let Some(lang) = language(&value) {
                    (self.document.declared, self.has_root_lang) = (Some(lang), true);
                }
            }
            Tag::META => self.meta(tokens),
            _ => {}
        }
    }

    fn meta(&mut self, tokens: &Tokenizer) {
        if self.document.declared.is_none() {
            let value = tokens.http_equiv("content-language");
            self.document.declared = value.and_then(|value| language(&value));
        }
        self.refresh(tokens);
        let Some(name) = tokens.attribute("name") else { return };
        let content = || tokens.attribute("content").unwrap_or_default();
        if LICENCE_NAMES.iter().any(|it| it.eq_ignore_ascii_case(&name)) {
            self.state_licence(&content(), true);
        }
        // What the page says overrules its headers and its host.
        let from_outside = std::mem::replace(&mut self.document.opted_out, self.has_opted_out);
        let is_reservation = name.eq_ignore_ascii_case("tdm-reservation");
        if terms::is_addressed(&name) {
            terms::apply(&content(), self.document);
        }
        self.has_opted_out = self.document.opted_out || (is_reservation && content().trim() == "1");
        let is_released = is_reservation && content().trim() == "0";
        self.document.opted_out = self.has_opted_out || (from_outside && !is_released);
    }

    fn state_licence(&mut self, statement: &str, is_in_head: bool) {
        self.statements.add(statement, is_in_head);
        self.document.licence = self.statements.licence();
    }

    fn refresh(&mut self, tokens: &Tokenizer) {
        let value = tokens.http_equiv("refresh").unwrap_or_default();
        self.document.links.extend(Refresh::parse(&value).map(|refresh| refresh.link()));
    }

    /// Takes an `<iframe>`, `<noscript>` or the like that `tokens` has just read. Its `markup` is no
    /// text of the page, but a visitor without scripts or frames may follow its links.
    pub fn fallback(&mut self, tokens: &Tokenizer, markup: &str) {
        self.add(tokens, "src", LinkKind::Anchor, None);
        let (mut tokens, outer) = (Tokenizer::new(markup), self.anchor.take());
        let wording = std::mem::take(&mut self.wording);
        while let Some(token) = tokens.next() {
            match token {
                Token::Start { tag: Tag::A, .. } => self.start_anchor(&tokens),
                Token::Start { tag: Tag::META, .. } => self.refresh(&tokens),
                Token::Start { tag: Tag::FALLBACK, .. } => {
                    self.add(&tokens, "src", LinkKind::Anchor, None);
                }
                Token::Text(text) => self.text(&unescape(text)),
                Token::End(Tag::A) => self.end_anchor(),
                _ => {}
            }
        }
        self.end_anchor();
        (self.anchor, self.wording) = (outer, wording);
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
        let relations = tokens.attribute("rel").unwrap_or_default();
        if has_relation(&relations, "license") && !is_credit(tokens.behind()) {
            self.state_licence(&tokens.attribute("href").unwrap_or_default(), false);
        }
        let is_alternate = hreflang.is_some() && has_relation(&relations, "alternate");
        let kind = match is_alternate {
            true => LinkKind::Alternate,
            false if has_relation(&relations, "nofollow") => LinkKind::NoFollow,
            false => LinkKind::Anchor,
        };
        let lang = hreflang.or_else(|| named_language(&tokens.attribute("title")?, self.wanted));
        let anchor = self.add(tokens, "href", kind, lang);
        self.anchor = anchor.filter(|_| hreflang.is_none());
    }

    /// A menu whose values are addresses is one of links.
    fn start_option(&mut self, tokens: &Tokenizer) {
        self.end_anchor();
        if tokens.attribute("value").is_some_and(|value| is_address(value.trim())) {
            self.anchor = self.add(tokens, "value", LinkKind::Anchor, None);
        }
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
        let relations = tokens.attribute("rel").unwrap_or_default();
        if has_relation(&relations, "license") {
            self.state_licence(&tokens.attribute("href").unwrap_or_default(), true);
        }
        if has_relation(&relations, "machine-translated-from") {
            self.document.machine_translated =
                Some("<link rel=\"machine-translated-from\">".into());
        }
        let lang = tokens.attribute("hreflang").and_then(|value| language(&value));
        if lang.is_some() && has_relation(&relations, "alternate") {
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

fn is_named(tokens: &Tokenizer, name: &str) -> bool {
    tokens.name().eq_ignore_ascii_case(name.as_bytes())
}

/// Whether the value of an `<option>` can be nothing but an address, unlike `Europe/Paris`.
fn is_address(value: &str) -> bool {
    let path = value.split(['?', '#']).next().unwrap_or_default();
    ["/", "./", "../", "?", "http://", "https://"].iter().any(|start| value.starts_with(start))
        || ["/", ".htm", ".html", ".php", ".asp", ".aspx", ".jsp"]
            .iter()
            .any(|it| path.ends_with(it))
}

fn has_relation(relations: &str, relation: &str) -> bool {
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
