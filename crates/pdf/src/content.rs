//! Reduces a page to the operators that place text.
//!
//! pdf-extract 0.12 ignores the `'` and `"` operators and the position of forms, confuses fonts
//! that a page and a form call by one name, reads images as if they were forms, and panics on
//! colour spaces and paths that it does not know. It never sees any of these.

use pdf_extract::content::{Content, Operation};
use pdf_extract::{Dictionary, Document, Object, ObjectId, Stream};

const MAX_FORM_DEPTH: usize = 16;

/// The text operators of a page with its forms written out, and the fonts that they name.
#[derive(Default)]
pub(crate) struct TextContent {
    pub operations: Vec<Operation>,
    pub fonts: Dictionary,
    pub has_image: bool,
    pub shows_text: bool,
    /// The forms being written out, innermost last.
    forms: Vec<ObjectId>,
}

impl TextContent {
    pub fn of_page(document: &Document, page: ObjectId) -> Option<Self> {
        let (own, inherited) = document.get_page_resources(page).ok()?;
        let inherited = inherited.into_iter().filter_map(|id| document.get_dictionary(id).ok());
        let mut resources: Vec<_> = own.into_iter().chain(inherited).collect();
        // lopdf finds inherited resources only where they are objects of their own.
        let ancestors = std::iter::successors(document.get_dictionary(page).ok(), |node| {
            dictionary(document, node, b"Parent")
        });
        resources.extend(ancestors.take(32).filter_map(|n| dictionary(document, n, b"Resources")));
        let mut content = Self::default();
        content.add(document, &document.get_page_content(page).ok()?, &resources)?;
        Some(content)
    }

    fn add(&mut self, document: &Document, bytes: &[u8], resources: &[&Dictionary]) -> Option<()> {
        let find = |kind: &[u8], name: Option<&Object>| {
            let name = name?.as_name().ok()?;
            resources.iter().find_map(|set| dictionary(document, set, kind)?.get(name).ok())
        };
        for Operation { operator, mut operands } in Content::decode(bytes).ok()?.operations {
            match operator.as_str() {
                "BT" | "ET" | "cm" | "q" | "Q" | "Tc" | "Tw" | "Tz" | "TL" | "Ts" | "Tm" | "Td"
                | "TD" | "T*" => self.push(&operator, operands),
                "Tj" | "TJ" => self.push(&operator, operands),
                "'" | "\"" => {
                    let text = operands.pop()?;
                    for (operator, spacing) in ["Tw", "Tc"].into_iter().zip(operands) {
                        self.push(operator, vec![spacing]);
                    }
                    self.push("T*", vec![]);
                    self.push("Tj", vec![text]);
                }
                "Tf" => {
                    let Some(font) = find(b"Font", operands.first()) else { continue };
                    let name = match font {
                        Object::Reference((number, _)) => format!("F{number}"),
                        _ => format!("D{:p}", font),
                    };
                    operands[0] = Object::Name(name.clone().into_bytes());
                    self.fonts.set(name, font.clone());
                    self.push("Tf", operands);
                }
                "Do" => {
                    let id = find(b"XObject", operands.first()).and_then(|o| o.as_reference().ok());
                    id.and_then(|id| self.add_object(document, id, resources));
                }
                "BI" => self.has_image = true,
                _ => {}
            }
        }
        Some(())
    }

    fn add_object(
        &mut self,
        document: &Document,
        id: ObjectId,
        outer: &[&Dictionary],
    ) -> Option<()> {
        let stream: &Stream = document.get_object(id).ok()?.as_stream().ok()?;
        if stream.dict.get(b"Subtype").and_then(Object::as_name).ok()? == b"Image" {
            self.has_image = true;
        } else if self.forms.len() < MAX_FORM_DEPTH && !self.forms.contains(&id) {
            let bytes = stream.get_plain_content().ok()?;
            let own = dictionary(document, &stream.dict, b"Resources");
            let resources: Vec<_> = own.into_iter().chain(outer.iter().copied()).collect();
            self.push("q", vec![]);
            if let Ok(matrix) = stream.dict.get(b"Matrix").and_then(Object::as_array) {
                self.push("cm", matrix.clone());
            }
            self.forms.push(id);
            self.add(document, &bytes, &resources);
            self.forms.pop();
            self.push("Q", vec![]);
        }
        Some(())
    }

    fn push(&mut self, operator: &str, operands: Vec<Object>) {
        self.shows_text |= matches!(operator, "Tj" | "TJ");
        self.operations.push(Operation::new(operator, operands));
    }
}

fn dictionary<'a>(
    document: &'a Document,
    of: &'a Dictionary,
    key: &[u8],
) -> Option<&'a Dictionary> {
    of.get_deref(key, document).and_then(Object::as_dict).ok()
}
