//! OpenDocument text. Presentations and spreadsheets hold their paragraphs the same way.

use diglot_core::{BlockKind, Reason};

use super::package::Package;
use super::paragraphs::{self, Role, kind_of_style};
use super::xml::Element;
use crate::blocks::Blocks;
use crate::refusal::Refusal;

pub const CONTENT: &str = "content.xml";

pub fn read(package: &mut Package, blocks: &mut Blocks) -> Result<(), Refusal> {
    if package.text("META-INF/manifest.xml")?.contains("encryption-data") {
        return Err(Refusal::new(Reason::Encrypted, "an OpenDocument file"));
    }
    paragraphs::read(&package.text(CONTENT)?, blocks, role)?;
    let margins = blocks.len();
    // Headers and footers belong to the page styles.
    paragraphs::read(&package.text("styles.xml")?, blocks, role)?;
    blocks.mark_boilerplate_from(margins);
    Ok(())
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
