//! What styles and direct formatting say of a text.

use diglot_core::BlockKind;
use foldhash::HashMap;

use super::emphasis::Emphasis;
use super::symbols::Font;
use crate::inline::Level;

/// A style is followed through this many that it is based on, which also ends a circle.
const MAX_BASES: usize = 16;

/// Each property that is not set is that of the text around.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub kind: Option<BlockKind>,
    pub level: Option<Level>,
    pub font: Option<Font>,
    /// The font of the characters that are only codes, if that is another.
    pub symbol_font: Option<Font>,
    pub is_hidden: Option<bool>,
    pub is_struck: Option<bool>,
    pub emphasis: Emphasis,
    /// Whether a number after the paragraph's last tab is that of a page.
    pub is_contents: bool,
    pub is_furniture: bool,
}

impl Style {
    pub fn of_kind(kind: BlockKind) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }

    pub fn at(level: Level) -> Self {
        Self { level: Some(level), ..Self::default() }
    }

    /// For a position as Word and Excel name it.
    pub fn aligned(position: &str) -> Self {
        Self::at(match position {
            "superscript" => Level::Raised,
            "subscript" => Level::Lowered,
            _ => Level::Base,
        })
    }

    pub fn in_font(name: Option<String>) -> Self {
        Self { font: name.map(|name| Font::named(&name)), ..Self::default() }
    }

    pub fn hidden(is_hidden: bool) -> Self {
        Self { is_hidden: Some(is_hidden), ..Self::default() }
    }

    pub fn struck(is_struck: bool) -> Self {
        Self { is_struck: Some(is_struck), ..Self::default() }
    }

    pub fn emphasised(name: &str, is_on: bool) -> Self {
        Self { emphasis: Emphasis::of(name, is_on), ..Self::default() }
    }

    /// This style for a whole paragraph, whose bold, as a heading's, is no inline tag.
    pub fn without_emphasis(self) -> Self {
        Self { emphasis: Emphasis::default(), ..self }
    }

    /// Whether its text is part of what the document says.
    pub fn counts(self) -> bool {
        self.is_hidden != Some(true) && self.is_struck != Some(true)
    }

    pub fn contents() -> Self {
        Self { is_contents: true, ..Self::default() }
    }

    pub fn furniture() -> Self {
        Self { is_furniture: true, ..Self::default() }
    }

    /// What a built-in style stands for, by the English name that files store.
    pub fn built_in(name: &str) -> Self {
        let name = name.to_ascii_lowercase().replace("_20_", " ");
        let family = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let level = name[family.len()..].parse::<u8>();
        Self::of_kind(match (family.trim_end(), level) {
            ("heading", Ok(level)) => BlockKind::Heading(level.clamp(1, 6)),
            ("toc" | "contents" | "index", Ok(_)) | ("table of figures", _) => {
                return Self::contents();
            }
            ("title", Err(_)) => BlockKind::Title,
            ("quote" | "quotations" | "intense quote" | "block text", _) => BlockKind::Quote,
            ("source code" | "preformatted text" | "html preformatted", _) => BlockKind::Code,
            ("caption", _) => BlockKind::Other,
            _ if name.starts_with("list ") => BlockKind::ListItem,
            _ => return Self::default(),
        })
    }

    /// This style, with what it leaves open taken from `base`.
    pub fn over(self, base: Self) -> Self {
        Self {
            kind: match (self.kind, base.kind) {
                // Numbered headings are headings.
                (Some(BlockKind::ListItem), Some(BlockKind::Heading(_))) => base.kind,
                (own, base) => own.or(base),
            },
            level: self.level.or(base.level),
            font: self.font.or(base.font),
            symbol_font: self.symbol_font.or(base.symbol_font),
            is_hidden: self.is_hidden.or(base.is_hidden),
            is_struck: self.is_struck.or(base.is_struck),
            emphasis: self.emphasis.over(base.emphasis),
            is_contents: self.is_contents || base.is_contents,
            is_furniture: self.is_furniture || base.is_furniture,
        }
    }
}

/// The styles that a file defines, each with the name of the one that it is based on.
#[derive(Clone, Default)]
pub struct Styles(HashMap<String, (Style, Option<String>)>);

impl Styles {
    /// Adds to the definition of a style.
    pub fn define(&mut self, name: &str, style: Style) {
        let known = &mut self.0.entry(name.to_owned()).or_default().0;
        *known = style.over(*known);
    }

    /// Starts the definition of a style anew.
    pub fn reset(&mut self, name: &str, base: Option<String>) {
        self.0.insert(name.to_owned(), (Style::built_in(name), base));
    }

    pub fn base(&mut self, name: &str, base: Option<String>) {
        self.0.entry(name.to_owned()).or_default().1 = base;
    }

    pub fn get(&self, name: &str) -> Style {
        let names = std::iter::successors(Some(name), |name| self.0.get(*name)?.1.as_deref());
        let own = |name| self.0.get(name).map_or_else(|| Style::built_in(name), |it| it.0);
        names.take(MAX_BASES).map(own).fold(Style::default(), Style::over)
    }
}
