//! A user's list of terms: one a line, or a column of a table.

use std::io;
use std::path::Path;

use diglot_core::Lang;

use super::columns::Heading;
use super::tidy;
use super::tsv::{TITLE_ROWS, dialect, filled};
use crate::table::{self, Row, Rows};
use crate::text::{CHUNK, Text, unpacked};
use crate::workbook::{self, Workbook};

/// Headings that name the column of terms whatever their language.
const HEADINGS: [&str; 4] = ["term", "terms", "src_term", "source"];

/// The cells of the column that is headed by their language or as terms, or else of the first.
pub fn listed_terms(path: &Path, lang: Option<Lang>) -> io::Result<Vec<String>> {
    let mut tape = unpacked(path)?;
    let tables = if workbook::is_package(tape.peek(4)) {
        Vec::from_iter(Workbook::open(tape)?.texts()?.into_iter().map(|it| (it, (b'\t', false))))
    } else {
        let text = Text::new(tape).rest()?;
        let opening = &text[..text.floor_char_boundary(CHUNK)];
        let is_csv = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv"));
        // A term may hold a comma, so the lines of a plain list stay whole.
        let dialect = match table::separator(opening, 2) {
            b' ' => None,
            mark if is_csv => Some((mark, true)),
            _ => dialect(opening).filter(|_| opening.lines().count() > 2),
        };
        let plain = if is_csv { (b',', true) } else { (b'\t', table::is_quoted(opening, b'\t')) };
        vec![(text, dialect.unwrap_or(plain))]
    };
    let mut terms = Vec::new();
    for (text, (separator, is_quoted)) in tables {
        let rows =
            Rows::new(text.as_bytes(), separator, is_quoted).collect::<io::Result<Vec<_>>>()?;
        let is_table = rows.iter().any(|row| row.cells.len() > 1);
        // In a plain list, even `term` may be one.
        let tops = rows.iter().enumerate().take(if is_table { TITLE_ROWS } else { 0 });
        let tops = tops.scan(true, |is_top, (at, row)| {
            std::mem::replace(is_top, filled(row) < 2).then_some((at, row))
        });
        let header = tops.filter_map(|(at, row)| Some((at + 1, headed(row, lang)?))).next();
        let (first, column) = header.unwrap_or_default();
        terms.extend(rows[first..].iter().filter_map(|row| row.cells.get(column).cloned()));
    }
    Ok(terms)
}

fn headed(row: &Row, lang: Option<Lang>) -> Option<usize> {
    let names: Vec<String> = row.cells.iter().map(|cell| tidy(cell).to_lowercase()).collect();
    let is_own = |name: &String| {
        lang.is_some_and(|lang| {
            Heading::of(name, [lang; 2]).lang.is_some_and(|it| it.same_language(lang))
        })
    };
    names.iter().position(is_own).or_else(|| names.iter().position(|it| HEADINGS.contains(&&**it)))
}
