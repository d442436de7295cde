//! Translation memories, a unit at a time.

use std::io::{self, BufRead};

use diglot_core::{Lang, Origin};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};

use super::{Extras, ListedPair, flag, tidy};
use crate::limits::{MAX_ROW, over};

/// Inline elements that hold the original file's formatting codes, and no text.
pub(crate) const CODES: [&str; 5] = ["bpt", "ept", "it", "ph", "ut"];

/// The types of the codes that part two words.
const BREAKS: [&str; 5] = ["lb", "pb", "x-tab", "xlf:lb", "xlf:pb"];
/// The types of the properties that diglot writes itself.
const OWN: [&str; 9] = [
    "x-id",
    "x-url",
    "source-document",
    "x-captured",
    "x-flag",
    "x-count",
    "x-bead",
    "x-score",
    "x-licence",
];

/// A `<tu>`.
#[derive(Default)]
pub(crate) struct TranslationUnit {
    pub variants: Vec<Variant>,
    pub extras: Extras,
    /// The types and values of those that hold for all its variants.
    properties: Vec<(String, String)>,
}

/// A `<tuv>`.
#[derive(Default)]
pub(crate) struct Variant {
    lang: Lang,
    pub text: String,
    urls: Vec<String>,
    date: Option<String>,
    /// Those that hold only for the pairs that it is in.
    properties: Vec<(String, String)>,
}

impl TranslationUnit {
    /// Its texts in two languages. The very tag asked for is best, but another region's will do.
    pub fn row(&self, langs: [Lang; 2]) -> Option<ListedPair> {
        let find = |side: usize| {
            let fits =
                |v: &&Variant| langs[side].same_language(v.lang) && v.lang != langs[1 - side];
            let rank = |v: &&Variant| (v.lang != langs[side], !langs[side].accepts(v.lang));
            self.variants.iter().filter(fits).min_by_key(rank)
        };
        let [src, trg] = [find(0)?, find(1)?];
        let mut row = ListedPair::new([tidy(&src.text), tidy(&trg.text)]);
        let urls = src.urls.iter().cloned().zip(trg.urls.iter().cloned());
        row.pair.origins = urls.map(|(src_url, trg_url)| Origin { src_url, trg_url }).collect();
        row.pair.dates = [src.date.clone(), trg.date.clone()];
        for (kind, value) in self.properties.iter().chain(&src.properties).chain(&trg.properties) {
            match kind.as_str() {
                "x-flag" => row.pair.flags |= flag(value),
                "x-count" => row.set_count(value),
                "x-licence" => row.set_licence(value),
                "x-bead" if self.variants[0].lang == src.lang => row.set_bead(value),
                _ => {}
            }
        }
        Some(row)
    }
}

/// A reader that sees the file end where a unit grows too large.
type Xml<R> = quick_xml::Reader<io::Take<R>>;

pub(crate) struct TranslationUnits<R> {
    /// None only while it is replaced.
    xml: Option<Xml<R>>,
    buffer: Vec<u8>,
    /// The bytes that earlier readers took.
    offset: u64,
    /// Whether `</tmx>` was the last element. Another memory may follow, as `cat` joins them.
    is_closed: bool,
}

impl<R: BufRead> TranslationUnits<R> {
    pub fn new(text: R) -> Self {
        let mut xml = quick_xml::Reader::from_reader(text.take(0));
        xml.config_mut().allow_dangling_amp = true;
        Self { xml: Some(xml), buffer: Vec::new(), offset: 0, is_closed: false }
    }

    /// The next unit, or none at the end of the file. One that is too large is
    /// [an error](crate::is_too_large), after which the next can be read.
    pub fn next(&mut self) -> io::Result<Option<TranslationUnit>> {
        self.xml.iter_mut().for_each(|xml| xml.get_mut().set_limit(MAX_ROW as u64));
        let unit = self.unit();
        let is_cut = |xml: &mut Xml<R>| xml.get_ref().limit() == 0 && !matches!(unit, Ok(Some(_)));
        let Some(xml) = self.xml.take_if(is_cut) else { return unit };
        self.offset += xml.buffer_position();
        let (what, mut text) = (format!("the unit near byte {}", self.offset), xml.into_inner());
        self.offset += skip_past(text.get_mut(), b"</tu>")?;
        // A reader that has met an end stays there, and a new one has not seen the opening tags.
        let xml = self.xml.insert(quick_xml::Reader::from_reader(text));
        (xml.config_mut().allow_dangling_amp, xml.config_mut().allow_unmatched_ends) = (true, true);
        Err(over(MAX_ROW, &what))
    }

