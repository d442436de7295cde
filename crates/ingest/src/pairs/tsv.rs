//! Tables of pairs: two columns, Bitextor's, or any with a header.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufRead};
use std::ops::Range;

use diglot_core::{Lang, Origin};

use super::columns::{self, Heading, Identify};
use super::{ListedPair, flag, is_address, other_languages, tidy};
use crate::table::{self, Row, Rows};
use crate::text::{CHUNK, Text};

/// The columns of diglot's own table that say nothing once a pair is scored again.
const REPLACED: [&str; 2] = ["score", "id"];

/// How many rows a title may take above the header.
pub(super) const TITLE_ROWS: usize = 10;

/// A text table, or one sheet of a workbook.
pub(crate) struct Table {
    rows: Rows<Text>,
    pub layout: Layout,
    /// Its position among the sheets.
    pub sheet: usize,
}

/// Which column holds what.
#[derive(Default)]
pub(crate) struct Layout {
    texts: [usize; 2],
    urls: Option<[usize; 2]>,
    bead: Option<usize>,
    flags: Option<usize>,
    count: Option<usize>,
    licence: Option<usize>,
    /// The other columns, with their names.
    pub extra: Vec<(usize, String)>,
    pub separator: u8,
    /// Whether a spreadsheet put quotes around cells. Otherwise quotes are text.
    is_quoted: bool,
    /// The numbers of the header's lines, and its cells.
    pub header: Option<(Range<usize>, Vec<String>)>,
    /// How many cells the first row has, and how many the widest of the opening.
    width: usize,
    pub widest: usize,
    /// Whether the header or the texts show that it has the two languages.
    pub is_sure: bool,
}

impl Table {
    /// Tells the layout from the opening of a text, or fails if that is no table of the languages.
    pub fn new(
        mut text: Text,
        sheet: Option<usize>,
        langs: [Lang; 2],
        identify: Identify,
    ) -> io::Result<Self> {
        let opening = String::from_utf8_lossy(text.fill_buf()?);
        let is_cut = opening.len() >= CHUNK / 2;
        // A first row that fills the opening shows no layout, and is counted if it is too large.
        let layout = if is_cut && !opening.contains(['\n', '\t']) {
            Layout { texts: [0, 1], separator: b'\t', ..Layout::default() }
        } else if opening.trim().is_empty() {
            return Err(io::Error::other("the file has no text"));
        } else if opening.starts_with("{\"") && opening.contains("}\n") {
            return Err(io::Error::other("expected a memory or a table, and not JSON"));
        } else {
            let opening = if is_cut { table::whole_lines(&opening) } else { &opening };
            let dialect = if sheet.is_some() { Some((b'\t', false)) } else { dialect(opening) };
            Layout::of(opening, dialect.ok_or_else(no_table)?, langs, identify)?
        };
        let rows = Rows::new(text, layout.separator, layout.is_quoted);
        Ok(Self { rows, layout, sheet: sheet.unwrap_or(0) })
    }

    /// The next row, or what is wrong with it.
    pub fn next(&mut self) -> io::Result<Option<Result<ListedPair, String>>> {
        let Self { rows, layout, sheet } = self;
        while let Some(row) = rows.next() {
            let Row { line, cells } = row?;
            // Joined files repeat their header.
            if layout
                .header
                .as_ref()
                .is_none_or(|(lines, names)| line >= lines.end && cells != *names)
            {
                let place =
                    Place { sheet: *sheet, lines: line..rows.next_line(), width: cells.len() };
                let pair = layout.row(&cells).map(|it| ListedPair { place, ..it });
                let fault = if cells.len() > layout.width { "too many" } else { "too few" };
                return Ok(Some(pair.ok_or_else(|| format!("line {line} has {fault} columns"))));
            }
        }
        Ok(None)
    }
}

