//! The units of TMX, and of XLIFF 1.2 and 2.

use std::io;

use diglot_core::Lang;
use memchr::memmem::{find, find_iter};
use quick_xml::events::Event;

use super::verbatim::Verbatim;
use super::{Content, Piece, is_reversed};
use crate::limits::MAX_ROW;
use crate::pairs::tmx::{TranslationUnits, attribute, content};
use crate::pairs::{is_tmx, tidy};

/// The states of a segment that waits for a translator, in XLIFF 1.2 and then in 2.
const WAITING: [&str; 5] =
    ["new", "needs-translation", "needs-adaptation", "needs-l10n", "initial"];

pub(super) fn is_xliff(opening: &str) -> bool {
    opening.trim_start().starts_with('<')
        && (opening.contains("<xliff") || opening.contains(":xliff "))
}

pub(super) struct Units {
    /// The name of the root, and that of a unit.
    names: [&'static [u8]; 2],
    langs: [Lang; 2],
    /// In XLIFF, whether the targets of the current `<file>` are in the first language. None if
    /// it is in others.
    is_reversed: Option<bool>,
    /// The start of a unit, which ended the frame before it.
    started: Vec<u8>,
    is_closed: bool,
    /// For each open `<file>` and `<group>`, whether its units are to be translated.
    scopes: Vec<bool>,
}

impl Units {
    pub fn new(opening: &str, langs: [Lang; 2]) -> io::Result<Self> {
        let names: [&[u8]; 2] = match is_tmx(opening) {
            true => [b"tmx", b"tu"],
            false if opening.contains("xliff:document:2.") => [b"xliff", b"unit"],
            false => [b"xliff", b"trans-unit"],
        };
        let is_reversed =
            stated_languages(opening).map_or(Ok(false), |it| is_reversed(it, langs))?;
        Ok(Self {
            names,
            langs,
            is_reversed: Some(is_reversed),
            started: Vec::new(),
            is_closed: false,
            scopes: Vec::new(),
        })
    }

    pub fn read(&mut self, input: &mut Verbatim) -> io::Result<Option<Piece>> {
        let mut bytes = std::mem::take(&mut self.started);
        let is_unit = !bytes.is_empty();
        while let Some(start) = tag(input, &mut bytes)? {
            let (name, closes) = (local_name(&bytes[start..]), bytes[start..].starts_with(b"</"));
            if name == self.names[0] {
                self.is_closed = closes;
            } else if (name == b"file" || name == b"group") && closes {
                self.scopes.pop();
            } else if (name == b"file" || name == b"group") && !bytes.ends_with(b"/>") {
                let tag = input.decode(&bytes[start..]);
                self.scopes.push(self.is_to_translate(&tag));
                self.is_reversed = stated_languages(&tag)
                    .map_or(self.is_reversed, |it| is_reversed(it, self.langs).ok());
            } else if name == self.names[1] && is_unit && closes {
                let pairs = (bytes.len() <= MAX_ROW).then(|| self.pair(&input.decode(&bytes)));
                return Ok(Some(Piece::new(bytes, Content::Unit(Vec::from_iter(pairs.flatten())))));
            } else if name == self.names[1] && !is_unit && !closes && !bytes.ends_with(b"/>") {
                // A unit takes its indentation with it.
                self.started = bytes.split_off(bytes[..start].trim_ascii_end().len());
                return Ok(Some(Piece::new(bytes, Content::Frame)));
            }
        }
        if is_unit || !self.is_closed {
            let root = String::from_utf8_lossy(self.names[0]);
            return Err(io::Error::other(format!("the file is broken: it ends before </{root}>")));
        }
        Ok((!bytes.is_empty()).then_some(Piece::new(bytes, Content::Frame)))
    }

    /// Whether the element that `xml` opens is to be translated, by its own word or its parent's.
    fn is_to_translate(&self, xml: &str) -> bool {
        let stated = match quick_xml::Reader::from_str(xml.trim_start()).read_event() {
            Ok(Event::Start(element)) => attribute(&element, "translate"),
            _ => String::new(),
        };
        stated == "yes" || (stated != "no" && self.scopes.last() != Some(&false))
    }

    fn pair(&self, unit: &str) -> Option<[String; 2]> {
        if self.names[1] == b"tu" {
            let pair = TranslationUnits::new(unit.as_bytes()).next().ok()??.row(self.langs)?.pair;
            return Some([pair.src, pair.trg]);
        }
        let mut texts = xliff_texts(unit).filter(|_| self.is_to_translate(unit))?;
        texts.rotate_left(usize::from(self.is_reversed?));
        Some(texts)
    }

