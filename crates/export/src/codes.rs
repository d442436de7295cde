//! Inline tags as the paired codes of TMX and XLIFF, which hold the tags as HTML spells them.

use std::io::{self, Write};

use diglot_core::{InlineSpan, InlineTag};

use crate::escape;

/// The format whose attributes a code has.
#[derive(Clone, Copy)]
pub(crate) enum Dialect {
    Tmx,
    Xliff,
}

/// Writes a text with a `<bpt>` and an `<ept>` around each of its numbered spans.
pub(crate) fn write(
    out: &mut impl Write,
    dialect: Dialect,
    text: &str,
    spans: &[(usize, InlineSpan)],
) -> io::Result<()> {
    let (mut open, mut written) = (Vec::<&(usize, InlineSpan)>::new(), 0);
    for next in spans.iter().map(Some).chain([None]) {
        let start = next.map_or(text.len(), |(_, span)| span.bytes.start);
        while let Some((number, span)) = open.pop_if(|(_, span)| span.bytes.end <= start) {
            escape::xml(out, &text[written..span.bytes.end])?;
            let key = match dialect {
                Dialect::Tmx => "i",
                Dialect::Xliff => "id",
            };
            write!(out, r#"<ept {key}="{number}">&lt;/{}&gt;</ept>"#, span.tag.name)?;
            written = span.bytes.end;
        }
        escape::xml(out, &text[written..start])?;
        next.iter().try_for_each(|(number, span)| begin(out, dialect, *number, &span.tag))?;
        open.extend(next);
        written = start;
    }
    Ok(())
}

fn begin(out: &mut impl Write, dialect: Dialect, number: usize, tag: &InlineTag) -> io::Result<()> {
    let kind = match (tag.kind(), dialect) {
        ("underlined", Dialect::Tmx) => "ulined".to_owned(),
        (kind @ ("bold" | "italic" | "underlined" | "link"), _) => kind.to_owned(),
        (kind, _) => format!("x-{kind}"),
    };
    match dialect {
        Dialect::Tmx => write!(out, r#"<bpt i="{number}" x="{number}" type="{kind}">"#)?,
        Dialect::Xliff => write!(out, r#"<bpt id="{number}" ctype="{kind}">"#)?,
    }
    let href = tag.href.as_ref().map(|it| it.replace('&', "&amp;").replace('"', "&quot;"));
    let href = href.map(|it| format!(r#" href="{it}""#)).unwrap_or_default();
    escape::xml(out, &format!("<{}{href}>", tag.name))?;
    out.write_all(b"</bpt>")
}