/// The names of the other columns of all the `tables`, under which each then gives its cells.
pub(super) fn share_extra_columns(tables: &mut [Table]) -> Vec<String> {
    if let [table] = tables {
        return table.layout.extra.iter().map(|(_, name)| name.clone()).collect();
    }
    let (mut seen, all) = (HashSet::new(), tables.iter().flat_map(|it| &it.layout.extra));
    let names: Vec<String> = all.map(|it| &it.1).filter(|it| seen.insert(*it)).cloned().collect();
    for Table { layout, .. } in tables {
        let own: HashMap<_, _> = layout.extra.drain(..).map(|(at, name)| (name, at)).collect();
        let column = |name: &String| (own.get(name).copied().unwrap_or(usize::MAX), name.clone());
        layout.extra = names.iter().map(column).collect();
    }
    names
}

/// Where a row stands.
#[derive(Clone, Default)]
pub(crate) struct Place {
    pub sheet: usize,
    /// The numbers of its lines.
    pub lines: Range<usize>,
    /// How many cells it has.
    pub width: usize,
}

fn no_table() -> io::Error {
    io::Error::other("expected TMX, or two columns of text with a tab, comma or semicolon between")
}

impl Layout {
    fn of(
        opening: &str,
        (separator, is_quoted): (u8, bool),
        langs: [Lang; 2],
        identify: Identify,
    ) -> io::Result<Self> {
        let (mut reader, mut rows, mut ends) =
            (Rows::new(opening.as_bytes(), separator, is_quoted), Vec::new(), Vec::new());
        while let Some(Ok(row)) = reader.next() {
            if row.cells.len() > 1 {
                rows.push(row);
                ends.push(reader.next_line());
            }
        }
        let first = rows.iter().take(TITLE_ROWS).find(|row| filled(row) > 1).or(rows.last());
        let first = first.ok_or_else(no_table)?;
        // A title, or a few lines about the project, may stand above the header.
        let may_head = |&at: &usize| rows[..at].iter().all(|it| filled(it) < filled(&rows[at]));
        let tops = (0..rows.len().min(TITLE_ROWS + 1)).filter(may_head);
        let named = tops.clone().find_map(|at| Some((at, Self::by_names(&rows[at], langs)?)));
        let (mut layout, first) = match named {
            Some((at, layout)) => {
                let header = Some((rows[at].line..ends[at], rows[at].cells.clone()));
                (Self { header, is_sure: true, ..layout }, &rows[at].cells)
            }
            None => {
                let found = columns::by_content(&rows, langs, identify);
                let stated =
                    tops.into_iter().find_map(|at| columns::stated(&headings(&rows[at], langs)));
                // The first words of a glossary may look like codes, as `is` and `est` do.
                let is_header = |stated: &Vec<Lang>| {
                    !matches!(found, Some((_, true)))
                        || stated.iter().any(|it| langs.iter().any(|lang| lang.same_language(*it)))
                };
                if let Some(stated) = stated.filter(is_header) {
                    return Err(other_languages("header", &stated, langs));
                }
                let (texts, is_sure) = found.ok_or_else(no_table)?;
                let mut urls = columns::holding(&rows, is_address).first_chunk().copied();
                urls.take_if(|urls| *urls == texts);
                urls.iter_mut().for_each(|urls| urls.rotate_left(usize::from(texts[0] > texts[1])));
                (Self { texts, urls, is_sure, ..Self::default() }, &first.cells)
            }
        };
        (layout.separator, layout.is_quoted, layout.width) = (separator, is_quoted, first.len());
        layout.widest = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let Self { texts, urls, bead, flags, count, licence, .. } = layout;
        let known = texts
            .iter()
            .chain(urls.iter().flatten())
            .chain([&bead, &flags, &count, &licence].into_iter().flatten());
        for column in (0..first.len()).filter(|column| !known.clone().any(|known| known == column))
        {
            if layout.header.is_none() {
                layout.extra.push((column, format!("column_{}", column + 1)));
            } else if !REPLACED.contains(&&*name(&first[column])) {
                layout.extra.push((column, tidy(&first[column])));
            }
        }
        Ok(layout)
    }

