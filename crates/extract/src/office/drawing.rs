//! DrawingML: the text of shapes, tables, diagrams and charts on slides and sheets.

use std::cmp::Ordering;

use diglot_core::BlockKind;

use super::paragraphs::Role;
use super::style::Style;
use super::symbols::Font;
use super::xml::Element;
use crate::inline::Level;

pub fn role(element: &Element) -> Role {
    let is_set = |name| element.flag(name) == Some(true);
    match element.name() {
        "p" => Role::Paragraph(Style::default()),
        "t" => Role::Run,
        "br" => Role::Character('\n'),
        // A cell that was merged into its neighbour may keep its text.
        "tc" if is_set("hMerge") || is_set("vMerge") => Role::Hidden,
        "tc" => Role::Styles(Style::of_kind(BlockKind::Cell), 0),
        "rPr" => {
            let is_struck = element.attribute("strike").map(|strike| strike != "noStrike");
            Role::Styles(Style { is_struck, ..Style::at(level(element)) }, 1)
        }
        "latin" => Role::Styles(Style::in_font(element.attribute("typeface")), 2),
        "sym" => {
            let font = element.attribute("typeface").map(|name| Font::named(&name));
            let symbol_font = font.filter(|&font| font != Font::Text);
            Role::Styles(Style { symbol_font, ..Style::default() }, 2)
        }
        "cNvPr" if is_set("hidden") => Role::Styles(Style::hidden(true), 2),
        "ph" => Role::Styles(placeholder(&element.attribute("type").unwrap_or_default()), 3),
        "fld" if element.has("type", "slidenum") => Role::Hidden,
        "Fallback" => Role::Hidden,
        _ => Role::Other,
    }
}

fn level(properties: &Element) -> Level {
    let baseline = properties.attribute("baseline").unwrap_or_default();
    match baseline.trim_end_matches('%').parse().unwrap_or(0).cmp(&0) {
        Ordering::Greater => Level::Raised,
        Ordering::Less => Level::Lowered,
        Ordering::Equal => Level::Base,
    }
}

/// The style of a shape that fills a place of the slide's layout.
fn placeholder(kind: &str) -> Style {
    match kind {
        "title" | "ctrTitle" => Style::of_kind(BlockKind::Heading(1)),
        "hdr" | "ftr" => Style::furniture(),
        "sldNum" | "dt" => Style::hidden(true),
        _ => Style::default(),
    }
}
