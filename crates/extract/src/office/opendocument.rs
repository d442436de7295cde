//! OpenDocument texts, presentations and spreadsheets, which all hold their paragraphs the same way.

use diglot_core::{BlockKind, Reason};

use super::package::Package;
use super::paragraphs::{self, Role};
use super::style::{Style, Styles};
use super::xml::{Element, each_element};
use crate::blocks::Blocks;
use crate::inline::Level;
use crate::refusal::Refusal;

pub const CONTENT: &str = "content.xml";

pub fn read(package: &mut Package, blocks: &mut Blocks) -> Result<(), Refusal> {
    if package.text("META-INF/manifest.xml")?.contains("encryption-data") {
        return Err(Refusal::new(Reason::Encrypted, "an OpenDocument file"));
    }
    let (shared, mut margins) = (package.text("styles.xml")?, Definitions::default());
    each_element(&shared, |element| margins.note(&element))?;
    // The two parts give the same names to styles of their own, and define them before any use.
    let mut body = margins.clone();
    let mut has_pages = true;
    paragraphs::read(&package.text(CONTENT)?, blocks, |element| {
        has_pages &= !matches!(element.name(), "presentation" | "spreadsheet");
        body.note(element);
        role(element, &body.styles)
    })?;
    // Headers and footers belong to the page styles. Those of slides and sheets are only prompts.
    if has_pages {
        let before = blocks.len();
        paragraphs::read(&shared, blocks, |element| role(element, &margins.styles))?;
        blocks.mark_boilerplate_from(before);
    }
    Ok(())
}

/// The styles so far, and the name of the one that is being defined.
#[derive(Clone, Default)]
struct Definitions {
    styles: Styles,
    name: Option<String>,
}

impl Definitions {
    fn note(&mut self, element: &Element) {
        let style = match element.name() {
            "style" => {
                self.name = element.attribute("name");
                let base = element.attribute("parent-style-name");
                self.name.iter().for_each(|name| self.styles.reset(name, base.clone()));
                return;
            }
            // These have text properties too, such as the font of a bullet.
            "list-style" | "outline-style" | "default-style" => return self.name = None,
            name if name.starts_with("list-level") => return self.name = None,
            "text-properties" => Style {
                level: level(element),
                is_struck: element.attribute("text-line-through-style").map(|line| line != "none"),
                is_hidden: element.attribute("display").map(|display| display == "none"),
                ..Style::in_font(
                    element.attribute("font-name").or(element.attribute("font-family")),
                )
            },
            "table-properties" if element.has("display", "false") => Style::hidden(true),
            "drawing-page-properties" if element.has("visibility", "hidden") => Style::hidden(true),
            _ => return,
        };
        self.name.iter().for_each(|name| self.styles.define(name, style));
    }
}

/// The level that a position such as `super 58%` or `-33% 58%` stands for.
fn level(properties: &Element) -> Option<Level> {
    Some(match properties.attribute("text-position")?.split(' ').next()? {
        "0%" => Level::Base,
        position if position == "sub" || position.starts_with('-') => Level::Lowered,
        _ => Level::Raised,
    })
}

fn role(element: &Element, styles: &Styles) -> Role {
    let style =
        || element.attribute("style-name").map(|name| styles.get(&name)).unwrap_or_default();
    match element.name() {
        "body" | "master-styles" => Role::Run,
        "p" => Role::Paragraph(style()),
        "h" => {
            let level = element.attribute("outline-level").and_then(|level| level.parse().ok());
            let heading = BlockKind::Heading(level.unwrap_or(1).clamp(1, 6));
            Role::Paragraph(Style::of_kind(heading).over(style()))
        }
        "span" => Role::Styles(Style { kind: None, ..style() }, 0),
        "page" | "table" if style().is_hidden == Some(true) => Role::Hidden,
        "section" if element.has("display", "none") => Role::Hidden,
        "hidden-text" if !element.has("is-hidden", "false") => Role::Hidden,
        "hidden-paragraph" if element.has("is-hidden", "true") => {
            Role::Styles(Style::hidden(true), 1)
        }
        "frame" => match element.attribute("class").as_deref() {
            _ if element.has("placeholder", "true") => Role::Hidden,
            Some("page-number" | "date-time") => Role::Hidden,
            Some("header" | "footer") => Role::Styles(Style::furniture(), 0),
            Some("title") => Role::Styles(Style::of_kind(BlockKind::Heading(1)), 0),
            _ => Role::Other,
        },
        "index-body" => Role::Styles(Style::contents(), 0),
        "list-item" => Role::Styles(Style::of_kind(BlockKind::ListItem), 0),
        "table-cell" if element.has("value-type", "error") => Role::Hidden,
        "table-cell" => Role::Styles(Style::of_kind(BlockKind::Cell), 0),
        "s" => Role::Character(' '),
        "tab" => Role::Character('\t'),
        "line-break" => Role::Character('\n'),
        "annotation"
        | "tracked-changes"
        | "note-citation"
        | "ruby-text"
        | "number"
        | "page-number"
        | "covered-table-cell"
        | "content-validations" => Role::Hidden,
        // What names, describes or encodes a picture. `text:title` is a field with the document's.
        "title" if element.prefix() == Some("svg") => Role::Hidden,
        "desc" | "binary-data" => Role::Hidden,
        _ => Role::Other,
    }
}
