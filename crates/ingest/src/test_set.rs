//! The sentences of a test set, however it was saved.
//!
//! A sentence that is misread matches nothing, and so gets into the corpus unnoticed. So a layout
//! that is not understood is an error, and where the layout is a guess, every reading is given.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read};
use std::path::Path;

use serde::de::IgnoredAny;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use crate::Text;
use crate::limits::{MAX_ROW, over};
use crate::pairs::tmx::CODES;
use crate::pairs::{is_address, undecodable};
use crate::table::{self, Rows};

/// The elements that hold a sentence in TMX, in WMT's SGML and XML, and in XLIFF.
const SEGMENTS: [&str; 3] = ["seg", "source", "target"];
/// The columns of diglot's own formats that hold the sentences.
const TEXTS: [&str; 2] = ["src_text", "trg_text"];

/// How deep JSON may be nested.
const MAX_DEPTH: usize = 32;
/// What may part a sentence from an id, a label or its translation.
const MARKS: [char; 11] = [',', ';', '|', ':', '"', '=', '<', '>', '\t', '，', '；'];
/// A stretch between two of them with fewer bytes, such as `However`, is no sign of a leak.
const MIN_STRETCH: usize = 20;
/// The most of them that one sentence is taken to hold.
const MAX_MARKS: usize = 12;

/// How a text was come by.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// It is an entry of the file.
    Entry,
    /// It would be one, if the file were meant otherwise.
    Alternative,
    /// It is part of a line, and may begin or end within a sentence.
    Stretch,
}

type Each<'a> = &'a mut dyn FnMut(&str, Reading);

/// Calls `each` with every text of a file.
pub fn read(path: &Path, each: Each) -> io::Result<()> {
    let mut garbled = None;
    let each: Each = &mut |text, reading| {
        if reading == Reading::Stretch {
            return each(text, reading);
        } else if text.contains('\u{fffd}') {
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
            read_json(value?, MAX_DEPTH, each)?;
        }
    } else if (is_markup && has(&["<?xml", "<!DOCTYPE", "<!doctype", "<html"]))
        || (has(&["msgid \""]) && has(&["\nmsgstr"]))
        || opening.lines().take(8).any(|line| line.starts_with("00:") && line.contains(" --> "))
        || has(&["\tsrc_doc\t", "%PDF-", "{\\rtf"])
    {
        return Err(io::Error::other(
            "expected a sentence a line, a table, JSON, TMX, XLIFF or <seg> elements",
        ));
    } else if let Some(separator) = separator(table::whole_lines(opening), path) {
        let text = text.rest()?;
        text.lines().flat_map(|line| line.split('\t')).for_each(|it| read_loosely(it, each));
        read_rows(Rows::new(text.as_bytes(), separator, true), each)?;
    } else {
        read_rows(Rows::new(text, b'\t', false), &mut |text, reading| {
            each(text, reading);
            read_loosely(text, each);
        })?;
    }
    garbled.map_or(Ok(()), |text| Err(undecodable(&text)))
}

/// What parts the cells, if the file is a table that may have quotes around them.
fn separator(opening: &str, path: &Path) -> Option<u8> {
    // The semicolon of `&quot;` parts nothing.
    let plain = htmlize::unescape(opening);
    let separator = table::separator(&plain, 2);
    let (mark, is_quoted) = (char::from(separator), table::is_quoted(opening, separator));
    let lines: Vec<&str> = plain.lines().filter(|line| !line.trim().is_empty()).collect();
    let counts: Vec<usize> = lines.iter().map(|line| line.matches(mark).count()).collect();
    let is_even = counts.len() > 4 && counts.iter().all(|&count| count == counts[0].max(1));
    // In prose, a space follows a comma or a semicolon.
    let parts = |cell: &str| is_even || is_quoted || mark == '|' || !cell.starts_with(' ');
    let rows = lines.iter().filter(|line| line.split(mark).skip(1).any(parts)).count();
    let is_csv = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv"));
    let is_table = match mark {
        '\t' => is_quoted,
        ' ' => false,
        _ => rows > 0 && (is_csv || 3 * rows >= lines.len()),
    };
    is_table.then_some(separator)
}

/// Gives whatever part of a line could be a sentence, in a layout that no one can be sure of: after
/// an id, or between marks that the sentence may hold too.
fn read_loosely(line: &str, each: Each) {
    let after_id =
        line.trim_start().split_once(' ').filter(|(id, _)| id.contains(char::is_numeric));
    for text in [line].into_iter().chain(after_id.map(|(_, text)| text)) {
        each(text, Reading::Alternative);
        let parts: Vec<&str> = text.split_inclusive(MARKS).collect();
        let mut start = 0;
        for (first, part) in parts.iter().enumerate() {
            let mut end = start;
            for last in parts[first..].iter().take(MAX_MARKS + 1) {
                end += last.len();
                if (MIN_STRETCH..text.len()).contains(&(end - start)) {
                    each(&text[start..end], Reading::Stretch);
                }
            }
            start += part.len();
        }
    }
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

/// Goes down a level at a time, since a whole tree of values takes many times the file's size.
fn read_json(value: &RawValue, depth: usize, each: Each) -> io::Result<()> {
    let too_deep = || io::Error::other(format!("JSON is nested more than {MAX_DEPTH} deep"));
    let (json, depth) = (value.get(), depth.checked_sub(1).ok_or_else(too_deep)?);
    let mut inner: Vec<&RawValue> = Vec::new();
    if json.starts_with('"') {
        serde_json::from_str::<String>(json)?.lines().for_each(|line| each(line, Reading::Entry));
    } else if json.starts_with('[') {
        inner = serde_json::from_str(json)?;
    } else if json.starts_with('{') {
        let mut fields: BTreeMap<String, &RawValue> = serde_json::from_str(json)?;
        if TEXTS.iter().all(|&name| fields.contains_key(name)) {
            fields.retain(|name, _| TEXTS.contains(&name.as_str()));
        }
        // A sentence may be the key to its translation.
        let sentences = fields.keys().filter(|name| name.contains(' ') || !name.is_ascii());
        sentences.for_each(|name| each(name, Reading::Entry));
        inner.extend(fields.into_values());
    }
    inner.into_iter().try_for_each(|value| read_json(value, depth, each))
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
