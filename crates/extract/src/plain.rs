//! Plain text, in which a line is a block unless the text was wrapped to a width.

use diglot_core::{BlockKind, ends_sentence, is_unspaced};

use crate::blocks::{Blocks, MAX_BLOCKS};
use crate::refusal::Refusal;

/// The widths, in columns, to which text is wrapped.
const WIDTHS: std::ops::RangeInclusive<usize> = 50..=132;

/// Words that follow a hyphen which stands for the rest of a compound.
const CONJUNCTIONS: [&str; 11] =
    ["and", "or", "und", "oder", "en", "of", "och", "og", "eller", "ja", "és"];

const MAX_LINES: usize = 4 * MAX_BLOCKS;

pub(crate) fn read(text: &str, blocks: &mut Blocks) -> Result<(), Refusal> {
    let lines: Vec<_> = text
        .lines()
        .flat_map(|line| line.split(['\r', '\x0c', '\u{2029}']))
        .map(str::trim)
        .take(MAX_LINES + 1)
        .collect();
    Refusal::if_over(MAX_LINES, lines.len(), "lines")?;
    let width = wrap_width(&lines);
    for (i, line) in lines.iter().enumerate() {
        blocks.push(line, BlockKind::Paragraph);
        let next = lines.get(i + 1).copied().unwrap_or_default();
        if !width.is_some_and(|width| runs_on(line, next, width)) {
            blocks.end();
        } else if !is_within_word(line, next) {
            blocks.space();
        }
    }
    Ok(())
}

/// Whether the line was wrapped where no space stood: in a script that has none, or at a hyphen.
fn is_within_word(line: &str, next: &str) -> bool {
    let is_compound = line.strip_suffix('-').is_some_and(|line| line.ends_with(char::is_alphabetic))
        && next.starts_with(char::is_alphanumeric)
        // As in `pre- and post-war`.
        && !CONJUNCTIONS.contains(&next.split(' ').next().unwrap_or_default());
    is_compound || (line.ends_with(is_unspaced) && next.starts_with(is_unspaced))
}

/// The width of the text, if many of its lines plainly break off within a sentence.
fn wrap_width(lines: &[&str]) -> Option<usize> {
    let mut widths: Vec<_> = lines.iter().map(|line| columns(line)).filter(|&n| n > 0).collect();
    widths.sort_unstable();
    // Not the very longest line, which may be an address that could not be broken.
    let width = *widths.get(widths.len() * 9 / 10).filter(|&width| width <= WIDTHS.end())?;
    let (mut breaks, mut within_sentence) = (0, 0);
    for pair in lines.windows(2).filter(|pair| !pair.contains(&"") && !is_list_item(pair[1])) {
        let (line, next) = (pair[0], pair[1]);
        breaks += 1;
        within_sentence += usize::from(
            !ends_sentence(line)
                && !next.starts_with(char::is_uppercase)
                && runs_on(line, next, width),
        );
    }
    (3 * within_sentence >= breaks).then_some(width)
}

/// Whether `next` carries on `line`, in a text wrapped to `width`.
fn runs_on(line: &str, next: &str, width: usize) -> bool {
    let word = next.split(' ').next().unwrap_or_default();
    if line.is_empty() || word.is_empty() || is_list_item(next) {
        return false;
    }
    let room = if word.starts_with(is_unspaced) { 2 } else { columns(word) };
    let is_full = WIDTHS.contains(&width) && 10 * (columns(line) + 1 + room) > 9 * width;
    let is_unfinished = !ends_sentence(line) && line.split(' ').nth(2).is_some();
    is_full || (is_unfinished && next.starts_with(char::is_lowercase))
}

pub(crate) fn is_list_item(line: &str) -> bool {
    let word = line.split(' ').next().unwrap_or_default();
    let is_number = |n: &str| (1..=2).contains(&n.len()) && n.bytes().all(|b| b.is_ascii_digit());
    matches!(word, "-" | "*" | "+" | "•") || word.strip_suffix(['.', ')']).is_some_and(is_number)
}

/// Chinese and Japanese characters are two columns wide, and those of South-East Asia one.
fn columns(text: &str) -> usize {
    text.chars().map(|c| if c >= '\u{2e80}' && is_unspaced(c) { 2 } else { 1 }).sum()
}