    fn by_names(header: &Row, langs: [Lang; 2]) -> Option<Self> {
        let names: Vec<String> = header.cells.iter().map(|cell| name(cell)).collect();
        let find = |wanted: &str| names.iter().position(|name| name == wanted);
        let both = |[src, trg]: [&str; 2]| Some([find(src)?, find(trg)?]);
        let tags = langs.map(|lang| lang.to_string().to_lowercase());
        let plain = [["src_text", "trg_text"], ["source", "target"], [&tags[0], &tags[1]]];
        let by_headings = || columns::by_headings(&headings(header, langs), langs);
        Some(Self {
            texts: plain.into_iter().find_map(both).or_else(by_headings)?,
            urls: both(["src_url", "trg_url"]),
            bead: find("bead"),
            flags: find("flags"),
            count: find("count"),
            licence: find("licence"),
            ..Self::default()
        })
    }

    fn row(&self, cells: &[String]) -> Option<ListedPair> {
        // A comma that lacks its quotes has cut a sentence short.
        if self.separator != b'\t' && cells.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            return None;
        }
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        let mut row = ListedPair::new(
            [cells.get(self.texts[0])?, cells.get(self.texts[1])?].map(|text| tidy(text)),
        );
        let urls = self.urls.map(|urls| urls.map(|column| cell(column).to_owned()));
        row.pair.origins.extend(urls.map(|[src_url, trg_url]| Origin { src_url, trg_url }));
        row.pair.flags = self.flags.map_or("", cell).split(',').map(flag).collect();
        row.set_bead(self.bead.map_or("", cell));
        row.set_count(self.count.map_or("", cell));
        row.set_licence(self.licence.map_or("", cell));
        row.extra = self.extra.iter().map(|&(column, _)| cell(column).to_owned()).collect();
        Some(row)
    }
}

fn name(cell: &str) -> String {
    tidy(cell.trim_matches('"')).to_lowercase()
}

fn headings(row: &Row, langs: [Lang; 2]) -> Vec<Heading> {
    row.cells.iter().map(|cell| Heading::of(&name(cell), langs)).collect()
}

/// How many cells of a row have text. A title has one.
pub(super) fn filled(row: &Row) -> usize {
    row.cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// The separator of a table and whether it has quotes, unless the text is prose with commas in it.
pub(super) fn dialect(opening: &str) -> Option<(u8, bool)> {
    let separator = table::separator(opening, 2);
    let rows =
        |is_quoted| Rows::new(opening.as_bytes(), separator, is_quoted).map_while(Result::ok);
    if separator == b'\t' {
        // A sentence may stand in quotes of its own. A spreadsheet quotes all cells, or else just
        // those with a quote, which it doubles, or with a line break.
        let cells = || rows(false).filter(|row| row.cells.len() > 1).flat_map(|row| row.cells);
        let quotes_all = cells().take(20).all(|cell| cell.starts_with('"') && cell.ends_with('"'));
        let has_break = || rows(true).count() < rows(false).count();
        let doubles = || cells().any(|cell| cell.starts_with('"') && cell[1..].contains("\"\""));
        let is_sound = table::is_quoted(opening, separator);
        return Some((separator, is_sound && (quotes_all || doubles() || has_break())));
    }
    let titles = rows(true).take(TITLE_ROWS).take_while(|row| filled(row) < 2).count();
    let widths: Vec<usize> = rows(true).skip(titles).map(|row| row.cells.len()).collect();
    let usual = *widths.get(widths.len() / 2).filter(|&&width| width > 1)?;
    // Some programs leave out the empty cells at the end of a row, but prose has no header.
    let is_even = 10 * widths.iter().filter(|&&it| it == usual).count() >= 8 * widths.len();
    let is_ragged = || {
        let is_heading = |cell: &String| cell.split(' ').count() <= 3 && !cell.ends_with('.');
        rows(true).nth(titles).is_some_and(|row| row.cells.iter().all(is_heading))
            && 10 * widths.iter().filter(|it| (2..=widths[0]).contains(it)).count()
                >= 9 * widths.len()
    };
    (separator != b' ' && (is_even || is_ragged())).then_some((separator, true))
}
