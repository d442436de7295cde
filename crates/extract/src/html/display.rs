//! The classes with which style frameworks show and hide an element, on a wide screen.

/// The widths of screens, as Bootstrap and Tailwind name them.
const WIDTHS: [&str; 6] = ["sm", "md", "lg", "xl", "xxl", "2xl"];

/// What a class says. Of an element's classes, the greatest holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Display {
    /// The narrowest of the [`WIDTHS`] at which it holds, from 1, or 0 for all.
    pub from: usize,
    pub is_hidden: bool,
}

/// What `class` says, if it shows or hides. One for print, a hover or a telephone says nothing.
#[inline]
pub fn of(class: &str) -> Option<Display> {
    let (width, value) = match class {
        "hidden" | "is-hidden" | "d-none" => return Some(Display { from: 0, is_hidden: true }),
        "visible-xs" | "visible-xs-inline" | "show-for-small-only" => ("sm", "none"),
        "hidden-lg" | "hide-for-medium" | "hide-for-large" | "is-hidden-tablet"
        | "is-hidden-desktop" => ("lg", "none"),
        _ => match class.as_bytes() {
            [b'd', b'-', ..] => class[2..].split_once('-')?,
            [_, _, b':', ..] | [_, _, _, b':', ..] => class.split_once(':')?,
            _ => return None,
        },
    };
    let from = 1 + WIDTHS.iter().position(|&it| it == width)?;
    let is_hidden = matches!(value, "none" | "hidden");
    let is_shown = value.starts_with("inline")
        || matches!(value, "block" | "flex" | "grid" | "table" | "contents" | "not-sr-only");
    (is_hidden || is_shown).then_some(Display { from, is_hidden })
}
