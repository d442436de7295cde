//! Word's documents (ECMA-376).
//!
//! The language that a file states is that of its author's spelling checker, and translations
//! usually keep their original's, so it is not read.

use diglot_core::BlockKind;
use foldhash::HashMap;

use super::package::Package;
use super::paragraphs::{self, Role, kind_of_style};
use super::xml::{Element, each_element};
use crate::blocks::Blocks;
use crate::inline::Level;
use crate::refusal::Refusal;

/// The name of the part that holds the text. Word for the web numbers it.
pub fn body(package: &Package) -> Option<String> {
    ["", "2"].map(|n| format!("word/document{n}.xml")).into_iter().find(|name| package.has(name))
}

pub fn read(package: &mut Package, body: &str, blocks: &mut Blocks) -> Result<(), Refusal> {
    let styles = styles(&package.text("word/styles.xml")?)?;
    let role = |element: &Element| match element.name() {
        "p" => Role::Paragraph(None),
        "tc" => Role::Container(BlockKind::Cell),
        "numPr" => Role::Style(BlockKind::ListItem),
        "pStyle" => {
            let id = element.attribute("val").unwrap_or_default();
            styles.get(&id).copied().or(kind_of_style(&id)).map_or(Role::Other, Role::Style)
        }
        "t" => Role::Run,
        "vertAlign" => Role::Shifts(match element.attribute("val").as_deref() {
            Some("superscript") => Level::Raised,
            Some("subscript") => Level::Lowered,
            _ => Level::Base,
        }),
        "vanish" if !matches!(element.attribute("val").as_deref(), Some("0" | "false" | "off")) => {
            Role::Hides
        }
        "tab" | "ptab" => Role::Character(' '),
        "br" | "cr" => Role::Character('\n'),
        "noBreakHyphen" => Role::Character('\u{2011}'),
        // Tracked changes read as accepted. A fallback repeats a text box for older programs.
        "del" | "moveFrom" | "pPrChange" | "Fallback" | "rt" => Role::Hidden,
        _ => Role::Other,
    };
    for part in [body, "word/footnotes.xml", "word/endnotes.xml"] {
        paragraphs::read(&package.text(part)?, blocks, role)?;
    }
    let margins = blocks.len();
    // A section has at most three of each: for odd pages, even pages and the first.
    for part in (1..=3).flat_map(|n| ["header", "footer"].map(|name| format!("word/{name}{n}.xml")))
    {
        paragraphs::read(&package.text(&part)?, blocks, role)?;
    }
    blocks.mark_boilerplate_from(margins);
    Ok(())
}

/// The kind of each style, by id. Ids are translated with the program, but names are not.
fn styles(xml: &str) -> Result<HashMap<String, BlockKind>, Refusal> {
    let (mut kinds, mut id) = (HashMap::default(), None);
    each_element(xml, |element| match element.name() {
        "style" => id = element.attribute("styleId"),
        "name" => {
            kinds.extend(id.take().zip(element.attribute("val").and_then(|n| kind_of_style(&n))))
        }
        _ => {}
    })?;
    Ok(kinds)
}
