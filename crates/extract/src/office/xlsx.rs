//! Excel's workbooks: the cells that hold text, row by row.
//!
//! calamine 0.41 gives a cell as a plain string, in which `10⁶` is `106` and `µg` in Symbol is `mg`,
//! and unpacks without a budget.

use std::cell::Cell;

use diglot_core::{BlockKind, ends_sentence};

use super::drawing;
use super::package::Package;
use super::paragraphs::{self, Role};
use super::relationships::Relationships;
use super::style::Style;
use super::xml::Element;
use crate::blocks::{Blocks, MAX_BLOCKS};
use crate::plain::is_list_item;
use crate::refusal::Refusal;

pub const WORKBOOK: &str = "xl/workbook.xml";

pub fn read(package: &mut Package, blocks: &mut Blocks) -> Result<(), Refusal> {
    let parts = Relationships::of(package, WORKBOOK)?;
    let mut strings = Vec::new();
    for part in parts.parts("sharedStrings") {
        paragraphs::each(&package.text(part)?, role, |string| {
            if strings.len() <= MAX_BLOCKS {
                strings.push(unescape(&string.text));
            }
        })?;
    }
    Refusal::if_over(MAX_BLOCKS, strings.len(), "strings")?;
    let is_shown = |element: &Element| {
        element.name() == "sheet" && element.attribute("state").is_none_or(|it| it == "visible")
    };
    for sheet in parts.listed(package, WORKBOOK, is_shown)? {
        read_cells(package, sheet, &strings, blocks)?;
        for part in Relationships::of(package, sheet)?.parts("drawing") {
            paragraphs::read(&package.text(part)?, blocks, drawing::role)?;
        }
    }
    Ok(())
}

fn read_cells(
    package: &mut Package,
    sheet: &str,
    strings: &[String],
    blocks: &mut Blocks,
) -> Result<(), Refusal> {
    let (is_shared, mut spent) = (Cell::new(false), Ok(()));
    let role = |element: &Element| match element.name() {
        "c" => match element.attribute("t").as_deref() {
            // Shared, inline, or the result of a formula.
            Some(kind @ ("s" | "inlineStr" | "str")) => {
                is_shared.set(kind == "s");
                Role::Paragraph(Style::default())
            }
            _ => Role::Hidden,
        },
        _ => role(element),
    };
    paragraphs::each(&package.text(sheet)?, role, |cell| {
        let number = cell.text.trim().parse::<usize>();
        if !is_shared.get() {
            write(&unescape(&cell.text), blocks);
        } else if let (Some(text), Ok(())) = (number.ok().and_then(|it| strings.get(it)), &spent) {
            // A small sheet can name one long string a million times.
            spent = package.spend(text.len());
            write(text, blocks);
        }
    })?;
    spent
}

fn role(element: &Element) -> Role {
    match element.name() {
        "si" => Role::Paragraph(Style::default()),
        "t" | "v" => Role::Lines,
        "vertAlign" => {
            Role::Styles(Style::aligned(&element.attribute("val").unwrap_or_default()), 2)
        }
        "strike" => Role::Styles(Style::struck(element.flag("val") != Some(false)), 2),
        "rFont" => Role::Styles(Style::in_font(element.attribute("val")), 2),
        // How the characters of a Japanese text were typed.
        "rPh" => Role::Hidden,
        _ => Role::Other,
    }
}

/// A cell has no paragraphs, so its line breaks stand both for those and for wrapping.
fn write(text: &str, blocks: &mut Blocks) {
    for line in text.lines() {
        let (last, next) = (blocks.text().trim_end(), line.trim_start());
        let is_new = next.starts_with(char::is_uppercase) && !last.ends_with(',');
        if is_new || ends_sentence(last) || is_list_item(next) {
            blocks.end();
        }
        blocks.push(line, BlockKind::Cell);
        blocks.line_break();
    }
    blocks.end();
}

/// Reads escapes such as `_x000D_`.
fn unescape(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("_x") {
        let digits = after.get(..5).and_then(|it| it.strip_suffix('_'));
        let escaped = digits.and_then(|it| char::from_u32(u32::from_str_radix(it, 16).ok()?));
        plain.push_str(before);
        match escaped {
            Some(c) => plain.push(c),
            None => plain.push_str("_x"),
        }
        rest = &after[if escaped.is_some() { 5 } else { 0 }..];
    }
    plain + rest
}
