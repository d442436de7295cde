//! Tables of pairs: two columns, Bitextor's, or any with a header.

use std::io;

use diglot_core::{Lang, Origin, is_letter};

use super::{ListedPair, flag, is_address, tidy};
use crate::table::{self, Rows};
use crate::text::{CHUNK, Text};

/// The columns of diglot's own table that say nothing once a pair is scored again.
const REPLACED: [&str; 2] = ["score", "id"];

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
    /// Whether a spreadsheet put quotes around every cell. Otherwise quotes are text.
    pub is_quoted: bool,
    /// The first line that is not blank, if it is a header.
    header: Option<Vec<String>>,
}

impl Layout {
    /// Tells the layout from the opening of a table, if it is one.
    pub fn of(opening: &str, langs: [Lang; 2]) -> Option<Self> {
        // A first row that fills the opening shows no layout, and is counted if it is too large.
        if opening.len() >= CHUNK / 2 && !opening.contains(['\n', '\t']) {
            return Some(Self { texts: [0, 1], ..Self::default() });
        }
        let is_quoted = quotes_every_cell(opening);
        let rows = Rows::new(opening.as_bytes(), b'\t', is_quoted).map_while(Result::ok);
        let rows: Vec<_> = rows.map(|row| row.cells).filter(|cells| cells.len() > 1).collect();
        let first = rows.first()?;
        let names: Vec<String> =
            first.iter().map(|cell| tidy(cell.trim_matches('"')).to_lowercase()).collect();
        let mut layout = match Self::by_names(&names, langs) {
            Some(layout) => Self { header: Some(first.clone()), ..layout },
            None => Self::by_content(&rows)?,
        };
        layout.is_quoted = is_quoted;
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
            [&tags[0], &tags[1]],
        ];
        Some(Self {
            texts: headings.into_iter().find_map(both)?,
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

/// A sentence may stand in quotes of its own, so it takes more than a few to show a spreadsheet.
fn quotes_every_cell(opening: &str) -> bool {
    let rows = Rows::new(opening.as_bytes(), b'\t', false).map_while(Result::ok);
    let mut cells = rows.filter(|row| row.cells.len() > 1).take(10).flat_map(|row| row.cells);
    cells.all(|cell| cell.starts_with('"') && cell.ends_with('"'))
        && table::is_quoted(table::whole_lines(opening), b'\t')
}

/// The next row, or what is wrong with it.
pub(super) fn next(
    rows: &mut Rows<Text>,
    layout: &Layout,
) -> io::Result<Option<Result<ListedPair, String>>> {
    for row in rows {
        let table::Row { line, cells } = row?;
        // Joined files repeat their header.
        if layout.header.as_ref() != Some(&cells) {
            return Ok(Some(
                layout.row(&cells).ok_or_else(|| format!("line {line} has too few columns")),
            ));
        }
    }
    Ok(None)
}
