//! XML as a flat run of starts, ends and text, with names stripped of their prefixes.

use diglot_core::Reason;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::QName;

use crate::refusal::Refusal;

/// Elements may nest this deep. Documents from word processors stay under a hundred.
const MAX_DEPTH: usize = 10_000;

pub enum Node<'a> {
    Start(Element<'a>),
    End,
    Text(&'a str),
}

pub struct Element<'a>(&'a BytesStart<'a>);

impl Element<'_> {
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    pub fn prefix(&self) -> Option<&str> {
        self.0.name().prefix().map(|prefix| prefix.into_inner())
    }

    pub fn attribute(&self, name: &str) -> Option<String> {
        self.find(|key| key.local_name().into_inner() == name)
    }

    /// Whether an attribute of this name, under any prefix, has this value.
    pub fn has(&self, name: &str, value: &str) -> bool {
        let mut attributes = self.0.attributes();
        let mut all = attributes.with_checks(false).flatten();
        all.any(|it| it.key.local_name().into_inner() == name && it.value == value)
    }

    /// An attribute that is on or off.
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.attribute(name).map(|value| !matches!(&*value, "0" | "false" | "off"))
    }

    /// The id of the relationship that it names. A plain `id` is the element's own.
    pub fn relationship(&self) -> Option<String> {
        self.find(|key| key.prefix().is_some() && key.local_name().into_inner() == "id")
    }

    fn find(&self, is_wanted: impl Fn(QName) -> bool) -> Option<String> {
        let mut attributes = self.0.attributes();
        let found = attributes.with_checks(false).flatten().find(|it| is_wanted(it.key))?;
        Some(htmlize::unescape_attribute(found.value).into_owned())
    }
}

/// Visits every node in order. Entities that the document defines itself are never expanded.
pub fn walk(xml: &str, mut visit: impl FnMut(Node)) -> Result<(), Refusal> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut depth = 0;
    loop {
        match reader.read_event().map_err(|error| Refusal::new(Reason::Damaged, error))? {
            Event::Start(_) if depth == MAX_DEPTH => {
                return Err(Refusal::new(Reason::OverLimit, format!("nested {MAX_DEPTH} deep")));
            }
            Event::Start(start) => {
                depth += 1;
                visit(Node::Start(Element(&start)));
            }
            Event::End(_) => {
                depth -= 1;
                visit(Node::End);
            }
            Event::Text(text) => visit(Node::Text(&text)),
            Event::CData(text) => visit(Node::Text(&text)),
            Event::GeneralRef(name) => {
                visit(Node::Text(&htmlize::unescape(format!("&{};", &*name))))
            }
            Event::Eof if depth > 0 => return Err(Refusal::new(Reason::Damaged, "cut short")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// Visits the start of every element.
pub fn each_element(xml: &str, mut visit: impl FnMut(Element)) -> Result<(), Refusal> {
    walk(xml, |node| {
        if let Node::Start(element) = node {
            visit(element);
        }
    })
}
