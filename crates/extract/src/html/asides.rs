//! Text that a page keeps in attributes, and shows or speaks all the same.

use std::borrow::Cow;

use super::tag::Tag;
use super::tokenizer::Tokenizer;

/// The description, alt text, placeholder or button's label in the tag that was just read.
pub fn of<'h>(tag: Tag, tokens: &Tokenizer<'h>) -> Option<Cow<'h, str>> {
    let is =
        |name, value: &str| tokens.attribute(name).is_some_and(|it| it.eq_ignore_ascii_case(value));
    let text = match tag {
        Tag::META if is("name", "description") => tokens.attribute("content"),
        Tag::META => None,
        Tag::IMG => tokens.attribute("alt").filter(|_| !is("aria-hidden", "true")),
        _ if is("type", "submit") || is("type", "button") => tokens.attribute("value"),
        _ => tokens.attribute("placeholder"),
    };
    text.filter(|text| is_written(text))
}

/// Whether a person wrote the text. Programs fill these attributes with the names of files, with
/// markup, and with the first so many letters of the page.
fn is_written(text: &str) -> bool {
    let text = text.trim();
    let is_cut =
        text.len() > 80 && ["…", "...", "…]", "...]"].iter().any(|end| text.ends_with(end));
    text.contains(char::is_alphabetic) && !is_name(text) && !is_cut && !text.contains(['<', '{'])
}

/// Whether the text names a file or a site, as `IMG_1`, `a.jpg`, `photo-3` and `top-banner-wide` do.
fn is_name(text: &str) -> bool {
    if text.contains(' ') {
        return false;
    }
    let has_extension = text
        .split('.')
        .skip(1)
        .any(|part| part.bytes().take(2).filter(u8::is_ascii_alphabetic).count() == 2);
    let is_slug = text.is_ascii()
        && match text.matches(['-', '/']).count() {
            0 => false,
            1 => text.contains(char::is_numeric),
            _ => text.contains(char::is_numeric) || !text.starts_with(char::is_uppercase),
        };
    text.contains('_') || text.starts_with('/') || has_extension || is_slug
}