    /// XLIFF 2 wants a unit or a group in every `<file>`. If one ends in this frame: where, and what
    /// to put there should it have lost all its units.
    pub fn filler(&self, frame: &[u8]) -> Option<(usize, String)> {
        let mut ends = find_iter(frame, b"</").filter(|_| self.names[1] == b"unit");
        let end = ends.find(|&at| local_name(&frame[at..]) == b"file")?;
        let prefix = String::from_utf8_lossy(&frame[end + 2..end + find(&frame[end..], b"file")?]);
        let has_group = find(&frame[..end], format!("<{prefix}group").as_bytes()).is_some();
        Some((
            end,
            if has_group { String::new() } else { format!(r#"<{prefix}group id="none"/>"#) },
        ))
    }

    /// Where in a unit the format allows a remark, and the remark.
    pub fn remark(&self, unit: &[u8], reason: &str) -> (usize, String) {
        let opening = unit.trim_ascii_start();
        let name = opening[1..].split(|byte| b" \t\r\n>".contains(byte)).next().unwrap_or_default();
        let prefix = String::from_utf8_lossy(name.strip_suffix(self.names[1]).unwrap_or_default());
        let at = |mark: &str| find(unit, mark.replace('~', &prefix).as_bytes());
        let (place, remark) = match self.names[1] {
            b"tu" => (at("<~tuv"), format!(r#"<~prop type="x-rejected">{reason}</~prop>"#)),
            b"trans-unit" => {
                let end = at("</~target>").map(|at| at + prefix.len() + "</target>".len());
                (end, format!(r#"<~note from="diglot">{reason}</~note>"#))
            }
            _ => {
                let note = format!(r#"<~note category="diglot">{reason}</~note>"#);
                let parts =
                    ["<~originalData", "<~segment", "<~ignorable"].into_iter().filter_map(at);
                at("</~notes>").map_or((parts.min(), format!("<~notes>{note}</~notes>")), |end| {
                    (Some(end), note)
                })
            }
        };
        place.map(|place| (place, remark.replace('~', &prefix))).unwrap_or_default()
    }
}

/// Appends up to the end of the next tag, comment or CDATA section, and says where that starts.
fn tag(input: &mut Verbatim, bytes: &mut Vec<u8>) -> io::Result<Option<usize>> {
    if !input.until(b'<', bytes)? || !bytes.ends_with(b"<") {
        return Ok(None);
    }
    let start = bytes.len() - 1;
    while input.until(b'>', bytes)? {
        let is_whole = match &bytes[start..] {
            tag if tag.starts_with(b"<!--") => tag.ends_with(b"-->"),
            tag if tag.starts_with(b"<![CDATA[") => tag.ends_with(b"]]>"),
            _ => true,
        };
        if is_whole {
            return Ok(Some(start));
        }
    }
    Ok(None)
}

fn local_name(tag: &[u8]) -> &[u8] {
    let tag = tag.strip_prefix(b"</").unwrap_or(&tag[1..]);
    let name = tag.split(|byte| b" \t\r\n/>".contains(byte)).next().unwrap_or_default();
    name.rsplit(|&byte| byte == b':').next().unwrap_or(name)
}

/// Those of the first element of XLIFF that states any.
fn stated_languages(xml: &str) -> Option<[Option<Lang>; 2]> {
    let mut reader = quick_xml::Reader::from_str(xml);
    loop {
        let element = match reader.read_event().ok()? {
            Event::Start(element) => element,
            Event::Eof => return None,
            _ => continue,
        };
        let names = [["source-language", "srcLang"], ["target-language", "trgLang"]];
        let langs =
            names.map(|names| names.iter().find_map(|name| attribute(&element, name).parse().ok()));
        if langs[0].is_some() {
            return Some(langs);
        }
    }
}

/// All the sources and all the targets of a unit, unless some segment still lacks its target.
fn xliff_texts(unit: &str) -> Option<[String; 2]> {
    let mut reader = quick_xml::Reader::from_reader(unit.as_bytes());
    reader.config_mut().allow_dangling_amp = true;
    let (mut texts, mut buffer) = ([Vec::new(), Vec::new()], Vec::new());
    loop {
        let element = match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(element) => element.into_owned(),
            Event::Eof => break,
            _ => continue,
        };
        let state = attribute(&element, "state");
        match element.local_name().into_inner() {
            _ if WAITING.contains(&&*state) => return None,
            "source" => texts[0].push(content(&mut reader, &mut buffer).ok()?.text),
            "target" => texts[1].push(content(&mut reader, &mut buffer).ok()?.text),
            // These hold sources and targets that are not the unit's own.
            "alt-trans" | "matches" | "ignorable" | "seg-source" => {
                _ = content(&mut reader, &mut buffer).ok()?
            }
            _ => {}
        }
    }
    (texts[0].len() == texts[1].len()).then(|| texts.map(|parts| tidy(&parts.join(" "))))
}
