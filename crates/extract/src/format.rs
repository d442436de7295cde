//! What kind of document some bytes are. Content decides, since media types are often wrong.

use diglot_core::Reason;

use crate::refusal::Refusal;

/// A format that is not text until it is parsed.
pub(crate) enum Binary {
    Pdf,
    /// A zip file, which DOCX, ODT and EPUB all are.
    Package,
    /// The container of Office files before 2007, and of password-protected ones since.
    Compound,
}

/// A format that is text once it is decoded.
pub(crate) enum Markup {
    Html,
    Markdown,
    Plain,
}

impl Binary {
    pub fn sniff(bytes: &[u8]) -> Option<Self> {
        match bytes.trim_ascii_start() {
            [b'%', b'P', b'D', b'F', b'-', ..] => Some(Self::Pdf),
            [b'P', b'K', 3, 4, ..] => Some(Self::Package),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(Self::Compound),
            _ => None,
        }
    }
}

impl Markup {
    /// The format of a decoded body, or what it is instead of a document.
    pub fn sniff(text: &str, content_type: &str, url: &str) -> Result<Self, Refusal> {
        let head = text[..text.floor_char_boundary(1024)].trim_start().to_ascii_lowercase();
        let content_type = content_type.to_ascii_lowercase();
        let opens = |starts: &[&str]| starts.iter().any(|start| head.starts_with(start));
        let holds = |parts: &[&str]| parts.iter().any(|part| head.contains(part));
        let extension = url.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        if opens(&["<!doctype html", "<html"]) || content_type.contains("html") {
            Ok(Self::Html)
        } else if content_type.contains("markdown") || matches!(&*extension, "md" | "markdown") {
            Ok(Self::Markdown)
        } else if opens(&["{\\rtf"]) {
            Err(Refusal::needs_converting("RTF, which is not read"))
        } else if content_type.starts_with("text/plain") {
            Ok(Self::Plain)
        } else if opens(&["<?xml", "<svg"]) || content_type.contains("xml") {
            if holds(&["<html", "<!doctype html"]) {
                Ok(Self::Html)
            } else {
                Err(Refusal::new(Reason::NotText, "XML data"))
            }
        } else if opens(&["<"]) || holds(&["<html", "<body", "<p>", "</p>", "<br", "</div>"]) {
            Ok(Self::Html)
        } else if opens(&["# ", "---\n"]) || holds(&["\n## ", "\n```", "](http"]) {
            Ok(Self::Markdown)
        } else {
            Ok(Self::Plain)
        }
    }
}
