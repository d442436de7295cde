//! OpenDocument text. Presentations and spreadsheets hold their paragraphs the same way.

use diglot_core::{BlockKind, Reason};
use foldhash::HashMap;

use super::package::Package;
use super::paragraphs::{self, Role, kind_of_style};
use super::xml::Element;
use crate::blocks::Blocks;
use crate::inline::Level;
use crate::refusal::Refusal;

pub const CONTENT: &str = "content.xml";

pub fn read(package: &mut Package, blocks: &mut Blocks) -> Result<(), Refusal> {
    if package.text("META-INF/manifest.xml")?.contains("encryption-data") {
        return Err(Refusal::new(Reason::Encrypted, "an OpenDocument file"));
    }
    // A file defines its styles before it uses them.
    let (mut levels, mut style) = (HashMap::<String, Level>::default(), String::new());
    let mut role = |element: &Element| {
        match element.name() {
            "style" => style = element.attribute("name").unwrap_or_default(),
            "text-properties" => levels.extend(level(element).map(|it| (style.clone(), it))),
            "span" => {
                let level = element.attribute("style-name").and_then(|name| levels.get(&name));
                return level.map_or(Role::Other, |&level| Role::Shifted(level));
            }
            _ => {}
        }
        role(element)
    };
    paragraphs::read(&package.text(CONTENT)?, blocks, &mut role)?;
    let margins = blocks.len();
    // Headers and footers belong to the page styles.
    paragraphs::read(&package.text("styles.xml")?, blocks, role)?;
    blocks.mark_boilerplate_from(margins);
    Ok(())
}

/// The level that a position such as `super 58%` or `-33% 58%` stands for.
fn level(properties: &Element) -> Option<Level> {
    match properties.attribute("text-position")?.split(' ').next()? {
        "0%" => None,
        position if position == "sub" || position.starts_with('-') => Some(Level::Lowered),
        _ => Some(Level::Raised),
    }
}

fn role(element: &Element) -> Role {
    match element.name() {
        "body" | "master-styles" => Role::Run,
        "p" => {
            Role::Paragraph(element.attribute("style-name").and_then(|name| kind_of_style(&name)))
        }
        "h" => {
            let level = element.attribute("outline-level").and_then(|level| level.parse().ok());
            Role::Paragraph(Some(BlockKind::Heading(level.unwrap_or(1).clamp(1, 6))))
        }
        "list-item" => Role::Container(BlockKind::ListItem),
        "table-cell" => Role::Container(BlockKind::Cell),
        "s" | "tab" => Role::Character(' '),
        "line-break" => Role::Character('\n'),
        "annotation" | "tracked-changes" | "note-citation" | "ruby-text" => Role::Hidden,
        // What describes or encodes a picture.
        "desc" | "binary-data" => Role::Hidden,
        _ => Role::Other,
    }
}
