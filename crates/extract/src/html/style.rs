//! What an element's name and attributes say of its text, in the absence of style sheets.

use diglot_address::language_code;
use diglot_core::Lang;

use super::elements::Element;
use super::metadata::language;
use super::tag::Tag;
use super::tokenizer::Tokenizer;
use crate::inline::{Level, Sight, Style};

/// Applies the start tag that `tokens` has just read to its element, which has its parent's style.
pub fn apply(element: &mut Element, tag: Tag, tokens: &Tokenizer, wanted: &[Lang]) {
    let mut own = Style::default();
    let mut is_icon = false;
    for &(name, value) in tokens.attributes() {
        match name {
            b"lang" | b"xml:lang" | b"LANG" => own.lang = language(value).unwrap_or_default(),
            b"data-lang" => own.lang = asked_for(value, wanted).unwrap_or(own.lang),
            // A hidden block is a tab or a panel, which its reader opens.
            _ if element.is_block => {}
            b"hidden" => own.sight = Sight::Hidden,
            b"style" if hides(value) => own.sight = Sight::Hidden,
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
    let mut is_icon = false;
    for class in classes.split_ascii_whitespace() {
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
            // `hidden md:inline` hides only on a telephone.
            "hidden" | "is-hidden" | "d-none" if !is_responsive(classes) => {
                own.sight = Sight::Hidden
            }
            "headerlink" | "mw-editsection" | "katex-html" => own.sight = Sight::Never,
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
    is_icon
}

fn is_responsive(classes: &str) -> bool {
    [":", "-inline", "-block", "-flex"].iter().any(|part| classes.contains(part))
}

fn hides(style: &str) -> bool {
    style.split(';').filter_map(|rule| rule.split_once(':')).any(|(property, value)| {
        let is = |text: &str, word: &str| {
            text.trim_ascii_start()
                .get(..word.len())
                .is_some_and(|it| it.eq_ignore_ascii_case(word))
        };
        (is(property, "display") && is(value, "none"))
            || (is(property, "visibility") && is(value, "hidden"))
    })
}

/// Outside `lang`, a code may name anything, such as a programming language.
fn asked_for(code: &str, wanted: &[Lang]) -> Option<Lang> {
    let may_be = wanted.iter().any(|it| code.starts_with(it.language()));
    let lang = may_be.then(|| language_code(code, wanted)).flatten();
    lang.filter(|&lang| wanted.iter().any(|it| it.same_language(lang)))
}
