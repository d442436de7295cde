//! The sentences of a test set, however it was saved.
//!
//! A sentence that is misread matches nothing, and so gets into the corpus unnoticed. So a layout
//! that is not understood is an error, and where the layout is a guess, every reading is given.

use std::io::{self, BufRead, Read};
use std::path::Path;

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use crate::Text;
use crate::limits::{MAX_ROW, over};
use crate::pairs::tmx::CODES;
use crate::pairs::{is_address, undecodable};
use crate::table::{self, Rows};

/// The elements that hold a sentence in TMX, in WMT's SGML and XML, and in XLIFF.
const SEGMENTS: [&str; 3] = ["seg", "source", "target"];
/// The columns of diglot's own formats that hold the sentences.
const TEXTS: [&str; 2] = ["src_text", "trg_text"];

/// How a text was come by.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// It is an entry of the file.
    Entry,
    /// It would be one, if the file were meant otherwise.
    Alternative,
}

type Each<'a> = &'a mut dyn FnMut(&str, Reading);

/// Calls `each` with every text of a file.
pub fn read(path: &Path, each: Each) -> io::Result<()> {
    let mut garbled = None;
    let each: Each = &mut |text, reading| {
        if text.contains('\u{fffd}') {
            garbled.get_or_insert_with(|| format!("`{text:.60}`"));
        }
        each(text, if is_address(text) { Reading::Alternative } else { reading });
        if text.contains(['<', '&']) {
            each(&without_markup(text), Reading::Alternative);
        }
    };
    let mut text = Text::open(path)?;
    let opening = String::from_utf8_lossy(text.fill_buf()?).into_owned();
    let opening = opening.trim_start();
    let has = |marks: &[&str]| marks.iter().any(|mark| opening.contains(mark));
    let is_markup = opening.starts_with('<');
    if is_markup && has(&["<seg", "<tmx", "<xliff"]) {
        read_markup(text, each)?;
    } else if is_json(opening) {
        for value in Deserializer::from_str(&text.rest()?).into_iter() {
            read_json(&value?, each);
        }
    } else if (is_markup && has(&["<?xml", "<!DOCTYPE", "<!doctype", "<html"]))
        || (has(&["msgid \""]) && has(&["\nmsgstr"]))
        || has(&["\tsrc_doc\t", "%PDF-", "{\\rtf"])
    {
        return Err(io::Error::other(
            "expected a sentence a line, a table, JSON, TMX, XLIFF or <seg> elements",
        ));
    } else if let Some(separator) = separator(opening, path) {
        let text = text.rest()?;
        text.lines().flat_map(|it| it.split('\t')).for_each(|it| each(it, Reading::Alternative));
        read_rows(Rows::new(text.as_bytes(), separator, true), each)?;
    } else {
        read_rows(Rows::new(text, b'\t', false), each)?;
    }
    garbled.map_or(Ok(()), |text| Err(undecodable(&text)))
}

/// What parts the cells, if the file is a table that may have quotes around them.
fn separator(opening: &str, path: &Path) -> Option<u8> {
    let opening = table::whole_lines(opening);
    // The semicolon of `&quot;` parts nothing.
    let plain = htmlize::unescape(opening);
    let lines: Vec<&str> = plain.lines().filter(|line| !line.trim().is_empty()).collect();
    let rows = |separator: u8| {
        let mark = char::from(separator);
        let counts: Vec<usize> = lines.iter().map(|line| line.matches(mark).count()).collect();
        let is_even = counts.len() > 4 && counts.iter().all(|&count| count == counts[0].max(1));
        // In prose, a space follows a comma or a semicolon.
        let parts = |cell: &str| is_even || !",;".contains(mark) || !cell.starts_with(' ');
        lines.iter().filter(|line| line.split(mark).skip(1).any(parts)).count()
    };
    let is_csv = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv"));
    if 2 * rows(b'\t') > lines.len() {
        return table::is_quoted(opening, b'\t').then_some(b'\t');
    }
    let best = [b',', b'|', b';'].into_iter().max_by_key(|&separator| rows(separator))?;
    (rows(best) > 0 && (is_csv || 3 * rows(best) >= lines.len())).then_some(best)
}

