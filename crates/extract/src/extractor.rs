//! From a capture to a document, by way of the reader for its type.

use std::borrow::Cow;

use diglot_address::marked_language;
use diglot_core::{Body, Capture, Document, Lang, Loss, Reason};

use crate::blocks::Blocks;
use crate::decode::decode;
use crate::langid::Labeller;
use crate::{html, plain};

/// Turns captures into documents. It reuses its buffers, so keep one for each thread.
pub struct Extractor {
    wanted: Vec<Lang>,
    blocks: Blocks,
    labeller: Labeller,
}

enum Format {
    Html,
    Plain,
}

impl Extractor {
    /// An extractor that knows the codes of the `wanted` languages, however rare, in addresses and
    /// in the wording of links.
    pub fn new(wanted: &[Lang]) -> Self {
        Self { wanted: wanted.to_vec(), blocks: Blocks::default(), labeller: Labeller::new(wanted) }
    }

    /// The text, links and languages of a capture. A page without text has no blocks.
    pub fn extract(&mut self, capture: &Capture) -> Result<Document, Loss> {
        let content_type = capture.content_type.as_deref().unwrap_or_default();
        let (text, format) = match &capture.body {
            Body::Html(html) => (Cow::from(html), Format::Html),
            Body::Text(text) => (Cow::from(text), Format::Plain),
            Body::Bytes(bytes) => {
                let text = decode(bytes, content_type, &capture.url);
                let format = sniff(&text, content_type)
                    .map_err(|detail| Loss::new(Reason::NotText, &capture.url, detail))?;
                (text, format)
            }
        };
        let mut document = Document {
            url: capture.url.clone(),
            date: capture.date.clone(),
            ..Document::default()
        };
        match format {
            Format::Html => html::read(&text, &self.wanted, &mut self.blocks, &mut document),
            Format::Plain => plain::read(&text, &mut self.blocks),
        }
        document.blocks = self.blocks.take();
        document.declared = self.declared(capture, document.declared);
        self.labeller.label(&mut document);
        Ok(document)
    }

    /// Weighs what the record, the markup and the address each say of the language.
    fn declared(&self, capture: &Capture, in_markup: Option<Lang>) -> Option<Lang> {
        let beside = capture.language.as_deref().and_then(html::language);
        // A record's field was set for this page, but a server's header is often set for all.
        let in_record = beside.filter(|_| !matches!(capture.body, Body::Bytes(_)));
        let stated = in_record.or(in_markup).or(beside);
        let marked = marked_language(&capture.url, &self.wanted);
        let Some((stated, marked)) = stated.zip(marked) else { return stated.or(marked) };
        let is_wanted = self.wanted.iter().any(|wanted| wanted.same_language(marked));
        // Templates often carry one `lang` into every translation.
        let address_wins = if stated.same_language(marked) {
            let refines = (marked.region().is_some() && stated.region().is_none())
                || (marked.script().is_some() && stated.script().is_none());
            refines || (in_record.is_none() && !stated.accepts(marked))
        } else {
            is_wanted && in_record.is_none()
        };
        Some(if address_wins { marked } else { stated })
    }
}

/// The format of a decoded body, or what it is instead of a document.
fn sniff(text: &str, content_type: &str) -> Result<Format, &'static str> {
    let head = text[..text.floor_char_boundary(1024)].trim_start().to_ascii_lowercase();
    let content_type = content_type.to_ascii_lowercase();
    let opens = |starts: &[&str]| starts.iter().any(|start| head.starts_with(start));
    let holds = |parts: &[&str]| parts.iter().any(|part| head.contains(part));
    if head.starts_with("%pdf-") {
        Err("PDF is not supported")
    } else if opens(&["<!doctype html", "<html"]) || content_type.contains("html") {
        Ok(Format::Html)
    } else if content_type.starts_with("text/plain") {
        Ok(Format::Plain)
    } else if opens(&["<?xml", "<svg"]) || content_type.contains("xml") {
        if holds(&["<html", "<!doctype html"]) { Ok(Format::Html) } else { Err("XML data") }
    } else if opens(&["<"]) || holds(&["<html", "<body", "<p>", "</p>", "<br", "</div>"]) {
        Ok(Format::Html)
    } else {
        Ok(Format::Plain)
    }
}
