//! Word's documents (ECMA-376).
//!
//! The language that a file states is that of its author's spelling checker, and translations
//! usually keep their original's, so it is not read.

use diglot_core::BlockKind;

use super::emphasis::{linked_by, with_anchor};
use super::package::Package;
use super::paragraphs::{self, Role};
use super::relationships::Relationships;
use super::style::{Style, Styles};
use super::symbols::Font;
use super::xml::{Element, each_element};
use crate::blocks::Blocks;
use crate::refusal::Refusal;

/// The name of the part that holds the text. Word for the web numbers it.
pub fn body(package: &Package) -> Option<String> {
    ["", "2"].map(|n| format!("word/document{n}.xml")).into_iter().find(|name| package.has(name))
}

pub fn read(package: &mut Package, body: &str, blocks: &mut Blocks) -> Result<(), Refusal> {
    let styles = styles(&package.text("word/styles.xml")?)?;
    let named = |element: &Element| styles.get(&element.attribute("val").unwrap_or_default());
    let role = |element: &Element, links: &Relationships| match element.name() {
        "p" => Role::Paragraph(Style::default()),
        "tc" => Role::Styles(Style::of_kind(BlockKind::Cell), 0),
        "numPr" => Role::Styles(Style::of_kind(BlockKind::ListItem), 2),
        "pStyle" => Role::Styles(named(element).without_emphasis(), 2),
        "rStyle" => Role::Styles(named(element), 2),
        "rPr" => Role::Properties,
        "t" => Role::Run,
        "sym" => symbol(element).map_or(Role::Other, Role::Character),
        // Contents that have no style of their own link to their headings, or lead on with dots.
        "hyperlink"
            if element
                .attribute("anchor")
                .is_some_and(|it| it.starts_with('_') && !it.starts_with("_Ref")) =>
        {
            Role::Styles(Style::contents(), 1)
        }
        "hyperlink" => {
            let address = links.address(element).unwrap_or_default();
            Role::Link(with_anchor(address, element.attribute("anchor").as_deref()))
        }
        "fldSimple" => {
            element.attribute("instr").and_then(|it| linked_by(&it)).map_or(Role::Other, Role::Link)
        }
        "instrText" => Role::Instruction,
        "fldChar" => Role::Field(element.has("fldCharType", "separate")),
        "tab" if element.has("leader", "dot") => Role::Styles(Style::contents(), 3),
        "tab" | "ptab" => Role::Character('\t'),
        "br" | "cr" => Role::Character('\n'),
        "noBreakHyphen" => Role::Character('\u{2011}'),
        "framePr" if element.attribute("dropCap").is_some_and(|it| it != "none") => Role::Initial,
        "showingPlcHdr" => Role::Styles(Style::hidden(true), 2),
        // The parts of an equation.
        "sup" => Role::Styles(Style::aligned("superscript"), 0),
        "sub" => Role::Styles(Style::aligned("subscript"), 0),
        "num" => Role::Term(""),
        "den" => Role::Term("/"),
        "rad" => Role::Term("√"),
        "d" => Role::Brackets,
        // Tracked changes read as accepted. A fallback repeats a text box for older programs.
        "del" | "moveFrom" => Role::Deleted,
        "pPrChange" | "rPrChange" | "Fallback" | "rt" => Role::Hidden,
        _ => property(element).map_or(Role::Other, |style| Role::Styles(style, 2)),
    };
    let mut read = |part: &str, blocks: &mut Blocks| {
        // Links that cannot be read cost their addresses, and not the text.
        let links = blocks.tagger.as_ref().and_then(|_| Relationships::of(package, part).ok());
        let links = links.unwrap_or_default();
        paragraphs::read(&package.text(part)?, blocks, |element| role(element, &links))
    };
    for part in [body, "word/footnotes.xml", "word/endnotes.xml"] {
        read(part, blocks)?;
    }
    let margins = blocks.len();
    // A section has at most three of each: for odd pages, even pages and the first.
    for part in (1..=3).flat_map(|n| ["header", "footer"].map(|name| format!("word/{name}{n}.xml")))
    {
        read(&part, blocks)?;
    }
    blocks.mark_boilerplate_from(margins);
    Ok(())
}

/// What a property of a run says, in the text or in the definition of a style.
fn property(element: &Element) -> Option<Style> {
    Some(match element.name() {
        "vertAlign" => Style::aligned(&element.attribute("val")?),
        "vanish" => Style::hidden(element.flag("val") != Some(false)),
        "position" if element.attribute("val")?.parse::<i32>().ok()? >= 4 => {
            Style::aligned("superscript")
        }
        "strike" | "dstrike" if element.flag("val") != Some(false) => Style::struck(true),
        "strike" => Style::struck(false),
        name @ ("b" | "i") => Style::emphasised(name, element.flag("val") != Some(false)),
        "u" => Style::emphasised("u", !element.has("val", "none")),
        "rFonts" => Style::in_font(element.attribute("ascii").or(element.attribute("asciiTheme"))),
        _ => return None,
    })
}

fn symbol(element: &Element) -> Option<char> {
    let code = u32::from_str_radix(&element.attribute("char")?, 16).ok()?;
    Font::named(&element.attribute("font")?).drawn(char::from_u32(code)?)
}

/// The styles by id. Ids are translated with the program, but names are not.
fn styles(xml: &str) -> Result<Styles, Refusal> {
    let (mut styles, mut id) = (Styles::default(), None);
    each_element(xml, |element| match (element.name(), &id) {
        ("style", _) => id = element.attribute("styleId"),
        // What follows in this style is how it was before a tracked change.
        ("rPrChange", _) => id = None,
        ("name", Some(id)) => {
            let name = element.attribute("val").unwrap_or_default();
            styles.define(id, Style::built_in(&name).over(Style::built_in(id)));
        }
        ("basedOn", Some(id)) => styles.base(id, element.attribute("val")),
        (_, Some(id)) => property(&element).into_iter().for_each(|it| styles.define(id, it)),
        _ => {}
    })?;
    Ok(styles)
}
