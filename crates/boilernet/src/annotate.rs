//! A page written back with each leaf labelled.

use diglot_extract::content::leaves::{self, LABEL};
use diglot_extract::content::{self, Model};
use ego_tree::NodeId;
use ego_tree::iter::Edge;
use foldhash::HashMap;
use scraper::Node;
use scraper::node::Element;

const VOID: [&str; 13] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];
/// Elements whose text is not markup, and so can hold no span and no escape.
const RAW: [&str; 8] =
    ["script", "style", "noscript", "iframe", "noembed", "noframes", "xmp", "plaintext"];
/// Elements whose text is escaped, but in which a span would be lost.
const TEXT_ONLY: [&str; 3] = ["title", "textarea", "option"];
/// What could run, load or redirect, and so is left out of a view.
const ACTIVE: [&str; 8] = ["meta", "base", "link", "object", "embed", "frame", "svg", "math"];

/// Forbids scripts and all loading, should anything active have been overlooked.
const VIEW_HEAD: &str = "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
    style-src 'unsafe-inline'; form-action 'none'\"><style>[__boilernet_label='1'] { background: #fe6; color: #000 } \
    [__boilernet_label='0'] { opacity: .5 }</style>";

/// The page with each leaf in a labelled `span`. A `view` highlights the content, and is inert.
pub fn annotate(model: &Model, html: &str, view: bool) -> Result<String, String> {
    let page = content::parse(html)?;
    let leaves = leaves::leaves(&page);
    let labels: HashMap<NodeId, bool> =
        leaves.iter().map(|leaf| leaf.node).zip(model.label_leaves(html, &leaves)?).collect();
    let mut out = String::from("<!DOCTYPE html>\n");
    let mut left_out = None;
    for edge in page.tree.root().traverse() {
        match (edge, left_out) {
            (Edge::Close(node), Some(id)) if node.id() == id => left_out = None,
            (_, Some(_)) => {}
            (Edge::Open(node), None) => match node.value() {
                Node::Element(element) if is_left_out(element, view) => left_out = Some(node.id()),
                Node::Element(element) => {
                    let only_text =
                        node.first_child().filter(|_| TEXT_ONLY.contains(&element.name()));
                    open_tag(
                        &mut out,
                        element,
                        view,
                        only_text.and_then(|text| labels.get(&text.id())),
                    );
                    if element.name() == "head" {
                        out.extend(["<meta charset=\"utf-8\">", if view { VIEW_HEAD } else { "" }]);
                    }
                }
                Node::Text(text) => {
                    let parent = node
                        .parent()
                        .and_then(|parent| parent.value().as_element())
                        .map_or("", Element::name);
                    match labels.get(&node.id()).filter(|_| !TEXT_ONLY.contains(&parent)) {
                        _ if RAW.contains(&parent) => out.push_str(text),
                        Some(&label) => {
                            out += &format!(
                                "<span {LABEL}=\"{}\">{}</span>",
                                u8::from(label),
                                escape(text)
                            )
                        }
                        None => out += &escape(text),
                    }
                }
                _ => {}
            },
            (Edge::Close(node), None) => {
                let name = node
                    .value()
                    .as_element()
                    .map(Element::name)
                    .filter(|name| !VOID.contains(name));
                out.extend(name.map(|name| format!("</{name}>")));
            }
        }
    }
    Ok(out + "\n")
}

fn is_left_out(element: &Element, view: bool) -> bool {
    let name = element.name();
    // The page is written in UTF-8, whatever it came in.
    let names_charset = element.attr("charset").is_some()
        || element.attr("content").is_some_and(|it| it.contains("charset"));
    (name == "meta" && names_charset) || (view && (RAW.contains(&name) || ACTIVE.contains(&name)))
}

fn open_tag(out: &mut String, element: &Element, view: bool, label: Option<&bool>) {
    out.extend(["<", element.name()]);
    let is_kept = |&(name, _): &(&str, &str)| {
        if view {
            matches!(name, "class" | "id" | "dir" | "lang" | "colspan" | "rowspan" | "alt")
        } else {
            name != LABEL
        }
    };
    let mut attributes: Vec<_> = element.attrs().filter(is_kept).collect();
    attributes.sort_unstable();
    for (name, value) in attributes {
        *out += &format!(" {name}=\"{}\"", escape(value).replace('"', "&quot;"));
    }
    out.extend(label.map(|&label| format!(" {LABEL}=\"{}\"", u8::from(label))));
    out.push('>');
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
