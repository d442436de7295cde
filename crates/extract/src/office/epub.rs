//! EPUB: XHTML chapters, in the order of the book's spine.

use diglot_core::{BlockKind, Document, Lang, Reason};
use foldhash::HashMap;

use super::package::{Package, part_name};
use super::xml::{Node, each_element, walk};
use crate::blocks::Blocks;
use crate::html;
use crate::refusal::Refusal;

pub const CONTAINER: &str = "META-INF/container.xml";

/// What a book's package document says.
#[derive(Default)]
struct Book {
    title: String,
    language: String,
    /// The chapters' addresses, relative to the package document.
    spine: Vec<String>,
}

pub fn read(
    package: &mut Package,
    wanted: &[Lang],
    blocks: &mut Blocks,
    document: &mut Document,
) -> Result<(), Refusal> {
    let mut root = None;
    each_element(&package.text(CONTAINER)?, |e| root = root.take().or(e.attribute("full-path")))?;
    let root =
        root.ok_or_else(|| Refusal::new(Reason::Damaged, "an EPUB with no package document"))?;
    let book = Book::parse(&package.text(&root)?)?;
    // Fonts are often obfuscated in books that anyone may read.
    let locked = package.text("META-INF/encryption.xml")?;
    for href in &book.spine {
        let name = part_name(&root, href);
        if locked.contains(&name) {
            return Err(Refusal::new(Reason::Encrypted, "an EPUB under rights management"));
        }
        // Links between chapters lead nowhere outside the book.
        let chapter = html::xhtml::as_html(package.text(&name)?.into());
        html::read(&chapter, wanted, blocks, &mut Document::default())?;
        blocks.end();
        blocks.remove_leading(BlockKind::Title);
    }
    blocks.title(&book.title);
    document.declared = html::language(book.language.trim());
    Ok(())
}

impl Book {
    fn parse(xml: &str) -> Result<Self, Refusal> {
        let (mut book, mut hrefs) = (Self::default(), HashMap::default());
        let (mut ids, mut in_title, mut in_language) = (Vec::new(), false, false);
        walk(xml, |node| match node {
            Node::Start(element) => match element.name() {
                "title" => in_title = book.title.is_empty(),
                "language" => in_language = book.language.is_empty(),
                "item" => hrefs.extend(element.attribute("id").zip(element.attribute("href"))),
                "itemref" => ids.extend(element.attribute("idref")),
                _ => {}
            },
            Node::Text(text) if in_title => book.title.push_str(text),
            Node::Text(text) if in_language => book.language.push_str(text),
            Node::Text(_) => {}
            Node::End => (in_title, in_language) = (false, false),
        })?;
        book.spine = ids.iter().filter_map(|id| hrefs.remove(id)).collect();
        Ok(book)
    }
}
