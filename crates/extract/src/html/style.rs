//! What an element's name and attributes say of its text, in the absence of style sheets.

use diglot_address::language_code;
use diglot_core::Lang;

use super::display::{self, Display};
use super::elements::Element;
use super::metadata::language;
use super::tag::Tag;
use super::tokenizer::Tokenizer;
use crate::inline::{Level, Sight, Style};

/// Applies the start tag that `tokens` has just read to its element, which has its parent's style.
pub fn apply(element: &mut Element, tag: Tag, tokens: &Tokenizer, wanted: &[Lang]) {
    let mut own = Style::default();
    let (mut is_icon, mut is_mark) = (false, false);
    for &(name, value) in tokens.attributes() {
        match name {
            b"lang" | b"xml:lang" | b"LANG" => own.lang = language(value).unwrap_or_default(),
            b"data-lang" => own.lang = asked_for(value, wanted).unwrap_or(own.lang),
            // A hidden block is a tab or a panel, which its reader opens.
            _ if element.is_block => {}
            b"epub:type" | b"role" if is_print_mark(value) => is_mark = true,
            b"hidden" => own.sight = Sight::Hidden,
            b"style" => own.sight = sight_in_style(value).unwrap_or(own.sight),
            b"aria-hidden" if value == "true" && own.sight == Sight::Shown => {
                own.sight = Sight::Decoration;
            }
            b"href" => element.leads_within = value.starts_with('#'),
            b"class" => is_icon = read_classes(value, wanted, &mut own),
            _ => {}
        }
    }
    let style = &mut element.style;
    if element.is_block {
        if own.lang != Lang::UND {
            element.lang = own.lang;
        } else if style.lang != Lang::UND {
            element.lang = style.lang;
        }
        *style = Style::default();
        return;
    }
    // These have no `Tag` of their own, since the boilerplate models know tags by their numbers.
    match tokens.name() {
        b"sup" | b"SUP" => style.level = Level::Raised,
        b"sub" | b"SUB" => style.level = Level::Lowered,
        b"del" | b"DEL" => element.unseen = true,
        b"s" | b"S" | b"strike" | b"STRIKE" | b"mat-icon" | b"md-icon" => own.sight = Sight::Never,
        _ if is_mark => own.sight = Sight::Never,
        _ if tag == Tag::A && style.level == Level::Raised => style.level = Level::Note,
        _ if is_icon && own.sight == Sight::Decoration => own.sight = Sight::Never,
        _ => {}
    }
    if own.sight != Sight::Shown && style.sight != Sight::Never {
        style.sight = own.sight;
    }
    if own.lang != Lang::UND {
        style.lang = own.lang;
    }
}

/// Applies the classes that mean the same on most sites, and says whether one is an icon's.
fn read_classes(classes: &str, wanted: &[Lang], own: &mut Style) -> bool {
    let (mut is_icon, mut display) = (false, None);
    for class in classes.split_ascii_whitespace() {
        display = display.max(display::of(class));
        match class {
            "sr-only"
            | "visually-hidden"
            | "visuallyhidden"
            | "screen-reader-text"
            | "element-invisible"
            | "show-for-sr"
            | "wb-inv"
            | "govuk-visually-hidden" => {
                own.sight = Sight::Spoken;
            }
            "headerlink" | "mw-editsection" | "katex-html" | "pagenum" => own.sight = Sight::Never,
            "line-through" | "text-decoration-line-through" => own.sight = Sight::Never,
            _ if class.starts_with("material-icons") || class.starts_with("material-symbols") => {
                own.sight = Sight::Never;
            }
            _ if class.starts_with("icon") || class.ends_with("icon") => is_icon = true,
            _ if (class.len() == 2 || class.starts_with("lang")) && own.lang == Lang::UND => {
                let code = class.split_once(['-', '_']).map_or(class, |(_, code)| code);
                own.lang = asked_for(code, wanted).unwrap_or_default();
            }
            _ => {}
        }
    }
    match display {
        Some(Display { is_hidden: true, .. }) if own.sight != Sight::Never => {
            own.sight = Sight::Hidden
        }
        Some(Display { from: 1.., .. }) if own.sight == Sight::Spoken => own.sight = Sight::Shown,
        _ => {}
    }
    is_icon
}

/// Whether an element holds the number of a printed page, or the mark of a note.
fn is_print_mark(roles: &str) -> bool {
    let mut roles = roles.split_ascii_whitespace().map(|role| role.trim_start_matches("doc-"));
    roles.any(|role| matches!(role, "pagebreak" | "noteref"))
}

/// What a `style` attribute does to its text, if it hides it or strikes it out.
fn sight_in_style(style: &str) -> Option<Sight> {
    style.split(';').filter_map(|rule| rule.split_once(':')).find_map(|(property, value)| {
        let is = |text: &str, word: &str| {
            text.trim_ascii_start()
                .get(..word.len())
                .is_some_and(|it| it.eq_ignore_ascii_case(word))
        };
        let is_hidden = (is(property, "display") && is(value, "none"))
            || (is(property, "visibility") && is(value, "hidden"));
        let is_struck =
            is(property, "text-decoration") && value.split(' ').any(|it| is(it, "line-through"));
        is_hidden.then_some(Sight::Hidden).or(is_struck.then_some(Sight::Never))
    })
}

/// Outside `lang`, a code may name anything, such as a programming language.
fn asked_for(code: &str, wanted: &[Lang]) -> Option<Lang> {
    let may_be = wanted.iter().any(|it| code.starts_with(it.language()));
    let lang = may_be.then(|| language_code(code, wanted)).flatten();
    lang.filter(|&lang| wanted.iter().any(|it| it.same_language(lang)))
}
