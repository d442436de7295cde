//! What XHTML says in another way than HTML.

use std::borrow::Cow;

/// The same page with the text of its CDATA sections escaped. In HTML they would be comments.
pub fn as_html(xhtml: Cow<'_, str>) -> Cow<'_, str> {
    const OPENING: &str = "<![CDATA[";
    if !xhtml.contains(OPENING) {
        return xhtml;
    }
    let (mut html, mut rest) = (String::with_capacity(xhtml.len()), &*xhtml);
    while let Some(at) = rest.find("<!") {
        html.push_str(&rest[..at]);
        rest = &rest[at..];
        if let Some(section) = rest.strip_prefix(OPENING) {
            let (text, after) = section.split_once("]]>").unwrap_or((section, ""));
            html.push_str(&htmlize::escape_text(text));
            rest = after;
        } else {
            let is_comment = rest.starts_with("<!--");
            let length = if is_comment { rest.find("-->").unwrap_or(rest.len()) } else { 2 };
            html.push_str(&rest[..length]);
            rest = &rest[length..];
        }
    }
    (html + rest).into()
}
