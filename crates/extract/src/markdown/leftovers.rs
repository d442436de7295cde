//! Marks that a writer meant as markup, and CommonMark leaves in the text.

use diglot_core::is_unspaced;
use pulldown_cmark::{CowStr, Event, Tag, TagEnd};

/// The longest label of a note, in bytes.
const MAX_LABEL: usize = 40;

/// Takes them out of all but code.
pub fn remove(events: &mut [Event]) {
    let ends_block = |event: &Event| {
        use TagEnd::{CodeBlock, Heading, Item, Paragraph, TableCell};
        matches!(event, Event::End(Paragraph | Heading(_) | Item | TableCell | CodeBlock))
    };
    for block in events.split_mut(ends_block) {
        let texts =
            block.iter_mut().take_while(|it| !matches!(it, Event::Start(Tag::CodeBlock(_))));
        let mut texts: Vec<&mut CowStr> = texts
            .filter_map(|event| if let Event::Text(text) = event { Some(text) } else { None })
            .collect();
        // CommonMark finds no emphasis between a bracket and a letter, which is where Chinese,
        // Japanese and Korean have theirs.
        let has_lost_emphasis = texts.iter().any(|text| text.contains("**"))
            && texts
                .iter()
                .any(|text| text.contains(|c| is_unspaced(c) || ('가'..='힣').contains(&c)));
        for text in &mut texts {
            if has_lost_emphasis {
                **text = without(text, "**", emphasis).into();
            }
            if text.contains("[^") {
                **text = without(text, "[^", note).into();
            }
        }
    }
}

/// The text without the marks that open with `start`. Given what is before and after that, `skip`
/// says what follows the mark, if it is one.
fn without(text: &str, start: &str, skip: for<'a> fn(&str, &'a str) -> Option<&'a str>) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(start) {
        kept.push_str(before);
        rest = skip(&kept, after).unwrap_or_else(|| {
            kept.push_str(start);
            after
        });
    }
    kept + rest
}

/// `2**3`, `a ** b` and `src/**` are meant as they stand.
fn emphasis<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    let is_between = |is: fn(char) -> bool| before.ends_with(is) && after.starts_with(is);
    let is_meant = is_between(|c| c.is_ascii_alphanumeric())
        || is_between(|c| c == ' ')
        || before.ends_with('/')
        || after.starts_with('/');
    (!is_meant).then_some(after)
}

/// The mark of a note that is not defined. The pattern `[^a-z]` follows a space.
fn note<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    let (label, _) = after[..after.floor_char_boundary(MAX_LABEL)].split_once(']')?;
    let rest = &after[label.len() + 1..];
    let is_name =
        !before.ends_with(' ') && label.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    let is_label = !label.is_empty() && (is_name || label.parse::<u16>().is_ok());
    (is_label && !rest.starts_with(['*', '+'])).then_some(rest)
}
