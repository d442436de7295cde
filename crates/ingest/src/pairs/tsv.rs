//! Tables of pairs: two columns, Bitextor's, or any with a header.

use std::io;

use diglot_address::language_code;
use diglot_core::{Lang, Origin, is_letter};

use super::{ListedPair, flag, is_address, tidy};
use crate::table::{self, Row, Rows};
use crate::text::{CHUNK, Text};

/// The columns of diglot's own table that say nothing once a pair is scored again.
const REPLACED: [&str; 2] = ["score", "id"];

/// How many rows a title may take above the header.
const TITLE_ROWS: usize = 10;

/// Which column holds what.
#[derive(Default)]
pub(super) struct Layout {
    texts: [usize; 2],
    urls: Option<[usize; 2]>,
    bead: Option<usize>,
    flags: Option<usize>,
    count: Option<usize>,
    /// The other columns, with their names.
    pub extra: Vec<(usize, String)>,
    pub separator: u8,
    /// Whether a spreadsheet put quotes around cells. Otherwise quotes are text.
    pub is_quoted: bool,
    pub header: Option<Row>,
    /// How many cells the first row has.
    width: usize,
}

impl Layout {
    /// Tells the layout from the opening of a table, if it is one.
    pub fn of(opening: &str, langs: [Lang; 2]) -> Option<Self> {
        // A first row that fills the opening shows no layout, and is counted if it is too large.
        if opening.len() >= CHUNK / 2 && !opening.contains(['\n', '\t']) {
            return Some(Self { texts: [0, 1], separator: b'\t', ..Self::default() });
        }
        let opening =
            if opening.len() >= CHUNK / 2 { table::whole_lines(opening) } else { opening };
        let (separator, is_quoted) = dialect(opening)?;
        let rows = Rows::new(opening.as_bytes(), separator, is_quoted).map_while(Result::ok);
        let rows: Vec<_> = rows.filter(|row| row.cells.len() > 1).collect();
        let first = &rows[rows
            .iter()
            .take(TITLE_ROWS)
            .take_while(|row| is_title(row))
            .count()
            .min(rows.len().checked_sub(1)?)];
        let names: Vec<_> =
            first.cells.iter().map(|it| tidy(it.trim_matches('"')).to_lowercase()).collect();
        let mut layout = match Self::by_names(&names, langs) {
            Some(layout) => Self { header: Some(first.clone()), ..layout },
            None => Self::by_content(&Vec::from_iter(rows.iter().map(|row| row.cells.clone())))?,
        };
        let first = &first.cells;
        (layout.separator, layout.is_quoted, layout.width) = (separator, is_quoted, first.len());
        let Self { texts, urls, bead, flags, count, .. } = layout;
        let known = texts
            .iter()
            .chain(urls.iter().flatten())
            .chain([&bead, &flags, &count].into_iter().flatten());
        for column in (0..first.len()).filter(|column| !known.clone().any(|known| known == column))
        {
            if layout.header.is_none() {
                layout.extra.push((column, format!("column_{}", column + 1)));
            } else if !REPLACED.contains(&names[column].as_str()) {
                layout.extra.push((column, tidy(&first[column])));
            }
        }
        Some(layout)
    }

    fn by_names(names: &[String], langs: [Lang; 2]) -> Option<Self> {
        let find = |wanted: &str| names.iter().position(|name| name == wanted);
        let both = |[src, trg]: [&str; 2]| Some([find(src)?, find(trg)?]);
        let tags = langs.map(|lang| lang.to_string().to_lowercase());
        let headings = [
            ["src_text", "trg_text"],
            ["source", "target"],
            ["src", "trg"],
            ["src", "tgt"],
            ["source text", "target text"],
            ["source", "translation"],
            [&tags[0], &tags[1]],
        ];
        let of_language = |lang: Lang| {
            let is_named = |name: &String| {
                language_code(name, &langs)
                    .or_else(|| Lang::from_name(name))
                    .is_some_and(|it| it.same_language(lang))
            };
            names.iter().position(is_named)
        };
        let by_language =
            || Some([of_language(langs[0])?, of_language(langs[1])?]).filter(|it| it[0] != it[1]);
        Some(Self {
            texts: headings.into_iter().find_map(both).or_else(by_language)?,
            urls: both(["src_url", "trg_url"]),
            bead: find("bead"),
            flags: find("flags"),
            count: find("count"),
            ..Self::default()
        })
    }

