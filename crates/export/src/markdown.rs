//! Blocks as CommonMark. Their text stays text: whatever would read as markup is escaped.

use diglot_core::{Block, BlockKind};

/// The blocks as Markdown, with headings, lists, quotations and code marked.
pub fn markdown(blocks: &[Block]) -> String {
    let together = |a: &Block, b: &Block| {
        a.kind == b.kind && matches!(a.kind, BlockKind::ListItem | BlockKind::Code)
    };
    blocks.chunk_by(together).map(group).collect::<Vec<_>>().join("\n\n")
}

fn group(blocks: &[Block]) -> String {
    let line = |block: &Block| match block.kind {
        BlockKind::Code => block.text.clone(),
        BlockKind::Title => format!("# {}", escape(&block.text)),
        BlockKind::Heading(level) => {
            format!("{} {}", "#".repeat(level.into()), escape(&block.text))
        }
        BlockKind::ListItem => format!("- {}", escape(&block.text)),
        BlockKind::Quote => format!("> {}", escape(&block.text)),
        BlockKind::Paragraph | BlockKind::Cell | BlockKind::Other => escape(&block.text),
    };
    let lines = blocks.iter().map(line).collect::<Vec<_>>().join("\n");
    if blocks[0].kind != BlockKind::Code {
        return lines;
    }
    let longest = lines.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{lines}\n{fence}")
}

fn escape(text: &str) -> String {
    let number = text.bytes().take_while(u8::is_ascii_digit).count();
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let next = text[at + c.len_utf8()..].chars().next().unwrap_or(' ');
        let is_markup = match c {
            '\\' | '*' | '_' | '`' | '[' | ']' | '<' | '~' | '#' => true,
            '&' => next != ' ',
            '-' | '+' | '>' => at == 0,
            '.' | ')' => at == number && at > 0 && next == ' ',
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\').into_iter().chain([c]));
    }
    escaped
}