    fn unit(&mut self) -> io::Result<Option<TranslationUnit>> {
        let (mut unit, mut in_variant) = (TranslationUnit::default(), false);
        loop {
            match event(&mut self.xml, &mut self.buffer) {
                Ok(Event::Start(start)) => match start.local_name().into_inner() {
                    "tmx" => self.is_closed = false,
                    "tu" => {
                        unit = TranslationUnit::default();
                        let names =
                            ["creationid", "creationdate", "changeid", "changedate", "usagecount"];
                        unit.extras.fields =
                            names.iter().any(|name| !attribute(&start, name).is_empty());
                    }
                    "note" => unit.extras.fields = true,
                    "tuv" => {
                        let lang = attribute(&start, "lang").parse().unwrap_or_default();
                        unit.variants.push(Variant { lang, ..Variant::default() });
                        in_variant = true;
                    }
                    "seg" => {
                        let Content { text, has_tags } = self.content()?;
                        unit.extras.tags |= has_tags;
                        if let Some(variant) = unit.variants.last_mut() {
                            variant.text = text;
                        }
                    }
                    "prop" => {
                        let kind = attribute(&start, "type");
                        let value = tidy(&self.content()?.text);
                        unit.extras.fields |= !OWN.contains(&&*kind);
                        match (kind.as_str(), unit.variants.last_mut().filter(|_| in_variant)) {
                            ("x-url" | "source-document", Some(variant)) => {
                                variant.urls.push(value)
                            }
                            ("x-captured", Some(variant)) => variant.date = Some(value),
                            (_, Some(variant)) => variant.properties.push((kind, value)),
                            (_, None) => unit.properties.push((kind, value)),
                        }
                    }
                    _ => {}
                },
                Ok(Event::End(end)) => match end.local_name().into_inner() {
                    "tu" => return Ok(Some(unit)),
                    "tuv" => in_variant = false,
                    "tmx" => self.is_closed = true,
                    _ => {}
                },
                Ok(Event::Text(text)) if self.is_closed && text.contains(char::is_alphanumeric) => {
                    return Err(self.broken("text follows </tmx>"));
                }
                Ok(Event::Eof) if self.is_closed => return Ok(None),
                Ok(Event::Eof) => return Err(self.broken("it ends before </tmx>")),
                Ok(_) => {}
                Err(error) => return Err(self.broken(error)),
            }
        }
    }

    fn content(&mut self) -> io::Result<Content> {
        let found = self.xml.as_mut().map(|xml| content(xml, &mut self.buffer)).transpose();
        found.map(Option::unwrap_or_default).map_err(|cause| self.broken(cause))
    }

    fn broken(&self, cause: impl std::fmt::Display) -> io::Error {
        let byte = self.offset + self.xml.as_ref().map_or(0, |xml| xml.buffer_position());
        io::Error::other(format!("broken TMX near byte {byte}: {cause}"))
    }
}

/// What an element holds.
#[derive(Default)]
pub(crate) struct Content {
    pub text: String,
    has_tags: bool,
}

/// Reads to the end of the element that has just started.
pub(crate) fn content(
    xml: &mut quick_xml::Reader<impl BufRead>,
    buffer: &mut Vec<u8>,
) -> io::Result<Content> {
    let (mut text, mut has_tags) = (String::new(), false);
    // For each open element, whether it is or lies in a code.
    let mut open = vec![false];
    while let Some(&in_code) = open.last() {
        buffer.clear();
        let event = xml.read_event_into(buffer).map_err(io::Error::other)?;
        if let Event::Start(element) | Event::Empty(element) = &event {
            has_tags = true;
            let kinds = ["type", "ctype", "subType"].map(|name| attribute(element, name));
            text.extend(kinds.iter().any(|kind| BREAKS.contains(&&**kind)).then_some(' '));
        }
        match event {
            Event::Start(start) => {
                open.push(in_code || CODES.contains(&start.local_name().into_inner()))
            }
            Event::End(_) => drop(open.pop()),
            Event::Text(part) if in_code && part.starts_with("br") && part.len() < 6 => {
                text.push(' ')
            }
            Event::Text(part) if !in_code => text.push_str(&part),
            Event::CData(part) if !in_code => text.push_str(&part),
            Event::GeneralRef(name) if !in_code => {
                match (name.resolve_char_ref(), resolve_xml_entity(&name)) {
                    (Ok(Some(character)), _) => text.push(character),
                    (_, Some(entity)) => text.push_str(entity),
                    _ => text.extend(["&", &*name, ";"]),
                }
            }
            Event::Eof => return Err(io::Error::other("it ends within a unit")),
            _ => {}
        }
    }
    Ok(Content { text, has_tags })
}

fn event<'a>(
    xml: &mut Option<Xml<impl BufRead>>,
    buffer: &'a mut Vec<u8>,
) -> quick_xml::Result<Event<'a>> {
    buffer.clear();
    xml.as_mut().map_or(Ok(Event::Eof), |xml| xml.read_event_into(buffer))
}

/// Moves past the next `tag`, and says by how many bytes.
fn skip_past(text: &mut impl BufRead, tag: &[u8]) -> io::Result<u64> {
    let mut skipped = 0;
    while let count @ 1.. = text.skip_until(tag[0])? {
        let mut matched = 1;
        while matched < tag.len() && text.fill_buf()?.first() == tag.get(matched) {
            text.consume(1);
            matched += 1;
        }
        skipped += (count + matched - 1) as u64;
        if matched == tag.len() {
            break;
        }
    }
    Ok(skipped)
}

pub(crate) fn attribute(start: &BytesStart, name: &str) -> String {
    let found = start.attributes().flatten().find(|a| a.key.local_name().into_inner() == name);
    found.map(|attribute| attribute.value.trim().to_owned()).unwrap_or_default()
}