fn read_rows(rows: Rows<impl BufRead>, each: Each) -> io::Result<()> {
    // The width of a table of diglot's, whose other columns hold no sentences.
    let mut own_columns: Option<(usize, [usize; 2])> = None;
    for row in rows {
        let cells = row?.cells;
        let header = TEXTS.map(|name| cells.iter().position(|cell| cell == name));
        if let [Some(src), Some(trg)] = header {
            own_columns = Some((cells.len(), [src, trg]));
            continue;
        }
        for (column, cell) in cells.iter().enumerate() {
            if own_columns.is_none_or(|(width, own)| width != cells.len() || own.contains(&column))
            {
                cell.split('\r').for_each(|text| each(text, Reading::Entry));
            }
        }
    }
    Ok(())
}

/// A sentence too may open with a bracket, as `[Music]` does.
fn is_json(opening: &str) -> bool {
    let mut values = Deserializer::from_str(opening).into_iter::<IgnoredAny>();
    let is_sound = values.all(|value| value.map_or_else(|error| error.is_eof(), |_| true));
    opening.starts_with("{\"") || (opening.starts_with(['{', '[']) && is_sound)
}

fn read_json(value: &Value, each: Each) {
    match value {
        Value::String(text) => text.lines().for_each(|line| each(line, Reading::Entry)),
        Value::Array(items) => items.iter().for_each(|item| read_json(item, each)),
        Value::Object(fields) if TEXTS.iter().all(|&name| fields.contains_key(name)) => {
            TEXTS.iter().for_each(|&name| read_json(&fields[name], each));
        }
        Value::Object(fields) => fields.values().for_each(|field| read_json(field, each)),
        _ => {}
    }
}

/// WMT's SGML has bare `<` and `&` in its sentences, which an XML parser would refuse.
fn read_markup(mut text: Text, each: Each) -> io::Result<()> {
    let (mut segment, mut in_code, mut piece) = (None::<String>, false, Vec::new());
    while (&mut text).take(MAX_ROW as u64).read_until(b'>', &mut piece)? > 0 {
        let whole = String::from_utf8_lossy(&piece);
        let (before, tag) = split_tag(&whole);
        if let Some(segment) = segment.as_mut().filter(|_| !in_code) {
            segment.push_str(&before.replace("<![CDATA[", ""));
        }
        if piece.len().max(segment.as_ref().map_or(0, String::len)) >= MAX_ROW {
            return Err(over(MAX_ROW, "a segment"));
        }
        let name =
            tag.trim_start_matches(['<', '/']).split(|c: char| !c.is_alphanumeric() && c != '-');
        let name = name.take(1).collect::<String>().to_ascii_lowercase();
        let opens = !tag.starts_with("</") && !tag.ends_with("/>");
        if SEGMENTS.contains(&&*name) {
            let ended = std::mem::replace(&mut segment, opens.then(String::new));
            ended.iter().for_each(|text| each(&htmlize::unescape(text), Reading::Entry));
            in_code = false;
        } else if CODES.contains(&&*name) {
            in_code = opens;
        }
        piece.clear();
    }
    segment.map_or(Ok(()), |_| Err(io::Error::other("the file ends within a segment")))
}

/// A piece of text, and the tag that ends it if one does.
fn split_tag(piece: &str) -> (&str, &str) {
    let opens_tag =
        |&at: &usize| piece[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic() || c == '/');
    let start = piece.rfind('<').filter(|_| piece.ends_with('>')).filter(opens_tag);
    piece.split_at(start.unwrap_or(piece.len()))
}

/// A line as a page would show it. Moses, for one, writes `&apos;`.
fn without_markup(text: &str) -> String {
    let plain: String = text.split_inclusive('>').map(|piece| split_tag(piece).0).collect();
    htmlize::unescape(plain).into_owned()
}