    /// The texts are the first two columns that hold mostly neither addresses nor numbers.
    fn by_content(rows: &[Vec<String>]) -> Option<Self> {
        let columns = |test: fn(&str) -> bool| {
            let holds = |column: &usize| {
                let cells = rows.iter().filter_map(|row| row.get(*column));
                2 * cells.filter(|cell| test(cell)).count() > rows.len()
            };
            let width = rows.iter().map(Vec::len).max()?;
            (0..width).filter(holds).collect::<Vec<_>>().first_chunk().copied()
        };
        let texts = columns(|cell| cell.contains(is_letter) && !is_address(cell));
        let texts = texts.or((rows[0].len() == 2).then_some([0, 1]))?;
        let urls = columns(is_address).filter(|&urls| urls != texts);
        Some(Self { texts, urls, ..Self::default() })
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
        row.extra = self.extra.iter().map(|&(column, _)| cell(column).to_owned()).collect();
        Some(row)
    }
}

/// Whether a row at the top has text in one cell only.
fn is_title(row: &Row) -> bool {
    row.cells.iter().filter(|cell| !cell.is_empty()).count() < 2
}

/// The separator of a table and whether it has quotes, unless the text is prose with commas in it.
fn dialect(opening: &str) -> Option<(u8, bool)> {
    let separator = table::separator(opening, 2);
    let is_sound = table::is_quoted(opening, separator);
    let rows =
        |is_quoted| Rows::new(opening.as_bytes(), separator, is_quoted).map_while(Result::ok);
    if separator == b'\t' {
        // A sentence may stand in quotes of its own. A spreadsheet quotes all cells, or else just
        // those with a quote, which it doubles, or with a line break.
        let cells = || rows(false).filter(|row| row.cells.len() > 1).flat_map(|row| row.cells);
        let quotes_all = cells().take(20).all(|cell| cell.starts_with('"') && cell.ends_with('"'));
        let has_break = || rows(true).count() < rows(false).count();
        let doubles = || cells().any(|cell| cell.starts_with('"') && cell[1..].contains("\"\""));
        return Some((separator, is_sound && (quotes_all || doubles() || has_break())));
    }
    let is_quoted = is_sound || !opening.contains('"');
    let titles = rows(is_quoted).take(TITLE_ROWS).take_while(is_title).count();
    let widths: Vec<usize> = rows(is_quoted).skip(titles).map(|row| row.cells.len()).collect();
    let usual = *widths.get(widths.len() / 2).filter(|&&width| width > 1)?;
    let is_even = 10 * widths.iter().filter(|&&it| it == usual).count() >= 8 * widths.len();
    (is_even && separator != b' ').then_some((separator, is_quoted))
}

/// The next row, or what is wrong with it.
pub(super) fn next(
    rows: &mut Rows<Text>,
    layout: &Layout,
) -> io::Result<Option<Result<ListedPair, String>>> {
    while let Some(row) = rows.next() {
        let Row { line, cells } = row?;
        // Joined files repeat their header.
        if layout.header.as_ref().is_none_or(|header| line > header.line && cells != header.cells) {
            let pair =
                layout.row(&cells).map(|it| ListedPair { lines: line..rows.next_line(), ..it });
            let fault = if cells.len() > layout.width { "too many" } else { "too few" };
            return Ok(Some(pair.ok_or_else(|| format!("line {line} has {fault} columns"))));
        }
    }
    Ok(None)
}
