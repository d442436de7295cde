//! What stands beside the text of a page: line numbers and initials.

use diglot_core::{ends_sentence, is_letter};

use super::lines::Line;
use super::rows::OUTSIZE;
use super::spellings::Spellings;
use super::style::Style;

/// Takes off the numbers that count the lines of a page, whether of each or of every fifth.
pub(super) fn drop_line_numbers(page: &mut Vec<Line>) {
    let rows: Vec<&[Line]> = page.chunk_by(|a, b| a.row == b.row).collect();
    let mut dropped = Vec::new();
    for side in [<[Line]>::first, <[Line]>::last] {
        let numbers = rows
            .iter()
            .enumerate()
            .filter_map(|(at, row)| Some((at, side(row)?, side(row)?.text.parse::<usize>().ok()?)));
        let numbers: Vec<_> = numbers.collect();
        let series = numbers.chunk_by(|a, b| {
            let is_next = b.2 == a.2 + 1 || (b.2 == a.2 + 5 && b.0 >= a.0 + 3);
            is_next && b.1.overlaps(a.1)
        });
        for series in series.filter(|series| series.len() >= 3) {
            // The rows of a table are numbered too, but no sentence runs from one into the next.
            let text = |at: usize| rows[at].iter().max_by_key(|line| line.text.len());
            let runs_on = |&&(at, ..): &&(usize, &Line, usize)| {
                let Some((above, line)) = at.checked_sub(1).and_then(text).zip(text(at)) else {
                    return false;
                };
                rows[at].len() <= 2
                    && above.width() > 15.0 * above.size
                    && !ends_sentence(&above.text)
                    && !line.text.starts_with(char::is_uppercase)
            };
            let is_dense = series.windows(2).all(|two| two[1].0 - two[0].0 <= 2);
            let is_by_fives = series[1].2 > series[0].2 + 1;
            if (is_dense || is_by_fives)
                && 4 * series.iter().filter(runs_on).count() >= series.len()
            {
                dropped.extend(series.iter().map(|(_, line, _)| (line.row, line.drawn, line.left)));
            }
        }
    }
    dropped.sort_by_key(|line| line.0);
    page.retain(|line| {
        let own = dropped.partition_point(|it| it.0 < line.row);
        !dropped[own..].iter().take(2).any(|&it| it == (line.row, line.drawn, line.left))
    });
}

/// Gives each large initial to its word.
pub(super) fn join_initials(page: &mut Vec<Line>, style: Style, spellings: &Spellings) {
    /// More of them than this are a poster's text.
    const MOST: usize = 16;
    let is_large = |line: &Line| line.size > OUTSIZE * style.size;
    let large: Vec<usize> = (0..page.len()).filter(|&at| is_large(&page[at])).take(MOST).collect();
    for at in large {
        let Line { left, right, y, size, .. } = page[at];
        let is_level = |line: &Line| {
            size > OUTSIZE * line.size && (y - 0.75 * size..y + 0.3 * line.size).contains(&line.y)
        };
        let is_beside = |line: &Line| is_level(line) && (line.left - right).abs() < 1.5 * line.size;
        let letters = page[at].text.chars().filter(|&c| is_letter(c)).count();
        if letters == 1
            && let Some(first) = page.iter().position(is_beside)
        {
            let initial = std::mem::take(&mut page[at].text);
            let rest = page[first].text.split(|c| !is_letter(c)).next().unwrap_or_default();
            // In `A long time`, the initial is a word of its own.
            let is_word =
                !spellings.is_word(&format!("{initial}{rest}")) && spellings.is_word(rest);
            page[first].text.insert_str(0, &(initial + if is_word { " " } else { "" }));
            page.iter_mut().filter(|line| is_beside(line)).for_each(|line| line.left = left);
        }
    }
    page.retain(|line| !line.text.is_empty());
}
